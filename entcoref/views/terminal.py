"""Writing to a terminal: chains in the text, as in `[Ada]₀ hid [her]₀ notes`, and no escapes."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO, cast

from entcoref.document import Document, Entity
from entcoref.views import labels
from entcoref.views.brackets import Close, Open, bracketed

LISTED = 15
NAME_WIDTH = 50

# Of the 256 standard colours, middle tones that can be read on both black and white.
_COLOURS = [f"\x1b[38;5;{code}m" for code in (33, 166, 34, 162, 99, 136, 37, 160, 64, 133)]
_PLAIN = "\x1b[0m"
_SUBSCRIPT = str.maketrans("-0123456789", "₋₀₁₂₃₄₅₆₇₈₉")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")  # these would move brackets about


def guarded(stream: TextIO) -> TextIO:
    """The stream to write users' text to: on a terminal, control characters are spelled out."""
    return cast(TextIO, _Guard(stream)) if _is_terminal(stream) else stream


class _Guard(io.TextIOBase):
    """It does not pass for a terminal itself, so nothing sends colours through it."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal

    def write(self, text: str) -> int:
        self._terminal.write(_inert(text))
        return len(text)


def _is_terminal(stream: TextIO) -> bool:
    """A caller's own writer may have nothing but `write`."""
    return hasattr(stream, "isatty") and stream.isatty()


def write_highlighted(documents: Iterable[Document], stream: TextIO) -> None:
    """Write each text with its chains in numbered brackets, and then a list of the longest.

    The chains are in colour if `stream` is a terminal and the variable NO_COLOR is not set.
    """
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"
    remaining = iter(documents)
    first = list(islice(remaining, 2))
    for position, document in enumerate(chain(first, remaining)):
        if len(first) > 1:
            stream.write(("\n" if position else "") + f"── {_line(document.id)} ──\n\n")
        chains = labels.by_frequency(document.chains)
        colours = [_COLOURS[labels.colour(rank)] if coloured else "" for rank in range(len(chains))]
        if text := "".join(_text(document, chains, colours)).rstrip():
            stream.write(text + "\n\n")
        stream.writelines(line + "\n" for line in _listing(chains, colours))


def _text(document: Document, chains: list[Entity], colours: list[str]) -> Iterator[str]:
    ranks = [rank for rank, entity in enumerate(chains) for _ in entity.mentions]
    mentions = [mention for entity in chains for mention in entity.mentions]
    inks = [_PLAIN if any(colours) else ""]
    for event in bracketed(document, mentions):
        if isinstance(event, str):
            yield _inert(event)
        elif isinstance(event, Open):
            inks.append(colours[ranks[event.mention]])
            yield inks[-1] + ("[…" if event.resumed else "[")
        elif isinstance(event, Close):
            inks.pop()
            number = str(chains[ranks[event.mention]].id).translate(_SUBSCRIPT)
            yield ("]" if event.finished else "…]") + number + inks[-1]


def _listing(chains: list[Entity], colours: list[str]) -> Iterator[str]:
    if not chains:
        yield "No chains: nothing is mentioned twice."
        return
    shown = chains[:LISTED]
    width = max(len(str(entity.id)) for entity in shown)
    for entity, colour in zip(shown, colours, strict=False):
        title = f"{entity.id:>{width}}  {_line(labels.name(entity, NAME_WIDTH))}"
        facts = [labels.counted(len(entity.mentions), "mention"), entity.type, entity.link]
        yield f"{colour}{title}{colour and _PLAIN} ({_line(', '.join(filter(None, facts)))})"
    if len(chains) > LISTED:
        yield f"and {labels.counted(len(chains) - LISTED, 'more chain')}"


def _inert(text: str) -> str:
    return _REORDERING.sub(labels.spelled, labels.visible(text))


def _line(text: str) -> str:
    return " ".join(_inert(text).split())
