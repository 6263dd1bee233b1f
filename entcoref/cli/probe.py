"""`entcoref probe`: run a challenge set."""

import argparse
import json

import entcoref
from entcoref.errors import ConfigError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", choices=["gap", "winobias", "winogender", "winograd", "novel"])
    parser.add_argument(
        "path", metavar="PATH", help="the set's file, WinoBias's folder, or a novel's key"
    )
    parser.add_argument("--model", default="en", help="a name, a folder or a Hub id (default: en)")
    parser.add_argument("--json", action="store_true", help="print fractions as JSON")
    parser.add_argument("--split", choices=["dev", "test"], help="of WinoBias (default: dev)")
    parser.add_argument("--encoding", default="utf-8", help="of the files (default: utf-8)")


def run(arguments: argparse.Namespace) -> None:
    from entcoref.evaluation.probes import prepare

    options = {"encoding": arguments.encoding}
    if arguments.split:
        if arguments.set != "winobias":
            raise ConfigError(f"--split is for winobias; for {arguments.set}, name the file")
        options["split"] = arguments.split
    run_probe = prepare(arguments.set, arguments.path, **options)
    report = run_probe(entcoref.load(arguments.model))
    print(json.dumps(report.to_json()) if arguments.json else report)
