"""Reading and writing documents. `read`, `parse` and `write` are public."""

import codecs
import os
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from importlib import import_module
from itertools import chain
from pathlib import PurePath
from typing import IO, Any, TextIO

from entcoref.document import Document
from entcoref.errors import FormatError, warn
from entcoref.formats.decoding import checked_lines, decode
from entcoref.formats.source import Origin
from entcoref.runtime.files import naming, replacing

__all__ = ["parse", "read", "write"]

# Imported on first use, so that scoring CoNLL-U waits for nothing else.
READERS = {
    "text": "formats.plain:read",
    "markdown": "formats.markdown:read",
    "json": "formats.jsonl.reader:read",
    "conllu": "formats.conllu.reader:read",
    "conll2012": "formats.conll2012.reader:read",
    "e2e": "formats.e2e:read",
    "csv": "formats.table.reader:read",
    "mail": "formats.mail.reader:read",
    "html": "formats.documents:read_html",
    "docx": "formats.documents:refuse_text",
    "pdf": "formats.documents:refuse_text",
    "epub": "formats.documents:refuse_text",
}
CONVERTED = ("html", "docx", "pdf", "epub")  # the extra `documents` makes Markdown of these
WRITERS = {
    "text": "views.terminal:write_highlighted",
    "json": "formats.jsonl.writer:write",
    "conllu": "formats.conllu.writer:write",
    "conll2012": "formats.conll2012.writer:write",
    "e2e": "formats.e2e:write",
    "html": "views.page:write_page",
    "resolved": "formats.rewritten:write_texts",
    "chunks": "formats.rewritten:write_chunks",
    "csv": "formats.table.writer:write",
}
# Layouts of a format that only an extension asks for.
_LAYOUTS = {".json": "formats.jsonl.writer:write_array", ".tsv": "formats.table.writer:write_tabs"}
OF_RECORDS = ("json", "e2e", "csv", "mail")  # in these, reading can go on after a bad document
_ENDINGS = {
    ".txt": "text",
    ".vtt": "text",
    ".srt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".jsonl": "json",
    ".conllu": "conllu",
    ".conll": "conll2012",
    "_conll": "conll2012",
    ".jsonlines": "e2e",
    ".eml": "mail",
    ".mbox": "mail",
    ".html": "html",
    ".htm": "html",
    ".docx": "docx",
    ".pdf": "pdf",
    ".epub": "epub",
}
# All kinds of data have these, so a search through a folder does not take them for documents.
_GENERAL_ENDINGS = {".json": "json", ".csv": "csv", ".tsv": "csv"}

File = str | os.PathLike[str] | IO[str] | IO[bytes]


def read(
    path: File, format: str | None = None, *, encoding: str = "utf-8", lenient: bool = False
) -> Iterator[Document]:
    """The documents of a file, one at a time. `lenient` skips broken mentions, with a warning."""
    yield from read_from(path, Origin(_name(path, "read"), lenient), format, encoding)


def read_from(file: Any, origin: Origin, format: str | None, encoding: str) -> Iterator[Document]:
    """`read`, with all that an `Origin` can be told."""
    name = origin.name
    try:
        with ExitStack() as stack:
            stream: Any = file if hasattr(file, "read") else stack.enter_context(open(file, "rb"))
            format = format or input_format(name, "format=")
            if isinstance(stream.read(0), str):
                documents = _parse(checked_lines(stream, name), format, origin)
            elif format == "mail":
                documents = _load("formats.mail.reader:read_bytes")(stream, origin, encoding)
            elif format in CONVERTED:
                documents = _load("formats.documents:read_bytes")(stream, origin, encoding, format)
            else:
                skips = origin.on_bad is not None and format in OF_RECORDS
                lines = decode(stream, name, encoding, keep_damage=skips)
                documents = _parse(lines, format, origin)
            yield from _finished(documents, origin)
    except OSError as error:
        raise FormatError(f"{name}: {error.strerror or 'is not open for reading'}") from None


def parse(
    lines: Iterable[str], format: str, name: str, *, lenient: bool = False
) -> Iterator[Document]:
    """The documents in decoded lines. `name` is the file's, for messages, ids and the language."""
    if not isinstance(lines, Iterable):
        raise FormatError(f"{name}: expected lines, not {type(lines).__name__}")
    origin = Origin(name, lenient)
    yield from _finished(_parse((_line(each, name) for each in lines), format, origin), origin)


def _parse(lines: Iterable[str], format: str, origin: Origin) -> Iterator[Document]:
    name = origin.name
    if format not in READERS:
        raise FormatError(f"{name}: cannot read {format!r}; choose from {', '.join(READERS)}")
    rest = iter(lines)
    first = next(rest, "").removeprefix("\ufeff")
    return _load(READERS[format])(chain([first], rest), origin)


