"""The report of `entcoref compare`, in a browser."""

import json
from itertools import combinations
from pathlib import Path

import pytest

from entcoref.study.report import write_report

STUDY = Path(__file__).parents[2] / "experiments/architectures/results.json"
BOX = "e.getBoundingClientRect().toJSON()"


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """Of the stored study, on the corpus that has the curves against length."""
    folder, results = tmp_path_factory.mktemp("report"), json.loads(STUDY.read_bytes())
    for run in results["runs"]:
        wanted = results["length"]["corpus"], "gold"
        run["scores"] = [e for e in run["scores"] if (e["corpus"], e["mentions"]) == wanted]
    write_report(results, folder)
    return (folder / "report.html").as_uri()


def test_in_a_narrow_window_plots_fit_and_their_labels_can_be_read(browser, report):
    browser.visit(report)
    browser.resize(360, 700)
    assert browser.value("document.documentElement.scrollWidth") <= 360
    assert max(each["right"] for each in browser.each("svg", BOX)) <= 360
    labels = browser.each("svg text, .legend li", BOX)
    assert min(each["height"] for each in labels) >= 11
    assert not any(browser.overlap(*pair) for pair in combinations(labels, 2))


def test_the_numbers_of_a_column_end_in_line(browser, report):
    browser.visit(report)
    ends = browser.each(
        "td:not(.label, .note)",
        "{ const range = new Range(); range.selectNodeContents(e);"
        "  const table = [...document.querySelectorAll('table')].indexOf(e.closest('table'));"
        "  return [table, e.cellIndex, Math.round(range.getBoundingClientRect().right)] }",
    )
    assert len({tuple(each) for each in ends}) == len({tuple(each[:2]) for each in ends}) > 10


def test_under_a_dark_setting_the_plots_are_light_on_dark(browser, report):
    browser.visit(report)
    browser.darken()
    (ground,) = browser.each("body", "+getComputedStyle(e).backgroundColor.match(/\\d+/)[0]")
    inks = browser.each("svg text", "+getComputedStyle(e).fill.match(/\\d+/)[0]")
    assert ground < 50 and min(inks) > 200
    assert "rgb(255, 255, 255)" not in browser.each("svg path", "getComputedStyle(e).fill")


def test_no_two_systems_share_a_marker(browser, report):
    browser.visit(report)
    keys = {tuple(each.split(" ")) for each in browser.texts(".legend li")}
    assert len({marker for marker, _ in keys}) == len(keys) > 7
    drawn = browser.each(
        ".plot",
        "[e.querySelectorAll('li').length,"
        " new Set([...e.querySelectorAll('[clip-path] > use')].map("
        "  u => e.querySelector(u.href.baseVal).getAttribute('d') + u.style.fill.includes('paper')"
        ")).size]",
    )
    assert drawn and all(systems == markers for systems, markers in drawn)


def test_on_a_phone_a_systems_name_stays_beside_its_numbers(browser, report):
    browser.visit(report)
    browser.resize(390, 700)
    browser.value("document.querySelectorAll('details').forEach(e => e.open = true)")
    assert max(browser.each("details .scroll", "(e.scrollLeft = 9999, e.scrollLeft)")) > 100
    browser.settle()
    cells = browser.each("details td", f"e.textContent === 'mention-ranking' && {BOX}")
    names = [box for box in cells if box]
    assert len(names) == len(browser.texts("details table")) == 5
    assert all(0 <= box["left"] < box["right"] < 195 for box in names)
