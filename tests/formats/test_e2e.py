import json
from dataclasses import replace

import pytest

from entcoref import read, write
from entcoref.errors import FormatError
from entcoref.formats import parse


def test_spans_count_words_over_the_document_with_the_last_included(samples, chains):
    [document] = read(samples / "talk.jsonlines")
    assert chains(document) == [["Zoë", "her"], ["her notes", "They"]]
    assert [sentence.speaker for sentence in document.sentences] == ["Host", "Guest"]


def test_new_entities_replace_only_the_clusters(samples, tmp_path):
    [document] = read(samples / "talk.jsonlines")
    write(replace(document, entities=document.entities[1:]), tmp_path / "out.jsonlines")
    expected = json.loads((samples / "talk.jsonlines").read_bytes())
    expected["clusters"] = [[[2, 3], [4, 4]]]
    assert json.loads((tmp_path / "out.jsonlines").read_bytes()) == expected


def test_a_part_goes_into_the_key_and_comes_back_out(samples, tmp_path):
    write(read(samples / "talk.conll"), tmp_path / "out.jsonlines")
    assert [d.id for d in read(tmp_path / "out.jsonlines")] == ["bc/talk_0", "bc/talk_1"]
    write(read(tmp_path / "out.jsonlines"), tmp_path / "out.conll")
    lines = (tmp_path / "out.conll").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.startswith("#begin")] == [
        "#begin document (bc/talk); part 000",
        "#begin document (bc/talk); part 001",
    ]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"sentences": [["a"]], "clusters": [[[0, 1]]]}, r"mention \[0, 1\] is not .* 1 words"),
        ({"sentences": [["a"]], "clusters": [[0, 0]]}, "mention 0 is not"),
        ({"sentences": ["a b"]}, "a sentence should be a list, but is a string"),
        ({"sentences": [["a"]], "speakers": [["x"], ["y"]]}, '"speakers" has 2 rows for 1'),
        ({"text": "a"}, ".*try --input-format json"),
    ],
)
def test_a_broken_line_is_named_with_its_cause(values, cause):
    with pytest.raises(FormatError, match=f"f:2: {cause}"):
        list(parse(["", json.dumps(values)], "e2e", "f"))


@pytest.mark.parametrize(
    "tokens", ["[CLS] Ada left [SEP]", "Jos ##hua left", "<s> Ada left </s>", "Ada Ġleft Ġus"]
)
def test_subwords_are_not_taken_for_words(tokens):
    with pytest.raises(FormatError, match=r"f:1: the tokens are an encoder's subwords"):
        list(parse([json.dumps({"sentences": [tokens.split()]})], "e2e", "f"))


def test_words_that_only_resemble_subwords_are_read():
    sentences = [["##Notes"], ["Ada", "met", "Ġorġ", "in", "room", "##", "##2"]]
    [document] = parse([json.dumps({"sentences": sentences})], "e2e", "f")
    assert len(document.words) == 8
