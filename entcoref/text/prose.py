"""The prose of a text that also holds markup, and where in that text each part of it stands."""

from bisect import bisect_right
from collections.abc import Iterator

from entcoref.document import Word

PARAGRAPH_END = "\u2029"


class Prose:
    """A reader builds it piece by piece, and keeps it as the `source` of its document."""

    def __init__(self, marked_up: str) -> None:
        self.marked_up = marked_up
        self._pieces: list[str] = []
        self._spans: list[tuple[int, int] | None] = []
        self._bounds = [0]  # of the pieces, in `text`

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def __iter__(self) -> Iterator[tuple[str, tuple[int, int] | None]]:
        """Each piece, with its span."""
        return zip(self._pieces, self._spans, strict=True)

    def add(self, piece: str, span: tuple[int, int] | None = None) -> None:
        """Add what a span of the marked-up text reads as. A piece with no span gives no word."""
        self._pieces.append(piece)
        self._spans.append(span)
        self._bounds.append(self._bounds[-1] + len(piece))

    def place(self, word: Word) -> Word | None:
        """A word of `text`, with its offsets in the marked-up text."""
        inside = range(word.start, word.end)
        first, last = (
            next(filter(None, map(self.origin, way)), None) for way in (inside, inside[::-1])
        )
        return word._replace(start=first[0], end=last[1]) if first and last else None

    def origin(self, at: int) -> tuple[int, int] | None:
        """The span that gave a character of `text`."""
        index = bisect_right(self._bounds, at) - 1
        span = self._spans[index]
        if span and span[1] - span[0] == len(self._pieces[index]):  # unlike `&amp;`
            start = span[0] + at - self._bounds[index]
            return start, start + 1
        return span
