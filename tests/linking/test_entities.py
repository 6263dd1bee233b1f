"""`entcoref entities`, and the manual's how-to for it."""

import csv
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import entcoref
from entcoref.cli import main
from entcoref.cues.cast import read_cast
from entcoref.linking import KnowledgeBase

ROOT = Path(__file__).parents[2]
TYPES = {"p": "person", "o": "organization", "l": "place", "a": "abstract", "?": None}


def record(id, chains, score=0.9):
    """`p Ann Holt/she; o Corvo` is two chains, each with the first letter of its type."""
    text, entities = "", []
    for number, chain in enumerate(chains.split("; ")):
        mentions = []
        for words in chain[2:].split("/"):
            kind = "name" if not words.islower() else "nominal" if " " in words else "pronoun"
            span = {"start": len(text), "end": len(text) + len(words)}
            mentions.append(span | {"kind": kind, "score": score})
            text += f"{words} came.\n"
        entities.append({"id": 2 * number, "type": TYPES[chain[0]], "mentions": mentions})
    return {"id": id, "text": text, "entities": entities, "format_version": 2}


def save(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda words: (main(["entities", *words.split()]), *capsys.readouterr())


@pytest.fixture
def rows(run):
    """Of documents that are numbered from `first`."""

    def of(*documents, options="", first=0, score=0.9):
        save("in.jsonl", (record(n, each, score) for n, each in enumerate(documents, first)))
        status, output, _ = run(f"in.jsonl {options}")
        assert status == 0
        return [json.loads(line) for line in output.splitlines()]

    return of


def groups(rows):
    return sorted(sorted(place["document"] for place in row["found"]) for row in rows)


def test_a_row_has_the_names_the_count_and_the_places(rows):
    [row] = rows("o Corvo/it", "p he; o Corvo Inc./Corvo", "o CI")
    assert row == {
        **{"id": "corvo-inc", "names": ["Corvo Inc.", "Corvo", "CI"], "type": "organization"},
        "mentions_count": 5,
        "found": [{"document": d, "entity": e} for d, e in [(0, 0), (1, 2), (2, 0)]],
    }


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        (["p Ann Holt", "p Holt", "p Dr. A. Holt"], [[0, 1, 2]]),
        (["p Ann Holt", "p Tom Holt", "p Holt"], [[0], [1], [2]]),
        (["p Ann Holt/she", "p Tom Holt/he", "p Holt/he"], [[0], [1, 2]]),
        (["p Ann Holt", "p Tom Holt", "p Mrs. Holt"], [[0, 2], [1]]),
        (["p Ann Holt/a judge", "p Eva Holt/the pilot", "p Holt/the judge"], [[0, 2], [1]]),
        (["p Robin Holt/she", "p Robin Holt/he"], [[0], [1]]),
        (["p Ann Holt/Ann", "p Ann"], [[0], [1]]),
        (["p Rosa M. Tindall", "p Rosa E. Tindall"], [[0], [1]]),
        (["l Tarn", "o Tarn", "p Tarn", "l Tarn"], [[0, 3], [1], [2]]),
        (["l Tarn", "o Tarn", "o Tarn Airlines"], [[0], [1], [2]]),
        (["l Tarn University", "o Tarn University", "a Tarn University"], [[0, 1, 2]]),
        (["o the Tarn Water Board", "o TWB"], [[0, 1]]),
        (["o the Tarn Water Board", "o Tern Wine Bar", "o TWB"], [[0], [1], [2]]),
        (["l Salem, Ohio", "l Salem, Oregon"], [[0], [1]]),
        (["l Salem, Ohio", *6 * ["l Salem"]], [[0], [1, 2, 3, 4, 5, 6]]),
        (["l Tarn/Westmark", "l Westmark"], [[0], [1]]),
        (["l Tarn/Westmark", "l Tarn/Westmark", "l Westmark"], [[0, 1, 2]]),
        (["? Ann Holt/she", "? Holt/she", "? Corvo Ltd", "o Corvo"], [[0, 1], [2, 3]]),
        (["p 李 明", "p 李 明", "l Zoë's Café", "l ZOE’S CAFE"], [[0, 1], [2, 3]]),
    ],
)
def test_who_is_one_does_not_depend_on_the_order(rows, documents, expected, backwards):
    if backwards:
        expected = sorted(sorted(len(documents) - 1 - n for n in each) for each in expected)
    assert groups(rows(*documents[:: -1 if backwards else 1])) == expected


