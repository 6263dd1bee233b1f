"""Where a document came from: the file being read, and what is kept of it for the writer."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from entcoref.document import Document, Entity, Word
from entcoref.errors import EntcorefWarning, FormatError

_SKIPS_SHOWN = 20
# As in en_gum-corefud-dev. `my_corpus-train` is not Burmese.
_CORPUS_FILE = re.compile(
    r"([a-z]{2,3})_[a-z0-9]+-(?:coref)?ud-|(?!my)([a-z]{2})_[a-z0-9-]+-(?:train|dev|test)$"
)


class Origin:
    """A file being read: what its name tells, and what to do about its faults."""

    def __init__(self, name: str, lenient: bool = False) -> None:
        self.name = name
        self.lenient = lenient
        self.skipped = 0
        self._said: set[str] = set()
        self.stem = PurePath(name).stem.strip("<>")
        match = _CORPUS_FILE.match(self.stem)
        self.language = (match[1] or match[2]) if match else None

    def error(self, line: int, cause: str) -> FormatError:
        return FormatError(self._message(line, cause))

    def warn(self, line: int, message: str) -> None:
        warnings.warn(self._message(line, message), EntcorefWarning, stacklevel=2)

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
            message = f"{self.name}: skipped {self.skipped} broken mentions in all"
            warnings.warn(message, EntcorefWarning, stacklevel=2)

    def _message(self, line: int, text: str) -> str:
        """An entity id from a damaged file can be of any length."""
        shown = text if len(text) < 300 else f"{text[:100]}...{text[-150:]}"
        return f"{self.name}:{line}: {shown}"


@dataclass(frozen=True)
class Source:
    """A document as it was read. Each format adds what its writer needs to give the file back."""

    words: tuple[Word, ...]
    entities: tuple[Entity, ...] | None  # None if a broken mention was skipped

    def has_words_of(self, words: Sequence[Word]) -> bool:
        """Whether the file still describes these words, whatever was done to their entities."""
        return words is self.words or [w.text for w in words] == [w.text for w in self.words]

    def is_unchanged_in(self, document: Document) -> bool:
        return document.entities == self.entities and self.has_words_of(document.words)


@dataclass(frozen=True)
class RawText:
    """The source of a document that came without words."""

    id: str | int | None = None  # as a line of JSON gave it, so that 7 does not come back as "7"


def quote(value: object) -> str:
    """A piece of a user's file, short enough for a message."""
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."
