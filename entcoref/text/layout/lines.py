"""A text as lines without their margins, the same however it is cut into chunks.

A long line is given in parts, and so is one in which a turn or a header may begin.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from entcoref.text.abbreviations import never_ends_sentence
from entcoref.text.lexicon.normal import INVISIBLE

WIDTH = 240  # characters, the most in one part of a line
REACH = 60  # characters after those, which may show where the part ends
LOOKAHEAD, LOOKAHEAD_LINES = 4_000, 120  # how far a line's meaning may depend on what follows

_SPACES = str.maketrans(dict.fromkeys(f"{INVISIBLE}\xa0\u2009\u202f\u3000\f\v", " "))
_LINE_END = re.compile(r"\r\n?|[\n\x85\u2028]|(?=\u2029)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a terminal's, in a log that was saved from one
_QUOTING = re.compile(r"[ \t]*(?:>[ \t]*)*")
_LINE_NUMBER = re.compile(r"[ \t]*(?:[12]?\d(?!\S)[ \t]*)?")
_FIELD = r"(?:From|To|Sent|[Cc][Cc]|B?cc|Subject|Date|X ?- ?\w+) ?:"
_NEXT_FIELD = re.compile(
    rf"(?<![-:]) +(?={_FIELD})|(?<=:) +(?=(?:Subject|X ?- ?\w+) ?:)"
    r"|(?<=[^-\s]) +(?=-* ?(?:Original Message|Forwarded by))"
)
_NEXT_HEAD = re.compile(
    r"""(?<=[.!?…]) ["”’']? [ ]+ (?= (?:[A-Z][\w'’.-]*[ ]){0,2} [\w'’-]+ [ ]? :[ ] | [QA]\.[ ] )
    | [ ]+ (?= (?:[A-Z][\w'’-]+[ ])? [A-Z][\w'’-]+ :[ ]
             | (?P<stamp> \[ [^][]{0,24} \d:\d\d | \d+[/.-]\d+[/.-]\d+,?[ ]\d+:\d\d )
             | <[@+]?[\w-]+>[ ] | -{3,}[ ]?\w | On[ ].{0,30}?\d:\d\d )
    | (?=<v[ .]) | (?<=wrote:)[ ]+""",
    re.VERBOSE,
)
_MAY_PART = re.compile(r"[:<]|[QA]\.|---")
_OPENING = re.compile(r"(?:[^:<]|:\S|<[^>]*>(?!\s*\w)){0,80}?(?::\s|<[^>]*>)|\S+")
_CLOCK = re.compile(r"\d:\d\d")
_IS_FIELD = re.compile(_FIELD)
_FINISHED = re.compile(r"""[.!?…:。！？][\s"'”’»«)\]*_]*$""")


class Waiting(Exception):
    """Only more text can tell."""


class Line(NamedTuple):
    start: int
    stop: int  # where the next one starts
    at: int  # where `text` starts
    text: str  # with no margin, and with spaces for what is invisible
    depth: int = 0  # how many `>` quote it
    first: bool = True  # whether it is the first part of its line
    last: bool = True

    @property
    def end(self) -> int:
        return self.at + len(self.text)

    @property
    def is_indented(self) -> bool:
        return self.at - self.start > 1

    @property
    def is_whole(self) -> bool:
        return self.first and self.last

    @property
    def is_finished(self) -> bool:
        """Whether it ends as a sentence may."""
        end = self.text[-12:]
        return bool(_FINISHED.search(end)) and not never_ends_sentence(end.split()[-1][:-1])


class Lines:
    """The text that has come and has not been let go. `offset` is its place in the stream."""

    def __init__(self, text: str = "", offset: int = 0, numbered: bool = False) -> None:
        self.text, self.offset = text, offset
        self.final = False  # whether the text ends here, for now
        self._numbered = numbered
        self._known: dict[int, Line] = {}

    @property
    def numbered(self) -> bool:
        """Whether lines have numbers in their margin, as in a court's transcript."""
        return self._numbered

    @numbered.setter
    def numbered(self, value: bool) -> None:
        if value != self._numbered:
            self._numbered, self._known = value, {}

    def release(self, stop: int) -> str:
        """Give the text before `stop`, and forget it."""
        gone, self.text = self.text[: stop - self.offset], self.text[stop - self.offset :]
        if gone:
            self.offset = stop
            self._known = {start: line for start, line in self._known.items() if start >= stop}
        return gone

    def after(self, line: Line) -> Line | None:
        """The next line, or None at the end. Raises `Waiting` if it is not whole yet."""
        if line.stop not in self._known:
            if self.final and line.stop == self.offset + len(self.text):
                return None
            self._known[line.stop] = self._read(line)
        return self._known[line.stop]

    def following(self, line: Line) -> Iterator[Line]:
        """The lines with text that come soon after this one."""
        each: Line | None = line
        for _ in range(LOOKAHEAD_LINES):
            if each is None or each.stop - line.stop > LOOKAHEAD:
                return
            if (each := self.after(each)) and each.text:
                yield each

    def next_text(self, line: Line) -> Line | None:
        return next(self.following(line), None)

    def through(self, first: Line, last: Line) -> Iterator[Line]:
        each: Line | None = first
        while each:
            yield each
            each = self.after(each) if each.stop < last.stop else None

    def joined(self, first: Line, last: Line) -> str:
        """Their texts as one, at their own offsets from `first.at`."""
        text = ""
        for line in self.through(first, last):
            text = text.ljust(line.at - first.at) + line.text
        return text

    def _read(self, before: Line) -> Line:
        start = before.stop
        seen = self.text[start - self.offset : start - self.offset + WIDTH + REACH]
        if seen.startswith("\u2029"):  # the end of a paragraph is a blank line of its own
            return Line(start, start + 1, start, "")
        end = _LINE_END.search(seen)
        is_open = not end or (end[0] == "\r" and end.end() == len(seen))
        if is_open and len(seen) < WIDTH + REACH and not self.final:
            raise Waiting
        text = (seen[: end.start()] if end else seen).translate(_SPACES)
        if "\x1b" in text:
            text = _COLOUR.sub(lambda code: " " * len(code[0]), text)
        margin = len(text) - len(text.lstrip(" \t"))
        depth = before.depth
        if before.last:
            found = (_LINE_NUMBER if self._numbered else _QUOTING).match(text)
            assert found
            margin, depth = found.end(), found[0].count(">")
        cut = _part_end(text, margin)
        stop = cut or (end.end() if end else len(text))
        text = text[margin : cut or len(text)].rstrip()
        return Line(
            start, start + stop, start + min(margin, stop), text, depth, before.last, not cut
        )


def _part_end(text: str, margin: int) -> int:
    """Where the first part of a line ends, or 0 if it has no other."""
    ends = [each for each in _possible_ends(text, margin) if each <= WIDTH]
    if ends or len(text) <= WIDTH:
        return min(ends, default=0)
    return text.rfind(" ", margin, WIDTH) + 1 or WIDTH


def _possible_ends(text: str, margin: int) -> Iterator[int]:
    """Before a mail's field, and before anything else that may be a head but the line's own."""
    if not _MAY_PART.search(text):
        return
    field = _IS_FIELD.match(text, margin)
    yield from (
        each.end() for each in _NEXT_FIELD.finditer(text, field.end() if field else margin + 1)
    )
    opening = None if field else _OPENING.match(text, margin)
    for found in _NEXT_HEAD.finditer(text, max(opening.end() - 1, margin + 1)) if opening else ():
        if found.lastgroup != "stamp" or _CLOCK.search(text, 0, found.start()):
            yield found.end()