def test_one_annotated_chain_is_enough_to_join_unlike_names(rows):
    assert groups(rows("l Tarn/Westmark", "l Westmark", score=None)) == [[0, 1]]


def test_a_short_form_goes_to_the_one_whom_its_document_names(rows):
    assert groups(rows("p Tom Holt", "p Holt; p Ann; p Ann Holt")) == [[0], [1, 1, 1]]


def test_among_many_rows_two_initials_need_a_chain_to_bear_them_out(rows):
    crowd = "; ".join(f"o Firm{n}" for n in range(40))
    assert len(rows(crowd, "o Tarn Water", "o TW")) == 42
    assert len(rows(crowd, "o Tarn Water/TW", "o TW")) == 41


def test_a_crowd_with_one_surname_leaves_it_to_nobody_and_each_is_found_again(rows):
    people = "; ".join(f"p J{a}{b}x Holt" for a in "aeiou" for b in "bcdfghjklm")
    assert groups(rows(people, people, "p Holt")) == [*50 * [[0, 1]], [2]]


def test_what_is_not_surely_a_rows_name_is_doubtful(rows):
    [row] = rows("p Mayor Ann Holt/Holt/Ann/Tom Vane/she/the chemist")
    assert (row["names"], row["doubtful"]) == (["Ann Holt", "Holt"], ["Ann", "Tom Vane"])
    assert (row["gender"], row["description"]) == ("feminine", "chemist")


def test_descriptions_and_lists_of_people_get_no_row(rows):
    assert rows("o the Company/it; p the President; p Ann and Tom; p the judge") == []


def test_tomorrows_documents_add_to_the_list_in_place(rows):
    rows("p Holt/she", "o Corvo Inc.", "l Tarn", options="-o kb.jsonl")
    today = "p Ann Holt", "o Corvo", "o Tarn"
    rows(*today, options="--kb kb.jsonl -o kb.jsonl --type organization person", first=3)
    saved = Path("kb.jsonl").read_text()
    found = {row["id"]: row for row in map(json.loads, saved.splitlines())}
    assert {id: groups([row])[0] for id, row in found.items()} == {
        **{"holt": [0, 3], "corvo-inc": [1, 4], "tarn": [2], "tarn-2": [5]}
    }
    assert (found["holt"]["names"], found["holt"]["mentions_count"]) == (["Holt", "Ann Holt"], 3)
    rows(*today, options="--kb kb.jsonl -o kb.jsonl", first=3)
    assert Path("kb.jsonl").read_text() == saved


def test_a_users_own_list_is_kept_whole_and_believed(rows):
    listed = [
        {"id": 7, "names": ["Corvo", "Big Crow"], "type": "supplier", "url": "x"},
        {"id": "k", "names": ["Kwame Osei"], "doubtful": ["Osei"]},
        {"id": "a", "names": ["Ann Holt"]},
        {"id": "b", "names": ["Holt"]},
    ]
    save("kb.jsonl", listed)
    found = rows("o Big Crow", "p Kwame Osei", "p Osei", options="--kb kb.jsonl")
    assert [(row.pop("mentions_count"), len(row.pop("found"))) for row in found] == [
        *[(2, 2), (1, 1), (0, 0), (0, 0)]
    ]
    untyped = ({"type": None} | each for each in listed[2:])
    assert found == [listed[1] | {"type": "person"}, listed[0], *untyped]


def test_documents_that_share_an_id_are_all_counted_with_a_warning(rows, run):
    rows("p Ann Holt", options="-o kb.jsonl")
    save("new.jsonl", [record(0, "p Tom Vane")])
    _, output, message = run("new.jsonl --kb kb.jsonl")
    assert "Tom Vane" in output and "1 document(s) have the id of an earlier one" in message


