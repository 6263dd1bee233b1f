import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document
from entcoref.text.segmenter import segment
from entcoref.text.splitter import MAX_GAP, Splitter


def sentences(text, language="en"):
    document = segment(Document(text, language=language))
    return [" ".join(w.text for w in document.words[s.first : s.stop]) for s in document.sentences]


@pytest.mark.parametrize("line_end", ["\n", " \r\n  ", "\n\n7\n\n\f"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary Somer-|ville's tele-|scope.", "Mary Somerville 's telescope ."),
        ("hap\xad|py self-|ish exceed-|ing-|ly", "happy selfish exceedingly"),
        ("a well-|read man", "a well - read man"),
        ("a rule-|based drawing-|board", "a rule - based drawing - board"),
        ("her son-in-|law or son-|in-law", "her son - in - law or son - in - law"),
        ("Franco-|Prussian x-|rays, 1870-|71", "Franco - Prussian x - rays , 1870 - 71"),
        ("INTRO-|DUCTION to NATO-|led work", "INTRODUCTION to NATO - led work"),
        ("at https://a.example/big-|cats", "at https://a.example/big-cats"),
    ],
)
def test_a_divided_word_keeps_only_a_hyphen_of_its_own(text, expected, line_end):
    assert sentences(text.replace("|", line_end)) == [expected]


def test_each_language_has_its_own_compounds():
    assert sentences("peut-\nêtre, dit-\nelle au gar-\nçon", "fr") == [
        "peut-être , dit -elle à le garçon"
    ]


def test_offsets_are_those_of_the_input():
    words = segment(Document("tele-\nscope and\n\n3\n\nlens")).words
    assert [w[:3] for w in words] == [("telescope", 0, 11), ("and", 12, 15), ("lens", 20, 24)]


@pytest.mark.parametrize("foot", ["\n\n41\n\n", "\r\n\r\n  41\r\n\f", "\n\f41\n\n", "\n\n\f"])
@pytest.mark.parametrize(
    "text",
    ["She was fond|of it", "She wrote to|Herschel", "Ask Dr.|Young", "She then wrote to John|Dee"],
)
def test_a_sentence_runs_on_over_the_foot_of_a_page(text, foot):
    assert sentences(text.replace("|", foot)) == [text.replace("|", " ")]


@pytest.mark.parametrize(
    "parts",
    [
        ["She left .", "2", "Mary came"],
        ["Part One", "1", "Mary came"],
        ["A tale of two sisters", "1", "It rained"],
        ["She counted", "12 sheep"],
        ["She counted", "sheep"],
        ["She counted", "12"],
        ["She counted", "12", "13", "and so on"],
    ],
)
def test_other_numbers_and_blank_lines_stay(parts):
    assert sentences("\n\n".join(parts)) == parts


def test_a_state_of_the_first_release_goes_on_over_a_page():
    state = {
        "language": "en",
        "guess": None,
        "new_paragraph": True,
        "offset": 5,
        "text": "So fond\n",
    }
    splitter = Splitter.from_state(state)
    [passage] = splitter.feed("\n9\n\nof it") + splitter.flush()
    assert [word.start for word in passage.words] == [5, 8, 17, 20]


PIECES = [*"\n\f\u2029\u200b1 .。", "\n\n", "\n\n", "\n\n12", "to", "to-", "Bo", "The", "U.S."]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "x" * 19, " " * (MAX_GAP - 3)]), max_size=20))
def test_a_page_turns_alike_in_any_chunks(pieces):
    text = "".join(pieces)
    whole, splitter, found = Splitter(), Splitter(), []
    cuts = [at for at in range(len(text)) if text[at : at + 3] != "   "]
    for start, end in pairwise([0, *cuts, len(text)]):
        found += splitter.feed(text[start:end])
        if end % 3 == 0:
            splitter = Splitter.from_state(json.loads(json.dumps(splitter.state())))
    assert found + splitter.flush() == whole.feed(text) + whole.flush()
