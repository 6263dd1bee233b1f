"""How much a reader takes. Each limit is far above what a real text needs."""

import re

from entcoref.errors import FormatError

LINE = 100_000_000  # characters; a line of JSON is a whole document
WORD = 100_000  # characters; a paragraph of Chinese has no spaces
NESTING = 200  # the mentions that a document's average word may be part of

# The look-behind keeps the search linear: a run is only tried from its first character.
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{WORD + 1}}}")


def long_word(place: str) -> FormatError:
    return FormatError(f"{place}: a word is longer than the limit of {WORD:,} characters")


def find_long_word(text: str) -> int | None:
    """The offset of the first run without white space that is over the limit."""
    match = _LONG_WORD.search(text)
    return match.start() if match else None
