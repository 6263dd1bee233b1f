"""Correcting a novel: what the saved cast forces, and what it leaves to the model."""

from dataclasses import replace

import pytest

from entcoref import Document
from entcoref.document import Quotation
from entcoref.views.page import write_page

# The father's chain has taken his son, the girl is in two chains, and her speech is the landlady's.
NOVEL = (
    "[Mr. Holt|0] kept the mill. [He|0] was a hard man, and [Mr. Holt|0] knew it.\n\n"
    "[Tom|0] came home late. [He|0] had lost [his|0] hat. Nobody waited for [Tom|0].\n\n"
    "[Cecilia Vane|1] opened the door. [She|1] carried a lamp, for [Cecilia Vane|1] was shy.\n\n"
    "«3>0|“[I|3] have kept some supper.”»\n\n"
    "[Mrs. Pegg|3] was asleep upstairs. [She|3] snored.\n\n"
    "In the morning [Pim|2] swept the yard, and [he|2] sang.\n\n"
    "[Mr. Holt|0] counted the sacks. [Dr. Lowe|4] rode past, and [he|4] did not stop.\n\n"
    "[Tom|0] slept until noon."
)


@pytest.fixture
def novel(marked):
    return marked(NOVEL)


def click(browser, words, which=0):
    numbers = browser.each("mark", f"e.textContent === {words!r} && e.dataset.m")
    mark = f"[data-m='{[*filter(None, numbers)][which]}']"
    browser.value(f'document.querySelector("{mark}").scrollIntoView({{block: "center"}})')
    browser.settle()
    browser.click(mark)


def span(document, words):
    return [document.text.index(words), document.text.index(words) + len(words)]


def forced(rows):
    return {
        id: {k: v for k, v in row.items() if k not in ("id", "doubtful")}
        for id, row in rows.items()
    }


def test_a_split_a_merge_and_a_speaker_are_kept_and_nothing_else_is_forced(browser, novel, bundled):
    browser.open(write_page, [novel])
    click(browser, "Tom")
    browser.press("s", "Enter")
    click(browser, "Pim")
    browser.press("j", *"cecilia", "Enter")
    click(browser, "I")
    browser.press("q", *"cecilia", "Enter")
    rows = browser.saved_cast()
    speech = span(novel, "“I have kept some supper.”")
    assert forced(rows) == {
        "mr-holt": {"names": ["Mr. Holt"], "gender": "masculine"},
        "tom": {"names": ["Tom"]},
        # The stray *he* of Pim puts her gender in doubt, and makes her no man.
        "cecilia-vane": {"names": ["Cecilia Vane", "Pim"], "speaks": [speech]},
    }

    again = bundled("en")(Document(novel.text, novel.id), cast=[*rows.values()])
    links = {m.start: entity.link for entity in again.entities for m in entity.mentions}
    expected = {
        "mr-holt": ["Mr. Holt kept", "He was", "Mr. Holt knew", "Mr. Holt counted"],
        "tom": ["Tom came", "He had", "Tom.", "Tom slept"],
        "cecilia-vane": ["Cecilia Vane opened", "She carried", "I have", "Pim"],
        None: ["Mrs. Pegg", "She snored", "Dr. Lowe", "he did"],
    }
    for link, places in expected.items():
        assert {each: links[novel.text.index(each)] for each in places} == dict.fromkeys(
            places, link
        )
    assert [each.speaker.link for each in again.quotations] == ["cecilia-vane"]

    # The browser still has the edits, which now change nothing.
    browser.open(write_page, [again])
    assert browser.texts("#summary")[0].endswith("3 edits")
    shown = browser.each("mark", "+e.dataset.label")
    assert sorted(shown) == sorted(e.id for e in again.entities for _ in e.mentions)
    second = browser.saved_cast()
    assert {id: {*row["names"]} for id, row in second.items()} == {
        id: {*row["names"]} for id, row in rows.items()
    }
    assert second["cecilia-vane"]["speaks"] == [speech]


def test_moving_one_use_of_a_name_pins_no_other(browser, marked):
    story = marked("[Tom|0] sat. " * 12 + "[Tom Holt|0] rose, and [the boy|1] hid [his|1] face.")
    browser.open(write_page, [story])
    click(browser, "Tom", 1)
    browser.press("m", *"the boy", "Enter")
    father, son = browser.saved_cast().values()
    assert (father["names"], father["doubtful"], father.get("mentions")) == (
        ["Tom Holt"],
        ["Tom"],
        None,
    )
    assert (son["names"], son["mentions"]) == ([], [[9, 12], span(story, "the boy")])


def test_a_split_name_that_others_bear_too_is_saved_as_spans(browser, marked):
    story = marked(
        "[Jo Lee|0] came. [Jo Lee|0] sat. [Lee|0] rose. [Lee|1] is [Al Lee|1], and [Lee|1] stays. "
        "[Cy Moss|2] came, and [he|2] left."
    )
    browser.open(write_page, [story])
    click(browser, "Jo Lee")
    browser.press("s")
    browser.click("#boxes [value='Lee']")
    browser.click("#alone")
    assert "every mention" in browser.texts("#refusal")[0]
    browser.click("#boxes [value='Jo Lee']")
    browser.click("#answer")
    browser.press(*"moss", "Enter")
    assert browser.each("mark", "e.dataset.label") == [*"00211122"]
    moss = browser.saved_cast()["cy-moss"]
    at = story.text.index("Lee rose")
    assert (moss["names"], moss["mentions"]) == (["Cy Moss"], [[at, at + 3]])


