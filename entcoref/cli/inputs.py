"""The files that a command's inputs stand for, and reading them as its options say."""

import argparse
import logging
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from entcoref import formats
from entcoref.document import Document
from entcoref.errors import EntcorefWarning, FormatError, warn
from entcoref.formats.documents import can_convert
from entcoref.formats.source import Origin

log = logging.getLogger(__name__)

SOME_SKIPPED = 3  # the exit status
_PROSE = ("text", "markdown")
_UNANNOTATED = (*_PROSE, "mail", *formats.CONVERTED)
_JSON = ("json", "e2e")
_OUR_PAGE = b"<title>entcoref</title>"
_FOLDER_NOTES = ("README", "LICENSE", "LICENCE")


class Input(NamedTuple):
    name: str  # a path, or "-"
    format: str
    place: str | None = None  # its path within the folder that stands for it
    stem: str | None = None  # what documents without an id are named for

    @property
    def is_one_text(self) -> bool:
        """Whether the file is a single document, whose id is then the file's name."""
        return self.format in _UNANNOTATED and not self.name.lower().endswith(".mbox")

    def is_file(self, other: os.stat_result) -> bool:
        """Whether this is that file, by whatever name or link."""
        try:
            own = os.fstat(sys.stdin.fileno()) if self.name == "-" else os.stat(self.name)
        except OSError:
            return False
        return os.path.samestat(own, other)


class Inputs:
    """The documents of files, folders and `-`. Missing files are reported before any is read."""

    def __init__(self, names: Iterable[str], arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self._fields = {key: getattr(arguments, key, None) for key in ("text_field", "id_field")}
        self._skip_bad = getattr(arguments, "skip_bad", False)
        self._skipped = 0
        self._formats: set[str] = set()  # unknown while a folder's files are being chosen
        self.files = [file for name in names for file in self._files(name)]
        self._formats = {file.format for file in self.files}
        if any(self._fields.values()) and all(f.format not in ("json", "csv") for f in self.files):
            cause = "--text-field and --id-field are for json and csv input; see --input-format"
            warn(cause)

    def __iter__(self) -> Iterator[Document]:
        return self._documents(_with_stems(self.files), self._report)

    def preview(self) -> Iterator[Document]:
        """A silent pass over what can be read again afterwards, which a pipe cannot."""
        for file in _with_stems(self.files):
            if file.name != "-" and os.path.isfile(file.name):
                yield from quietly(self._documents([file], lambda _: None))
            elif file.name == "-" and sys.stdin.buffer.seekable() and not sys.stdin.isatty():
                start = sys.stdin.buffer.tell()
                yield from quietly(self._documents([file], lambda _: None))
                sys.stdin.buffer.seek(start)

    def read(self, file: Input, on_bad: Callable[[object], None] | None) -> Iterator[Document]:
        arguments, named = self._arguments, file.name != "-"
        name = file.name if named else "<stdin>"
        origin = Origin(name, arguments.lenient, stem=file.stem, on_bad=on_bad, **self._fields)
        source = name if named else sys.stdin.buffer
        encoding = encoding_of(file.format, self._formats, arguments.encoding)
        return formats.read_from(source, origin, file.format, encoding)

    def status(self) -> int:
        """The exit status, once all has been read."""
        if self._skipped > 1:
            warn(f"skipped {self._skipped} bad records or files in all")
        return SOME_SKIPPED if self._skipped else 0

    def _documents(self, files: list[Input], report: Callable[[str], None]) -> Iterator[Document]:
        on_bad = (lambda error: report(f"{error}; skipped")) if self._skip_bad else None
        for file in files:
            document = None
            try:
                for document in self.read(file, on_bad):
                    yield document
            except FormatError as error:
                if not (self._skip_bad and (file.place or len(self.files) > 1)):
                    raise
                report(f"{error}; skipped {'the rest of ' if document else ''}the file")

    def _report(self, message: str) -> None:
        self._skipped += 1
        warn(message)

    def _files(self, name: str) -> list[Input]:
        path, format = Path(name), self._arguments.input_format
        if name == "-":
            return [Input(name, format or "text")]
        if not path.exists():
            raise FormatError(f"{name}: no such file or folder")
        if not path.is_dir():
            return [Input(name, format or formats.input_format(name))]
        visible = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            # `entcoref convert . > out.jsonl` would otherwise read its own output for ever.
            and not os.path.samestat(file.stat(), os.fstat(1))
            and not _is_our_page(file)
        ]
        # An earlier output must not decide which kinds of file the folder stands for.
        output = getattr(self._arguments, "output", None)
        written = [file for file in visible if output and _is_same(file, output)]
        others = [file for file in visible if file not in written]
        chosen = self._choose(others)
        if not chosen and not self._choose(written):
            advice = next(filter(None, (formats.conversion_advice(str(f)) for f in others)), None)
            advice = advice or "try --input-format"
            raise FormatError(f"{name}: has no file with a known extension; {advice}")
        if skipped := sorted({*others} - {*chosen}):
            log.info(
                "%s: leaving out %d other file(s), such as %r", name, len(skipped), skipped[0].name
            )
        if not can_convert() and any(map(_is_converted, skipped)):
            log.info("%s: HTML, Word, PDF and EPUB are read with the extra `documents`", name)
        if written:
            chosen += [file for file in self._choose(visible) if file in written]
        return [
            Input(str(f), format or formats.input_format(str(f)), f.relative_to(path).as_posix())
            for f in chosen
        ]

    def _choose(self, files: list[Path]) -> list[Path]:
        """Of a folder's files, those that hold its documents."""
        found = {file: formats.format_of(file, general=True) for file in files}
        known = [file for file in files if formats.format_of(file) in formats.READERS]
        general = [file for file in files if found[file] and not formats.format_of(file)]
        if format := self._arguments.input_format:
            wanted = _PROSE if format == "text" else (format,)
            matching = ([f for f in group if found[f] in wanted] for group in (known, general))
            return next(filter(None, matching), files)
        converted = [file for file in known if _is_converted(file)]
        known = [file for file in known if not _is_converted(file)]
        # A corpus folder has its README.md and LICENSE.txt beside the data.
        data = [file for file in known if file.stem.upper() not in _FOLDER_NOTES]
        if any(found[file] not in _UNANNOTATED for file in known):
            return data
        if not data and (not (known or converted) or any(map(self._has_documents, general))):
            return general
        # Without the extra, texts are still read; a folder with nothing else says what to install.
        return sorted(known + converted) if can_convert() or not known else known

    def _has_documents(self, path: Path) -> bool:
        with suppress(FormatError):
            file = Input(str(path), formats.input_format(str(path)))
            return any(quietly(self.read(file, lambda _: None)))
        return False


