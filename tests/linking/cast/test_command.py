"""`entcoref cast`, and the manual's pages on it."""

import csv
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import networkx
import pytest

import entcoref
from entcoref.cli import main
from entcoref.cues.cast import read_cast
from entcoref.linking import KnowledgeBase

ROOT = Path(__file__).parents[3]
BOOK = """Chapter 1

[a Nora Holt] met [b Owen]. [a She] smiled.

<a>b "Have you seen [c Ida]?"/> [a Nora] asked.

Chapter 2: The Mill

<b>a "No."/>

[d Fenwick] slept.
"""


@pytest.fixture
def cast(story, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    entcoref.write(story(BOOK), "book.jsonl")
    return lambda *words: (main(["cast", *map(str, words)]), *capsys.readouterr())


def test_a_terminal_gets_a_table(cast, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cast("book.jsonl")[1].splitlines() == [
        "Name       Gender    Mentions  Named  Words spoken  First               Aliases",
        "Nora Holt  feminine         3      2             4  Chapter 1, line 3   Nora",
        "Owen                        1      1             1  Chapter 1, line 3",
        "Ida                         1      1             0  Chapter 1, line 5",
        "Fenwick                     1      1             0  Chapter 2, line 11",
    ]


@pytest.mark.parametrize(("name", "delimiter"), [("people.csv", ","), ("people.TSV", "\t")])
def test_a_spreadsheet_has_a_person_a_row(cast, name, delimiter):
    assert cast("book.jsonl", "-o", name, "--top", 1) == (0, "", "")
    [row] = csv.DictReader(Path(name).read_text().splitlines(), delimiter=delimiter)
    assert row == {
        **{"id": "nora-holt", "name": "Nora Holt", "aliases": "Nora Holt; Nora", "doubtful": ""},
        **{"gender": "feminine", "mentions": "3", "named": "2", "first_document": "story"},
        **{"first_chapter": "Chapter 1", "first_line": "3", "first_offset": "11"},
        **{"speeches": "1", "words_spoken": "4"},
    }


def test_the_rows_are_a_cast_and_a_knowledge_base(cast):
    cast("book.jsonl", "-o", "cast.jsonl")
    roles = read_cast("cast.jsonl").roles
    assert list(roles) == ["nora-holt", "owen", "ida", "fenwick"]
    assert roles["nora-holt"] == ("nora-holt", ("Nora Holt", "Nora"), "feminine", (), ())
    assert len(KnowledgeBase.read("cast.jsonl")) == 4
    assert cast("book.jsonl")[1] == Path("cast.jsonl").read_text()


def test_networkx_reads_who_speaks_to_and_appears_with_whom(cast):
    cast("book.jsonl", "--network", "book.graphml")
    graph = networkx.read_graphml("book.graphml")
    nora = {"label": "Nora Holt", "gender": "feminine", "mentions": 3, "words_spoken": 4}
    assert (len(graph), graph.nodes["nora-holt"]) == (4, nora)
    assert dict(graph.edges.items()) == {  # Ida is only spoken of
        ("nora-holt", "owen"): {"weight": 3, "together": 3, "speeches": 1, "words": 4},
        ("owen", "nora-holt"): {"weight": 3, "together": 3, "speeches": 1, "words": 1},
    }
    cast("book.jsonl", "--network", "book.graphml", "--top", 1)
    assert list(networkx.read_graphml("book.graphml")) == ["nora-holt"]


def test_a_name_stays_text_in_every_output(cast, story):
    entcoref.write(story('[a =Zoë<& Holt] said, <a> "Go."/>', links={"a": '"\1'}), "odd.jsonl")
    table = cast("odd.jsonl", "--format", "text", "--network", "odd.graphml")[1]
    assert "=Zoë<& Holt" in table
    assert networkx.read_graphml("odd.graphml").nodes[r'"\x01']["label"] == "=Zoë<& Holt"
    assert "\\x01\",'=Zoë<& Holt," in cast("odd.jsonl", "--format", "csv")[1]


def test_no_speech_is_not_reported_as_silence(cast, story):
    entcoref.write(story("[a Ida] left."), "quiet.jsonl")
    _, rows, message = cast("quiet.jsonl", "--format", "csv")
    assert rows.endswith(",,\r\n") and "no words spoken are counted" in message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o book.jsonl", "would be lost"),
        ("-o link.csv", "would be lost"),
        ("--network book.jsonl", "would be lost"),
        ("-o a.csv --network ./a.csv", "a file each"),
        ("--network -", "a file each"),
        ("-o a.xlsx", "cannot tell the format"),
        ("-o a.csv --network none/a.graphml", "its folder does not exist"),
        ("--top 0", "1 or more"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(cast, words, cause):
    Path("link.csv").symlink_to("book.jsonl")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, output, message = cast("book.jsonl", *words.split())
    assert (status, output) == (1, "") and cause in message
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_resolved_file_needs_no_jax(cast):
    code = """if True:
        import sys, entcoref.cli
        entcoref.cli.main(["cast", "book.jsonl", "-o", "a.csv", "--network", "a.graphml"])
        print({"jax", "networkx"} & set(sys.modules))
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "set()\n" and Path("a.csv").exists()


def test_a_text_is_resolved_first(cast, story, monkeypatch):
    def pipe(documents, **_):
        return (story(BOOK) for each in documents if each.text == story(BOOK).text)

    monkeypatch.setattr("entcoref.cli.listing.load_resolver", lambda _: SimpleNamespace(pipe=pipe))
    Path("book.txt").write_text(story(BOOK).text)
    rows = cast("book.txt")[1]
    assert rows == cast("book.jsonl")[1]
    assert json.loads(rows.splitlines()[1]) == {"id": "owen", "names": ["Owen"], "gender": None}


@pytest.mark.slow
def test_the_how_to_runs(bundled, tmp_path, monkeypatch, capsys):
    bundled("en")
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs/how-to/novel.md").read_text()
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(block, {})
            continue
        for line in block.splitlines():
            assert main(shlex.split(line, comments=True)[1:]) == 0, line
    assert main(["cast", "examples/story.txt", "-o", "direct.jsonl"]) == 0
    assert read_cast("direct.jsonl").named("Tom").id == "tom-ellery"
    assert read_cast("cast.jsonl").named("Nadia").id == "nadia-rahman"
    assert networkx.read_graphml("book.graphml")["nadia-rahman"]["tom-ellery"]["together"] > 1
