"""The options for input and output that the commands share, and what they mean."""

import argparse
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from entcoref import formats
from entcoref.cli.inputs import Inputs
from entcoref.cli.overwriting import protect_inputs
from entcoref.document import Document
from entcoref.errors import ConfigError
from entcoref.runtime.files import naming
from entcoref.views.terminal import guarded

STANDARD_OUTPUT = "standard output"


def add_input_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--input-format",
        choices=list(formats.READERS),
        help="default: by the extension, and text for standard input",
    )
    add("--encoding", default="utf-8", help="of the input (default: utf-8)")
    add("--lenient", action="store_true", help="skip broken mentions, and say which")


def add_document_options(parser: argparse.ArgumentParser) -> None:
    """For a command that reads documents and writes them."""
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a file, a folder or -")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add(
        "--format",
        choices=list(formats.WRITERS),
        help="default: by the extension of FILE, else text on a terminal and json in a pipe",
    )
    add(
        "--rewrite",
        choices=["pronouns", "standalone"],
        help="write the text with names for all pronouns, or so that each sentence stands alone",
    )
    add("--max-words", type=int, metavar="N", help="write chunks of this length (default: 200)")
    add_input_options(parser)
    add("--text-field", metavar="NAME", help="the key or column with the text (default: text)")
    add("--id-field", metavar="NAME", help="the key or column with the id (default: id)")
    add(
        "--skip-bad",
        action="store_true",
        help="report and skip a record or a file that cannot be read, then exit with status 3",
    )


def open_inputs(arguments: argparse.Namespace) -> Inputs:
    """The inputs of a command that writes documents, once it is sure that none will be lost."""
    format = output_format(arguments)
    inputs = Inputs(arguments.inputs, arguments)
    protect_inputs(inputs, arguments, format)
    return inputs


def output_format(arguments: argparse.Namespace) -> str:
    """The format to write. Call it before slow work, to refuse an unknown extension early."""
    format, named = arguments.format, arguments.output not in (None, "-")
    rewrites, cuts = arguments.rewrite is not None, arguments.max_words is not None
    if not format and named:
        format = formats.output_format(arguments.output)
        if format == "json" and cuts and arguments.output.lower().endswith(".jsonl"):
            format = "chunks"
        elif format == "text" and rewrites:
            format = "resolved"
    elif not format:
        usual = "text" if sys.stdout.isatty() else "json"
        format = "chunks" if cuts else "resolved" if rewrites else usual
    if cuts and format != "chunks":
        raise ConfigError(f"--max-words is for --format chunks, not {format}")
    if cuts and arguments.max_words < 1:
        raise ConfigError(f"--max-words is 1 or more, not {arguments.max_words}")
    if rewrites and format not in ("resolved", "chunks"):
        raise ConfigError(f"--rewrite is for --format resolved or chunks, not {format}")
    return format


def write_output(documents: Iterable[Document], arguments: argparse.Namespace) -> None:
    """Write documents to `-o` or to standard output."""
    format = output_format(arguments)
    given = {"mode": arguments.rewrite, "max_words": arguments.max_words}
    options = {key: value for key, value in given.items() if value is not None}
    if arguments.output not in (None, "-"):
        # With no format, the extension may also ask for a layout.
        formats.write_to(
            documents, arguments.output, format if options else arguments.format, **options
        )
        return
    with _unguarded_output() as stream:
        formats.dump(documents, stream, format, **options)


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Standard output in UTF-8. On a terminal, users' control characters are spelled out."""
    with _unguarded_output() as stream:
        yield guarded(stream)


@contextmanager
def _unguarded_output() -> Iterator[TextIO]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # whatever the locale, the formats are UTF-8
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    with naming(STANDARD_OUTPUT), ExitStack() as stack:
        stream = sys.stdout
        # With PYTHONUNBUFFERED, a write that only partly fits on the disk is cut without an error.
        if isinstance(getattr(stream, "buffer", None), io.FileIO):
            lines = open(stream.fileno(), "w", 1, "utf-8", newline="", closefd=False)  # noqa: SIM115
            stream = stack.enter_context(lines)
        yield stream
        stream.flush()
