import csv
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.corpora import load_corpus, to_document
from entcoref.corpora.winograd import parse_schemas, read_schemas
from entcoref.errors import FormatError

SHARED = Path(__file__).parents[3] / "shared/data/challenges/winograd"
TEXT = 'The cat didn\'t eat "Kibble" as it was stale.'
WORDS = ["The", "cat", "did", "n't", "eat", "``", "Kibble", "''", "as", "it", "was", "stale", "."]
PRONOUN = ["it", [9, 10], ["it"]]
CANDIDATES = [["The cat", [0, 2], ["The", "cat"], False], ["Kibble", [6, 7], ["Kibble"], True]]


def row(words=WORDS, pronoun=PRONOUN, candidates=CANDIDATES):
    return "\t".join(["en", "ours", "?", TEXT, *map(json.dumps, (words, pronoun, candidates))])


@pytest.mark.parametrize("saved", ["{}\n", "{}", "\ufeff{} \r\n\r\n", "\n\n{}\t\r"])
def test_a_schema_points_into_its_sentence_however_the_file_was_saved(tmp_path, saved):
    (tmp_path / "wsc.tsv").write_bytes(saved.format(row()).encode())
    [schema] = read_schemas(tmp_path / "wsc.tsv")
    assert (schema.document.text, schema.document.id) == (TEXT, "wsc-1")
    assert (schema.pronoun.start, schema.pronoun.end) == (31, 33)
    assert [each.text for each in schema.candidates] == ["The cat", "Kibble"]
    assert schema.answer == 1
    assert not schema.document.entities


def test_a_file_saved_by_a_spreadsheet_reads_the_same(tmp_path):
    with (tmp_path / "wsc.tsv").open("w", newline="") as file:
        csv.writer(file, "excel-tab").writerow(row().split("\t"))
    assert read_schemas(tmp_path / "wsc.tsv") == list(parse_schemas([row()], "wsc.tsv"))


def test_an_empty_file_is_an_error():
    with pytest.raises(FormatError, match="is empty"):
        list(parse_schemas(["\n"], "wsc.tsv"))


def test_dpr_is_a_corpus_whose_wrong_candidates_are_singletons(tmp_path):
    (tmp_path / "en_dpr.tsv").write_text(row())
    document = to_document(load_corpus("en_dpr", tmp_path)["train"][0])
    assert [[(m.text, m.head) for m in entity.mentions] for entity in document.entities] == [
        [("The cat", None)],
        [("Kibble", None), ("it", None)],
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("en\tonly", "2 tab-separated columns"),
        (row(words=["A", *WORDS[1:]]), "'A' does not come next"),
        (row(words=WORDS[:-1]), "the words end before"),
        (row(pronoun=["it", [9, 99]]), "within the sentence"),
        (row(candidates=CANDIDATES[:1]), "0 candidates are marked true"),
        (row()[:-1], "is not JSON"),
    ],
)
def test_a_broken_row_gets_its_line_and_cause(line, cause):
    with pytest.raises(FormatError, match=f"wsc.tsv:2: .*{cause}"):
        list(parse_schemas([row(), line], "wsc.tsv"))


values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 14) | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(["words", "candidates"]), values)
def test_other_json_in_a_cell_is_refused(cell, value):
    with pytest.raises(FormatError):
        list(parse_schemas([row(**{cell: value})], "wsc.tsv"))


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")
@pytest.mark.parametrize(("name", "rows"), [("en_wsc273", 273), ("fr_wsc", 83), ("en_dpr", 1882)])
def test_every_published_row_is_read(name, rows):
    assert len(read_schemas(SHARED / f"{name}.tsv")) == rows
