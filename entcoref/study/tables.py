"""The tables of a report."""

import csv
import io
import json
from collections.abc import Iterator
from statistics import fmean

from entcoref.evaluation.score_tables import LEVEL
from entcoref.evaluation.scorer import CONLL
from entcoref.evaluation.significance import FEW_DOCUMENTS, Difference
from entcoref.study.breakdown import ERRORS, GROUPS
from entcoref.study.summary import Spread, Summary, spread
from entcoref.study.typesetting import Cell, Table

MENTIONS = {
    "gold": "gold mentions",
    "shared": "shared predicted mentions",
    "own": "each system's own mentions",
}
AXES = {  # what is measured, and against what
    "kind": ("Right links (%)", "by kind of mention"),
    "distance": ("Right links (%)", "by sentences to the antecedent"),
    "chain": ("B³ F1 (%)", "by mentions in the chain"),
    "errors": ("Errors", "for each 100 key mentions"),
}
ORDER = GROUPS | {"errors": tuple(ERRORS.values())}
_ABSENT, _UNAVAILABLE = Cell("–"), Cell("n/a")


def scores(summary: Summary, setting: str) -> Table:
    systems, corpora = summary.systems(setting), summary.corpora(setting)
    rows = [[Cell(name), Cell(_seeds(summary, setting, name))] for name in systems]
    for corpus in corpora:
        found = {
            name: spread(100 * each["conll"] for each in seeds)
            for name in systems
            if (seeds := summary.scores(setting, name, corpus))
        }
        best = max((each.mean for each in found.values()), default=None)
        for row, name in zip(rows, systems, strict=True):
            if name in found:
                row.append(_spread(found[name])._replace(bold=found[name].mean == best))
            else:
                row.append(_gap(summary, setting, name, corpus))
    caption = (
        f"CoNLL F1 with {MENTIONS[setting]}: mean ± standard deviation over seeds. "
        "The highest mean is bold, whether or not its lead is significant."
    )
    return Table(caption, ["System", "Seeds", *corpora], rows)


def differences(summary: Summary, setting: str) -> Table:
    (first, *others), corpora = summary.systems(setting), summary.corpora(setting)

    def cell(system: str, corpus: str) -> Cell:
        if not (found := summary.difference(setting, system, corpus)):
            return _gap(summary, setting, system, corpus)
        value, low, high = (_signed(each) for each in (found.difference, found.low, found.high))
        return Cell(value, f"[{low}, {high}]", found.p_value < LEVEL, _verdict(found))

    few = {name for name in corpora if summary.results["corpora"][name]["count"] < FEW_DOCUMENTS}
    caption = (
        f"CoNLL F1 less that of {first}, with {MENTIONS[setting]}, and the 95% interval of a "
        f"paired bootstrap over documents. Bold: p < {LEVEL}."
    )
    if few:
        caption += f" †Fewer than {FEW_DOCUMENTS} documents, so the interval is too narrow."
    rows = [[Cell(name), *(cell(name, corpus) for corpus in corpora)] for name in others]
    return Table(caption, ["System", *(name + "†" * (name in few) for name in corpora)], rows)


def metrics(summary: Summary, setting: str, corpus: str) -> Table:
    """Of one corpus, so that the system is in the first column, which stays as a table scrolls."""
    rows = [
        [Cell(system)]
        + [
            Cell(f"{fmean(100 * each[name][measure] for each in seeds):.1f}")
            for name, measure in _COLUMNS
        ]
        for system in summary.systems(setting)
        if (seeds := summary.scores(setting, system, corpus))
    ]
    header = [f"{_METRIC_NAMES[name]} {_MEASURES[measure]}" for name, measure in _COLUMNS]
    caption = f"The metrics on {corpus}, with {MENTIONS[setting]}: means over seeds."
    return Table(caption, ["System", *header], rows)


def breakdown(summary: Summary, setting: str, corpus: str, axis: str) -> Table:
    """Of one corpus, as `metrics` is."""
    rows = []
    systems = [s for s in summary.systems(setting) if summary.scores(setting, s, corpus)]
    if systems and axis != "errors":
        sizes = summary.scores(setting, systems[0], corpus)[0][axis]
        counts = [Cell("", f"{sizes.get(each, (0, 0))[1]:,}") for each in ORDER[axis]]
        rows.append([Cell("", "mentions"), *counts])
    for system in systems:
        found = summary.groups(setting, system, corpus, axis)
        cells = [_spread(found[each]) if each in found else _ABSENT for each in ORDER[axis]]
        rows.append([Cell(system), *cells])
    caption = f"{' '.join(AXES[axis])}, on {corpus}, with {MENTIONS[setting]}."
    return Table(caption, ["System", *ORDER[axis]], rows)


def corpora(summary: Summary) -> Table:
    matches = {
        each["corpus"]: each["match"]
        for row in summary.results["runs"]
        for each in row["scores"]
        if "match" in each
    }
    rows = []
    for name, view in summary.results["corpora"].items():
        parts = [f"{view['source']} {view['split']}"]
        parts += [f"its first {view['documents']} documents at most"] * bool(view["documents"])
        parts += [f"the first {view['first_words']:,} words of each"] * bool(view["first_words"])
        parts += [f"only the {view['main_entities']} main entities"] * bool(view["main_entities"])
        parts += [f"in pieces of {view['pieces']:,} words"] * bool(view["pieces"])
        texts = name, ", ".join(parts), view["style"] or "default", matches.get(name, "–")
        rows.append([*map(Cell, texts), Cell(f"{view['count']:,}"), Cell(f"{view['words']:,}")])
    header = ["Corpus", "Texts", "Style", "Match", "Documents", "Words"]
    caption = (
        "The evaluation corpora. Singletons are not scored. A system that was not trained in an "
        "annotation style uses its default one."
    )
    return Table(caption, header, rows, 4)