def encoding_of(format: str | None, beside: Iterable[str | None], encoding: str) -> str:
    """JSON is UTF-8, whatever the files beside it are. Alone, it takes `--encoding`."""
    is_for_another = format in _JSON and any(each not in _JSON for each in beside)
    return "utf-8" if is_for_another else encoding


def quietly(documents: Iterator[Document]) -> Iterator[Document]:
    """Without the reader's warnings, which the real pass will give."""
    while True:
        with warnings.catch_warnings(action="ignore", category=EntcorefWarning):
            document = next(documents, None)
        if document is None:
            return
        yield document


def _is_converted(file: Path) -> bool:
    return formats.format_of(file) in formats.CONVERTED


def _is_our_page(file: Path) -> bool:
    """What `--format html` wrote is a view of the documents, and not one more of them."""
    if formats.format_of(file) != "html":
        return False
    with suppress(OSError), file.open("rb") as page:
        return _OUR_PAGE in page.read(1000)
    return False


def _is_same(file: Path, output: str) -> bool:
    return os.path.exists(output) and file.samefile(output)


def _with_stems(files: list[Input]) -> list[Input]:
    """Where files would give their documents the same ids, more of their paths tells them apart."""

    def short(file: Input) -> str:
        if file.place and file.is_one_text:
            return Path(file.place).with_suffix("").as_posix()
        return "stdin" if file.name == "-" else Path(file.name).stem

    def key(file: Input, stem: str) -> tuple[bool, str]:
        """Records add a number to the stem."""
        return file.format in formats.OF_RECORDS and not file.is_one_text, stem

    def choices(file: Input) -> Iterator[str]:
        path = Path(file.name)
        if longer[file.place or path.name] == 1:
            yield file.place or path.name
        yield path.as_posix()
        yield from (f"{path.as_posix()}#{number}" for number in count(2))  # it was named twice

    uses = Counter(key(file, short(file)) for file in files)
    texts = Counter(short(file) for file in files if file.is_one_text)
    longer = Counter(file.place or Path(file.name).name for file in files)
    taken, named = set(uses), []
    for file in files:
        stem = short(file)
        # Corpus files mostly bring their own ids, so a text does not give way to one.
        if (texts[stem] if file.is_one_text else uses[key(file, stem)]) > 1:
            stem = next(each for each in choices(file) if key(file, each) not in taken)
            taken.add(key(file, stem))
        named.append(file._replace(stem=stem))
    return named
