from dataclasses import replace

import pytest

from entcoref import Document, EntcorefWarning, Entity, read, write
from entcoref.errors import FormatError
from entcoref.formats import parse


def framed(*rows):
    return ["#begin document (d); part 000", *rows, "", "#end document"]


def test_parts_speakers_and_chains_are_read(samples, chains):
    first, second = read(samples / "talk.conll")
    assert (first.id, second.id, first.genre) == ("bc/talk", "bc/talk_1", "bc")
    assert [s.speaker for s in first.sentences + second.sentences] == ["Host", "Guest", None]
    assert chains(first) == [["Ada", "her"], ["her notes", "They"]]
    assert chains(second) == [["Zoë"]]


@pytest.mark.parametrize(
    "rows",
    [
        ("d 0 0 Ada (1)", "d 0 1 ran -"),
        ("d\t0\t0\tAda\t_\t(1)", "d\t0\t1\tran\t_\t"),
        ("d\t0\t0\tAda\t(1)\t", "d\t0\t1\tran\t-\t"),
        ("d\t0\t0\tAda\t(1)", "d\t0\t1\tran\t"),
        ("d  0  0  Ada  NNP\t(1)", "d  0  1  ran  VBD\t-"),
        ("Ada\t(1)", "ran\t_"),
        ("1\tAda\t_\t_\t_\t(1)", "2\tran\t_\t_\t_\t_"),
        ("0\tAda\t(person-1-Ada_L.%2C_Jr)", "1\tran\t_"),
        ("7 0 0 Ada (1)", "7 0 1 ran -"),
    ],
)
def test_every_layout_is_read_and_keeps_its_other_columns(rows, tmp_path, chains):
    [document] = parse(framed(*rows), "conll2012", "f")
    assert (document.text, chains(document)) == ("Ada ran", [["Ada"]])
    moved = replace(document, entities=(Entity(5, (document.mention([1]),)),))
    write(moved, tmp_path / "out.conll")
    written = (tmp_path / "out.conll").read_text().splitlines()
    assert written[1].startswith(rows[0].partition("(")[0])
    assert written[2] == rows[1].removesuffix("-\t").removesuffix("-").removesuffix("_") + "(0)"
    assert chains(next(read(tmp_path / "out.conll"))) == [["ran"]]


def test_a_mention_may_cross_sentences(chains):
    [document] = parse(framed("d 0 0 a (1", "", "d 0 0 b 1)"), "conll2012", "f")
    assert (len(document.sentences), chains(document)) == (2, [["a b"]])


def test_a_skipped_bracket_is_not_written_back(tmp_path):
    lines = framed("d 0 0 a (1)|2)", "d 0 1 b (3")
    with pytest.raises(FormatError, match=r"f:2: mention 2 is closed but never opened.*--lenient"):
        list(parse(lines, "conll2012", "f"))
    with pytest.warns(EntcorefWarning) as caught:
        write(parse(lines, "conll2012", "f", lenient=True), tmp_path / "out.conll")
    assert [str(each.message) for each in caught] == [
        "f:2: mention 2 is closed but never opened; skipped",
        "f:3: mention 3 is opened but never closed; skipped",
        "f: skipped 2 broken mentions in all",
    ]
    assert (tmp_path / "out.conll").read_text().splitlines() == framed("d 0 0 a (0)", "d 0 1 b -")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (framed("d 0 0 a -")[:-1], "f:1: this document has no #end document"),
        ([*framed("d 0 0 a -"), "d 0 0 b -"], "f:5: a row after #end document"),
        (framed("d 0 0 a NN"), "f:2: the last column should be brackets"),
        (framed("word"), "f:2: a row needs a word and a coreference column"),
    ],
)
def test_a_broken_file_names_the_line_and_the_cause(lines, message):
    with pytest.raises(FormatError, match=message):
        list(parse(lines, "conll2012", "f"))


def test_zeros_and_discontinuous_mentions_are_dropped_and_counted(toy, tmp_path, chains):
    with pytest.warns(EntcorefWarning, match="1 zero mention, 1 discontinuous mention, 8 heads"):
        write(read(toy), tmp_path / "out.conll")
    first, _ = read(tmp_path / "out.conll")
    assert chains(first) == [["Ana y Luis"], ["Ana"], ["Luis"], ["el mercado"], ["lo"]]
    assert first.sentences[0].speaker == "Inés"


def test_white_space_in_a_value_cannot_shift_the_columns(tmp_path):
    document = Document.from_words([["New York"]], id="#my story", speakers=["Mrs Hall"])
    write(document, tmp_path / "out.conll")
    row = (tmp_path / "out.conll").read_text().splitlines()[1].split()
    assert (len(row), row[0], row[3], row[9]) == (12, "my_story", "New_York", "Mrs_Hall")


def test_a_bare_id_inside_its_mention_is_read_and_not_left_behind(tmp_path, chains):
    cells = {"Bo": "(4|(5)", "and": "4", "Al": "4|(6\t", "Ek": "4)|6)"}
    lines = framed(*(f"{n}\t{word}\t_\t_\t{cells[word]}" for n, word in enumerate(cells, 1)))
    [document] = parse(lines, "conll2012", "f")
    assert chains(document) == [["Bo and Al Ek"], ["Bo"], ["Al Ek"]]
    write(replace(document, entities=document.entities[2:]), tmp_path / "out.conll")
    rows = (tmp_path / "out.conll").read_text().splitlines()[1:5]
    assert [row.split()[-1] for row in rows] == ["-", "-", "(0", "0)"]
    with pytest.raises(FormatError, match="f:3: the last column should be brackets"):
        list(parse(framed("d 0 0 a (4)", "d 0 1 b 4"), "conll2012", "f"))


def test_the_labels_of_gum_give_types(chains):
    rows = "0\tBo\t(person-1-Bo_Ek-Ny)", "1\this\t(object-2(person-1)", "2\t(\tobject-2)"
    [document] = parse(framed(*rows), "conll2012", "f")
    assert chains(document) == [["Bo", "his"], ["his ("]]
    assert [entity.type for entity in document.entities] == ["person", "object"]


def test_words_in_a_column_that_we_do_not_know_get_a_warning():
    with pytest.warns(EntcorefWarning, match="f:2: every word is blank"):
        list(parse(framed("d 0 Ada _ _ (1)", "d 1 ran _ _ -"), "conll2012", "f"))


def test_a_named_entitys_tag_is_no_speaker():
    rows = framed("d 0 0 Wien - - - - - (LOC*) - (1)", "", "d 0 0 Ja - - - - - Ada - -")
    (document,) = parse(rows, "conll2012", "a.conll")
    assert [each.speaker for each in document.sentences] == [None, "Ada"]
