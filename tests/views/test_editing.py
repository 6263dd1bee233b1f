"""Correcting the chains on the page, and the cast file that comes of it."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import entcoref
from entcoref.cli import main
from entcoref.views.page import write_page

STORY = (
    "🌊 [Ada Ward|0] met [Bo|1], and [she|0] thanked [him|1].\n\n"
    "«2|“Go,”» said [Addie|2]. [She|2] left [Ada Ward|0]'s boat to [her|1]. [Ada|0] waved."
)


@pytest.fixture
def story(marked):
    return marked(STORY)


def click_mention(browser, number, **options):
    browser.click(f"[data-m='{number}']", **options)


def labels(browser):
    return "".join(browser.each("mark", "e.dataset.label"))


def saved(browser):
    rows = browser.saved_cast()
    assert "as story.cast.jsonl" in browser.texts("#notice")[0]
    return [*rows.values()]


def test_merging_joins_the_mentions_and_the_speech_and_can_be_undone(browser, story):
    browser.open(write_page, [story])
    click_mention(browser, 4)
    browser.click("#merge")
    browser.press("Enter")  # with nothing typed, it must not choose
    assert labels(browser) == "010122010"
    browser.press(*"ward", "Enter")
    assert labels(browser) == "010100010"
    assert browser.texts("#status") == ["0 Ada Ward · 3 of 6 · 1 quotation"]
    assert browser.each("cite", "e.dataset.name") == ["Ada Ward"]
    assert browser.texts("#entities b") == ["Ada Ward", "Bo"]
    browser.click("#undo")
    assert labels(browser) == "010122010"
    assert browser.each("cite", "e.dataset.name") == ["Addie"]
    assert browser.texts("#summary, #saving :enabled") == ["3 chains · 9 mentions", "Redo"]


def test_edits_outlive_a_reload_and_are_saved_as_a_cast(browser, story):
    browser.open(write_page, [story])
    click_mention(browser, 0)
    click_mention(browser, 4, shift=True)
    browser.press("j", "Enter", "r", *"<b>Mrs. Ward", "Enter")
    click_mention(browser, 7)
    browser.press("m", *"addie", "Enter")
    browser.reload()
    assert labels(browser) == "010100000"
    assert browser.texts("#entities b") == ["<b>Mrs. Ward", "Bo"]
    ada, bo = saved(browser)
    assert bo == {"id": "bo", "names": ["Bo"]}
    assert ada["names"][0] == "<b>Mrs. Ward"
    assert set(ada["names"][1:]) == {"Ada Ward", "Addie", "Ada"}
    assert [story.text[start:end] for start, end in ada["mentions"]] == ["her"]
    browser.press("Control+z", "u", "u")
    browser.reload()
    assert labels(browser) == "010122010"


def test_a_saved_cast_decides_the_next_run(browser, story, note_model, tmp_path, monkeypatch):
    browser.open(write_page, [story])
    click_mention(browser, 7)
    browser.press("m", *"addie", "Enter")
    monkeypatch.chdir(tmp_path)
    Path("cast.jsonl").write_bytes(browser.download("#save"))
    Path("a.txt").write_text(story.text, encoding="utf-8")
    command = "resolve", "a.txt", "--cast", "cast.jsonl", "-o", "a.jsonl", "--model", note_model
    assert main(list(map(str, command))) == 0
    (addie,) = (e for e in next(entcoref.read("a.jsonl")).entities if e.link == "addie")
    assert {story.text.index("Addie"), story.text.index("her.")} <= {
        m.start for m in addie.mentions
    }


def test_a_mention_becomes_a_new_entity_and_a_pronoun_is_no_name(browser, story):
    browser.open(write_page, [story])
    click_mention(browser, 7)
    browser.press("m", "ArrowDown", "Enter")
    assert labels(browser) == "010122030"
    at = story.text.index("her.")
    assert saved(browser)[1] == {"id": "her", "names": [], "mentions": [[at, at + 3]]}


def test_no_name_or_span_is_in_two_rows(browser, marked):
    story = marked(
        "[Jo Lee|0] and [Al Lee|1] came. [Lee|0] sat, [Lee|1] stood, and [Lee|0] slept. "
        "[Al Lee|2] was another, and so was [Al Lee|2], but not [Al Lee|2]."
    )
    twin = replace(story.entities[0], id=3, mentions=story.entities[0].mentions[1:])
    entities = (replace(each, link="Q1") for each in (*story.entities, twin))
    browser.open(write_page, [story.with_entities(entities)])
    click_mention(browser, 0)
    browser.press("r", *"Kit", "Enter")
    rows = saved(browser)
    assert [row["id"] for row in rows] == ["Q1", "Q1-2", "Q1-3", "Q1-4"]
    names = [name for row in rows for name in row["names"]]
    spans = [tuple(span) for row in rows for span in row.get("mentions", ())]
    assert len({*names, *spans}) == len(names) + len(spans)
    assert all(row["names"] or row["mentions"] for row in rows)


def test_a_linked_entity_keeps_its_row_though_no_edit_touched_it(browser, marked):
    story = marked("[Bo|0] saw [Paris|1], and [he|0] left [Cy|2].")
    bo, paris, cy = story.entities
    browser.open(write_page, [story.with_entities([bo, replace(paris, link="Q90"), cy])])
    click_mention(browser, 0)
    browser.press("r", "Enter")
    assert saved(browser)[1:] == [{"id": "Q90", "names": ["Paris"]}]


def test_an_empty_name_is_refused_and_anothers_leads_to_a_merge(browser, story):
    browser.open(write_page, [story])
    click_mention(browser, 4)
    browser.press("r", "Backspace", "Enter")
    assert browser.texts("#refusal") == ["A name cannot be empty."]
    browser.press(*"ada ward", "Enter")
    assert browser.texts("#choices b, #confirm") == ["Ada Ward", "Merge"]
    assert labels(browser) == "010122010"
    browser.press("x")
    assert browser.texts("#choices b, #confirm") == ["Rename"]
    browser.press("Backspace", "Enter", "Enter")
    assert labels(browser) == "010100010"
    assert browser.texts("#entities b") == ["Ada Ward", "Bo"]


def test_undo_brings_back_what_was_followed_and_redo_the_edit(browser, story):
    def state():
        return labels(browser), browser.texts("#status b"), browser.texts("mark.here")

    browser.open(write_page, [story])
    click_mention(browser, 4)
    states = [state()]
    browser.press("j", *"ward", "Enter")
    states.append(state())
    browser.press("m", *"bo", "Enter")
    states.append(state())
    assert [each[1] for each in states] == [["Addie"], ["Ada Ward"], ["Bo"]]
    for key, expected in ("u", 1), ("u", 0), ("y", 1), ("Control+Shift+Z", 2), ("y", 2), ("u", 1):
        browser.press(key)
        assert state() == states[expected]
    browser.press("r", *"Kit", "Enter")
    assert browser.texts("#saving :disabled") == ["Redo"]
    browser.reload()
    browser.press("u", "u")
    assert state() == states[0]


def test_edits_that_an_earlier_release_kept_are_played(browser, story):
    def key(words):
        return [story.text.index(words), story.text.index(words) + len(words.rstrip(".")), 0]

    edits = [
        {"kind": "merge", "of": key("Addie"), "to": key("Ada Ward")},
        {"kind": "move", "of": key("her.")},
        {"kind": "rename", "of": key("Bo"), "name": "Kit"},
    ]
    browser.open(write_page, [story])
    digest = "JSON.parse(document.querySelector('article script').text).digest"
    place = f"`entcoref edits 1 ${{{digest}}} ${{location.pathname}}`"
    browser.value(f"localStorage.setItem({place}, {json.dumps(json.dumps(edits))})")
    browser.reload()
    assert (labels(browser), browser.texts("#entities b")[1]) == ("010100030", "Kit")
    browser.press("u", "u", "u")
    assert labels(browser) == "010122010"


def test_edits_carry_over_when_the_same_text_is_resolved_again(browser, story, marked):
    browser.open(write_page, [story])
    click_mention(browser, 7)
    browser.press("m", *"addie", "Enter")
    click_mention(browser, 1)
    browser.press("r", *"Kit", "Enter")
    browser.open(write_page, [marked(STORY.replace("[Bo|1]", "Bo").replace("|2]", "|5]"))])
    assert labels(browser) == "00155050"
    assert "2 edits · 1 not applied" in browser.texts("#summary")[0]
    browser.open(write_page, [marked(STORY + " The end.")])
    assert labels(browser) == "010122010"


def test_a_browser_that_cannot_keep_edits_says_so(browser, story):
    browser.open(write_page, [story])
    browser.value("void (Storage.prototype.setItem = () => { throw new Error('full') })")
    click_mention(browser, 1)
    browser.press("r", *"Kit", "Enter")
    assert "will not keep your edits" in browser.texts("#notice")[0]
    assert saved(browser)[0]["names"] == ["Kit", "Bo"]