def _finished(documents: Iterable[Document], origin: Origin) -> Iterator[Document]:
    """A file's documents, and then the warnings about it as a whole."""
    document = None
    for document in documents:
        yield document
    if document is None:
        warn(f"{origin.name}: holds no documents")
    origin.finish()


def write(documents: Document | Iterable[Document], path: File, format: str | None = None) -> None:
    """Write documents as UTF-8. If anything fails, a file given by its path stays as it was."""
    write_to(documents, path, format)


def write_to(
    documents: Document | Iterable[Document], path: File, format: str | None, **options: Any
) -> None:
    """`write`, with options for the format's writer."""
    name = _name(path, "write")
    chosen = format or output_format(name, "format=")
    # Programs that ask for `json` by name rely on its lines, whatever they call the file.
    layout = _LAYOUTS.get(PurePath(name).suffix.lower()) if format in (None, "csv") else None
    if layout and chosen != format_of(name, general=True):
        layout = None
    if hasattr(path, "write"):
        with naming(name):
            dump(documents, _as_text(path, name), chosen, layout, **options)
        return
    with replacing(name) as scratch:
        try:
            stream = scratch.open("w", encoding="utf-8", newline="")
        except OSError as error:
            raise FormatError(f"{name}: {error.strerror}") from None
        with stream:
            dump(documents, stream, chosen, layout, **options)


def dump(
    documents: Document | Iterable[Document],
    stream: TextIO,
    format: str,
    layout: str | None = None,
    **options: Any,
) -> None:
    """Write documents to an open stream."""
    if format not in WRITERS:
        raise FormatError(f"cannot write {format!r}; choose from {', '.join(WRITERS)}")
    if format != "text":  # which guards the text itself, between its colours
        stream = _load("views.terminal:guarded")(stream)
    given = documents if isinstance(documents, Iterable) else [documents]
    try:
        _load(layout or WRITERS[format])(map(_document, given), stream, **options)
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise FormatError(f"cannot write the character {character} as {error.encoding}") from None


def format_of(path: str | os.PathLike[str], *, general: bool = False) -> str | None:
    """The format that a file's name stands for, in any letter case.

    `general` adds `.json`, `.csv` and `.tsv`, for a file that the user has named.
    """
    name = PurePath(path).name.lower()
    endings = _ENDINGS | _GENERAL_ENDINGS if general else _ENDINGS
    return next((format for ending, format in endings.items() if name.endswith(ending)), None)


def required_format(name: str, option: str) -> str:
    if format := format_of(name, general=True):
        return format
    known = ", ".join(_ENDINGS | _GENERAL_ENDINGS)
    raise FormatError(
        f"{name}: cannot tell the format from the extension (known: {known}); name it with {option}"
    )


def output_format(name: str, option: str = "--format") -> str:
    """The format to write a file in, by its name. Markdown is only read."""
    format = required_format(name, option)
    if format not in (*WRITERS, "markdown"):
        raise FormatError(f"{name}: {format} is only read; name another format with {option}")
    return "text" if format == "markdown" else format


def input_format(name: str, option: str = "--input-format") -> str:
    """The format to read a file in, by its name."""
    if advice := conversion_advice(name):
        raise FormatError(f"{name}: {advice}")
    return required_format(name, option)


def conversion_advice(name: str) -> str | None:
    """For a file that holds prose in a format that we do not read, how to get at the prose."""
    ending = PurePath(name).suffix.lower()
    if ending not in (".odt", ".rtf"):
        return None
    command = f"pandoc {shlex.quote(name)} -t plain --wrap=none -o {shlex.quote(name + '.txt')}"
    return f"{ending} files are not read; turn it into text first: {command}"


def _name(file: Any, method: str) -> str:
    """The name of a path or an open file."""
    if isinstance(file, str | bytes | os.PathLike):
        return os.fsdecode(file)
    if not hasattr(file, method):
        raise FormatError(f"expected a path or an open file, not {type(file).__name__}")
    given = getattr(file, "name", None)
    name = (
        os.fsdecode(given) if given and isinstance(given, str | bytes | os.PathLike) else "<file>"
    )
    if getattr(file, "closed", False):
        raise FormatError(f"{name}: the file is closed")
    return name


def _as_text(file: Any, name: str) -> Any:
    """Wrappers such as those of `tempfile` show whether they are binary only when tried."""
    try:
        try:
            file.write("")
        except TypeError:
            file.write(b"")
            return codecs.getwriter("utf-8")(file)
    except OSError as error:
        raise FormatError(f"{name}: {error.strerror or 'is not open for writing'}") from None
    return file


def _line(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise FormatError(f"{name}: a line must be a string, not {type(value).__name__}")
    return value


def _document(value: object) -> Document:
    if not isinstance(value, Document):
        raise FormatError(f"expected a Document to write, not {type(value).__name__}")
    return value


def _load(address: str) -> Callable:
    module, function = address.split(":")
    return getattr(import_module(f"entcoref.{module}"), function)
