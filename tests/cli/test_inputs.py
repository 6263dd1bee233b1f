"""Which files a command reads, what it does with bad ones, and that it destroys none."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from entcoref import Entity
from entcoref.cli import main
from entcoref.text.segmenter import segment

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
GOOD = '{"text": "Ada left."}\n'


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder of these files. The model finds the first word of each text."""

    def pipe(documents, **_):
        for document in map(segment, documents):
            yield document.with_entities([Entity(0, (document.mention([0], 0, kind="name"),))])

    def load(_):
        loads.append(1)
        return SimpleNamespace(pipe=pipe)

    def run(command, files=()):
        for name, data in dict(files).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
        status = main(command.split())
        output, errors = capsys.readouterr()
        records = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
        ids = [each.get("id") for each in records]
        return SimpleNamespace(status=status, errors=errors, records=records, ids=ids, loads=loads)

    loads = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("entcoref.cli.resolve.load_resolver", load)
    return run


@pytest.mark.parametrize(
    "command",
    [
        "resolve d/a.txt -o d/a.txt --format json",
        "convert d/a.txt -o d/a.txt",
        "convert d/a.txt -o soft.jsonl",
        "convert d/a.txt -o hard.jsonl",
        "convert - -o d/a.txt --format json",
        "convert d -o d/a.txt --format json",
        "convert d -o d/b.jsonl",
        "convert d/b.jsonl -o d/b.jsonl --format conllu",
        "convert bad.jsonl -o bad.jsonl --skip-bad",
        "convert bad.conll -o bad.conll --lenient",
        "convert talk.conll -o talk.conll --encoding cp1252",
        "convert d/a.txt talk.conll -o talk.conll",
        "resolve d/a.txt --kb d/b.jsonl -o d/b.jsonl",
        "score talk.conll bad.conll --html talk.conll",
        "score talk.conll bad.conll --html bad.conll",
        "score talk.conll talk.conll --against bad.conll --html bad.conll",
    ],
)
def test_an_output_that_would_lose_an_input_is_refused(run, command, monkeypatch):
    files = {"d/a.txt": "Bo ran.", "d/b.jsonl": GOOD, "bad.jsonl": GOOD + "{", "bad.conll": "a (1"}
    run("convert d/a.txt", files)
    shutil.copy(SAMPLES / "talk.conll", ".")
    os.symlink("d/a.txt", "soft.jsonl")
    os.link("d/a.txt", "hard.jsonl")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    with open("d/a.txt") as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        result = run(command)
    assert (result.status, "write to another file" in result.errors) == (1, True)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_records_can_be_resolved_in_place_again_and_again(run):
    Path("a.jsonl").write_text('{"key": 7, "body": "Ada left.", "text": "Title", "url": "u"}')
    for _ in range(2):
        assert run("resolve a.jsonl -o a.jsonl --text-field body --id-field key").status == 0
        record = json.loads(Path("a.jsonl").read_text())
        keys = "id", "text", "input_text", "url"
        assert [record[key] for key in keys] == [7, "Ada left.", "Title", "u"]


@pytest.mark.parametrize("output", ["out.jsonl", "out.conllu", "out.json", "out.csv"])
@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_an_earlier_output_in_the_input_folder_is_replaced(run, name, output):
    assert run(f"resolve d -o d/{output}", {f"d/{name}": GOOD}).status == 0
    first = Path("d", output).read_bytes()
    assert run(f"resolve d -o d/{output}").status == 0
    assert Path("d", output).read_bytes() == first


def test_a_bad_line_is_found_before_the_model_is_loaded(run):
    result = run("resolve a.jsonl", {"a.jsonl": GOOD * 200 + r'{"text": "\ud83d"}'})
    assert (result.status, result.loads, "a.jsonl:201:" in result.errors) == (1, [], True)


@pytest.mark.parametrize("source", ["a.jsonl", "- --input-format json"])
def test_the_first_pass_repeats_no_warning_and_uses_nothing_up(run, source, monkeypatch):
    Path("a.jsonl").write_text('{"text": "Ada", "entities": [1]}\n')
    with open("a.jsonl") as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        result = run(f"resolve {source}")
    assert (len(result.records), result.errors.count("warning")) == (1, 1)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", b'{"text": "A"}\n{"te\n{"text": "\xe9"}\n{"text": "B"}'),
        ("a.json", b'[{"text": "A"}, 3, {"text": null}, {"text": "B"}]'),
        ("a.csv", b'id,text\n1,A\n2,"x"y\n3,\xe9\n4,B'),
        ("a.jsonlines", b'{"sentences": [["A"]]}\n\0\n{}\n{"sentences": [["B"]]}'),
    ],
)
def test_bad_records_can_be_skipped(run, name, data):
    result = run(f"resolve {name} --skip-bad", {name: data})
    assert (result.status, [each["text"] for each in result.records]) == (3, ["A", "B"])
    assert result.errors.count("; skipped") == 2


def test_a_bad_file_of_a_folder_can_be_skipped(run):
    result = run("convert d --skip-bad", {"d/a.txt": b"\xe9", "d/b.txt": "B"})
    assert (result.status, result.ids, "d/a.txt:1" in result.errors) == (3, ["b"], True)
    assert run("convert d/b.txt --skip-bad").status == 0


