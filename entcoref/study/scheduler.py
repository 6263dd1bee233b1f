"""Doing what a plan still lacks, several runs at a time, and keeping results.json up to date."""

import logging
import re
from collections.abc import Iterable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from entcoref.errors import ModelError, warn
from entcoref.model.migrations import migrated_config
from entcoref.runtime.settings import fill
from entcoref.study.config import ViewConfig
from entcoref.study.jobs import TRAINED, Job, Timing, Workers, mentions_file
from entcoref.study.plan import Evaluation, Plan, PlannedRun, digest
from entcoref.study.results import FILE, Results, Row, name_of, read_results, write_results
from entcoref.study.typesetting import printable
from entcoref.training.config import RunConfig

log = logging.getLogger(__name__)


class Scheduler:
    """A run never waits in its process for the shared mentions: it ends, and is started again."""

    def __init__(self, plan: Plan, data: str, out: Path, jobs: int) -> None:
        self._runs, self._data, self._out = plan.runs, data, out
        self._detector = plan.runs.index(plan.detector)
        before = read_results(out)["runs"] if (out / FILE).exists() else []
        self._scores = {each["key"]: each for row in before for each in row["scores"]}
        self._rows = [_row(run, before) for run in plan.runs]
        _warn_of_outdated(self._rows, before, out)
        self._results = plan.outline | {"runs": self._rows}
        numbers = sorted(range(len(plan.runs)), key=lambda number: number != self._detector)
        self._waiting = [each for each in numbers if self._missing(each) or self._to_detect(each)]
        self._jobs = min(jobs, len(self._waiting))
        self._tried: set[int] = set()
        self._workers = Workers(jobs)

    def run(self) -> Results:
        (self._out / "mentions").mkdir(parents=True, exist_ok=True)
        log.info("%d of %d runs have work left", len(self._waiting), len(self._runs))
        self._save()
        with closing(self._workers) as workers:
            while self._waiting or workers.busy:
                for number in list(self._waiting):
                    if len(workers.busy) < self._jobs and self._ready(number):
                        self._start(number)
                number, message, last = workers.wait()
                row = self._rows[number]
                self._scores |= {each["key"]: each for each in message.pop("scores", ())}
                row["scoring"] |= message.pop("scoring", {})
                if "training" in message and message["training"] != row.get("training"):
                    log.info("%s: trained", name_of(row))
                row |= message
                if last:
                    self._ended(number)
                self._save()
        return self._results

    def _missing(self, number: int) -> list[Evaluation]:
        return [each for each in self._runs[number].evaluations if each.key not in self._scores]

    def _unshared(self, numbers: Iterable[int]) -> list[Evaluation]:
        """The corpora in which these runs still need the shared detector's mentions."""
        needs = {e.shared: e for number in numbers for e in self._missing(number) if e.shared}
        return [each for each in needs.values() if not mentions_file(self._out, each).exists()]

    def _to_detect(self, number: int) -> list[Evaluation]:
        return self._unshared(range(len(self._runs))) if number == self._detector else []

    def _ready(self, number: int) -> bool:
        model = self._runs[number].model
        taken = any(self._runs[each].model == model for each in self._workers.busy)
        if taken and not (self._out / "models" / model / TRAINED).exists():
            return False
        detecting = self._detector in self._workers.busy
        return not (number in self._tried and detecting and self._unshared([number]))

    def _start(self, number: int) -> None:
        run, out = self._runs[number], self._out
        work = tuple(self._to_detect(number)), tuple(self._missing(number))
        job = Job(run.config, run.model, self._data, str(out), self._jobs, *work)
        self._waiting.remove(number)
        self._workers.start(number, job, _log_file(out, self._rows[number]))

    def _ended(self, number: int) -> None:
        row = self._rows[number]
        if self._missing(number) and "error" not in row:
            if number not in self._tried and not self._hopeless(number):
                self._tried.add(number)
                self._waiting.append(number)
                return
            row["error"] = f"{self._runs[self._detector].system} gave no mentions to share"
        failed = "error" in row and f"failed: {printable(row['error'])}"
        log.info("%s: %s", name_of(row), failed or "done")

    def _hopeless(self, number: int) -> bool:
        return self._detector not in self._workers.busy and bool(self._unshared([number]))

    def _save(self) -> None:
        for number, (run, row) in enumerate(zip(self._runs, self._rows, strict=True)):
            row["scores"] = [
                self._scores[e.key]
                | {"corpus": e.corpus, "mentions": e.mentions}
                | ({"cut": True} if e.cut else {})
                for e in run.evaluations
                if e.key in self._scores
            ]
            unfinished = "unfinished" if self._missing(number) else "done"
            row["status"] = "failed" if "error" in row else unfinished
        write_results(self._results, self._out)


