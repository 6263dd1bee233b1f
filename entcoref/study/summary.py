"""From the runs of results.json to the figures of a system: means, spreads and differences."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean, stdev
from typing import NamedTuple

from entcoref.errors import EntcorefWarning
from entcoref.evaluation import significance
from entcoref.evaluation.scorer import CONLL
from entcoref.evaluation.significance import Difference, paired_bootstrap
from entcoref.study.results import Results, Row

SETTINGS = ("gold", "shared", "own")


class Spread(NamedTuple):
    mean: float
    deviation: float | None  # the sample standard deviation, which one value does not have


def spread(values: Iterable[float]) -> Spread:
    found = list(values)
    return Spread(fmean(found), stdev(found) if len(found) > 1 else None)


class Summary:
    """A cell is one system on one corpus with one setting of mentions, over its seeds."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.runs: dict[str, list[Row]] = {name: [] for name in results["systems"]}
        self._cells: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
        self._differences: dict[tuple[str, str, str], Difference | None] = {}
        for row in results["runs"]:
            self.runs[row["system"]].append(row)
            for each in row["scores"]:
                if not each.get("cut"):
                    self._cells[each["mentions"], row["system"], each["corpus"]].append(each)
        self.settings = [each for each in SETTINGS if self.systems(each)]

    def systems(self, setting: str) -> list[str]:
        present = {cell[1] for cell in self._cells if cell[0] == setting}
        return [name for name in self.runs if name in present]

    def corpora(self, setting: str) -> list[str]:
        present = {cell[2] for cell in self._cells if cell[0] == setting}
        return [name for name in self.results["corpora"] if name in present]

    def scores(self, setting: str, system: str, corpus: str) -> list[Row]:
        """What each seed scored."""
        return [each for each in self._cells.get((setting, system, corpus), ()) if "conll" in each]

    def unavailable(self, setting: str, system: str, corpus: str) -> str | None:
        """Why the system cannot read this corpus, if it cannot."""
        found = self._cells.get((setting, system, corpus))
        return found[0].get("unavailable") if found else None

    def difference(self, setting: str, system: str, corpus: str) -> Difference | None:
        """The system's CoNLL score less that of the setting's first system."""
        cell = setting, system, corpus
        if cell not in self._differences:
            first = self.systems(setting)[0]
            ours, theirs = (
                [_counts(each) for each in self.scores(setting, name, corpus)]
                for name in (system, first)
            )
            self._differences[cell] = None
            if system != first and ours and theirs and len(ours[0]["documents"]) > 1:
                # The report itself says where the documents are too few.
                with warnings.catch_warnings(action="ignore", category=EntcorefWarning):
                    self._differences[cell] = paired_bootstrap(ours, theirs)
        return self._differences[cell]

    def groups(self, setting: str, system: str, corpus: str, axis: str) -> dict[str, Spread]:
        """Percentages on one axis of the breakdown; errors are for each 100 key mentions."""
        values = defaultdict(list)
        for each in self.scores(setting, system, corpus):
            mentions = sum(count for _, count in each["chain"].values())
            for group, value in each[axis].items():
                credit, count = (value, mentions) if axis == "errors" else value
                values[group].append(100 * credit / max(count, 1))
        return {group: spread(each) for group, each in values.items()}

    def score_curve(self, system: str) -> dict[int, Spread]:
        """CoNLL scores by the mean length of the pieces, up to the whole texts."""
        corpus, values = self.results["length"]["corpus"], defaultdict(list)
        cuts = [e for row in self.runs[system] for e in row["scores"] if e.get("cut")]
        if not (cuts := [each for each in cuts if "conll" in each]):
            return {}
        for each in cuts:
            values[each["words"]].append(100 * each["conll"])
        facts = self.results["corpora"][corpus]
        if whole := self.scores(cuts[0]["mentions"], system, corpus):
            values[round(facts["words"] / facts["count"])] = [100 * e["conll"] for e in whole]
        return {words: spread(values[words]) for words in sorted(values)}

    def timing(self, system: str) -> Row:
        return next((row["lengths"] for row in self.runs[system] if "lengths" in row), {})


def _counts(scores: Row) -> significance.Counts:
    documents = [
        {"id": number, "corpus": 0} | dict(zip(CONLL, counts, strict=True))
        for number, counts in enumerate(scores["documents"])
    ]
    return {"format_version": significance.FORMAT_VERSION, "documents": documents}
