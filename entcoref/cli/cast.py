"""`entcoref cast`."""

import argparse
import os
import re
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import TextIO

from rich.cells import cell_len

from entcoref.cast import rows
from entcoref.cast.network import write_graphml
from entcoref.cast.people import Person, people_of
from entcoref.cast.work import Work
from entcoref.cli import options
from entcoref.cli.inputs import Inputs
from entcoref.cli.model_options import add_cast_option, add_model_options, load_cast, load_resolver
from entcoref.cli.overwriting import protect
from entcoref.discourse.cast import Cast
from entcoref.document import Document
from entcoref.errors import ConfigError, FormatError, warn
from entcoref.files import replacing
from entcoref.formats.source import RawText
from entcoref.progress import progress_bar
from entcoref.views import labels
from entcoref.views.chapters import chapters

_ENDINGS = {".txt": "text", ".csv": "csv", ".tsv": "csv", ".jsonl": "json"}
_NAME, _CHAPTER = 30, 20  # characters that the table shows
_NUMBERED = re.compile(r"\w+ (?:\d+|[IVXLC]+)\b")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a text, a resolved file, a folder or -")
    add("-o", "--output", metavar="FILE", help="a .csv, or a .jsonl that --cast reads")
    add(
        "--format",
        choices=("text", "csv", "json"),
        help="default: by the extension of FILE, else text on a terminal and json in a pipe",
    )
    add("--network", metavar="FILE", help="write who speaks to and appears with whom, as GraphML")
    add("--top", type=int, metavar="N", help="only the N who are mentioned most")
    options.add_input_options(parser)
    add("--text-field", metavar="NAME", help="the key or column with the text (default: text)")
    add_model_options(parser)
    add_cast_option(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.top is not None and arguments.top < 1:
        raise ConfigError(f"--top is 1 or more, not {arguments.top}")
    format, output, network = _format(arguments), arguments.output, arguments.network
    inputs = Inputs(arguments.inputs, argparse.Namespace(**vars(arguments) | {"output": None}))
    for each in [output, *filter(None, [network])]:
        protect(each, arguments.cast, *(file.name for file in inputs.files))
    if network and _are_one(output, network):
        raise ConfigError(f"{network}: the people and the network need a file each")
    if network and network != "-" and not network.lower().endswith((".graphml", ".xml")):
        warn(f"{network}: this is GraphML, which Gephi knows by the extension .graphml")
    cast = load_cast(arguments)
    with _opened(output) as stream:  # a file that cannot be written is found before the model runs
        with _opened(network) if network else nullcontext() as graph:
            work = Work()
            for document in _resolved(inputs, arguments, cast):
                work.add(document, ((each.start, each.title) for each in chapters(document.text)))
            people = people_of(work, cast)[: arguments.top]
            if graph:
                write_graphml(people, work, graph)
        if not people:
            warn("found no people; a .jsonl that entcoref wrote must come from entcoref resolve")
        elif not work.has_speech:
            warn("found no quotations or turns, so no words spoken are counted")
        if format == "text":
            stream.writelines(_table(people, work))
        elif format == "csv":
            tabs = (output or "").lower().endswith(".tsv")
            rows.write_table(people, work, stream, "\t" if tabs else ",")
        else:
            rows.write_cast(people, stream)


def _format(arguments: argparse.Namespace) -> str:
    if arguments.format:
        return arguments.format
    if arguments.output in (None, "-"):
        return "text" if sys.stdout.isatty() else "json"
    if format := _ENDINGS.get(Path(arguments.output).suffix.lower()):
        return format
    cause = f"cannot tell the format from the extension (known: {', '.join(_ENDINGS)})"
    raise FormatError(f"{arguments.output}: {cause}; name it with --format")


def _are_one(output: str | None, network: str) -> bool:
    first, second = ("/dev/stdout" if each in (None, "-") else each for each in (output, network))
    return os.path.realpath(str(first)) == os.path.realpath(str(second))


@contextmanager
def _opened(path: str | None) -> Iterator[TextIO]:
    if path is None or path == "-":
        with options.standard_output() as stream:
            yield stream
    else:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def _resolved(
    inputs: Inputs, arguments: argparse.Namespace, cast: Cast | None
) -> Iterator[Document]:
    """The documents in order. The model is loaded only if one of them needs it."""
    resolver = None
    with ExitStack() as stack:
        for is_raw, documents in groupby(inputs, _is_raw):
            if is_raw and not resolver:
                deque(inputs.preview(), 0)  # a bad line is found before the work starts
                resolver, bar = (
                    load_resolver(arguments),
                    stack.enter_context(progress_bar("Words", None)),
                )
            if is_raw and resolver:
                yield from resolver.pipe(documents, style=arguments.style, progress=bar, cast=cast)
            else:
                if cast:
                    warn("--cast changes no chain of a file that is resolved; give it the text")
                yield from documents


def _is_raw(document: Document) -> bool:
    is_output = isinstance(document.source, RawText) and document.source.is_output
    return bool(document.text.strip()) and not (document.entities or is_output)


def _table(people: Sequence[Person], work: Work) -> Iterator[str]:
    """The aliases come last, so that a long list pushes nothing aside."""
    table = [("Name", "Gender", "Mentions", "Named", "Words spoken", "First", "Aliases")]
    for each in people:
        first = [labels.shortened(each.first.document, _NAME)] * (work.documents > 1)
        chapter = (
            number[0] if (number := _NUMBERED.match(each.first.chapter)) else each.first.chapter
        )
        first += [labels.shortened(chapter, _CHAPTER), f"line {each.first.line}"]
        aliases = [name for name in each.names if name != each.name]
        aliases += [f"{name}?" for name in each.doubtful if name != each.name]
        table.append(
            (
                labels.shortened(each.name, _NAME),
                each.gender or "",
                f"{each.mentions:,}",
                f"{each.named:,}",
                f"{each.words:,}" if work.has_speech else "",
                ", ".join(filter(None, first)),
                " ".join(labels.visible(", ".join(aliases)).split()),
            )
        )
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        pads = [" " * (width - cell_len(text)) for width, text in zip(widths, row, strict=True)]
        cells = (
            p + t if 2 <= at <= 4 else t + p
            for at, (t, p) in enumerate(zip(row, pads, strict=True))
        )
        yield "  ".join(cells).rstrip() + "\n"
