from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entcoref
from entcoref.corpora import load_corpus, to_document
from entcoref.corpora.litbank import parse_attributions
from entcoref.errors import EntcorefWarning, FormatError

SHARED = Path(__file__).parents[3] / "shared/data"
TALE = """
    [quill Mr. Quill ] met [girl a girl ] and [other a girl ] .
    “ Stop ! ”
    “ [girl I ] will not .
    Go away ! ”
    “ Hush , ” said [other she ] .
    “ Oh ! ”
"""
# The labels' numbers are those of other chains, as they often are in LitBank.
ROWS = """\
QUOTE\tQ2\t2\t0\t3\t3\t“ I will not . Go away ! ”
QUOTE\tQ1\t1\t0\t1\t3\t“ Stop ! ”
QUOTE\tQ3\t4\t0\t4\t3\t“ Hush , ”
QUOTE\tQ4\t5\t0\t5\t3\t“ Oh ! ”
ATTRIB\tQ1\tMR__Quill-2
ATTRIB\tQ2\ta_girl-0
ATTRIB\tQ3\tthe_sister-1
ATTRIB\tQ4\ta_girl-7
"""


@pytest.fixture
def rows(bracketed, data):
    """The `.ann` file of a LitBank of one text."""
    tale, folder = bracketed(TALE, "9_tale"), data / "quotations/litbank"
    folder.mkdir(parents=True)
    entcoref.write(tale, data / "en_litbank-train.conllu")
    lines = (" ".join(w.text for w in tale.words[s.first : s.stop]) for s in tale.sentences)
    (folder / "9_tale_brat.txt").write_text("\n".join(lines), encoding="utf-8")
    (folder / "9_tale_brat.ann").write_text(ROWS, encoding="utf-8")
    return folder / "9_tale_brat.ann"


def speakers(data):
    (document,) = map(to_document, load_corpus("en_litbank", data)["train"])
    return [(q.text, q.speaker and q.speaker.mentions[-1].text) for q in document.quotations]


@pytest.mark.parametrize("saved", [ROWS, "\ufeff" + ROWS.replace("\n", "\t\r\n\r\n")])
def test_a_speaker_is_found_by_name_by_i_or_by_the_tag_and_else_is_unknown(rows, data, saved):
    rows.write_bytes(saved.encode())
    with pytest.warns(EntcorefWarning, match="without a speaker.*: 1"):
        assert speakers(data) == [
            ("“ Stop ! ”", "Mr. Quill"),
            ("“ I will not . Go away ! ”", "I"),
            ("“ Hush , ”", "she"),
            ("“ Oh ! ”", None),
        ]


@pytest.mark.filterwarnings("ignore:en_litbank")
def test_a_changed_file_is_read_again(rows, data):
    speakers(data)
    rows.write_text(ROWS.replace("a_girl-7", "Mr_Quill-2"), encoding="utf-8")
    assert speakers(data)[-1] == ("“ Oh ! ”", "Mr. Quill")


def test_quotations_of_another_text_are_skipped_with_a_warning(rows, data):
    rows.write_text(ROWS.replace("Stop", "Halt"), encoding="utf-8")
    with pytest.warns(EntcorefWarning, match="has other words than '“ Halt"):
        assert speakers(data) == []


def test_a_text_without_its_file_is_named(rows, data):
    rows.unlink()
    with pytest.warns(EntcorefWarning, match="9_tale lacks"):
        assert speakers(data) == []


@pytest.mark.parametrize("row", ["QUOTE\tQ1\t1\t0\t9\t3\tx", "QUOTE Q1 1 0 1 3 x", "ATTRIB\tQ1"])
def test_a_bad_row_is_named(rows, data, row):
    rows.write_text(f"{ROWS}{row}\n", encoding="utf-8")
    with pytest.raises(FormatError, match=r"9_tale_brat\.ann:9: expected QUOTE"):
        speakers(data)


CELLS = st.sampled_from(["QUOTE", "ATTRIB", "Q1", "0", "1", "2", "-1", "²", "", "a b"])


@settings(derandomize=True)
@given(st.lists(st.lists(CELLS, max_size=8).map("\t".join), max_size=3))
def test_any_rows_give_words_of_the_text_or_an_error(lines):
    try:
        found = parse_attributions(lines, ["a b", "c"], "x.ann")
    except FormatError as error:
        assert str(error).startswith("x.ann")
    else:
        assert all(each.words and each.words.stop <= 3 for each in found)


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")
@pytest.mark.filterwarnings("ignore:en_litbank")
def test_every_published_quotation_is_found_in_both_editions():
    published = (SHARED / "quotations/litbank").glob("*.ann")
    count = sum(path.read_bytes().count(b"QUOTE\t") for path in published)
    rows = [row for split in load_corpus("en_litbank", SHARED).values() for row in split]
    assert sum(len(row["quotations"]["start"]) for row in rows) == count
    (emma,) = (to_document(row) for row in rows if "_emma_brat" in row["id"])
    assert emma.quotations[0].text.startswith("“ Poor Miss Taylor")
    assert "Mr. Woodhouse" in [each.text for each in emma.quotations[0].speaker.mentions]
