import random
import shutil
import struct
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from entcoref import Document, Entity
from entcoref.document import Quotation
from entcoref.views.page import notebook_html, write_page

MARKUP = '</script><!--<img/src="x">&amp;\'{style}'


@pytest.fixture
def story(annotated):
    document = annotated(
        "Bo met Ada . Her cat bit him , so she fed it fish",
        [[0], [7]],
        [[2], [4], [10]],
        [[4, 5], [12]],
        [[13]],
        score=0.875,
        kind="name",
        number="singular",
    )
    bo, ada, *rest = document.entities
    ada = replace(ada, mentions=(*ada.mentions[:2], replace(ada.mentions[2], kind="pronoun")))
    return replace(document, entities=(bo, replace(ada, type="person", link="Q7259"), *rest))


@pytest.fixture
def odd(annotated):
    document = annotated(f"{MARKUP} {MARKUP} \x00\ud800", [[0], [1]], id=MARKUP)
    return replace(
        document,
        entities=(replace(document.entities[0], type=MARKUP, link=MARKUP),),
        sentences=(document.sentences[0]._replace(speaker=MARKUP),),
        language=MARKUP,
        quotations=(Quotation(0, len(MARKUP), MARKUP, document.entities[0]),),
    )


@pytest.fixture(scope="module")
def novel():
    """354,000 words on one line, with 100,000 mentions of 30,000 entities."""
    chance = random.Random(0)
    document = Document.from_words([[f"w{n % 977}" for n in range(354_000)]])
    owners = [*range(30_000), *(int(chance.paretovariate(0.5)) % 30_000 for _ in range(69_999))]
    chance.shuffle(owners)
    chains = [[] for _ in range(30_000)]
    for place, owner in enumerate([*owners, 1]):
        first = int(place * 3.54)
        chains[owner].append(document.mention(range(first, first + chance.choice([1, 1, 2, 4]))))
    return document.with_entities(Entity(n, tuple(chain)) for n, chain in enumerate(chains))


def test_the_page_shows_the_text_and_lists_chains_by_frequency(browser, story):
    browser.open(write_page, [story])
    assert browser.texts("article p") == [story.text]
    assert browser.texts("mark mark") == ["Her"]
    assert browser.texts("#entities .badge") == ["1", "0", "2"]
    assert browser.texts("#entities li")[0] == "1Adaperson · Q7259 · feminine×3"
    assert browser.texts("#title, #summary") == ["story", "3 chains · 8 mentions"]
    browser.click("#singles")
    assert browser.texts("#entities li")[3:] == ["3fish×1"]


def test_a_mention_carries_its_number_as_well_as_its_colour(browser, story):
    browser.open(write_page, [story])
    drawn = browser.each(
        "mark:not(.single)",
        # Firefox leaves the attribute in the computed value.
        "[getComputedStyle(e, '::after').content.replace('attr(data-label)', e.dataset.label),"
        " getComputedStyle(e).backgroundColor]",
    )
    assert [label.strip('"\u2060 ') for label, _ in drawn] == list("0121012")
    assert len({tuple(each) for each in drawn}) == len({colour for _, colour in drawn}) == 3


def test_hovering_describes_the_innermost_mention(browser, story):
    browser.open(write_page, [story])
    browser.hover("mark mark")
    assert browser.texts("#tip") == ["1 Adascore 0.88 · name · singular\nperson · Q7259 · feminine"]
    browser.hover("#title")
    assert browser.texts("#tip") == []


def test_a_click_follows_a_chain_and_a_second_lets_it_go(browser, story):
    browser.open(write_page, [story])
    browser.click("mark mark")
    assert browser.texts("mark.on") == ["Ada", "Her", "she"]
    assert browser.texts("#status") == ["1 Ada · 2 of 3"]
    browser.click("#next")
    assert browser.texts("mark.here") == ["she"]
    browser.click("mark.here")
    assert browser.texts("mark.on") == []


