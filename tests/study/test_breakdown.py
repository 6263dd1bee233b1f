import pytest

from entcoref import Document, Entity
from entcoref.study.breakdown import breakdown

TEXT = Document.from_words([["Ada", "she"], ["Bob"], ["her", "he"], ["it"], ["Ada"]])


def marked(*chains):
    return TEXT.with_entities(
        Entity(number, tuple(TEXT.mention([word]) for word in chain))
        for number, chain in enumerate(chains)
    )


KEY = marked([0, 1, 3, 6], [2, 4])


def test_a_worked_example():
    # *her* goes to Bob, *he* is missed, *it* is extra, and the last *Ada* starts afresh.
    found = breakdown([KEY], [marked([0, 1], [2, 3], [5, 6])], "exact")
    assert found["kind"] == {"pronoun": [1, 3], "name": [0, 1]}
    assert found["distance"] == {"0": [1, 1], "1": [0, 1], "2–3": [0, 2]}
    assert found["chain"]["3–5"] == pytest.approx([2 * 4 / 6 + 2 * 2 / 6, 4])
    assert found["chain"]["2"] == pytest.approx([2 / 4, 2])


def test_each_kind_of_error_is_counted():
    found = breakdown([KEY], [marked([0, 1, 2], [3, 5, 6])], "exact")
    assert found["errors"] == {"split": 2, "joined": 1, "missed": 1, "extra": 1}


def test_joining_everything_does_not_make_every_link_right():
    found = breakdown([KEY], [marked([0, 1, 2, 3, 4, 6])], "exact")
    assert found["kind"] == {"pronoun": [1, 3], "name": [0, 1]}
