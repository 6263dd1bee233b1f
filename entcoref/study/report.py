"""report.html, with its plots as SVG and its tables as CSV and LaTeX, from results.json alone."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from entcoref.errors import warn
from entcoref.evaluation.score_tables import LEVEL
from entcoref.runtime.files import replacing
from entcoref.study import plots, tables
from entcoref.study.failures import in_words
from entcoref.study.results import Results, Row, name_of
from entcoref.study.summary import Summary
from entcoref.study.tables import MENTIONS
from entcoref.study.typesetting import Table, as_html, as_latex, as_text, printable

NO_PLOTS = "the plots need matplotlib: pip install 'entcoref[plots]', and then use --only report"


def write_report(results: Results, out: Path) -> str:
    """Write the files, and give the tables of scores as text."""
    summary = Summary(results)
    report = _Report(summary)
    texts = {"report.html": report.page(), "table.csv": tables.as_csv(summary)}
    texts["table.tex"] = "% Needs \\usepackage{booktabs}.\n" + "\n\n".join(report.latex) + "\n"
    if report.plots:
        (out / "plots").mkdir(exist_ok=True)
    else:
        warn(NO_PLOTS)
    for name, text in (texts | report.plots).items():
        with replacing(out / name) as scratch:
            scratch.write_text(text, encoding="utf-8")
    return "\n\n".join(as_text(tables.scores(summary, each)) for each in summary.settings)


class _Report:
    def __init__(self, summary: Summary) -> None:
        self._summary, self._results = summary, summary.results
        self.plots: dict[str, str] = {}
        self.latex: list[str] = []

    def page(self) -> str:
        sections = {
            "What was compared": self._conditions,
            "Scores": self._scores,
            "Against document length": self._lengths,
            "By kind of mention, distance and chain length": self._breakdown,
            "Kinds of error": self._errors,
            "Cost": self._costs,
        }
        title = "A comparison of coreference systems"
        style = files("entcoref.study").joinpath("report.css").read_text("utf-8")
        parts = [
            '<!doctype html>\n<html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>\n{style}</style><h1>{title}</h1>",
            *self._unfinished(),
        ]
        for heading, section in sections.items():
            parts += [f"<h2>{heading}</h2>", *section()]
        return "\n".join([*parts, "</html>\n"])

    def _unfinished(self) -> Iterator[str]:
        left = [
            _stopped(f"{name_of(row)},", row["error"])
            if "error" in row
            else f"<li>{escape(name_of(row))}, has not run to its end.</li>"
            for row in self._results["runs"]
            if row["status"] != "done"
        ]
        if left:
            notice = _paragraph(
                "These runs did not finish. Only what they scored is counted. "
                "The same command takes them up again."
            )
            yield f"<div class=notice>{notice}<ul>{''.join(left)}</ul></div>"

    def _conditions(self) -> Iterator[str]:
        summary, shared = self._summary, self._results["shared"]
        encoder, train = shared["encoder"], shared["train"]
        revision = f" at revision {encoder['revision'][:12]}" if encoder["revision"] else ""
        trained = f"{encoder['trained_layers']} trained" if encoder["trained_layers"] else "frozen"
        yield _paragraph(
            f"Unless the table says otherwise, every system reads the encoder {encoder['name']}"
            f"{revision} (layers: {encoder['layers']}, {trained}), and is trained on "
            f"{', '.join(shared['corpora'])} for {train['steps']:,} steps of "
            f"{train['rows'] * train['pieces'] * train['accumulate']} rows of {encoder['window']} "
            f"subwords, at a learning rate of {train['learning_rate']:g}. The last weights are "
            "scored: no checkpoint is chosen by its score."
        )
        yield as_html(tables.systems(summary))
        yield as_html(tables.corpora(summary))

    def _scores(self) -> Iterator[str]:
        summary, source = self._summary, self._results["mentions_from"]
        systems = self._results["systems"]
        explained = {
            "gold": "Every system links the key's own mentions, singletons among them where the "
            "corpus marks them.",
            "shared": f"Every system links the same predicted mentions: those that the detector "
            f"“{systems[source]['detector']}” found in the run {name_of(summary.runs[source][0])}. "
            "So the spread over seeds is that of linking alone.",
            "own": "Each system finds its own mentions, so these scores differ by detection too.",
        }
        yield _paragraph(
            f"A difference is called significant if its p is below {LEVEL}. One that is not may "
            "still be real: the documents do not show it. "
            "An interval says how much a difference depends on the choice of documents. It is "
            "drawn around the means over seeds, and does not cover the chance in training: read "
            "it beside the standard deviations. Nothing is corrected for the number of "
            "comparisons. A dash is a figure that was not measured."
        )
        if floors := plots.floors(summary):
            yield _paragraph(f"The plots of CoNLL F1 leave out the floor, {', '.join(floors)}.")
        for setting in summary.settings:
            yield f"<h3>With {escape(MENTIONS[setting])}</h3>"
            yield _paragraph(explained[setting])
            yield self._table(tables.scores(summary, setting))
            if any(
                summary.difference(setting, name, corpus)
                for name in summary.systems(setting)
                for corpus in summary.corpora(setting)
            ):
                yield self._table(tables.differences(summary, setting))
            if panels := plots.differences(summary, setting):
                caption = f"Differences with {MENTIONS[setting]}, and their 95% intervals."
                yield self._figure(f"differences-{setting}", panels, caption)
            metrics = (tables.metrics(summary, setting, e) for e in summary.corpora(setting))
            yield _folded("Every metric", "".join(map(as_html, metrics)))
        reasons = {
            row["system"]: f"{row['system']} reads the file's parse. Where it is n/a: "
            f"{each['unavailable']}"
            for row in self._results["runs"]
            for each in row["scores"]
            if "unavailable" in each
        }
        for name, (row, *_) in summary.runs.items():
            if row["architecture"] == "features" or systems[name]["detector"] == "parse":
                reasons.setdefault(name, f"{name} reads the file's parse.")
        yield _list(reasons.values())

    def _lengths(self) -> Iterator[str]:
        summary, corpus = self._summary, self._results["length"]["corpus"]
        timings = {name: found for name in summary.runs if (found := summary.timing(name))}
        timed = {name: each for name, each in timings.items() if "points" in each}
        gold = "gold" in self._results["corpora"][corpus]["mentions"]
        yield _paragraph(
            f"For the score, the texts of {corpus} are cut into pieces, which are resolved and "
            f"scored as documents, with {'gold' if gold else 'predicted'} mentions. Every point "
            "covers the same words, and the last is the whole texts. A longer text is a harder "
            "task for any system, so compare the slopes."
        )
        if timed:
            own = [name for name in timed if self._results["systems"][name]["own_mentions"]]
            yield _paragraph(
                f"Time and memory are those of all that follows the frozen encoder, on prefixes "
                f"of {next(iter(timed.values()))['text']} with gold mentions: the median of three "
                "passes after a warm-up, in a fresh process. Memory is the rise in resident "
                "memory at its peak during a pass."
                + (f" Finding mentions is included for {', '.join(own)}." if own else "")
            )
            yield from _machines(each["environment"] for each in timed.values())
        caption = "Score, time and memory against length. Bars: standard deviation over seeds."
        yield self._figure("length", plots.lengths(summary), caption, columns=1)
        if timed:
            yield from (self._table(tables.against_length(summary, e)) for e in ("mb", "seconds"))
        yield _list(
            f"{name} was not timed: {each['unavailable']}"
            for name, each in timings.items()
            if "unavailable" in each
        )
        for name, each in timings.items():
            if "error" in each:
                yield f"<ul>{_stopped(f'The timing of {name}', each['error'])}</ul>"

    def _breakdown(self) -> Iterator[str]:
        yield _paragraph(
            "Each key mention but an entity's first needs a link, which is right if the mention "
            "before it in its response entity belongs to its key entity. Distance is to the "
            "closest antecedent in the key. Where a corpus has no tags, a mention's kind is told "
            "from its spelling."
        )
        yield from self._by_setting("breakdown", ("kind", "distance", "chain"), "Scores by group")

    def _errors(self) -> Iterator[str]:
        yield _paragraph(
            "A response entity stands for the key entity with which it shares the most mentions. "
            "A mention is split if it is in a second entity that stands for its own, and joined "
            "if it is in one that stands for another. It is missed if it is in no chain of the "
            "response, and extra if it is in no chain of the key."
        )
        yield from self._by_setting("errors", ("errors",), "Kinds of error")

    def _by_setting(self, name: str, axes: tuple[str, ...], subject: str) -> Iterator[str]:
        summary = self._summary
        for number, setting in enumerate(summary.settings):
            caption = f"{subject}, with {MENTIONS[setting]}. Bars: standard deviation over seeds."
            plot = self._figure(
                f"{name}-{setting}", plots.breakdown(summary, setting, axes), caption
            )
            numbers = "".join(
                as_html(tables.breakdown(summary, setting, corpus, axis))
                for corpus in summary.corpora(setting)
                for axis in axes
            )
            if number == 0:
                yield plot + _folded("The numbers", numbers)
            else:
                yield _folded(f"With {MENTIONS[setting]}", plot + numbers)

    def _costs(self) -> Iterator[str]:
        trained = (row["training"] for row in self._results["runs"] if row["training"])
        yield from _machines(each["environment"] for each in trained)
        yield self._table(tables.costs(self._summary))

    def _table(self, table: Table) -> str:
        self.latex.append(as_latex(table))
        return as_html(table)

    def _figure(self, name: str, panels: list[plots.Panel], caption: str, columns: int = 3) -> str:
        if not find_spec("matplotlib"):
            return _paragraph(f"A figure is left out, since {NO_PLOTS}.")
        from entcoref.study.svg import figure, flowing

        names = list(self._summary.runs)
        self.plots[f"plots/{name}.svg"] = figure(panels, names, caption, min(columns, len(panels)))
        drawing = flowing(panels, names)
        return f"<figure class=plot>{drawing}<figcaption>{escape(caption)}</figcaption></figure>"


def _stopped(subject: str, error: str) -> str:
    """In words, with the error's own text folded away."""
    raw = _folded("The message, of which logs/ has more", f"<pre>{escape(printable(error))}</pre>")
    return f"<li>{escape(subject)} {in_words(error)}.{raw}</li>"


def _machines(environments: Iterable[Row]) -> Iterator[str]:
    found = list(environments)
    machines = dict.fromkeys(
        f"{each['device']}, with {each['cores']} cores ("
        + ", ".join(f"{name} {version}" for name, version in each["versions"].items())
        + ")"
        for each in found
    )
    if machines:
        yield _paragraph(f"Measured on {'; and on '.join(machines)}.")
    if (jobs := max((each["jobs"] for each in found), default=1)) > 1:
        warning = f"Up to {jobs} runs shared the machine, so these times are not comparable."
        yield f"<div class=notice>{_paragraph(warning)}</div>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _list(items: Iterable[str]) -> str:
    lines = "".join(f"<li>{escape(each)}</li>" for each in items)
    return lines and f"<ul>{lines}</ul>"


def _folded(title: str, content: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{content}</details>"
