"""`entcoref corpus`: download CorefUD, build the data folder, and list or count corpora."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from entcoref.errors import CorpusError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    download = actions.add_parser("download", help="fetch the CorefUD release, and print its path")
    download.add_argument("--url", help="fetch the same zip from a mirror")
    download.set_defaults(action=_download)
    build = actions.add_parser("build", help="make the data folder from the public sources")
    build.add_argument("folder", type=Path, metavar="FOLDER")
    build.add_argument("--only", nargs="+", metavar="PART", help="default: all of them")
    build.add_argument("--mirror", metavar="URL", help="fetch every source from this folder")
    build.set_defaults(action=_build)
    listing = actions.add_parser("list", help="list the corpora and their splits")
    listing.set_defaults(action=_list)
    stats = actions.add_parser("stats", help="count documents, words, mentions and entities")
    stats.add_argument("names", nargs="*", metavar="CORPUS", help="default: all of them")
    stats.add_argument("--encoding", default="utf-8", help="of the files (default: utf-8)")
    stats.add_argument("--lenient", action="store_true", help="skip broken mentions, and say so")
    stats.set_defaults(action=_stats)
    for each in (listing, stats):
        each.add_argument(
            "--data", help="a zip, folder, file or Hub dataset (default: the downloaded release)"
        )
        each.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _download(arguments: argparse.Namespace) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    from entcoref.corpora.release import COREFUD, download

    release = COREFUD._replace(url=arguments.url or COREFUD.url)
    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
    quiet = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet) as bar:
        task = bar.add_task("", total=release.size)
        path = download(release, lambda done: bar.update(task, completed=done))
    print(path)


def _build(arguments: argparse.Namespace) -> None:
    from entcoref.corpora.building.folder import build
    from entcoref.corpora.building.parts import PARTS

    parts = dict.fromkeys(arguments.only or PARTS)
    if unknown := [name for name in parts if name not in PARTS]:
        raise CorpusError(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    failed = []
    for built in build(arguments.folder, parts, arguments.mirror):
        if built.error:
            failed.append(f"{built.part}: {built.error}")
            continue
        count, commit = len(built.paths), f", from commit {built.commit}" if built.commit else ""
        lines = [f"{built.part}: {count - len(built.differing)} of {count} files as ours{commit}"]
        print_table(
            [(line,) for line in lines + [f"  differs: {each}" for each in built.differing]]
        )
        sys.stdout.flush()
    if failed:
        heading = f"{len(failed)} of {len(parts)} parts were not built:"
        raise CorpusError("\n  ".join([heading, *failed]))


def _list(arguments: argparse.Namespace) -> None:
    from entcoref.corpora import find_corpora

    corpora = find_corpora(arguments.data)
    if arguments.json:
        print(json.dumps(corpora))
    else:
        print_table([(name, " ".join(splits)) for name, splits in corpora.items()])


def _stats(arguments: argparse.Namespace) -> None:
    from entcoref.corpora import find_corpora, load_corpus, to_document
    from entcoref.corpora.statistics import COUNTS, count

    counts = {}
    for name in arguments.names or find_corpora(arguments.data):
        corpus = load_corpus(
            name, arguments.data, encoding=arguments.encoding, lenient=arguments.lenient
        )
        counts[name] = {split: count(map(to_document, rows)) for split, rows in corpus.items()}
    if arguments.json:
        print(json.dumps(counts))
        return
    rows = [
        (name, split, *(f"{number:,}" for number in numbers.values()))
        for name, splits in counts.items()
        for split, numbers in splits.items()
    ]
    print_table([("corpus", "split", *COUNTS), *rows])


def print_table(rows: Sequence[Sequence[str]], labels: int = 2) -> None:
    """Columns of names, then numbers. Never fitted to the terminal, which would cut them."""
    shown = [[cell if cell.isprintable() else ascii(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        cells = (
            c.ljust(widths[n]) if n < labels else c.rjust(widths[n]) for n, c in enumerate(row)
        )
        print("  ".join(cells).rstrip())
