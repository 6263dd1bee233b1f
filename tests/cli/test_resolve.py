import io
import json

import pytest

import entcoref
from entcoref.cli import main

TEXT = "Ada showed her notes to Charles.\r\nHe read them twice.\r\n"
CHAINS = [["Ada", "her"], ["her notes", "them"], ["Charles", "He"]]


@pytest.fixture
def resolve(model_folder):
    options = ["--model", str(model_folder), "--precision", "f32"]
    return lambda *arguments: main(["resolve", *options, *map(str, arguments)])


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.TXT").write_bytes(TEXT.encode("utf-8-sig"))
    return tmp_path / "story.TXT"


def chains(record):
    text = record["text"]
    return [[text[m["start"] : m["end"]] for m in each["mentions"]] for each in record["entities"]]


def test_a_pipe_gets_json_whose_offsets_point_into_the_text_as_given(resolve, story, capsys):
    assert resolve(story) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["id"], record["text"], chains(record)) == ("story", TEXT, CHAINS)
    assert all(0.5 < m["score"] <= 1 for each in record["entities"] for m in each["mentions"])


@pytest.mark.parametrize(("text", "expected"), [(TEXT, CHAINS), ("", [])])
def test_standard_input_is_one_text(resolve, monkeypatch, capsys, text, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert resolve("-") == 0
    assert chains(json.loads(capsys.readouterr().out)) == expected


def test_conllu_comes_back_with_only_its_coreference_replaced(resolve, corpus_folder, tmp_path):
    key, out = corpus_folder / "en_tales-train.conllu", tmp_path / "out.conllu"
    assert resolve(key, "-o", out) == 0
    assert entcoref.score(entcoref.read(key), entcoref.read(out)).conll == 1
    rows = [[row.split("\t")[:9] for row in each.read_text().splitlines()] for each in (key, out)]
    assert rows[0] == rows[1]


def test_empty_nodes_are_added_to_conllu_only_on_request(resolve, bracketed, tmp_path):
    given, out = tmp_path / "given.conllu", tmp_path / "out.conllu"
    entcoref.write(bracketed("He read them twice .\n Smiled at her ."), given)
    for flags, zeros in ([], 0), (["--add-zeros"], 1):
        assert resolve(given, "-o", out, *flags) == 0
        (found,) = entcoref.read(out)
        assert sum(word.empty for word in found.words) == zeros
        assert sum(not m.text for entity in found.entities for m in entity.mentions) == zeros


def test_gold_mentions_work_on_a_file_without_heads(resolve, corpus_folder, tmp_path):
    key, out = corpus_folder / "en_plain-train.jsonlines", tmp_path / "out.jsonlines"
    assert resolve(key, "--gold-mentions", "--style", "en_plain", "-o", out) == 0
    assert json.loads(out.read_text())["clusters"] == json.loads(key.read_text())["clusters"]


def test_our_own_json_can_give_the_gold_mentions(resolve, story, tmp_path, capsys):
    assert resolve(story, "-o", tmp_path / "first.jsonl") == 0
    assert resolve(tmp_path / "first.jsonl", "--gold-mentions") == 0
    assert chains(json.loads(capsys.readouterr().out)) == CHAINS


def test_the_pronouns_can_be_replaced(resolve, story, capsys):
    assert resolve(story, "--format", "resolved") == 0
    assert "read the notes twice.\r\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "absent.txt: no such file"),
        (["--model", "klingon"], "unknown model 'klingon'"),
        (["--model", "."], "is not a model folder"),
        (["--style", "klingon"], "no style 'klingon'"),
        (["--slots", "1"], "slots must be from 2"),
        (["--gold-mentions"], "raw text has no gold mentions"),
        (["-o", "out.xyz"], "cannot tell the format"),
    ],
)
def test_a_mistake_gives_one_message_and_no_file(
    resolve, story, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(story.parent)
    assert resolve("-o", "out.jsonl", story, *arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(story.parent.iterdir()) == [story]
