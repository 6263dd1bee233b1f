import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.text.lexicon.normal import normal_form


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("cafe\u0301", "café"),
        (unicodedata.normalize("NFD", "한국"), "한국"),
        ("n’t", "n't"),
        ("“", '"'),
        ("``", '"'),
        ("''", '"'),
        ("-LRB-", "("),
        ("-RSB-", "]"),
        ("co\xadre\u200bference", "coreference"),
        ("ﬁne", "fine"),
        ("_her_", "her"),
        ("snake_case", "snake_case"),
        ("_", "_"),
        ("800\xa0000", "800 000"),
        ("a\ud800", "a\ufffd"),
        ("\u200b", "\ufffd"),
        ("", "\ufffd"),
    ],
)
def test_a_word_is_given_its_plain_spelling(word, expected):
    assert normal_form(word) == expected


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_word_has_a_form_that_can_be_encoded(word):
    assert normal_form(word).encode("utf-8").strip()
