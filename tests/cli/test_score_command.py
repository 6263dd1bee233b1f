import io
import json
import subprocess
import sys

import pytest
from pytest import approx

from entcoref.cli import main

RIGHT, HALF = ["(0)", "(0)", "(0)"], ["(0)", "(0)", "-"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, *documents, prefix="d"):
        lines = []
        for number, marks in enumerate(documents):
            rows = [f"d 0 {n} word {mark}" for n, mark in enumerate(marks)]
            lines += [f"#begin document ({prefix}{number}); part 0", *rows, "", "#end document"]
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    write("key.conll", RIGHT, RIGHT)
    write("out.conll", RIGHT, HALF)
    return write


@pytest.fixture
def run(capsys):
    def call(line, status=0):
        assert main(["score", *line.split()]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in line else out

    return call


def test_json_has_fractions_for_every_metric_and_document(run):
    report = run("key.conll out.conll --json --per-document")
    assert report["muc"] == approx({"recall": 3 / 4, "precision": 1, "f1": 6 / 7})
    assert {"conll", "bcub", "ceafe", "ceafm", "blanc", "lea", "mor", "zero"} < report.keys()
    assert report["match"] == "exact"
    assert {row["id"]: row["muc"]["recall"] for row in report["documents"]} == {"d0": 1, "d1": 0.5}


def test_the_table_gives_percentages_and_the_settings(run):
    lines = run("key.conll out.conll --singletons").splitlines()
    assert lines[0].startswith("Exact match, with singletons")
    assert lines[2].split() == ["MUC", "75.00", "100.00", "85.71"]


def test_a_document_name_cannot_drive_the_terminal(run, files):
    files("odd.conll", RIGHT, prefix="\x1b[2J")
    assert "\\x1b[2J" in run("odd.conll odd.conll --per-document")


def test_unknown_extensions_take_the_named_format_or_that_of_the_key(run, files):
    files("a.key", RIGHT, RIGHT)
    files("a.response", RIGHT, RIGHT)
    assert run("key.conll a.response --json")["conll"] == 1
    assert run("a.key a.response --input-format conll2012 --json")["conll"] == 1
    assert "--input-format" in run("a.key a.response", status=1)


def test_the_response_can_come_through_a_pipe(run, files, monkeypatch):
    piped = files("piped", RIGHT, RIGHT).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert run("key.conll - --json")["conll"] == 1


def test_json_lines_are_scored_by_their_offsets(run, tmp_path):
    mentions = [{"start": 0, "end": 4}, {"start": 5, "end": 9}]
    row = {"text": "word word word", "entities": [{"id": 0, "mentions": mentions}]}
    (tmp_path / "out.jsonl").write_text(f"{json.dumps(row)}\n" * 2)
    assert run("key.conll out.jsonl --json")["muc"]["recall"] == 1 / 2


def test_folders_are_macro_averaged(run, files):
    files("gold/en/big.conll", RIGHT, RIGHT, RIGHT)
    files("gold/small.CONLL", RIGHT)
    files("gold/README.md")
    files("system/big.conll", RIGHT, RIGHT, RIGHT)
    files("system/small.response", HALF)
    report = run("gold system --json")
    assert report["muc"]["recall"] == (1 + 1 / 2) / 2
    assert list(report["corpora"]) == ["en/big.conll", "small.CONLL"]
    assert "Macro average" in run("gold system")


def test_a_corpus_without_exactly_one_response_is_refused(run, files):
    files("gold/a.conll", RIGHT)
    files("system/b.conll", RIGHT)
    assert "no response to gold/a.conll" in run("gold system", status=1)
    files("system/1/a.conll", RIGHT)
    files("system/2/a.conll", RIGHT)
    assert "could be its response" in run("gold system", status=1)


def test_two_responses_are_tested_for_a_difference(run, files):
    files("key.conll", *[RIGHT] * 12)
    files("out.conll", *[HALF] * 12)
    against = run("key.conll key.conll --against out.conll --json")["against"]
    assert against["difference"] == approx(1 - (2 / 3 + 8 / 13 + 4 / 5) / 3)
    assert against["p_value"] < 0.001
    assert "not significant" in run("key.conll out.conll --against out.conll")


def test_html_marks_the_missed_mention(run, tmp_path):
    run("key.conll out.conll --html page.html")
    assert "Missed: only the key has it" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("key.conll absent.conll", "absent.conll: No such file"),
        ("key.conll .", "two files or two folders"),
        ("key.conll short.conll", "short.conll against key.conll: the number of words is 3"),
        ("key.conll out.conll --against out.conll --samples 0", "samples is 0"),
        ("blind.conll out.conll", "blind.conll: the key has no chains"),
        (". . --html page.html", "one corpus"),
    ],
)
def test_a_mistake_gets_one_message(run, files, line, message):
    files("short.conll", RIGHT, RIGHT[:2])
    files("blind.conll", "---", "---")
    assert message in run(line, status=1)


def test_scoring_waits_for_no_heavy_library():
    program = (
        "import sys; from entcoref.cli import main; main(['score', 'key.conll', 'out.conll']);"
        "print({'jax', 'numpy', 'scipy', 'rich'} & sys.modules.keys())"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "CoNLL" in printed and printed.endswith("set()\n")


def test_our_json_is_utf_8_beside_a_key_that_is_not(tmp_path, capsys):
    key, response = tmp_path / "key.conll", tmp_path / "response.jsonl"
    rows = "#begin document (d); part 000\nd 0 0 Zoë (1)\nd 0 1 herself (1)\n\n#end document\n"
    key.write_text(rows, encoding="cp1252")
    assert main(["convert", str(key), "--encoding", "cp1252", "-o", str(response)]) == 0
    assert main(["score", str(key), str(response), "--encoding", "cp1252", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["conll"] == 1
