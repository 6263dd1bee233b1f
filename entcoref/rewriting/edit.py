"""One replacement in a text."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from entcoref.document import Entity, Mention

THRESHOLD = 0.8  # the default: an edit that is less likely to be right is not made


@dataclass(frozen=True, slots=True)
class Edit:
    """`replacement` goes in place of `Document.text[start:end]`."""

    start: int
    end: int
    replacement: str
    entity: Entity = field(compare=False, repr=False)
    score: float
    # To check it against a key: the mention that is replaced, and those that gave the words.
    _mention: Mention | None = field(default=None, compare=False, repr=False)
    _sources: tuple[Mention, ...] = field(default=(), compare=False, repr=False)


def edited(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with these edits, which are in order and within it."""
    return spliced(text, ((each.start, each.end, each.replacement) for each in edits), start, end)


def spliced(text: str, changes: Iterable[tuple[int, int, str]], start: int, end: int | None) -> str:
    parts: list[str] = []
    for first, stop, new in changes:
        parts += text[start:first], new
        start = stop
    return "".join(parts) + text[start:end]