def test_the_keyboard_alone_reads_and_follows_mentions(browser, story):
    browser.open(write_page, [story])
    browser.press("Tab", "Tab", "ArrowRight", "ArrowRight")
    assert browser.texts(":focus") == ["Ada"]
    assert "score 0.88" in browser.texts("#tip")[0]
    browser.press("Enter", "n", "n")
    assert browser.texts(":focus") == ["she"]
    browser.press("n", "p", "p")
    assert browser.texts(":focus") == ["Her"]
    browser.press("Escape", "/", "ArrowDown", "ArrowDown", "Enter")
    assert browser.texts("mark.on") == ["Bo", "him"]


def test_the_filter_finds_singletons_too(browser, story):
    browser.open(write_page, [story])
    browser.press(*"/FIS", "Enter", "Enter")
    assert browser.texts("#entities b") == browser.texts(".singles mark.on") == ["fish"]


def test_the_search_finds_any_mention_and_says_when_nothing_matches(browser, marked):
    text = "[Zoe Ward|0] came. [She|0] was [dear\nZoë’s twin|0]. [Bo|1] hid [his|1] joy."
    browser.open(write_page, [marked(text)])
    browser.press(*"/dear zoe's", "Enter", "Enter")
    assert browser.texts("#entities .name *") == ["Zoe Ward", "“dear Zoë’s twin”"]
    assert browser.texts("mark.here") == ["dear\nZoë’s twin"]
    assert browser.texts("#nothing") == []
    browser.press(*"/qq")
    assert browser.texts("#entities li, #nothing") == ["No match for “qq”."]


def test_the_search_puts_an_exact_name_before_names_and_those_before_mentions(browser, marked):
    text = (
        "[Louisa|0], [Louisa|0], [Louisa|0], [Louisa|0] and [the friend of Sissy|0]. "
        "[Sissy Jupe|1], [Sissy Jupe|1], [Sissy Jupe|1]. [Sissy|2], [Sissy|2]. "
        "[Mr. Vane|3], [Mr. Vane|3]."
    )
    story = marked(text)
    louisa, jupe, sissy, vane = story.entities
    browser.open(
        write_page, [story.with_entities([louisa, jupe, replace(sissy, type="ship"), vane])]
    )
    browser.press(*"/sissy")
    assert browser.texts("#entities b") == ["Sissy", "Sissy Jupe", "Louisa"]
    browser.press("Enter", *"/Mr Vane")
    assert browser.texts("#entities b") == ["Mr. Vane"]


def test_no_name_in_the_list_is_cut_off(browser, marked):
    name = "Mr. Josiah Augustus Featherstonehaugh of Coketown"
    browser.open(write_page, [marked(f"[{name}|0] said that [he|0] would.")])
    browser.resize(1280, 720)
    assert browser.texts("#entities b") == [name]
    assert browser.each("#entities b", "e.scrollWidth <= e.clientWidth") == [True]
    assert browser.box("#entities b")["right"] <= browser.box("#entities .count")["left"]


def test_all_pieces_of_crossing_broken_and_zero_mentions_light_up(browser, annotated):
    document = annotated("a b c d e f ∅ g", [[0, 1], [7]], [[1, 2], [3, 5], [6]])
    browser.open(write_page, [document])
    browser.click("#entities button")
    assert browser.texts("mark.on") == ["b", " c", "d", "f", "∅"]
    browser.press("n")
    assert browser.texts("mark.here") == ["d", "f"]


def test_the_strip_shows_where_the_followed_chain_is(browser, annotated):
    browser.open(write_page, [annotated("Ada " + "x " * 48 + "she" + " x" * 48 + ".", [[0], [49]])])
    browser.click("mark")
    # Characters 0 and 100 of 200, in 300 steps.
    assert browser.each("#lanes path", "e.getAttribute('d')") == ["M0 1v-1M150 1v-1"]
    browser.click("#strip", across=0.6)
    assert browser.texts("mark.here") == ["she"]


