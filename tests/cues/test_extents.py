import pytest

from entcoref import Document
from entcoref.cues.extents import with_whole_names
from entcoref.cues.scene import Phrase
from entcoref.cues.tokens import Tokeniser


def completed(text, spans, kind="name", given=()):
    """`|` parts sentences, and a span is its first and last word."""
    document, tokeniser = Document.from_words([s.split() for s in text.split("|")]), Tokeniser()
    tokens = [
        token
        for each in document.sentences
        for token in tokeniser.read(document.words[each.first : each.stop], False, None)
    ]
    phrases = [Phrase(i, a, b, a, kind, False, True) for i, (a, b) in enumerate(spans)]
    return [
        " ".join(token.text for token in tokens[each.first : each.last + 1])
        for each in with_whole_names(tokens, phrases, given)
    ]


@pytest.mark.parametrize(
    ("text", "spans", "expected"),
    [
        ("Imre Varga mended it", [(0, 0)], ["Imre Varga"]),
        ("she joined Red Kite Games", [(2, 2)], ["Red Kite Games"]),
        (
            "a friend of Imre Varga called",
            [(0, 3), (3, 3)],
            ["a friend of Imre Varga", "Imre Varga"],
        ),
        ("she showed Imre Vienna", [(2, 2), (3, 3)], ["Imre", "Vienna"]),
        ("the letter to Imre I burnt", [(3, 3)], ["Imre"]),
        ("she thanked Imre | Nobody answered", [(2, 2)], ["Imre"]),
        ("Varga Resigns from the Board | nobody minds", [(0, 0)], ["Varga"]),
    ],
)
def test_a_name_runs_to_the_end_of_its_capitals(text, spans, expected):
    assert completed(text, spans) == expected


def test_a_given_mention_and_a_noun_stay_as_they_are():
    assert completed("Imre Varga mended it", [(0, 0)], given={0}) == ["Imre"]
    assert completed("Prices Fell yesterday", [(0, 0)], kind="nominal") == ["Prices"]
