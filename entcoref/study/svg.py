"""A grid of small plots, each of points with error bars, as SVG. It needs the extra `plots`."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from itertools import cycle
from textwrap import fill

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from entcoref.study.plots import Panel
from entcoref.study.typesetting import printable

WIDTH, HEIGHT, LINE = 3.3, 2.4, 0.19  # inches: a panel, and a line of the legend
LETTERS = 46  # that fit in a panel's width
KEY = 7  # the width in letters of a legend's marker, with its margins
SHORT = 200  # the ratio of its ends, up to which a logarithmic axis has room for 2s and 5s
# Okabe and Ito's colours, which the colour-blind can tell apart, and a violet. But its two blues
# are alike on a dark ground, and all are in grey print, so the first 14 series differ in shape.
# That number shares no factor with that of the colours, so no pair repeats soon.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#222222", "#8c8c8c", "#8560e0"),
)
_FILLED, _HOLLOW = "●■▲◆▼◀▶", "○□△◇▽◁▷"  # as a legend in HTML shows the markers
_MARKERS = dict(zip(_FILLED + _HOLLOW, cycle("os^Dv<>")))
# What report.css changes for a dark setting.
_THEMED = {
    **dict.fromkeys(("#000000", "#222222"), "var(--ink)"),
    "#ffffff": "var(--paper)",
    "#555555": "var(--faint)",
    "#e2e2e2": "var(--grid)",
    "#0072b2": "var(--blue)",
}
_SETTINGS = {
    "svg.fonttype": "none",  # names stay text,
    "text.parse_math": False,  # even between dollar signs
    "svg.hashsalt": "entcoref",  # or ids are random
    "figure.constrained_layout.h_pad": 0.08,
    "font.size": 8.5,
    "legend.columnspacing": 1,
    "legend.frameon": False,
    "lines.linewidth": 1,
    "lines.markersize": 4,
}


def figure(panels: Sequence[Panel], names: Sequence[str], title: str, columns: int = 3) -> str:
    """A series takes its colour and shape from its place in `names`, alike in every figure."""
    with _styled():
        keys = _keys(panels, names)
        labels = [fill(printable(name), LETTERS - KEY) for name in keys]
        across = max(1, columns * LETTERS // (max(map(len, labels), default=0) + KEY))
        lines = math.ceil(len(labels) / across) + "".join(labels).count("\n")
        rows = math.ceil(len(panels) / columns)
        drawing = Figure((columns * WIDTH, rows * HEIGHT + lines * LINE), layout="constrained")
        for number, panel in enumerate(panels, 1):
            _draw(panel, drawing.add_subplot(rows, columns, number), keys)
        if keys:
            drawing.legend(keys.values(), labels, loc="outside upper left", ncols=across)
        return _saved(drawing, title)


def flowing(panels: Sequence[Panel], names: Sequence[str]) -> str:
    """The same as HTML: each panel is a drawing, so that they wrap, in the page's own colours."""
    with _styled():
        keys, drawings = _keys(panels, names), []
        for panel in panels:
            drawing = Figure((WIDTH, HEIGHT), layout="constrained")
            _draw(panel, drawing.add_subplot(), keys)
            drawings.append(_saved(drawing, f"{panel.title} {panel.x_label}".strip()))
    legend = "".join(
        f'<li><span style="color: {key.get_color()}">{key.get_label()}</span> '
        f"{escape(printable(name))}</li>"
        for name, key in keys.items()
    )
    html = f"<ul class=legend>{legend}</ul><div class=panels>{''.join(drawings)}</div>"

    def themed(tag: re.Match[str]) -> str:  # and not between tags, where a name may hold anything
        return re.sub("(?<=: )#[0-9a-f]{6}", lambda each: _THEMED.get(each[0], each[0]), tag[0])

    return re.sub("<[^>]*>", themed, html)


@contextmanager
def _styled() -> Iterator[None]:
    # The browser draws the letters, so it does no harm if matplotlib's font lacks one.
    with style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _keys(panels: Sequence[Panel], names: Sequence[str]) -> dict[str, Line2D]:
    """How each series that has points is drawn. A key's label is its marker as a character."""

    def key(colour: str, shape: str) -> Line2D:
        face = "white" if shape in _HOLLOW else colour
        return Line2D([], [], color=colour, marker=_MARKERS[shape], mfc=face, label=shape)

    return {
        name: key(colour, shape)
        for name, colour, shape in zip(names, cycle(_COLOURS), cycle(_MARKERS))
        if any(panel.series.get(name) for panel in panels)
    }


def _saved(drawing: Figure, title: str) -> str:
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    text = io.StringIO()
    drawing.savefig(text, format="svg", metadata=metadata | {"Title": printable(title)})
    # To stand among others in a page, it loses its XML prolog and its numbered ids.
    return '<svg role="img"' + re.sub('<g id="[^"]*"', "<g", text.getvalue().partition("<svg")[2])


def _draw(panel: Panel, axes: Axes, keys: dict[str, Line2D]) -> None:
    axes.set_title(fill(printable(panel.title), LETTERS - KEY), loc="left", size=9, weight="bold")
    if not (series := {name: points for name, points in panel.series.items() if points}):
        axes.set_axis_off()
        axes.text(0.5, 0.5, "not measured", ha="center")
        return
    # Side by side within a category, so that no system hides another.
    gap = (0.25 if panel.joined else 0.75) / len(series) if panel.categories else 0
    for number, (name, points) in enumerate(series.items()):
        x, y, low, high = zip(*points, strict=True)
        places = [each + gap * (number - (len(series) - 1) / 2) for each in x]
        key, line = keys[name], "-" if panel.joined else " "
        colour, face = key.get_color(), key.get_markerfacecolor()
        axes.vlines(places, low, high, color=colour)
        axes.plot(places, y, line, color=colour, marker=key.get_marker(), mfc=face)
    if panel.categories:
        labels = [fill(printable(each), LETTERS - KEY) for each in panel.categories]
        axes.set(xlim=(-0.5, len(labels) - 0.5), xticks=range(len(labels)), xticklabels=labels)
    else:
        axes.set_xscale("log")
        _logarithmic_ticks(axes.xaxis)
        axes.xaxis.set_major_formatter(lambda x, _: f"{x / 1000:g}k" if x >= 1000 else f"{x:g}")
    if panel.logarithmic:
        axes.set_yscale("log")
        _logarithmic_ticks(axes.yaxis)
    if panel.from_zero:
        axes.axhline(0, color="#555", zorder=1)
    axes.yaxis.set_major_formatter(lambda y, _: f"{y:,.6g}".replace("-", "−"))
    axes.minorticks_off()
    axes.grid(axis="y", color="#e2e2e2")
    axes.set(xlabel=panel.x_label, axisbelow=True, frame_on=False)


def _logarithmic_ticks(axis: Axis) -> None:
    """Powers of ten alone would leave a short axis bare."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < SHORT * low else (1,)))