def measure_lengths(results: Results, data: str, out: Path, jobs: int, again: bool) -> None:
    """Time the stored models against length. It needs only `results`, and changes no score."""
    rows, length = results["runs"], results["length"]
    waiting: dict[int, Timing] = {}
    for number, row in enumerate(rows):
        gold = not results["systems"][row["system"]]["own_mentions"]
        key = digest(row["model"], row["config"]["decoding"], length, gold)
        if row.get("lengths", {}).get("key") != key:
            row.pop("lengths", None)
        if row["timed"] and row.get("training") and (again or "lengths" not in row):
            if (out / "models" / row["model"]).is_dir():
                view = fill(ViewConfig, length["view"])
                waiting[number] = Timing(view, tuple(length["words"]), gold, key)
            else:
                log.info("%s: not timed, since models/%s is absent", name_of(row), row["model"])
    if again and not waiting:
        raise ModelError(f"{out / 'models'} holds none of the models that {FILE} has as timed")
    with closing(Workers(jobs)) as workers:
        jobs = min(jobs, len(waiting))
        while waiting or workers.busy:
            for number in list(waiting)[: jobs - len(workers.busy)]:
                row = rows[number]
                config = fill(RunConfig, migrated_config(row["config"]))
                timing = waiting.pop(number)
                job = Job(config, row["model"], data, str(out), jobs, timing=timing)
                workers.start(number, job, _log_file(out, row))
            number, message, _ = workers.wait()
            row = rows[number]
            if message:
                row["lengths"] = message.get("lengths", message)
                failed = "error" in message and f"timing failed: {printable(message['error'])}"
                log.info("%s: %s", name_of(row), failed or "timed against length")
                write_results(results, out)


def failures(results: Results) -> list[str]:
    return [
        f"{name_of(row)}: {each['error']}"
        for row in results["runs"]
        for each in (row, row.get("lengths", {}))
        if "error" in each
    ]


def _row(run: PlannedRun, before: list[Row]) -> Row:
    """A run's row, with what was measured of the same model before."""
    model, config = run.config.model, asdict(run.config)
    row: Row = {"system": run.system, "architecture": model.architecture}
    row |= {"seed": run.config.seed, "status": "unfinished", "model": run.model}
    row |= {"timed": run.timed, "config": config, "training": None, "scoring": {}}
    for old in before:
        if old["model"] == run.model:
            row["training"] = old["training"] or row["training"]
            if old["config"]["decoding"] == config["decoding"]:
                row["scoring"] = dict(old["scoring"])
                row |= {"lengths": old["lengths"]} if run.timed and "lengths" in old else {}
    return row


def _warn_of_outdated(rows: list[Row], before: list[Row], out: Path) -> None:
    """Name the runs whose stored results will be replaced."""
    models = {name_of(row): row["model"] for row in before if row["scores"]}
    outdated = [
        name_of(row) for row in rows if models.get(name_of(row), row["model"]) != row["model"]
    ]
    if outdated:
        warn(
            f"{out / FILE} was made with other settings, other training data or another version "
            f"of entcoref, so these are trained again: {'; '.join(outdated)}"
        )


def _log_file(out: Path, row: Row) -> Path:
    (out / "logs").mkdir(exist_ok=True)
    name = re.sub(r"[^\w-]", "_", row["system"])
    return out / "logs" / f"{name}-{row['seed']}.log"
