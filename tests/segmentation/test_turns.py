import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document
from entcoref.segmentation.segmenter import Segmenter
from entcoref.segmentation.turns import Label, turn_label


def passages(text):
    segmenter = Segmenter("en")
    return segmenter.feed(text) + segmenter.flush()


@pytest.mark.parametrize("end", ["\n", ".\n", "?\r\n"])
@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Maya:", "Maya"),
        ("[10:32] Maya Chen:", "Maya Chen"),
        ("10:32 AM Maya:", "Maya"),
        ("10:32 a.m. Maya:", "Maya"),
        ("Maya (00:01:02):", "Maya"),
        ("Maya (host):", "Maya"),
        ("DR. SMITH:", "DR. SMITH"),
        ("THE COURT:", "THE COURT"),
        ("Speaker 1:", "Speaker 1"),
        ("Q:", "Q"),
        ("A:", "A"),
        ("maya_c:", "maya_c"),
        ("12/03/2024, 10:32 - Maya:", "Maya"),
        ("[2024-03-12 10:32:05] <maya>", "maya"),
        ("<maya>", "maya"),
        ("**Anne-Marie van Dijk:**", "Anne-Marie van Dijk"),
    ],
)
def test_a_turn_begins_a_paragraph_with_its_label(label, name, end):
    text = f"Tom: I wonder whether anybody has sent the report to them{end}{label} I sent it."
    _, turn = passages(text)
    first, stop, speech = turn_label(turn.words)
    assert turn.new_paragraph and turn.text == f"{label} I sent it."
    assert text[turn.words[first].start : turn.words[stop - 1].end] == name
    assert turn.words[speech].text == "I"


@pytest.mark.parametrize(
    "line",
    [
        *["Note: it is late", "Subject: Lunch", "From: Maya", "WARNING: hot", "Step 1: mix"],
        *["Chapter 2: Home", "https://a.example/b", "ssh://host", "10:32 is late", "Chris:"],
        *["He said: go", "Maya said: go", "John 3:16 says so", "<p>It is late", "C:\\Users"],
    ],
)
def test_other_colons_label_no_turn(line):
    assert turn_label(passages(line)[0].words) is None


def test_a_label_is_found_in_split_text():
    document = Document.from_words([["Maya", "Chen", ":", "Hi"]])
    assert turn_label(document.words) == Label(0, 2, 3)


@pytest.mark.parametrize("wrapped", ["Lucy: it was late.", "thing: it was late."])
def test_hard_wrapping_makes_no_turn(wrapped):
    assert len(passages(f"There was little that he could find to say about that\n{wrapped}")) == 1


def test_a_title_may_stand_above_the_first_turn():
    found = passages("Team chat\nMaya: hi\ntom: hello")
    assert [each.text for each in found] == ["Team chat", "Maya: hi", "tom: hello"]


def test_a_released_state_that_holds_several_turns_goes_on():
    text = "Maya: hi\nTom: hello\nMaya: so"
    state = {"language": "en", "guess": None, "new_paragraph": True, "offset": 0, "text": text}
    segmenter = Segmenter.from_state(Segmenter.from_state(state).state())
    assert segmenter.feed(" long") + segmenter.flush() == passages(text + " long")


PIECES = ["\n", "\n", "\n\n", " ", ". ", "Ada: ", "ada: ", "[1:21] ", "<a> ", "Ada ", "so " * 14]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_turns_are_the_same_if_saved_after_every_character(text):
    segmenter, found = Segmenter("en"), []
    for character in text:
        found += segmenter.feed(character)
        segmenter = Segmenter.from_state(json.loads(json.dumps(segmenter.state())))
    assert found + segmenter.flush() == passages(text)