def systems(summary: Summary) -> Table:
    rows = []
    for name, facts in summary.results["systems"].items():
        runs, changes = summary.runs[name], "; ".join(_settings(facts["overrides"]))
        mentions = f"its own ({facts['detector']})" if facts["own_mentions"] else "given"
        seeds = ", ".join(str(row["seed"]) for row in runs)
        texts = name, runs[0]["architecture"], mentions, seeds, changes or "–"
        rows.append(list(map(Cell, texts)))
    header = ["System", "Architecture", "Mentions", "Seeds", "Departures from the shared config"]
    return Table("The systems.", header, rows, len(header))


def costs(summary: Summary) -> Table:
    rows = []
    for name, runs in summary.runs.items():
        if not (trained := [row["training"] for row in runs if row["training"]]):
            continue
        whole = [each["seconds"] for each in trained if not each["resumed"]]
        stages = [*trained, *(each for row in runs for each in row["scoring"].values())]
        peaks = [max(each[kind] or 0 for each in stages) for kind in ("peak_mb", "device_peak_mb")]
        rows.append(
            [
                Cell(name),
                Cell(f"{trained[0]['parameters'] / 1e6:.2f}"),
                _spread(spread(whole)) if whole else _ABSENT,
                *(Cell(f"{each:,}") if each else _ABSENT for each in peaks),
                Cell(str(max(each["environment"]["jobs"] for each in trained))),
            ]
        )
    header = ["System", "Trained weights (millions)", "Training (s)", "Peak memory (MB)"]
    caption = (
        "What a run cost. Times include compiling, and whatever encoder states no earlier run had "
        "stored; a resumed run has no time. Memory is the peak of the run's whole process."
    )
    return Table(caption, [*header, "On the accelerator (MB)", "Runs at a time"], rows)


def against_length(summary: Summary, measure: str) -> Table:
    """`seconds` or `mb`, for each system that was timed."""
    timed = {
        name: {each["words"]: each[measure] for each in points}
        for name in summary.runs
        if (points := summary.timing(name).get("points"))
    }
    lengths = sorted({words for own in timed.values() for words in own})
    subject, places = {"seconds": ("Time to link (s)", 2), "mb": ("Memory to link (MB)", 1)}[
        measure
    ]

    def cell(value: float | None) -> Cell:
        return _ABSENT if value is None else Cell(f"{value:,.{places}f}")

    rows = [[Cell(name), *(cell(own.get(n)) for n in lengths)] for name, own in timed.items()]
    header = ["System", *(f"{words:,}" for words in lengths)]
    return Table(f"{subject}, by the words in the prefix.", header, rows)


def as_csv(summary: Summary) -> str:
    """A line for each cell, in points out of 100."""
    lines = [["mentions", "corpus", "system", "seeds", "conll", "conll_sd", *CONLL]]
    lines[0] += ["against", "difference", "low", "high", "p_value"]
    for setting in summary.settings:
        for corpus in summary.corpora(setting):
            for system in summary.systems(setting):
                line = [setting, _inert(corpus), _inert(system)]
                if seeds := summary.scores(setting, system, corpus):
                    line += [str(len(seeds)), *map(_points, spread(e["conll"] for e in seeds))]
                    line += [_points(fmean(e[name]["f1"] for e in seeds)) for name in CONLL]
                elif summary.unavailable(setting, system, corpus):
                    line += ["0", "n/a"]
                else:
                    continue
                if found := summary.difference(setting, system, corpus):
                    line += [_inert(summary.systems(setting)[0])]
                    line += map(_points, (found.difference, found.low, found.high))
                    line += [f"{found.p_value:.4f}"]
                lines.append(line + [""] * (len(lines[0]) - len(line)))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue()


_METRIC_NAMES = {"muc": "MUC", "bcub": "B³", "ceafe": "CEAF-e", "lea": "LEA", "mor": "MOR"}
_MEASURES = {"recall": "R", "precision": "P", "f1": "F1"}
_COLUMNS = [*((name, each) for name in CONLL for each in _MEASURES), ("lea", "f1"), ("mor", "f1")]


def _seeds(summary: Summary, setting: str, system: str) -> str:
    """A range if a run ended before it had scored every corpus."""
    counts = {len(summary.scores(setting, system, each)) for each in summary.corpora(setting)}
    fewest, most = min(counts - {0}, default=0), max(counts)
    return str(most) if fewest == most else f"{fewest}–{most}"


def _gap(summary: Summary, setting: str, system: str, corpus: str) -> Cell:
    return _UNAVAILABLE if summary.unavailable(setting, system, corpus) else _ABSENT


def _spread(value: Spread) -> Cell:
    return Cell(f"{value.mean:.1f}", "" if value.deviation is None else f"± {value.deviation:.1f}")


def _verdict(found: Difference) -> str:
    if found.p_value < LEVEL:
        return f"significantly {'better' if found.difference > 0 else 'worse'}"
    excludes_zero = found.low > 0 or found.high < 0
    few = excludes_zero and found.documents < FEW_DOCUMENTS
    return "too few documents to tell" if few else "not significant"


def _signed(fraction: float) -> str:
    """The sign outlives rounding, so that an interval still shows whether it holds zero."""
    return f"{100 * fraction:+.1f}".replace("-", "−")


def _points(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:z.2f}"


def _inert(name: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    return "'" + name if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name


def _settings(table: dict[str, object], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key} = {json.dumps(value, ensure_ascii=False)}"
