"""A grid of small plots, each of points with error bars, as SVG."""

import math
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from entcoref.comparison.typesetting import printable

WIDTH, HEIGHT = 320, 230  # of a panel
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 14, 28, 44
# Okabe and Ito's colours, which the colour-blind can tell apart. Shapes do that in grey print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222", "#8c8c8c")
_SHAPES = (  # their number shares no factor with that of the colours, so no pair repeats soon
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
    "m0 4l4-7h-8z",
)


class Point(NamedTuple):
    x: float  # in a panel of categories, the index of one
    y: float
    low: float
    high: float


class Panel(NamedTuple):
    title: str
    x_label: str
    series: dict[str, list[Point]]
    categories: Sequence[str] = ()  # without any, x is a length, on a scale of doublings
    joined: bool = True
    from_zero: bool = False
    logarithmic: bool = False


def figure(panels: Sequence[Panel], names: Sequence[str], title: str, columns: int = 3) -> str:
    """A series takes its colour and shape from its place in `names`, alike in every figure."""
    width, parts, x, y = columns * WIDTH, [], _LEFT, 14
    for name in (each for each in names if any(panel.series.get(each) for panel in panels)):
        room = 7 * len(name) + 30
        if x + room > width and x > _LEFT:
            x, y = _LEFT, y + 18
        parts += [_marker(names.index(name), x, y), _text(x + 9, y + 4, name, "start", 12)]
        x += room
    for number, panel in enumerate(panels):
        row, column = divmod(number, columns)
        place = f"translate({column * WIDTH} {y + 12 + row * HEIGHT})"
        parts += [f'<g transform="{place}">', *_panel(panel, names), "</g>"]
    height = y + 12 + math.ceil(len(panels) / columns) * HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" fill="#222">'
        f"<title>{escape(printable(title))}</title>\n" + "\n".join(parts) + "</svg>\n"
    )


def ticks(low: float, high: float, logarithmic: bool = False) -> list[float]:
    """A few round values that reach from `low` or less to `high` or more."""
    if logarithmic:
        first = math.floor(math.log10(low))
        return [10.0**n for n in range(first, max(math.ceil(math.log10(high)), first + 1) + 1)]
    if high - low < 1e-9:
        high = low + 1
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * each for each in (1, 2, 5, 10) if (high - low) / (unit * each) <= 6)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _panel(panel: Panel, names: Sequence[str]) -> Iterator[str]:
    right, bottom = WIDTH - _RIGHT, HEIGHT - _BOTTOM
    yield _text(_LEFT, 16, panel.title, "start", 12, bold=True)
    series = {name: points for name, points in panel.series.items() if points}
    if not (points := [point for each in series.values() for point in each]):
        yield _text((_LEFT + right) / 2, HEIGHT / 2, "not measured")
        return
    values = [value for point in points for value in point[1:]] + [0] * panel.from_zero
    levels = ticks(min(values), max(values), panel.logarithmic)
    up = _scale(levels[0], levels[-1], bottom, _TOP, panel.logarithmic)
    for level in levels:
        colour = "#555" if level == 0 else "#e2e2e2"
        yield f'<path d="M{_LEFT} {up(level):.1f}H{right}" stroke="{colour}"/>'
        yield _text(_LEFT - 5, up(level) + 4, f"{level:,.6g}".replace("-", "−"), "end")
    marks: list[tuple[float, str]] = list(enumerate(panel.categories))
    if marks:
        along = _scale(-0.5, len(marks) - 0.5, _LEFT, right, False)
    else:
        least, most = min(each.x for each in points) / 1.2, max(each.x for each in points) * 1.2
        along = _scale(least, most, _LEFT, right, True)
        lengths = (1000 * 2.0**n for n in range(-6, 15))
        marks = [(x, f"{x / 1000:g}k" if x >= 1000 else f"{x:.0f}") for x in lengths]
        marks = [(x, label) for x, label in marks if least <= x <= most]
    for x, label in marks:
        yield f'<path d="M{along(x):.1f} {bottom}v4" stroke="#555"/>'
        yield _text(along(x), bottom + 16, label)
    yield _text((_LEFT + right) / 2, bottom + 32, panel.x_label)
    # Side by side within a category, so that no system hides another.
    gap = (0.25 if panel.joined else 0.75) / len(series) if panel.categories else 0
    for number, (name, own) in enumerate(series.items()):
        style, shift = names.index(name), gap * (number - (len(series) - 1) / 2)
        places = [(along(point.x + shift), point) for point in own]
        path = "".join(f"M{x:.1f} {up(p.low):.1f}V{up(p.high):.1f}" for x, p in places)
        if panel.joined:
            path += "M" + "L".join(f"{x:.1f} {up(point.y):.1f}" for x, point in places)
        colour = _COLOURS[style % len(_COLOURS)]
        yield f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.3"/>'
        yield from (_marker(style, x, up(point.y)) for x, point in places)


def _scale(
    low: float, high: float, start: float, end: float, logarithmic: bool
) -> Callable[[float], float]:
    bend: Callable[[float], float] = math.log if logarithmic else float
    return lambda x: start + (end - start) * (bend(x) - bend(low)) / (bend(high) - bend(low))


def _marker(style: int, x: float, y: float) -> str:
    shape, colour = _SHAPES[style % len(_SHAPES)], _COLOURS[style % len(_COLOURS)]
    return f'<path d="M{x:.1f} {y:.1f}{shape}" fill="{colour}"/>'


def _text(
    x: float, y: float, text: str, anchor: str = "middle", size: int = 11, bold: bool = False
) -> str:
    style = f'text-anchor="{anchor}" font-size="{size}"' + ' font-weight="bold"' * bold
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(printable(text))}</text>'
