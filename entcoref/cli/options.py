"""The options for input and output that the commands share, and what they mean."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from entcoref import formats
from entcoref.document import Document
from entcoref.errors import FormatError
from entcoref.formats.decoding import decode

log = logging.getLogger(__name__)

_FOLDER_NOTES = ("README", "LICENSE", "LICENCE")


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--input-format",
        choices=list(formats.READERS),
        help="default: by the extension, and text for standard input",
    )
    parser.add_argument("--encoding", default="utf-8", help="of the input (default: utf-8)")
    parser.add_argument(
        "--lenient", action="store_true", help="skip broken mentions, and say which"
    )


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--format",
        choices=list(formats.WRITERS),
        help="default: by the extension of FILE, else text on a terminal and json in a pipe",
    )


def read_inputs(inputs: Iterable[str], arguments: argparse.Namespace) -> Iterator[Document]:
    """The documents of files, folders and `-`. Missing files are reported before any is read."""
    output = getattr(arguments, "output", None)
    files = [each for name in inputs for each in _files(name, arguments.input_format, output)]
    return (document for file, id in files for document in _read(file, id, arguments))


def output_format(arguments: argparse.Namespace) -> str:
    """The format to write. Call it before slow work, to refuse an unknown extension early."""
    if arguments.format:
        return arguments.format
    if arguments.output not in (None, "-"):
        return formats.required_format(arguments.output, "--format")
    return "text" if sys.stdout.isatty() else "json"


def write_output(documents: Iterable[Document], arguments: argparse.Namespace) -> None:
    """Write documents to `-o` or to standard output."""
    format = output_format(arguments)
    if arguments.output not in (None, "-"):
        formats.write(documents, arguments.output, format)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # whatever the locale, the formats are UTF-8
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    formats.dump(documents, sys.stdout, format)


def _files(name: str, format: str | None, output: str | None) -> list[tuple[str, str | None]]:
    """The files that an input stands for. Those in a folder come with their place in it."""
    path = Path(name)
    if name != "-" and not path.exists():
        raise FormatError(f"{name}: no such file or folder")
    if name == "-" or not path.is_dir():
        return [(name, None)]
    written = Path(output).resolve() if output else None
    visible = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and file.resolve() != written
        and not _is_standard_output(file)
    ]
    known = [
        (file, found) for file in visible if (found := formats.format_of(file)) in formats.READERS
    ]
    if format:
        chosen = [file for file, found in known if found == format] or visible
    else:
        # A corpus folder has its README.md and LICENSE.txt beside the data.
        annotated = any(found != "text" for _, found in known)
        chosen = [f for f, _ in known if not (annotated and f.stem.upper() in _FOLDER_NOTES)]
    if not chosen:
        raise FormatError(f"{name}: has no file with a known extension; try --input-format")
    if skipped := sorted({*visible} - {*chosen}):
        log.info(
            "%s: leaving out %d other file(s), such as %r", name, len(skipped), skipped[0].name
        )
    return [(str(file), file.relative_to(path).with_suffix("").as_posix()) for file in chosen]


def _is_standard_output(file: Path) -> bool:
    """`entcoref convert . > out.jsonl` would otherwise read its own output for ever."""
    return os.path.samestat(file.stat(), os.fstat(1))


def _read(name: str, id: str | None, arguments: argparse.Namespace) -> Iterator[Document]:
    format, encoding, lenient = arguments.input_format, arguments.encoding, arguments.lenient
    if name == "-":
        lines = decode(sys.stdin.buffer, "<stdin>", encoding)
        return formats.parse(lines, format or "text", "<stdin>", lenient=lenient)
    documents = formats.read(name, format, encoding=encoding, lenient=lenient)
    if id and (format or formats.format_of(name)) == "text":  # subfolders can repeat a file name
        return (replace(document, id=id) for document in documents)
    return documents