def test_documents_are_shown_one_at_a_time(browser, story, annotated):
    other = annotated("Cy saw himself", [[0], [2]], id="other")
    browser.open(write_page, iter([story, other, Document(id="empty")]))
    browser.click("mark")
    browser.value("document.getElementById('documents').focus()")
    browser.press("ArrowDown")
    assert browser.texts("article p") == ["Cy saw himself"]
    assert browser.texts("#entities b") == ["Cy"]
    browser.press("ArrowDown")
    browser.click("#text")
    browser.press("ArrowRight", "n")
    assert browser.texts("#summary") == ["0 chains · 0 mentions"]


def test_a_page_of_no_documents_says_so(browser):
    browser.open(write_page, [])
    assert browser.texts("#title") == ["No documents"]


def test_the_page_follows_the_system_into_the_dark(browser, story):
    browser.open(write_page, [story])
    red = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    assert browser.value(red) > 200
    browser.darken()
    assert browser.value(red) < 50


def test_markup_in_any_field_stays_text(browser, odd):
    browser.open(write_page, [odd])
    browser.click("mark")
    assert browser.texts("article p") == [rf"{MARKUP} {MARKUP} \x00\ud800"]
    assert browser.texts("#title, #entities b, #tip b, #status b") == [MARKUP] * 4
    assert browser.texts("#entities small") == [f"{MARKUP} · {MARKUP}"]
    assert browser.value("document.querySelector('article p').dataset.speaker") == MARKUP
    assert browser.each("cite", "e.dataset.name") == [MARKUP]
    browser.press("m")
    assert browser.texts("#question b") == [f"“{MARKUP}”", MARKUP]
    assert browser.value("document.images.length") == 0


def test_a_novel_is_all_there_but_only_what_is_in_sight_is_drawn(browser, novel):
    browser.open(write_page, [novel])
    assert browser.texts("#summary")[0].endswith("100,000 mentions")
    last = "document.querySelector('article p:last-of-type mark')"
    assert not browser.value(f"{last}.checkVisibility({{contentVisibilityAuto: true}})")
    assert len(browser.texts("#entities li")) == 100
    browser.value("document.getElementById('more').scrollIntoView()")
    browser.click("#more")
    assert len(browser.texts("#entities li")) == 200
    browser.press(*"/1", "Enter", "Enter", "p")
    assert browser.value("document.querySelector('mark.here').dataset.m") == "99999"
    assert browser.in_sight("mark.here")


def notebook(documents, stream):
    stream.write('<meta charset="utf-8">' + "".join(map(notebook_html, documents)) + "<hr>")


def test_a_notebook_output_is_closed_and_has_only_inline_style(browser, story, odd):
    browser.open(notebook, [story, odd, Document()])
    assert browser.value("[...document.body.children].map(e => e.tagName)") == ["DIV"] * 3 + ["HR"]
    assert browser.value("document.querySelectorAll('script, style, link, img, [id]').length") == 0
    assert browser.texts("div[dir]")[:2] == [
        "Bo0 met Ada1 . Her1 cat2 bit him0 , so she1 fed it2 fish",
        rf"{MARKUP}: {MARKUP}0 {MARKUP}0 \x00\ud800",
    ]
    assert browser.value("document.querySelector('span').title") == (
        "Bo\nscore 0.88 · name · singular"
    )


def test_a_notebook_gets_the_beginning_of_a_long_text_and_is_told_so():
    output = notebook_html(Document("12345678\n\n" * 5000))
    assert output.count("12345678") == 2000
    assert "the first 20,000 of 50,000 characters" in output


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_screenshot_script_writes_a_picture_of_the_size_asked_for(story, tmp_path):
    pytest.importorskip("playwright")
    page, picture = tmp_path / "a page.html", tmp_path / "page.png"
    with page.open("w", encoding="utf-8") as stream:
        write_page([story], stream)
    script = Path(__file__).parents[2] / "scripts/screenshot.py"
    subprocess.run([sys.executable, script, page, picture, "--height", "400"], check=True)
    assert struct.unpack(">II", picture.read_bytes()[16:24]) == (1800, 600)
