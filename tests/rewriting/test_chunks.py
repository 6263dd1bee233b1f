import io
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document, EntcorefError, read, write
from entcoref.cli import main

STORY = "{Ida Roy}1 built {a boat}2. {She}1 sold {it}2.\n\n{She}1 wept. Then {she}1 met {Leo}3."
PIECES = [*"\n#>|`*. =-", "\r\n\r\n", "Ida ran. ", "du ", "雨。", "```\n", "    ", "\n== A ==\n"]


def texts(document, max_words):
    return [chunk.text for chunk in document.chunks(max_words=max_words)]


def test_each_passage_names_its_entities_once(annotated):
    document = annotated(STORY)
    first, second = document.chunks(max_words=12)
    assert first.text == "Ida Roy built a boat. She sold it."
    assert second.text == "Ida Roy wept. Then she met Leo."
    assert document.text[second.start : second.end] == "She wept. Then she met Leo."
    assert [each.name for each in second.entities] == ["Ida Roy", "Leo"]
    assert texts(document, 200) == [document.text]


def test_the_limit_holds_for_the_rewritten_text(annotated):
    assert texts(annotated(STORY), 6)[-2:] == ["Ida Roy wept.", "Then Ida Roy met Leo."]


def test_a_sentence_is_never_cut():
    assert texts(Document("It rained all day. We left."), 2) == ["It rained all day.", "We left."]


@pytest.mark.parametrize("heading", ["# Tides.\n", "Tides\n\n"])
def test_a_heading_stays_with_what_follows(heading):
    document = Document(f"It rained all day.\n\n{heading}They turn twice a day.")
    assert texts(document, 7) == ["It rained all day.", f"{heading}They turn twice a day."]


@pytest.mark.parametrize("max_words", range(1, 16))
@pytest.mark.parametrize("heading", ["# Sea\n\n## Tides\n", "Tides\n-----\n", "Tides\n\n"])
def test_no_passage_ends_in_a_heading_at_any_length(heading, max_words):
    document = Document(f"It rained. We left.\n\n{heading}They turn twice a day. We wait.")
    assert any(each.startswith(f"{heading}They turn") for each in texts(document, max_words))


def test_a_line_that_may_be_a_heading_stays_with_a_paragraph_that_is_cut():
    document = Document("# Sea\nIt rained.\n\nTides\n\nThey turn twice a day. We wait.")
    assert texts(document, 6)[:2] == ["# Sea\nIt rained.", "Tides\n\nThey turn twice a day."]


def test_each_section_begins_a_passage(annotated):
    document = annotated("# Boats\n{Ida Roy}1 built one.\n## Sale\n{She}1 sold it.\n## Notes")
    assert [(each.headings, each.text) for each in document.chunks()] == [
        (("Boats",), "# Boats\nIda Roy built one."),
        (("Boats", "Sale"), "## Sale\nIda Roy sold it."),
        (("Boats", "Notes"), "## Notes"),
    ]


def test_a_heading_with_no_blank_line_above_it_is_not_torn():
    sections = ["It rained.", "== Life ==\nIda left.", "=== Youth ===\nIda ran."]
    assert texts(Document("\n".join(sections)), 200) == sections


def test_an_outline_of_headings_alone_is_still_cut():
    assert max(len(each.split()) for each in texts(Document("# Tides\n" * 100), 40)) <= 40


def test_each_of_a_users_spans_stands_alone(annotated):
    document = annotated(STORY)
    chunks = document.chunks(spans=[(36, 63), (0, 45), (21, 46), (5, 5)])
    assert [(each.start, each.end, each.text) for each in chunks] == [
        (36, 63, "Ida Roy wept. Then she met Leo."),
        (0, 45, "Ida Roy built a boat. She sold it.\n\nShe wept."),
        (21, 46, " Ida Roy sold the boat.\n\nShe wept. "),
        (5, 5, ""),
    ]
    assert [each.name for each in chunks[0].entities] == ["Ida Roy", "Leo"]
    assert document.chunks(spans=[]) == []


def test_a_name_that_a_span_cuts_off_is_given_again(annotated):
    document = annotated("{Ida Roy}1 came in, and then {she}1 sat down.")
    assert document.chunks(spans=[(17, 39)])[0].text == "and then Ida Roy sat down."


def test_a_span_has_the_headings_over_its_first_text():
    document = Document("# Sea\nIt is wide.\n\n## Tides\nThey turn.")
    spans = [(0, 38), (9, 38), (17, 38), (19, 27), (33, 38)]
    found = [each.headings for each in document.chunks(spans=spans)]
    assert found == [("Sea",)] * 2 + [("Sea", "Tides")] * 3


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data())
def test_a_span_takes_no_text_from_outside_itself(annotated, data):
    document = annotated("{Ida}1: {I}1've lost {my}1 key.\n\n{Leo}2 ran. {He}2's sold {his}2 hat.")
    start = data.draw(st.integers(0, len(document.text)))
    end = data.draw(st.integers(start, len(document.text)))
    [chunk] = document.chunks(spans=[(start, end)])
    written = document.text[start:end]
    for word in "lost", "key", "ran", "sold", "hat":
        assert chunk.text.count(word) == written.count(word)
    assert "her key" not in chunk.text or "Ida" in chunk.text
    assert "He's sold" not in chunk.text or "Leo" in chunk.text