def test_a_merge_makes_no_rule_of_what_anyone_may_be_called(browser, marked):
    story = marked(
        "[Sissy Jupe|0] came. [Sissy Jupe|0] sat. [Miss|0], [Miss|0], [Ma'am|0], "
        "[Sissy and Ann|0]. [The girl|1] said that [he|1] and [he|1] knew [the girl|1]."
    )
    browser.open(write_page, [story])
    click(browser, "The girl")
    browser.press("j", *"sissy", "Enter")
    (row,) = browser.saved_cast().values()
    assert (row["names"], row.get("gender")) == (["Sissy Jupe"], None)
    assert "Miss" in row["doubtful"]
    assert row["mentions"] == [span(story, "The girl"), span(story, "the girl")]


def test_names_and_gender_are_shown_and_can_be_changed(browser, novel):
    browser.open(write_page, [novel])
    click(browser, "Mr. Holt")
    shown = "#entities [aria-pressed=true] :is(small, .names)"
    assert browser.texts(shown) == ["person · masculine", "Mr. Holt, Tom?"]
    browser.press("e", *"Pim")
    browser.click("#boxes [value='Tom']")
    browser.click("#boxes [value='Mr. Holt']")
    browser.select("#gender", 0)
    browser.click("#confirm")
    assert browser.texts(shown) == ["person", "Tom, Pim, Mr. Holt?"]
    assert "takes a name from “Pim”" in browser.texts("#notice")[0]
    assert browser.saved_cast() == {
        "mr-holt": {"id": "mr-holt", "names": ["Tom", "Pim"], "doubtful": ["Mr. Holt"]}
    }


def test_a_quotation_without_a_speaker_gets_one_by_mouse_or_keyboard(browser, marked):
    story = marked("[Ada|0] saw [Bo|1], and [she|0] hailed [him|1].\n\n«|“Hush!”»\n\n«0>1|“No.”»")
    browser.open(write_page, [story])
    browser.click("cite")
    browser.click("#speaker")
    browser.press(*"ada", "Enter", ".", "q")
    browser.click("#choices button")  # the addressee comes first
    assert browser.each("cite", "e.dataset.name") == ["Ada", "Bo"]
    browser.hover("[data-q='1'] cite")
    assert browser.texts("#tip b") == ["Bo", "Ada"]
    speaks = {id: row["speaks"] for id, row in browser.saved_cast().items()}
    assert speaks == {"ada": [span(story, "“Hush!”")], "bo": [span(story, "“No.”")]}
    browser.press("u", "u")
    assert browser.each("cite", "e.dataset.name") == ["?", "Ada"]


def test_what_was_done_to_the_father_stays_with_him_when_his_name_is_split_off(browser, marked):
    text = "[Tom|{0}] sat. [He|{0}] rose. [Tom|{0}] left. [The miller|0] stayed, and [he|0] ate."
    browser.open(write_page, [marked(text.format(0))])
    click(browser, "Tom")
    browser.press("r", *"Mr. Holt", "Enter", "s", "Enter")
    browser.open(write_page, [marked(text.format(1))])
    assert browser.each("mark", "e.dataset.label") == [*"11100"]
    assert browser.texts("#entities b") == ["Tom", "Mr. Holt"]


def test_only_the_outer_of_two_quotations_takes_a_speaker(browser, marked):
    story = marked("[Ada|0] and [Bo|1] met. «0|“He said 'spare [me|1]' and left.”» [Bo|1] hid.")
    inner = Quotation(*span(story, "'spare me'"), "'spare me'", story.entities[1])
    browser.open(write_page, [replace(story, quotations=(*story.quotations, inner))])
    browser.click("[data-q='1'] cite")
    assert "Speaker" in browser.texts("#editing :disabled")
    click(browser, "me")
    browser.press("q", *"bo", "Enter")
    assert browser.saved_cast()["bo"]["speaks"] == [span(story, story.quotations[0].text)]


@pytest.mark.parametrize(
    ("paragraph", "pins"),
    [("«1|“[I|1] dug, and [I|1] hid it.”»", 4), ("[I|1] dug, as [I|1] do.", 1)],
)
def test_a_chain_of_pronouns_is_held_in_each_paragraph_unless_it_is_the_narrator(
    browser, marked, paragraph, pins
):
    story = marked("\n\n".join(["[Al Moss|0] came, and [he|0] sat.", *[paragraph] * 4]))
    browser.open(write_page, [story])
    click(browser, "I")
    browser.press("j", *"moss", "Enter")
    (row,) = browser.saved_cast().values()
    firsts = [[each.start, each.end] for each in story.entities[1].mentions[::2]]
    assert (row["names"], row["mentions"]) == (["Al Moss"], firsts[:pins])


def test_a_merge_is_saved_again_though_a_cast_has_shortened_its_mention(browser, marked):
    start = "[Cecilia Vane|0] came, and [Cecilia Vane|0] sat by [her|0] fire. Then "
    browser.open(write_page, [marked(start + "[dear little Pim|1] sang, and [she|1] left.")])
    click(browser, "she")
    browser.press("j", *"vane", "Enter")
    first = browser.saved_cast()["cecilia-vane"]
    browser.open(write_page, [marked(start + "dear little [Pim|0] sang, and [she|0] left.")])
    assert browser.texts("#summary")[0].endswith("1 edit")
    assert (
        browser.saved_cast()["cecilia-vane"]["names"] == first["names"] == ["Cecilia Vane", "Pim"]
    )
