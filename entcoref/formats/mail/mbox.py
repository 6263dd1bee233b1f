"""Cutting a mailbox into its messages.

The `mailbox` module needs a path, so it cannot read a pipe. It also cuts at any line that starts
with "From ", leaves ">From " escaped, and gives no line numbers.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, pairwise
from typing import NamedTuple

# "From ada@example.org Mon May  4 10:00:00 2026"; some programs leave out the date.
_SEPARATOR = re.compile(r"From (?:\S*\s*$|.*\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b.*\d:\d\d)")
_HEADER = re.compile(r"[!-9;-~]+:")
_ESCAPED = re.compile(r">+From ")


class RawMessage(NamedTuple):
    source: str
    line: int
    number: int | None  # its place in a mailbox, or None for a message on its own


def messages(lines: Iterable[str]) -> Iterator[RawMessage]:
    """The messages of a mailbox, one at a time, or the only one of any other file."""
    ended = (line.rstrip("\r\n") + "\n" for line in lines)
    numbered = dropwhile(lambda each: each[1].isspace(), enumerate(ended, 1))
    if (first := next(numbered, None)) is None:
        return
    start, number = first[0], 1
    if not first[1].startswith("From "):
        yield RawMessage("".join(line for _, line in chain([first], numbered)), start, None)
        return
    held: list[str] = []
    for (at, line), (_, following) in pairwise(chain(numbered, [(0, "")])):
        if _SEPARATOR.match(line) and _HEADER.match(following):
            yield RawMessage(_joined(held), start, number)
            held, start, number = [], at, number + 1
        else:
            held.append(line[1:] if _ESCAPED.match(line) else line)
    yield RawMessage(_joined(held), start, number)


def _joined(lines: list[str]) -> str:
    """The blank line after a message belongs to the mailbox."""
    return "".join(lines[:-1] if lines[-1:] == ["\n"] else lines)
