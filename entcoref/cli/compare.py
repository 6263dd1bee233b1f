"""`entcoref compare`."""

import argparse
import logging
from pathlib import Path
from typing import Any

from entcoref.errors import ConfigError, TrainingError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config", nargs="?", type=Path, metavar="CONFIG", help="a TOML file with a [compare] table"
    )
    parser.add_argument("--data", help="a release zip, a folder, a file or a Hub dataset")
    parser.add_argument(
        "--out", required=True, type=Path, help="the folder for the models, results and report"
    )
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="override the config"
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="runs at a time (compare.jobs)")
    parser.add_argument(
        "--only",
        choices=("runs", "lengths", "report"),
        help="runs: train and score; lengths: time the stored models again, without CONFIG; "
        "report: rebuild it from results.json, without CONFIG or --data",
    )


def run(arguments: argparse.Namespace) -> None:
    from entcoref.comparison.report import write_report
    from entcoref.comparison.results import read_results

    if arguments.jobs is not None and arguments.jobs < 1:
        raise ConfigError(f"--jobs must be 1 or more, not {arguments.jobs}")
    if arguments.only in ("lengths", "report"):
        if arguments.set:
            raise ConfigError(f"--only {arguments.only} reads results.json, so --set does nothing")
    elif arguments.config is None:
        raise ConfigError("give a CONFIG, such as configs/compare-tiny.toml")
    results, failed = (
        (read_results(arguments.out), []) if arguments.only == "report" else _work(arguments)
    )
    print(write_report(results, arguments.out))
    logging.getLogger(__name__).info("The report is %s", arguments.out / "report.html")
    if failed:
        advice = f"The logs are in {arguments.out / 'logs'}; the same command tries these again"
        raise TrainingError("\n".join(["some runs failed:", *failed, advice]))


def _work(arguments: argparse.Namespace) -> tuple[dict[str, Any], list[str]]:
    if arguments.data is None:
        raise ConfigError("give --data, the place of the corpora")
    import jax

    jax.config.update("jax_platforms", "cpu")  # an accelerator's memory is for the runs

    from entcoref.comparison.config import read_study
    from entcoref.comparison.plan import plan
    from entcoref.comparison.results import read_results
    from entcoref.comparison.study import Scheduler, failures, measure_lengths

    places = arguments.data, arguments.out
    if arguments.only == "lengths":
        results, jobs = read_results(arguments.out), arguments.jobs or 1
    else:
        study = read_study(arguments.config, arguments.set)
        jobs = arguments.jobs or study.compare.jobs
        results = Scheduler(plan(study, arguments.data), *places, jobs).run()
    if arguments.only != "runs":
        measure_lengths(results, *places, jobs, again=arguments.only == "lengths")
    return results, failures(results)
