import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import EntcorefWarning
from entcoref.integrations.splitting import locate


@pytest.mark.parametrize(
    ("text", "pieces", "spans"),
    [
        ("No. No. No. No.", ["No. No.", "No. No."], [(0, 7), (8, 15)]),
        ("a b a c|a", ["a b a c", "a"], [(0, 7), (8, 9)]),
        ("a b c d", ["a b c", " c d"], [(0, 5), (3, 7)]),
        ("a b c", ["a", "a b c", "c"], [(0, 1), (0, 5), (4, 5)]),
        ("a\r\n\r\n\r\nb c", ["a  \nb", " ", "c"], [(0, 8), None, (9, 10)]),
        ("雨と雪", ["雨\ufffd", "\ufffd雪"], [(0, 1), (2, 3)]),
    ],
)
def test_a_piece_is_found_where_it_follows_the_last(text, pieces, spans):
    assert list(locate(pieces, text)) == spans


def test_a_piece_that_was_changed_is_told_of():
    with pytest.warns(EntcorefWarning, match="changed 'ida'"):
        assert list(locate(["ida", "ran"], "Ida ran")) == [None, (4, 7)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab \n", min_size=1).filter(str.strip)))
def test_pieces_without_overlap_get_their_own_places_however_the_text_repeats(pieces):
    ends = [len("".join(pieces[: at + 1])) for at in range(len(pieces))]
    assert list(locate(pieces, "".join(pieces))) == list(zip([0, *ends], ends, strict=False))
