"""Scores as plain text, in percent. rich would fit them to the terminal, and cut names short."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from entcoref.evaluation.scorer import MEASURES

LEVEL = 0.05  # of significance
NAMES = {
    "muc": "MUC",
    "bcub": "B3",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "blanc": "BLANC",
    "lea": "LEA",
    "mor": "Overlap",
    "zero": "Zeros",
}

Figures = Mapping[str, Any]  # in the shape of `Scores.to_dict`


def metric_table(figures: Figures) -> Iterator[str]:
    """A line for each metric."""
    yield _line(["Recall", "Precision", "F1"], 11, before="")
    for metric, name in NAMES.items():
        yield _line((percent(figures[metric][each]) for each in MEASURES), 11, before=name)
    yield _line(["", "", percent(figures["conll"])], 11, before="CoNLL")


def f1_table(heading: str, rows: Iterable[tuple[str, Figures]]) -> Iterator[str]:
    """A line of F1 scores for each document or corpus. The name is last, as its width is free."""
    yield f"{_line(['CoNLL', *NAMES.values()], 8)}  {heading}"
    for name, figures in rows:
        cells = map(percent, [figures["conll"], *(figures[metric]["f1"] for metric in NAMES)])
        yield f"{_line(cells, 8)}  {name if name.isprintable() else ascii(name)}"


def difference_lines(against: Figures) -> Iterator[str]:
    """The outcome of a paired bootstrap, in words."""
    difference, low, high = (
        f"{100 * against[each]:+.2f}" for each in ("difference", "low", "high")
    )
    samples, documents = against["samples"], against["documents"]
    verdict = "significant" if against["p_value"] < LEVEL else "not significant"
    yield f"The other response has CoNLL {percent(against['conll'])}."
    yield f"Difference {difference}, 95% interval {low} to {high}, p = {against['p_value']:.2g}"
    yield f"({verdict} at {LEVEL}; {samples} samples of {documents} documents)"


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _line(cells: Iterable[str], width: int, before: str | None = None) -> str:
    return ("" if before is None else before.ljust(8)) + "".join(c.rjust(width) for c in cells)
