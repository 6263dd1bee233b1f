"""Finding one's way in a novel: speakers, chapters, meetings, the strip and the address."""

from dataclasses import replace

import pytest

from entcoref.document import Quotation
from entcoref.views.page import write_page

TALK = (
    "«0>1|“Are [you|1] cold?”» asked [Ada|0].\n\n«1|“No.\n\n“Not [I|1],”» said [Bo|1] to [her|0]."
    "\n\n«|“Hush!”»"
)
# Shorter than the height that is guessed for a paragraph, and not all in UTF-16's first plane.
FILLER = "The 🌊 tide went out and came in.\n\n" * 60


@pytest.fixture(scope="module")
def book(marked):
    scenes = (
        "[Ada|0] rowed. [She|0] sang. [Cy|2] hid, for [he|2] was shy.",
        "[Ada|0] met [Bo|1].\n\n«1>0|“Well met.”»",
        "[Bo|1] slept.",
        "[He|1] wrote to [her|0].",
    )
    chapters = (f"Chapter {n}\n\n{scene}\n\n{FILLER}" for n, scene in enumerate(scenes, 1))
    return marked("".join(chapters), id="book")


def chapter(browser):
    return browser.value("document.getElementById('chapters').selectedOptions[0].text")


def test_each_quotation_shows_who_speaks_and_the_text_is_unchanged(browser, marked):
    document = marked(TALK)
    browser.open(write_page, [document])
    assert browser.texts("article p") == document.text.split("\n\n")
    assert browser.each("cite", "getComputedStyle(e, '::before').content")[0] in (
        '"Ada"',
        "attr(data-name)",  # Firefox does not resolve it
    )
    assert browser.each("cite", "e.dataset.name") == ["Ada", "Bo", "?"]
    browser.hover("cite")
    assert browser.texts("#tip") == ["0 Ada speaks to 1 Boscore 0.90"]
    browser.click("[data-q='1'] cite")
    assert browser.texts("q.on") == ["“No.", "“Not I,”"]
    assert browser.texts("#status") == ["1 Bo · 3 mentions · 1 quotation"]


def test_a_quotation_does_not_break_a_mention_that_ends_with_it(browser, annotated):
    document = annotated('" Go home " said she', [[0, 1, 2, 3], [5]], [[2, 3]])
    speech = Quotation(0, 11, '" Go home "', document.entities[0])
    browser.open(write_page, [replace(document, quotations=[speech])])
    assert browser.texts("q mark") == ['" Go home "', 'home "']
    assert browser.texts("mark.more") == []


def test_the_menu_goes_to_a_chapter_and_follows_the_reader(browser, book):
    browser.open(write_page, [book])
    assert browser.texts("[role=heading]") == [f"Chapter {n}" for n in (1, 2, 3, 4)]
    browser.select("#chapters", 2)
    assert browser.in_sight("article p:nth-of-type(126)")  # 62 and 63 paragraphs come before it
    browser.click("#strip", across=0.9)
    assert chapter(browser) == "Chapter 4"


@pytest.mark.parametrize("across", [None, 0.6, 0.999])
def test_the_frame_on_the_strip_holds_what_is_in_sight(browser, book, across):
    browser.open(write_page, [book])
    if across:
        browser.click("#strip", across)
    browser.settle()
    frame, strip, window = (browser.box(each) for each in ("#sight", "#strip", "#text"))
    boxes = browser.each("article p", "e.getBoundingClientRect().toJSON()")
    seen = [n for n, b in enumerate(boxes) if window["top"] < b["bottom"] - 1 < window["bottom"]]
    parts = book.text.split("\n\n")
    for side, count in ("left", seen[0]), ("right", seen[-1] + 1):
        expected = len("\n\n".join(parts[:count])) / len(book.text)
        assert (frame[side] - strip["x"]) / strip["width"] == pytest.approx(expected, abs=0.006)


def test_two_characters_are_followed_from_meeting_to_meeting(browser, book):
    browser.open(write_page, [book])
    browser.click("mark")
    browser.click("#entities li:nth-child(2) .also")
    assert browser.texts("#status") == ["0 Ada and 1 Bo · 2 meetings"]
    assert browser.texts("p.meeting") == ["Ada met Bo.", "“Well met.”", "He wrote to her."]
    assert browser.each("#chapters", "[...e.options].map(each => each.text)") == [
        ["Chapter 1", "Chapter 2 · 1 meeting", "Chapter 3", "Chapter 4 · 1 meeting"]
    ]
    browser.press("n", "n")
    assert browser.texts("p.here") == ["He wrote to her."] and browser.in_sight("p.here")
    browser.click("#entities li:nth-child(1) .also")
    browser.click("#entities li:nth-child(3) .entity", shift=True)
    assert browser.texts("#status") == ["1 Bo and 2 Cy · they never meet"]


def test_back_and_forward_bring_the_document_the_entity_and_the_place(browser, book, marked):
    def state():
        menu = browser.value("document.getElementById('documents').value")
        return menu, browser.each("article", "e.dataset.id"), browser.texts("#status b")

    browser.open(write_page, [marked(TALK, "book"), book])
    browser.select("#documents", 1)
    browser.select("#chapters", 2)
    browser.click("[data-m='6']")
    browser.select("#documents", 0)
    browser.travel(-1)
    assert state() == ("book (2)", ["book"], ["Bo"])
    assert browser.texts("mark.here") == ["Bo"] and browser.in_sight("mark.here")
    address = browser.value("location.href")
    browser.travel(1)
    assert state() == ("book", ["book"], []) and len(browser.texts("cite")) == 3
    browser.visit(address)
    assert state() == ("book (2)", ["book"], ["Bo"]) and browser.in_sight("mark.here")
    assert chapter(browser) == "Chapter 3 · 1 mention"


def test_an_address_that_makes_no_sense_shows_the_first_document(browser, marked):
    browser.open(write_page, [marked(TALK)])
    browser.visit(browser.path.as_uri() + "#document=%&entity=99&mention=x&at=-5")
    assert browser.texts("#summary, mark.on") == ["2 chains · 5 mentions"]


def test_nothing_is_wider_than_a_narrow_window(browser, book):
    browser.open(write_page, [book])
    browser.resize(360, 700)
    browser.click("mark")
    browser.press("r", "x", "Enter")
    assert max(browser.each("button, select, input", "e.getBoundingClientRect().right")) <= 360
    assert browser.box("#text")["height"] > 250
