"""What the adapters share: the place of another splitter's pieces in a text, and their passages."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import entcoref
from entcoref.document import Document
from entcoref.errors import ConfigError, warn
from entcoref.rewriting.chunks import Chunk

if TYPE_CHECKING:
    from entcoref.inference.resolver import Resolver

Span = tuple[int, int]


def given_or_default(resolver: Resolver | None) -> Resolver:
    if resolver is None:
        return entcoref.load()
    if not hasattr(resolver, "pipe"):
        raise ConfigError(f"resolver is what entcoref.load gives, not {resolver!r:.60}")
    return resolver


def locate(pieces: Iterable[str], text: str, within: Span | None = None) -> Iterator[Span | None]:
    """Where each piece stands. They come in order, and may overlap or leave gaps.

    White space is not compared, since splitters join lines in their own ways. A piece that was
    changed in another way has no place, and gets a warning.
    """
    offsets = array("q", (at for at in range(*within or (len(text),)) if not text[at].isspace()))
    squeezed, first, stop = "".join(map(text.__getitem__, offsets)), 0, 0
    for piece in pieces:
        # A cut between two tokens can halve a character, which is then decoded as U+FFFD.
        wanted = "".join(piece.split()).strip("\ufffd")
        if not wanted or (found := _next_place(wanted, squeezed, first, stop)) < 0:
            if wanted:
                warn(f"the splitter changed {piece!r:.60}, so it has no offsets and no rewriting")
            yield None
            continue
        first, stop = found, found + len(wanted)
        start = offsets[first] - len(piece) + len(piece.lstrip())
        is_exact = start >= 0 and text.startswith(piece, start)
        yield (start, start + len(piece)) if is_exact else (offsets[first], offsets[stop - 1] + 1)


def _next_place(wanted: str, text: str, first: int, stop: int) -> int:
    """Of the places where a piece could follow `text[first:stop]`, the one that fits most closely.

    The first match will not do: a text may say *She agreed.* twice, of two people.
    """
    found = text.rfind(wanted, max(first, stop - len(wanted) + 1), stop + len(wanted))
    if found < 0:
        found = text.find(wanted, stop)
    return text.rfind(wanted, 0, stop) if found < 0 else found


def passages_at(
    spans: Sequence[Span | None], document: Document, threshold: float
) -> list[Chunk | None]:
    """A passage for each piece that has a place."""
    chunks = iter(document.chunks(spans=filter(None, spans), threshold=threshold))
    return [next(chunks) if span else None for span in spans]


def heading_line(chunk: Chunk) -> str:
    """One string, since many vector stores take no list as metadata."""
    return " > ".join(chunk.headings)
