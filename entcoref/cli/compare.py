"""`entcoref compare`."""

import argparse
import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from entcoref.errors import ConfigError, TrainingError
from entcoref.runtime.locks import FOLDER_LOCK, exclusive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", nargs="?", type=Path, metavar="CONFIG", help="a TOML file with a [compare] table")
    add("--data", help="a release zip, a folder, a file or a Hub dataset")
    add("--out", required=True, type=Path, help="the folder for the models, results and report")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="override the config")
    add("--jobs", type=int, metavar="N", help="runs at a time (compare.jobs)")
    add(
        "--only",
        choices=("runs", "lengths", "report"),
        help="runs: train and score; lengths: time the stored models again, without CONFIG; "
        "report: rebuild it from results.json, without CONFIG or --data",
    )


def run(arguments: argparse.Namespace) -> None:
    from entcoref.study.report import write_report
    from entcoref.study.results import read_results

    if arguments.jobs is not None and arguments.jobs < 1:
        raise ConfigError(f"--jobs must be 1 or more, not {arguments.jobs}")
    if arguments.only in ("lengths", "report"):
        if arguments.set:
            raise ConfigError(f"--only {arguments.only} reads results.json, so --set does nothing")
    elif arguments.config is None:
        raise ConfigError("give a CONFIG, such as configs/compare-tiny.toml")
    with ExitStack() as held:
        if arguments.only == "report":  # it changes no result, and may show a study under way
            results, failed = read_results(arguments.out), list[str]()
        else:
            results, failed = _work(arguments, held)
        print(write_report(results, arguments.out))
    logging.getLogger(__name__).info("The report is %s", arguments.out / "report.html")
    if failed:
        advice = f"The logs are in {arguments.out / 'logs'}; the same command tries these again"
        raise TrainingError("\n".join(["some runs failed:", *failed, advice]))


def _work(arguments: argparse.Namespace, held: ExitStack) -> tuple[dict[str, Any], list[str]]:
    if arguments.data is None:
        raise ConfigError("give --data, the place of the corpora")
    import jax

    jax.config.update("jax_platforms", "cpu")  # an accelerator's memory is for the runs

    from entcoref.study.config import read_study
    from entcoref.study.plan import plan
    from entcoref.study.results import read_results
    from entcoref.study.scheduler import Scheduler, failures, measure_lengths

    places = arguments.data, arguments.out
    lock = exclusive(arguments.out / FOLDER_LOCK, str(arguments.out), TrainingError)
    if arguments.only == "lengths":
        if arguments.out.is_dir():  # or else there are no results, and reading them says so
            held.enter_context(lock)
        results, jobs = read_results(arguments.out), arguments.jobs or 1
    else:
        study = read_study(arguments.config, arguments.set)
        jobs = arguments.jobs or study.compare.jobs
        planned = plan(study, arguments.data)
        arguments.out.mkdir(parents=True, exist_ok=True)
        held.enter_context(lock)
        results = Scheduler(planned, *places, jobs).run()
    if arguments.only != "runs":
        measure_lengths(results, *places, jobs, again=arguments.only == "lengths")
    return results, failures(results)
