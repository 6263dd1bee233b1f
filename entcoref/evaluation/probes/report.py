"""A probe's figures, each with its confidence interval."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from entcoref.evaluation.probes.questions import Answer

_RESAMPLES = 2000


class Estimate(NamedTuple):
    """A figure and the bounds of its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Report:
    """The figures of one set, such as `figures["type1.pro"]`. An undefined one is None."""

    name: str
    questions: int
    chance: float
    figures: Mapping[str, Estimate | None]

    def to_json(self) -> dict[str, Any]:
        """The figures as nested fractions, and their bounds in the same shape in `intervals`."""
        values: dict[str, Any] = {}
        intervals: dict[str, Any] = {}
        for name, figure in self.figures.items():
            _put(values, name, figure and figure.value)
            _put(intervals, name, figure and [figure.low, figure.high])
        facts = {"probe": self.name, "questions": self.questions, "chance": self.chance}
        return facts | values | {"intervals": intervals}

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.questions} questions, chance {self.chance:.1%}"]
        lines.append(f"{'':<14}{'%':>6}  95% interval")
        for name, figure in self.figures.items():
            shown = "   n/a"
            if figure:
                shown = "{:6.1f}  {:.1f} to {:.1f}".format(*(100 * each for each in figure))
            lines.append(f"{name.replace('.', ' '):<14}{shown}")
        return "\n".join(lines)


def _put(tree: dict[str, Any], name: str, value: Any) -> None:
    group, _, key = name.rpartition(".")
    (tree.setdefault(group, {}) if group else tree)[key] = value


def estimate(
    answers: Sequence[Answer],
    counts: Callable[[Answer], Sequence[float]],
    statistic: Callable[..., Any] = np.divide,
) -> Estimate | None:
    """A statistic of the answers' summed counts, with a percentile bootstrap over families."""
    families: dict[str, Any] = {}
    for answer in answers:
        family = answer.question.family
        families[family] = families.get(family, 0) + np.array(counts(answer), float)
    return bootstrap(np.array(list(families.values())), statistic) if families else None


def bootstrap(table: np.ndarray, statistic: Callable[..., Any] = np.divide) -> Estimate | None:
    """A statistic of a table's column sums, with an interval from resampling its rows."""
    rng = np.random.default_rng(0)
    sums = [
        np.bincount(rng.integers(len(table), size=len(table)), minlength=len(table)) @ table
        for _ in range(_RESAMPLES)
    ]
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*table.sum(axis=0)))
        samples = statistic(*np.transpose(sums))
    if not math.isfinite(value):
        return None
    low, high = np.quantile(samples[np.isfinite(samples)], [0.025, 0.975])
    return Estimate(value, float(low), float(high))


def accuracy(answers: Sequence[Answer]) -> Estimate | None:
    """How often the pronoun's chain holds the right candidate and no wrong one."""
    return estimate(answers, lambda answer: (answer.is_right, 1))


def indecision(answers: Sequence[Answer]) -> dict[str, Estimate | None]:
    """How often the pronoun's chain holds no candidate, and how often more than one."""
    return {
        "neither": estimate(answers, lambda answer: (not any(answer.chosen), 1)),
        "both": estimate(answers, lambda answer: (sum(answer.chosen) > 1, 1)),
    }
