import io
from dataclasses import replace

import pytest

from entcoref import EntcorefError
from entcoref.views.comparison import comparison_of
from entcoref.views.page import write_comparison

WORDS = "Ada she her hers herself Bo he him rain"


def mistakes(key, response, match="head", singletons=False):
    marks = comparison_of(key, response, match, singletons, "linear").marks
    return sorted(
        (key.text[mark.mention.start : mark.mention.end], mark.mistake)
        for mark in marks
        if mark.mistake
    )


@pytest.fixture
def sides(annotated):
    key = annotated(WORDS, [[0], [1], [2], [3], [4]], [[5], [6], [7]])
    return key, annotated(WORDS, [[0], [1], [2], [7]], [[3], [4]], [[6], [8]])


def test_each_kind_of_error_is_told_apart(annotated):
    key = annotated("a b c d e f g h i j", [[0], [1], [2], [3], [4]], [[5], [6], [7], [8]])
    response = annotated("a b c d e f g h i j", [[0], [1], [2], [7]], [[3], [4]], [[5], [6], [9]])
    assert mistakes(key, response) == [
        ("d", "split"),
        ("e", "split"),
        ("h", "linked"),
        ("i", "missed"),
        ("j", "extra"),
    ]


def test_merging_two_entities_marks_the_smaller_as_wrongly_linked(annotated):
    key = annotated("a b c d e", [[0], [1]], [[2], [3], [4]])
    response = annotated("a b c d e", [[0], [1], [2], [3], [4]])
    assert mistakes(key, response) == [("a", "linked"), ("b", "linked")]


def test_a_key_has_no_errors_against_itself_even_with_a_span_in_two_entities(annotated):
    key = annotated("a b c ∅ d", [[0], [1], [3]], [[1], [2, 4]])
    assert mistakes(key, key) == []


def test_the_match_decides_whether_a_shorter_span_is_an_error(annotated):
    key, response = (annotated("the cat it", [first, [2]]) for first in ([0, 1], [1]))
    assert mistakes(key, response, "head") == []
    assert mistakes(key, response, "exact") == [("cat", "extra"), ("the cat", "missed")]


def test_singletons_count_only_when_asked_for(annotated):
    key, response = annotated("a b", [[0]]), annotated("a b", [[1]])
    assert mistakes(key, response) == []
    assert mistakes(key, response, singletons=True) == [("a", "missed"), ("b", "extra")]


def test_extra_mentions_land_on_the_keys_words_despite_other_empty_nodes(annotated):
    key, response = annotated("∅ ∅ a b c"), annotated("a ∅ b c ∅", [[1], [2, 3], [4]])
    marks = comparison_of(key, response, "head", False, "linear").marks
    assert [(mark.mention.start, mark.mention.end) for mark in marks] == [(2, 2), (2, 5), (5, 5)]


def test_extra_mentions_land_on_a_key_without_words_despite_other_spacing(annotated):
    response = annotated("Ada , she said", [[0], [2, 3]])
    key = replace(response, text=" Ada,she\r\nsaid", words=(), sentences=(), entities=())
    assert mistakes(key, response, "exact") == [("Ada", "extra"), ("she\r\nsaid", "extra")]


def test_different_texts_are_refused_before_anything_is_written(annotated):
    stream = io.StringIO()
    with pytest.raises(EntcorefError, match="number of words"):
        write_comparison([annotated("a b")], [annotated("a")], stream)
    assert stream.getvalue() == ""


def test_the_page_names_counts_and_steps_through_the_errors(browser, sides):
    key, response = sides
    browser.open(write_comparison, [key], [response])
    assert browser.texts("#summary") == ["head match · 4 right"]
    assert browser.texts("#mistakes button") == [
        "1 missed",
        "1 extra",
        "1 wrongly linked",
        "2 split",
    ]
    label = "getComputedStyle(document.querySelector('mark.linked'), '::after').content"
    assert "wrongly linked" in browser.value(label)
    browser.hover("mark.linked")
    assert "linked to “her”, which the key has in “Ada” (0)" in browser.texts("#tip")[0]
    browser.click("#mistakes .split")
    browser.press("n")
    assert browser.texts("mark.on") == ["hers", "herself"]
    assert browser.texts("#status") == ["split · 2 of 2"]


def test_a_wrong_link_names_a_mention_of_another_entity_than_its_own(annotated):
    words = "Ada she her Bo he herself hers"
    key = annotated(words, [[1], [2], [5], [6]], [[0], [3], [4]])
    response = annotated(words, [[index] for index in range(7)])
    marks = comparison_of(key, response, "head", False, "linear").marks
    wrong = {m.mention.text: marks[m.partner].mention.text for m in marks if m.mistake}
    assert wrong == {"Ada": "she", "Bo": "her", "he": "her"}


def test_the_page_leads_from_a_wrong_link_to_its_partner_and_the_responses_chain(browser, sides):
    browser.open(write_comparison, [sides[0]], [sides[1]])
    browser.click("mark.linked")
    assert browser.texts("mark.partner") == ["her"]
    assert browser.texts("#partner, #chain, #editing") == ["Linked to “her”", "Follow r0"]
    browser.click("#chain")
    assert browser.texts("mark.on") == ["Ada", "she", "her", "him"]
    browser.click("#partner")
    assert browser.texts("mark.here") == ["her"]
    browser.press(*"/r1", "Enter", "Enter")
    browser.reload()
    assert browser.texts("mark.on") == ["hers", "herself"]


def test_the_tip_covers_neither_its_mention_nor_the_one_it_was_linked_to(browser, annotated):
    """The two are from a few words to a few lines apart, and the wrong one is a line long."""
    chains, at = [[], []], 0
    for gap in range(2, 40, 5):
        for side, groups in zip(chains, ([[0, 1], [2, 3]], [[0, 1, 2]]), strict=True):
            spans = [at], [at + 1], range(at + 1 + gap, at + 15 + gap), [at + 16 + gap]
            side += ([spans[each] for each in group] for group in groups)
        at += gap + 18
    words = " ".join(["word"] * at)
    browser.open(write_comparison, *([annotated(words, *side)] for side in chains))
    browser.click("#mistakes .linked")
    for _ in chains[1]:
        browser.press("n")
        tip = browser.box("#tip")
        lines = browser.each(
            "mark.here, mark.partner", "[...e.getClientRects()].map(b => b.toJSON())"
        )
        assert len(lines) == 2
        assert not any(browser.overlap(tip, box) for each in lines for box in each)
