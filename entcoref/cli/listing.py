"""What `cast` and `entities` share: both read texts or resolved files, and write a list."""

import argparse
import sys
from collections import deque
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from typing import TextIO

from rich.cells import cell_len

from entcoref.cli import options
from entcoref.cli.inputs import Inputs
from entcoref.cli.model_options import load_resolver
from entcoref.cues.cast import Cast
from entcoref.document import Document
from entcoref.errors import FormatError, warn
from entcoref.formats.source import RawText
from entcoref.runtime.files import replacing
from entcoref.runtime.progress import progress_bar

_ENDINGS = {".txt": "text", ".csv": "csv", ".tsv": "csv", ".jsonl": "json"}


def add_list_options(parser: argparse.ArgumentParser, read_by: str) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a text, a resolved file, a folder or -")
    add("-o", "--output", metavar="FILE", help=f"a .csv, or a .jsonl that {read_by} reads")
    add(
        "--format",
        choices=("text", "csv", "json"),
        help="default: by the extension of FILE, else text on a terminal and json in a pipe",
    )
    options.add_input_options(parser)
    add("--text-field", metavar="NAME", help="the key or column with the text (default: text)")


def output_format(arguments: argparse.Namespace) -> str:
    if arguments.format:
        return arguments.format
    if arguments.output in (None, "-"):
        return "text" if sys.stdout.isatty() else "json"
    if format := _ENDINGS.get(Path(arguments.output).suffix.lower()):
        return format
    cause = f"cannot tell the format from the extension (known: {', '.join(_ENDINGS)})"
    raise FormatError(f"{arguments.output}: {cause}; name it with --format")


@contextmanager
def opened(path: str | None) -> Iterator[TextIO]:
    if path is None or path == "-":
        with options.standard_output() as stream:
            yield stream
    else:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def resolved(
    inputs: Inputs, arguments: argparse.Namespace, cast: Cast | None = None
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


def delimiter(output: str | None) -> str:
    return "\t" if (output or "").lower().endswith(".tsv") else ","


def aligned(table: Sequence[Sequence[str]], numbers: Container[int]) -> Iterator[str]:
    """The lines of a table for a terminal. The columns of `numbers` are set to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        pads = [" " * (width - cell_len(text)) for width, text in zip(widths, row, strict=True)]
        cells = (
            pad + text if at in numbers else text + pad
            for at, (text, pad) in enumerate(zip(row, pads, strict=True))
        )
        yield "  ".join(cells).rstrip() + "\n"
