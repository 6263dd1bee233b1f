from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document, EntcorefError, Mention, Word
from entcoref.views.brackets import Close, Cut, Open, bracketed

LETTERS = Document.from_words([list("abcdefghijkl")])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.sets(st.integers(0, 11), min_size=1).map(sorted), max_size=8),
    st.sets(st.integers(0, 22)),
)
def test_any_mentions_give_nested_brackets_around_exactly_their_words(word_sets, cuts):
    stack, text, inside, flags = [], "", defaultdict(str), defaultdict(list)
    for event in bracketed(LETTERS, [LETTERS.mention(each) for each in word_sets], cuts):
        match event:
            case Open(mention, resumed):
                stack.append(mention)
                flags[mention].append(not resumed)
            case Close(mention, finished):
                assert stack.pop() == mention
                flags[mention].append(finished)
            case Cut(offset):
                assert (stack, offset) == ([], len(text))
            case _:
                text += event
                for mention in stack:
                    inside[mention] += event.replace(" ", "")
    assert (text, stack) == (LETTERS.text, [])
    for mention, words in enumerate(word_sets):
        assert inside[mention] == "".join("abcdefghijkl"[word] for word in words)
        first, *between, last = flags[mention]
        assert first and last and not any(between)


def test_mentions_that_share_a_multiword_token_both_show_it():
    document = Document("du roi", words=(Word("de", 0, 2), Word("le", 0, 2), Word("roi", 3, 6)))
    events = list(bracketed(document, [document.mention([1, 2]), document.mention([0])]))
    assert events == [Open(0, False), Open(1, False), "du", Close(1, True), " roi", Close(0, True)]


def test_more_overlap_than_a_browser_can_nest_is_refused():
    mentions = [Mention(start, 500, "") for start in range(201)]
    with pytest.raises(
        EntcorefError, match="deep: more than 200 mentions overlap at character 200"
    ):
        list(bracketed(Document("x" * 500, "deep"), mentions))