def test_the_rows_are_a_cast_and_a_list_that_tells_a_place_from_a_team(rows):
    rows("l Tarn", "o Tarn", "o Corvo Inc.", options="-o kb.jsonl")
    assert list(read_cast("kb.jsonl").roles) == ["tarn", "tarn-2", "corvo-inc"]
    document = entcoref.Document.from_dict(record("new", "o Tarn; l Tarn; o Corvo; l Corvo"))
    linked = KnowledgeBase.read("kb.jsonl").link(document)
    assert [entity.link for entity in linked.entities] == ["tarn-2", "tarn", "corvo-inc", None]


def test_a_terminal_and_a_spreadsheet_get_a_table_in_which_names_stay_text(run, monkeypatch):
    save("in.jsonl", [record("a", "p Ann Holt/Holt/Ann"), record("b", "p Holt")])
    save("kb.jsonl", [{"id": "f", "names": ["=1+1", "\x1b[2J"]}])
    run("in.jsonl -o out.tsv --kb kb.jsonl")
    first, *_ = csv.DictReader(Path("out.tsv").read_text().splitlines(), delimiter="\t")
    assert [*first.values()] == [
        *["ann-holt", "Ann Holt", "Ann Holt; Holt", "Ann", "person", "", "", "4", "2"]
    ]
    assert "\t'=1+1\t" in Path("out.tsv").read_text()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run("in.jsonl --kb kb.jsonl")[1].splitlines() == [
        "Name      Type    Mentions  Documents  Other names",
        "Ann Holt  person         4          2  Holt; Ann?",
        "=1+1                     0          0  \\x1b[2J",
    ]


def test_a_type_that_nothing_has_is_pointed_out(rows, run):
    assert [row["id"] for row in rows("p Ann Holt; l Tarn", options="--type Place")] == ["tarn"]
    assert "type org; the types here are: person, place" in run("in.jsonl --type org")[2]


def test_the_list_may_lie_in_the_folder_of_documents(rows, run):
    rows("l Tarn", options="-o kb.jsonl")
    assert run(". --kb kb.jsonl -o kb.jsonl") == (0, "", "")


@pytest.mark.parametrize(
    ("words", "row", "cause"),
    [
        ("-o in.jsonl", {}, "would be lost"),
        ("--kb kb.jsonl -o kb.jsonl --format csv", {}, "would be lost"),
        ("-o out.xlsx", {}, "cannot tell the format"),
        ("--kb none.jsonl", {}, "none.jsonl: No such file"),
        ("--kb kb.jsonl", {"found": [3]}, 'kb.jsonl:1: "found" must be'),
        ("--kb kb.jsonl", {"doubtful": "Ann"}, 'kb.jsonl:1: "doubtful" must be'),
        ("--kb kb.jsonl", {"mentions_count": "3"}, 'kb.jsonl:1: "mentions_count" must be'),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(run, words, row, cause):
    save("in.jsonl", [record("a", "l Tarn")])
    save("kb.jsonl", [{"id": "a", "names": ["A"]} | row])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, output, message = run(f"in.jsonl {words}")
    assert (status, output) == (1, "") and cause in message
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_resolved_documents_need_no_jax(rows):
    rows("l Tarn")
    code = "import sys, entcoref.cli as c; c.main(sys.argv[1:]); sys.exit('jax' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "entities", "in.jsonl"], capture_output=True)
    assert done.returncode == 0 and b'"tarn"' in done.stdout


@pytest.mark.slow
def test_the_how_to_leads_from_texts_to_a_graph(bundled, tmp_path, monkeypatch):
    bundled("en")
    monkeypatch.chdir(tmp_path)
    texts = {
        "texts/a.txt": "Nora Quinn founded Corvo Inc. in Dublin. She still runs the company.",
        "texts/b.txt": "Corvo hired Tom Ellery last year. He reports to Nora Quinn.",
        "new/c.txt": "Ms. Quinn opened an office in Lisbon.",
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    page, scope = (ROOT / "docs/how-to/graph.md").read_text(encoding="utf-8"), {}
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(block, scope)
        for line in block.splitlines() if language == "sh" else ():
            assert main(shlex.split(line, comments=True)[1:]) == 0, line
    assert {*scope["graph"]["nora-quinn"]} >= {"corvo-inc", "tom-ellery"}
    found = {
        row["id"]: row for row in map(json.loads, Path("entities.jsonl").read_text().splitlines())
    }
    assert groups([found["nora-quinn"]]) == [["a", "b", "c"]]
