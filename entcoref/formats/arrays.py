"""JSON that is not one object a line. `json.load` would hold all of a long array in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any

from entcoref.errors import FormatError
from entcoref.formats import limits
from entcoref.formats.source import Origin

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class Values:
    """The values of a file, with their text and line. An outermost array gives its items."""

    def __init__(self, lines: Iterator[str], line: int, origin: Origin) -> None:
        self._lines, self._origin = lines, origin
        self._held = ""  # whole lines, so that no string or number is cut
        self._at, self._line = 0, line  # how far they have been read

    def __iter__(self) -> Iterator[tuple[Any, str, int]]:
        while self._peek():
            if not self._take("["):
                yield self._value()
            elif not self._take("]"):
                yield self._value()
                while self._take(","):
                    yield self._value()
                if not self._take("]"):
                    raise self._error("not JSON: expected , or ]")

    def _value(self) -> tuple[Any, str, int]:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._held, self._at)
            except json.JSONDecodeError as error:
                if error.pos == len(self._held) and self._read_on():
                    continue
                self._move(error.pos)
                raise self._error(json_fault(error, "JSON")) from None
            except (ValueError, RecursionError) as error:
                raise self._error(json_fault(error, "JSON")) from None
            text, line = self._held[self._at : end], self._line
            self._move(end)
            return value, text.replace("\n", " "), line

    def _take(self, mark: str) -> bool:
        found = self._peek() == mark
        self._at += found
        return found

    def _peek(self) -> str:
        """The next character after white space, or none at the end of the file."""
        while True:
            space = _SPACE.match(self._held, self._at)
            self._move(space.end() if space else self._at)
            if self._at < len(self._held) or not self._read_on():
                return self._held[self._at : self._at + 1]

    def _move(self, to: int) -> None:
        self._line += self._held.count("\n", self._at, to)
        self._at = to

    def _read_on(self) -> bool:
        """Double what is held of an unfinished value, so that the tries at it take linear time."""
        wanted = len(self._held) - self._at
        if wanted > limits.LINE:
            raise self._error(f"the record is over the limit of {limits.LINE:,} characters")
        more = []
        for line in self._lines:
            more.append(f"{line}\n")
            if (wanted := wanted - len(line) - 1) < 0:
                break
        if more:
            self._held, self._at = self._held[self._at :] + "".join(more), 0
        return bool(more)

    def _error(self, cause: str) -> FormatError:
        if self._at == len(self._held):
            return self._origin.error(self._line - 1, "the JSON ends early; was it cut short?")
        return self._origin.error(self._line, cause)


def json_fault(error: Exception, expected: str) -> str:
    """The cause, for what the `json` module raised."""
    if isinstance(error, json.JSONDecodeError):
        return f"not {expected}: {error.msg.removesuffix(' at')} at column {error.colno}"
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return "a number has too many digits"
