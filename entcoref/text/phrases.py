"""Some of a text's words as they would be written on one line, without what lies between them."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from entcoref.document import Word

_OPENERS = "([{“‘«-/"
_CLOSERS = ")]}”’'».,;:!?-/"


def phrase(text: str, words: Sequence[Word], indices: Iterable[int]) -> str:
    """These words with no markup, page number or typesetter's hyphen, and none from a gap."""
    parts: list[str] = []
    last = None
    overt = (words[index] for index in indices if not words[index].empty)
    for (start, end), group in groupby(overt, lambda word: (word.start, word.end)):
        word, *others = group
        written = text[start:end]
        if last:
            parts.append(space_between(text, last, word))
        # French *du* is two words with one span.
        parts.append(written if others or written.isalnum() else word.text)
        last = word
    return " ".join("".join(parts).split())


def space_between(text: str, first: Word, second: Word) -> str:
    """A space, unless the words touch or only markup parts them, as in `**Ada**'s`."""
    if first.end >= second.start:
        return ""
    if text[second.start - 1].isspace():
        return " "
    if second.text[0] in _CLOSERS:
        return ""
    return " " * (text[first.end].isspace() or first.text[-1] not in _OPENERS)