@pytest.mark.parametrize(
    "spans", [5, (0, 3), [(0, 6)], [(-1, 2)], [(3, 2)], [(0, 1, 2)], [(0, 2.0)], ["ab"], [None]]
)
def test_spans_that_are_no_places_in_the_text_are_refused(spans):
    with pytest.raises(EntcorefError, match="spans"):
        Document("Hello").chunks(spans=spans)


def test_a_table_that_fits_keeps_its_header():
    table = "| Port | Tide |\n|---|---|\n| Cork | high |"
    assert texts(Document(f"It rained all day.\n\n{table}"), 12) == ["It rained all day.", table]


def test_a_label_in_the_passage_says_who_speaks(annotated):
    document = annotated("{Ida}1: {I}1 won. {I}1 left.")
    assert texts(document, 3) == ["Ida: I won.", "Ida left."]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_code_and_markup_are_kept_with_their_block(format):
    blocks = ["- **One** is [here](a.md).", "```\nx = 1\n```", "> Two is here."]
    [document] = read(io.StringIO("\n\n".join(blocks)), format)
    assert texts(document, 5) == blocks


@pytest.mark.filterwarnings("ignore::entcoref.EntcorefWarning")
@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES)),
    st.integers(1, 6),
    st.sampled_from(["text", "markdown"]),
)
def test_the_passages_hold_all_of_the_text_once(pieces, max_words, format):
    [document] = read(io.BytesIO("".join(pieces).encode()), format)
    chunks = document.chunks(max_words)
    assert all(one.end <= other.start for one, other in pairwise(chunks))
    assert all(each.text == document.text[each.start : each.end].strip() != "" for each in chunks)
    assert "".join("".join(each.text for each in chunks).split()) == "".join(document.text.split())


@pytest.mark.parametrize("max_words", [0, 2.5, "9", None, True])
def test_a_length_that_is_no_count_is_refused(max_words):
    with pytest.raises(EntcorefError, match="max_words"):
        Document("Hello").chunks(max_words)


@pytest.fixture
def convert(annotated, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    record = annotated(STORY).to_dict() | {"id": 7, "url": "a.html", "start": "May"}
    write(Document.from_dict(record), "in.jsonl")
    return lambda *words: (main(["convert", "in.jsonl", *words]), *capsys.readouterr())


@pytest.mark.parametrize("words", [["--format", "chunks"], [], ["-o", "out.jsonl"]])
def test_a_line_of_chunks_has_the_records_other_fields(convert, words, tmp_path):
    status, output, _ = convert("--max-words", "12", *words)
    lines = (output or (tmp_path / "out.jsonl").read_text()).splitlines()
    assert (status, len(lines)) == (0, 2)
    assert json.loads(lines[1]) == {
        "id": 7,
        "start": 36,
        "end": 63,
        "text": "Ida Roy wept. Then she met Leo.",
        "headings": [],
        "entities": ["Ida Roy", "Leo"],
        "url": "a.html",
        "input_start": "May",
    }


def test_a_line_of_chunks_has_its_headings():
    write(Document("# Tarn\n## Limits\nIt is small."), file := io.StringIO(), "chunks")
    assert json.loads(file.getvalue())["headings"] == ["Tarn", "Limits"]


def test_no_markup_is_among_the_names_of_a_passage(annotated):
    record = annotated("{The **Clerks**}1n met {[Ida Roy](a.md)}2n.").to_dict()
    write(Document.from_dict(record), file := io.StringIO(), "chunks")
    assert json.loads(file.getvalue())["entities"] == ["The Clerks", "Ida Roy"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--rewrite", "standalone"], "Ida Roy sold the boat."),
        (["--rewrite", "pronouns", "--format", "resolved"], "Then Ida Roy met"),
        (["--rewrite", "standalone", "-o", "out.md"], "Ida Roy sold the boat."),
        (["--rewrite", "pronouns", "--format", "chunks"], "Ida Roy sold the boat."),
        (["--format", "chunks"], "She sold it."),
    ],
)
def test_rewrite_chooses_the_mode(convert, words, expected, tmp_path):
    status, output, _ = convert(*words)
    assert status == 0
    assert expected in (output or (tmp_path / "out.md").read_text())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rewrite", "standalone", "-o", "out.csv"], "--rewrite is for --format resolved"),
        (["--max-words", "9", "--format", "json"], "--max-words is for --format chunks"),
        (["--max-words", "0"], "1 or more"),
        (["--max-words", "9", "-o", "in.jsonl"], "would be lost"),
    ],
)
def test_a_flag_that_cannot_be_obeyed_is_refused(convert, words, message):
    status, output, errors = convert(*words)
    assert (status, output) == (1, "")
    assert message in errors
