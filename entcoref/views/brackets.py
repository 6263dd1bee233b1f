"""Mentions may nest, cross, have gaps or have no text. Views need brackets that only nest."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from entcoref.document import Document, Mention, Word
from entcoref.errors import FormatError

ZERO = "∅"
MAX_DEPTH = 200  # corpora stay near ten, and browsers stop nesting elements at 512

# A character offset, then a rank that orders what meets there: an empty node has no width, so
# only the order of the words says whether it is inside the mention beside it.
Place = tuple[int, int]


class Open(NamedTuple):
    """A piece of `mentions[mention]` begins."""

    mention: int
    resumed: bool  # an earlier piece exists


class Close(NamedTuple):
    """The innermost open piece ends."""

    mention: int
    finished: bool  # no later piece exists


class Cut(NamedTuple):
    """A place that the caller chose, at which nothing is open."""

    offset: int


class _Part(NamedTuple):
    start: Place
    end: Place
    mention: int
    first: bool
    last: bool


def bracketed(
    document: Document, mentions: Sequence[Mention], cuts: Iterable[int] = ()
) -> Iterator[str | Open | Close | Cut]:
    """The whole text in order, with well-nested brackets around the pieces of each mention.

    A mention comes in several pieces if it has a gap, runs over a cut, or crosses the end of a
    mention that began before it.
    """
    opening: dict[Place, list[_Part]] = {}
    closing: dict[Place, int] = {}
    for index, mention in enumerate(mentions):
        extents = _extents(document, mention)
        for number, (start, end) in enumerate(extents, 1):
            part = _Part(start, end, index, number == 1, number == len(extents))
            opening.setdefault(start, []).append(part)
            closing[end] = closing.get(end, 0) + 1
    cutting = {(offset, -2) for offset in cuts}  # a rank below that of any mention there

    stack: list[_Part] = []
    written = 0
    for place in sorted({*opening, *closing, *cutting}):
        offset = place[0]
        if offset > written:
            yield document.text[written:offset]
            written = offset
        due = closing.get(place, 0)
        waiting = opening.get(place, [])
        while due or (stack and place in cutting):
            part = stack.pop()
            if part.end == place:
                due -= 1
            else:
                waiting.append(part)
            yield Close(part.mention, part.last and part.end == place)
        if place in cutting:
            yield Cut(offset)
        for part in sorted(waiting, key=lambda each: each.end, reverse=True):
            stack.append(part)
            yield Open(part.mention, not part.first or part.start != place)
            if part.start[0] == part.end[0]:
                yield ZERO
        if len(stack) > MAX_DEPTH:
            raise FormatError(
                f"{document.id}: more than {MAX_DEPTH} mentions overlap at character {offset}, "
                "which cannot be shown; write JSON or CoNLL-U instead"
            )
    if written < len(document.text):
        yield document.text[written:]


def _extents(document: Document, mention: Mention) -> list[tuple[Place, Place]]:
    """Where each unbroken stretch of a mention starts and ends."""
    if not (mention.words and document.words):
        return [((mention.start, 0), (mention.end, -1 if mention.end > mention.start else 1))]
    words = document.words
    extents: list[tuple[Place, Place]] = []
    for _, pairs in groupby(enumerate(mention.words), key=lambda pair: pair[1] - pair[0]):
        run = [index for _, index in pairs]
        first, last = run[0], run[-1]
        while _one_token(words, first - 1):
            first -= 1
        while _one_token(words, last):
            last += 1
        start, end = (words[first].start, 2 * first), (words[last].end, 2 * last + 1)
        if extents and not document.text[extents[-1][1][0] : start[0]].strip():
            start = extents.pop()[0]  # the gap is an empty node, or part of a multiword token
        extents.append((start, end))
    return extents


def _one_token(words: Sequence[Word], index: int) -> bool:
    """Whether this word and the next share their characters, as *de* and *le* do in *du*."""
    return 0 <= index < len(words) - 1 and words[index + 1].start < words[index].end
