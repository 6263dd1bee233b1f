"""A cast's rows, and where a text's words name them."""

import pytest

from entcoref.cues.cast import cast_of, read_cast
from entcoref.errors import FormatError

ROWS = [
    {"id": "nora", "names": ["Nora Holt", "Nora", "Miss Holt"], "gender": "feminine"},
    {"id": "rose", "names": ["Rose", "Miss Holt"]},
    {"id": "owen", "names": ["Mr. Holt", "Holt", "O'Hara"]},
    {"id": 7, "names": ["Brio X2 toaster"], "description": "as in a knowledge base"},
]


def found_in(tokens_of, text, rows=ROWS):
    tokens = tokens_of(text)
    found = cast_of(rows).appearances(tokens)
    return [(text[tokens[e.first].start : tokens[e.last].end], e.role.id) for e in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Then Nora Holt met Mr. Holt.", [("Nora Holt", "nora"), ("Mr. Holt", "owen")]),
        ("It was NORA's, said Mr Holt", [("NORA", "nora"), ("Mr Holt", "owen")]),
        ("We saw Nora\nHolt and O’Hara.", [("Nora\nHolt", "nora"), ("O’Hara", "owen")]),
        ("Ask Nora. Holt knows.", [("Nora", "nora"), ("Holt", "owen")]),
        ("Oh, Poor Nora! Then Nora I saw.", [("Nora", "nora"), ("Nora", "nora")]),
        ("is the brio x2 toaster in?", [("brio x2 toaster", "7")]),
        ("Mrs. Holt met Nora Vane and Paul Holt.", []),
        ("She picked a rose.", []),
        ("There sat Miss Holt.", []),
    ],
)
def test_a_name_counts_where_it_is_whole_and_one_rows(tokens_of, text, expected):
    assert found_in(tokens_of, text) == expected


def test_a_pinned_span_grows_to_whole_words_and_overrules_a_name(tokens_of):
    rows = [*ROWS, {"id": "other", "mentions": [[6, 8], [15, 28]]}]
    assert found_in(tokens_of, "Then Nora took Rose's old hat.", rows) == [
        ("Nora", "other"),
        ("Rose's old hat", "other"),
        ("Rose", "rose"),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("cast.jsonl", "a list of dicts, not str"),
        (ROWS[0], "a list of dicts, not dict"),
        ([ROWS[0], ROWS[0]], "row 2 of the cast: the id 'nora'"),
        ([{"names": ["A"]}], '"id" must be'),
        ([{"id": "a", "names": "Ada"}], '"names" must be a list'),
        ([{"id": "a", "names": ["A"], "gender": "f"}], '"gender" must be'),
        ([{"id": "a", "mentions": [[3, 3]]}], '"mentions" must be'),
        ([{"id": i, "mentions": [[0, 3]]} for i in "ab"], r"the mention \[0, 3\] is in an earlier"),
    ],
)
def test_a_bad_cast_is_refused_with_its_cause(rows, cause):
    with pytest.raises(FormatError, match=cause):
        cast_of(rows)


def test_a_file_may_have_a_byte_order_mark_and_empty_lines_and_an_error_names_its_line(tmp_path):
    path = tmp_path / "cast.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"id": "a", "names": ["Ada"], "gender": "Feminine"}\r\n\r\n')
    assert read_cast(path).roles["a"].gender == "feminine"
    path.write_bytes(path.read_bytes() + b"name,aliases\n")
    with pytest.raises(FormatError, match=r"cast.jsonl:3: not JSON"):
        read_cast(path)