@pytest.mark.parametrize(
    ("command", "names", "ids"),
    [
        ("d", "d/a.md d/a.txt d/b.txt d/a.jsonl", ["a-1", "a.md", "a.txt", "b"]),
        ("a.txt a.md", "a.txt a.md", ["a.txt", "a.md"]),
        ("d e", "d/a.txt e/a.txt e/b.txt", ["d/a.txt", "e/a.txt", "b"]),
        ("d/a.jsonl e/a.jsonl", "d/a.jsonl e/a.jsonl", ["d/a.jsonl-1", "e/a.jsonl-1"]),
        ("a.txt a.txt", "a.txt", ["a.txt", "a.txt#2"]),
        ("d", "d/a.md d/a.txt d/a.txt.md", ["a.md", "d/a.txt", "a.txt"]),
        ("d --input-format text", "d/a.md d/b.txt d/c.png", ["a", "b"]),
    ],
)
def test_each_file_gives_ids_of_its_own(run, command, names, ids):
    assert run(f"convert {command}", dict.fromkeys(names.split(), GOOD)).ids == ids


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        ({"d/a.txt": "A", "d/package.json": "{}", "d/t.csv": "text\nB"}, ["a"]),
        ({"d/README.md": "A", "d/package.json": "{}"}, ["README"]),
        ({"d/README.md": "A", "d/a.json": GOOD, "d/t.csv": "text\nB"}, ["a-1", "t-1"]),
    ],
)
def test_tables_stand_for_a_folder_only_if_nothing_else_does(run, files, ids):
    result = run("convert d", files)
    assert (result.status, result.ids) == (0, ids)


def test_each_message_and_transcript_of_a_folder_has_an_id_of_its_own(run):
    mail = "From a\nSubject: Hi\n\nA\n"
    files = {"d/a.eml": mail, "d/a.txt": "A", "d/b.mbox": mail * 2, "d/e/b.eml": mail}
    files |= {"d/t.VTT": "WEBVTT\n", "d/u.srt": "1\n"}
    assert run("convert d", files).ids == ["a.eml", "a.txt", "b-1", "b-2", "e/b", "t", "u"]


def test_a_format_that_is_only_read_is_refused_as_an_output_before_any_work(run):
    result = run("resolve a.txt -o b.eml", {"a.txt": "Ada left."})
    assert (result.status, result.loads, "mail is only read" in result.errors) == (1, [], True)


def test_pages_count_among_a_folders_texts_but_not_our_own_or_a_corpus_folders(run):
    pytest.importorskip("markitdown")
    files = {"d/a.txt": "Ada left.", "d/b.html": "<p>Bo ran.</p>"}
    assert run("resolve d -o d/b.html", files).status == 1
    assert [run("resolve d -o d/out.html").status for _ in range(2)] == [0, 0]
    assert run("convert d").ids == ["a", "b"]
    assert run("convert e", {"e/guide.pdf": "x", "e/a.jsonl": GOOD}).ids == ["a-1"]


def test_without_the_extra_a_folders_texts_are_read_and_the_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown", None)
    result = run("convert d", {"d/a.txt": "Ada left.", "d/b.pdf": "x"})
    assert (result.ids, "the extra `documents`" in result.errors) == (["a"], True)
    result = run("convert e", {"e/b.pdf": "x"})
    assert (result.status, "pip install 'entcoref[documents]'" in result.errors) == (1, True)


def test_markdown_is_read_as_markdown_and_its_extension_is_written_as_text(run):
    assert run("resolve d -o out.md", {"d/a.markdown": "# Bo ran"}).status == 0
    [record] = run("resolve b.md", {"b.md": "```\nit = 1\n```\n\nAda left."}).records
    assert record["entities"][0]["name"] == "Ada"
    assert run("convert e", {"e/README.md": "Notes", "e/a.jsonl": GOOD}).ids == ["a-1"]


def test_an_e2e_response_may_be_called_json(run):
    data = (SAMPLES / "talk.jsonlines").read_bytes()
    result = run("score k.jsonlines r.json --json", {"k.jsonlines": data, "r.json": data})
    assert result.records[0]["conll"] == 1


@pytest.mark.parametrize(("name", "advice"), [("a.RTF", "pandoc a.RTF"), ("a.odt", "a.odt.txt")])
def test_a_format_that_is_not_read_comes_with_a_command(run, name, advice):
    assert advice in run(f"convert {name}", {name: "x"}).errors
    assert "into text first" in run("convert .").errors


def test_the_knowledge_base_is_utf8_whatever_the_text_is(run):
    files = {"a.txt": "Zoë ran.".encode("cp1252"), "kb.jsonl": '{"id": "z", "names": ["Zoë"]}'}
    [record] = run("resolve a.txt --kb kb.jsonl --encoding cp1252", files).records
    assert record["entities"][0]["link"] == "z"


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
@pytest.mark.parametrize("format", ["json", "conllu", "conll2012", "e2e", "csv", "html", "text"])
def test_a_file_name_that_is_not_utf8_is_spelled_out(run, format):
    files = {os.fsdecode(b"d/caf\xe9.txt"): "Ada left.", "d/b.txt": "Bo ran."}
    assert run(f"resolve d -o out --format {format}", files).status == 0
    assert "\\xe9" in Path("out").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize(
    ("flags", "name"), [(["-o", "b.jsonl"], "b.jsonl"), ([], "standard output")]
)
@pytest.mark.parametrize(("words", "unbuffered"), [(100, ""), (10_000, ""), (100, "1")])
def test_a_failed_write_names_the_file(tmp_path, flags, name, words, unbuffered, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    (tmp_path / "a.txt").write_text("word " * words)
    code = """if True:
        import resource, sys, entcoref.cli
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        sys.exit(entcoref.cli.main())
    """
    command = [sys.executable, "-B", "-c", code, "convert", "a.txt", *flags]
    with (tmp_path / "out").open("w") as out:
        done = subprocess.run(command, cwd=tmp_path, stdout=out, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, f"entcoref: {name}: File too large\n")
