"""The panels of a report's figures."""

from collections.abc import Sequence
from typing import NamedTuple

from entcoref.study.summary import Spread, Summary
from entcoref.study.tables import AXES, ORDER


class Point(NamedTuple):
    x: float  # in a panel of categories, the index of one
    y: float
    low: float
    high: float


class Panel(NamedTuple):
    title: str
    x_label: str
    series: dict[str, list[Point]]
    categories: Sequence[str] = ()  # without any, x is a length, on a logarithmic scale
    joined: bool = True
    from_zero: bool = False
    logarithmic: bool = False


def floors(summary: Summary) -> list[str]:
    """Systems so far below the others that they would flatten a plot of their CoNLL scores."""
    found = [
        name for name, rows in summary.runs.items() if rows[0]["architecture"] == "string-match"
    ]
    return found if len(summary.runs) - len(found) > 1 else []


def differences(summary: Summary, setting: str) -> list[Panel]:
    systems, left_out, panels = summary.systems(setting), floors(summary), []
    for corpus in summary.corpora(setting):
        series = {
            name: [Point(0, 100 * found.difference, 100 * found.low, 100 * found.high)]
            for name in systems
            if name not in left_out and (found := summary.difference(setting, name, corpus))
        }
        if series:
            label = f"CoNLL F1 less that of {systems[0]}"
            panels.append(Panel(corpus, "", series, [label], joined=False, from_zero=True))
    return panels


def breakdown(summary: Summary, setting: str, axes: tuple[str, ...]) -> list[Panel]:
    panels = []
    for corpus in summary.corpora(setting):
        for axis in axes:
            found = {s: summary.groups(setting, s, corpus, axis) for s in summary.systems(setting)}
            groups = [group for group in ORDER[axis] if any(group in e for e in found.values())]
            series = {
                name: [_point(x, own[group]) for x, group in enumerate(groups) if group in own]
                for name, own in found.items()
            }
            measure, label = AXES[axis]
            ordered, errors = axis in ("distance", "chain"), axis == "errors"
            panels.append(Panel(f"{corpus}: {measure}", label, series, groups, ordered, errors))
    return panels


def lengths(summary: Summary) -> list[Panel]:
    def costs(measure: str) -> dict[str, list[Point]]:
        return {
            name: [
                Point(each["words"], *[each[measure]] * 3)
                for each in summary.timing(name).get("points", ())
                if each[measure] is not None
            ]
            for name in summary.runs
        }

    left_out = floors(summary)
    scores = {
        name: [_point(*each) for each in summary.score_curve(name).items()]
        for name in summary.runs
        if name not in left_out
    }
    return [
        Panel("CoNLL F1", "words in a piece (mean)", scores),
        Panel("Time to link (s)", "words in the prefix", costs("seconds"), logarithmic=True),
        Panel("Memory to link (MB)", "words in the prefix", costs("mb"), from_zero=True),
    ]


def _point(x: float, value: Spread) -> Point:
    deviation = value.deviation or 0
    return Point(x, value.mean, value.mean - deviation, value.mean + deviation)
