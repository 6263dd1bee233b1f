"""Reading and writing documents. `read`, `parse` and `write` are public."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import PurePath
from typing import TextIO

from entcoref.document import Document
from entcoref.errors import EntcorefWarning, FormatError
from entcoref.files import replacing
from entcoref.formats.decoding import decode
from entcoref.formats.source import Origin

__all__ = ["parse", "read", "write"]

# Imported on first use, so that scoring CoNLL-U waits for nothing else.
READERS = {
    "text": "formats.plain:read",
    "json": "formats.jsonl.reader:read",
    "conllu": "formats.conllu.reader:read",
    "conll2012": "formats.conll2012.reader:read",
    "e2e": "formats.e2e:read",
}
WRITERS = {
    "text": "views.terminal:write_highlighted",
    "json": "formats.jsonl.writer:write",
    "conllu": "formats.conllu.writer:write",
    "conll2012": "formats.conll2012.writer:write",
    "e2e": "formats.e2e:write",
    "html": "views.page:write_page",
    "resolved": "formats.plain:write_resolved",
}
_ENDINGS = {
    ".txt": "text",
    ".md": "text",
    ".jsonl": "json",
    ".conllu": "conllu",
    ".conll": "conll2012",
    "_conll": "conll2012",
    ".jsonlines": "e2e",
    ".html": "html",
}


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    encoding: str = "utf-8",
    lenient: bool = False,
) -> Iterator[Document]:
    """The documents of a file, one at a time. `lenient` skips broken mentions, with a warning."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as stream:
            chosen = format or required_format(name, "--input-format")
            yield from parse(decode(stream, name, encoding), chosen, name, lenient=lenient)
    except OSError as error:
        raise FormatError(f"{name}: {error.strerror}") from None


def parse(
    lines: Iterable[str], format: str, name: str, *, lenient: bool = False
) -> Iterator[Document]:
    """The documents in decoded lines. `name` is the file's, for messages, ids and the language."""
    if format not in READERS:
        raise FormatError(f"{name}: cannot read {format!r}; choose from {', '.join(READERS)}")
    rest = iter(lines)
    first = next(rest, "").removeprefix("\ufeff")
    origin = Origin(name, lenient)
    document = None
    for document in _load(READERS[format])(chain([first], rest), origin):
        yield document
    if document is None:
        warnings.warn(f"{name}: holds no documents", EntcorefWarning, stacklevel=2)
    origin.finish()


def write(
    documents: Document | Iterable[Document],
    path: str | os.PathLike[str],
    format: str | None = None,
) -> None:
    """Write documents as UTF-8. If anything fails, the file stays as it was."""
    name = os.fspath(path)
    chosen = format or required_format(name, "--format")
    with replacing(name) as scratch:
        try:
            stream = scratch.open("w", encoding="utf-8", newline="")
        except OSError as error:
            raise FormatError(f"{name}: {error.strerror}") from None
        with stream:
            dump([documents] if isinstance(documents, Document) else documents, stream, chosen)


def dump(documents: Iterable[Document], stream: TextIO, format: str) -> None:
    """Write documents to an open stream."""
    if format not in WRITERS:
        raise FormatError(f"cannot write {format!r}; choose from {', '.join(WRITERS)}")
    try:
        _load(WRITERS[format])(documents, stream)
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise FormatError(f"cannot write the character {character} as {error.encoding}") from None


def format_of(path: str | os.PathLike[str]) -> str | None:
    """The format that a file's name stands for, in any letter case."""
    name = PurePath(path).name.lower()
    return next((format for ending, format in _ENDINGS.items() if name.endswith(ending)), None)


def required_format(name: str, option: str) -> str:
    if format := format_of(name):
        return format
    raise FormatError(
        f"{name}: cannot tell the format from the extension (known: {', '.join(_ENDINGS)}); "
        f"name it with {option}"
    )


def _load(address: str) -> Callable:
    module, function = address.split(":")
    return getattr(import_module(f"entcoref.{module}"), function)
