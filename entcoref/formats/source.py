"""Where a document came from: the file being read, and what is kept of it for the writer."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath

from entcoref.document import Document, Entity, Word
from entcoref.errors import FormatError, warn

_SKIPS_SHOWN = 20
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
# As in en_gum-corefud-dev. `my_corpus-train` is not Burmese.
_CORPUS_FILE = re.compile(
    r"([a-z]{2,3})_[a-z0-9]+-(?:coref)?ud-|(?!my)([a-z]{2})_[a-z0-9-]+-(?:train|dev|test)$"
)


class Origin:
    """A file being read: what its name tells, and what to do about its faults."""

    def __init__(
        self,
        name: str,
        lenient: bool = False,
        *,
        stem: str | None = None,
        text_field: str | None = None,
        id_field: str | None = None,
        on_bad: Callable[[FormatError], object] | None = None,
    ) -> None:
        """Documents without an id are named for `stem`. `on_bad` is told of bad records."""
        self.name = name
        self.lenient = lenient
        self.text_field, self.id_field, self.on_bad = text_field, id_field, on_bad
        self.skipped = 0
        self._said: set[str] = set()
        self.stem = spelled_out(stem or PurePath(name).stem.strip("<>"))
        match = _CORPUS_FILE.match(PurePath(name).stem)
        self.language = (match[1] or match[2]) if match else None

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """Around the reading of one record, after which the next can still be found."""
        try:
            yield
        except FormatError as error:
            if self.on_bad is None:
                raise
            self.on_bad(error)

    def error(self, line: int, cause: str) -> FormatError:
        return FormatError(self._message(line, cause))

    def warn(self, line: int, message: str) -> None:
        warn(self._message(line, message))

    def warn_once(self, line: int, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.warn(line, message)

    def broken_mention(self, line: int, cause: str) -> None:
        """Stop, or if lenient say that the mention is skipped."""
        if not self.lenient:
            raise self.error(line, f"{cause} (--lenient skips broken mentions)")
        self.skipped += 1
        if self.skipped <= _SKIPS_SHOWN:
            self.warn(line, f"{cause}; skipped")

    def finish(self) -> None:
        if self.skipped > 1:
            warn(f"{self.name}: skipped {self.skipped} broken mentions in all")

    def _message(self, line: int, text: str) -> str:
        """An entity id from a damaged file can be of any length."""
        shown = text if len(text) < 300 else f"{text[:100]}...{text[-150:]}"
        return f"{self.name}:{line}: {shown}" if line else f"{self.name}: {shown}"


@dataclass(frozen=True)
class Source:
    """A document as it was read. Each format adds what its writer needs to give the file back."""

    words: tuple[Word, ...]
    entities: tuple[Entity, ...] | None  # None if a broken mention was skipped

    def has_words_of(self, words: Sequence[Word]) -> bool:
        """Whether the file still describes these words, whatever was done to their entities."""
        return words is self.words or [w.text for w in words] == [w.text for w in self.words]

    def is_unchanged_in(self, document: Document) -> bool:
        if document.entities != self.entities:
            return False
        same_members = _member_ids(document.entities) == _member_ids(self.entities)
        return same_members and self.has_words_of(document.words)

    def bridges(self) -> int:
        """The number of Bridge links, which only the file holds."""
        return 0


def _member_ids(entities: Sequence[Entity]) -> list[list[int]]:
    return [[member.id for member in entity.members] for entity in entities]


@dataclass(frozen=True)
class RawText:
    """The source of a document that came without words."""

    id: str | int | None = None  # as a line of JSON gave it, so that 7 does not come back as "7"
    is_output: bool = False  # entcoref wrote the record


def spelled_out(name: str) -> str:
    r"""A file's name that can be written: a byte that is not UTF-8 becomes, say, `\xe9`."""
    return _ESCAPED_BYTE.sub(lambda byte: f"\\x{ord(byte[0]) & 0xFF:02x}", name)


def quote(value: object) -> str:
    """A piece of a user's file, short enough for a message."""
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."
