import warnings
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure

from entcoref.study.plots import Panel, Point
from entcoref.study.svg import figure

POINTS = [Point(500, 2, 1, 3), Point(1000, 4, 4, 4)]


def draw(*names, points=POINTS, **options):
    panel = Panel("title", "words", dict.fromkeys(names, points), **options)
    return figure([panel], names, "caption", columns=1)


@pytest.fixture
def saved(monkeypatch):
    """The figures that were drawn."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: figures.append(f) or save(f, *a, **k))
    return figures


def test_a_plot_is_the_same_each_time_whatever_the_users_settings():
    first = draw("ours")
    with matplotlib.rc_context({"figure.facecolor": "black", "svg.fonttype": "path"}):
        assert draw("ours") == first
    assert "fill: #ffffff" in first  # a ground of its own, for a dark page


def test_names_are_neither_mathematics_nor_hidden_nor_limited_to_one_font():
    names = r"$\nonsense$", "$a_b$", "_private", "共指"
    with warnings.catch_warnings(action="error"):
        assert set(names) <= set(ElementTree.fromstring(draw(*names)).itertext())


@pytest.mark.parametrize(
    ("lengths", "values"),
    [((8, 24), (0.011, 0.012)), ((300, 350), (5, 5)), ((10, 350_000), (0.001, 4000))],
)
def test_any_range_has_labels_that_fit_and_do_not_overlap(saved, lengths, values):
    points = [Point(x, y, y, y) for x, y in zip(lengths, values, strict=True)]
    draw("short", "a long name " * 8, points=points, logarithmic=True)
    (drawing,) = saved
    (axes,), (legend,) = drawing.axes, drawing.legends
    drawing.draw_without_rendering()
    boxes = [legend.get_window_extent()]
    for axis, wanted in (axes.xaxis, lengths), (axes.yaxis, values):
        low, high = axis.get_view_interval()
        assert low <= min(wanted) and max(wanted) <= high
        shown = [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        assert 2 <= len(shown) <= 9
        boxes += [each.get_window_extent() for each in shown]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(drawing.bbox.contains(*corner) for box in boxes for corner in box.corners())
