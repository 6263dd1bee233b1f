"""A stream's input as JSON Lines, a turn on each."""

import codecs
from typing import TYPE_CHECKING

from entcoref.errors import FormatError
from entcoref.formats import limits
from entcoref.formats.decoding import ADVICE
from entcoref.formats.records import Record, record_of
from entcoref.formats.source import Origin, quote

if TYPE_CHECKING:
    from entcoref.inference.stream import Stream
    from entcoref.streaming.events import Event


class Lines:
    """Cuts bytes into whole lines, so that a bookmark never lies inside one."""

    def __init__(self, name: str, encoding: str) -> None:
        if "{}\n".encode(encoding).removeprefix(codecs.BOM_UTF8) != b"{}\n":
            raise FormatError(f"turns cannot be read from {encoding}; save them as UTF-8")
        self._name, self._rest = name, b""

    def feed(self, chunk: bytes) -> list[bytes]:
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        if len(self._rest) > limits.LINE:
            raise FormatError(f"{self._name}: a line is over the limit of {limits.LINE:,} bytes")
        return [line + b"\n" for line in lines]

    def close(self) -> list[bytes]:
        return [self._rest] if self._rest else []


class TurnReader:
    """Gives a stream the turn on each line, in our own layout or as chat APIs write a message."""

    def __init__(self, stream: "Stream", name: str, encoding: str, lines_read: int) -> None:
        self._stream, self._origin, self._encoding = stream, Origin(name), encoding
        self._line = lines_read

    def feed(self, line: bytes) -> "list[Event]":
        self._line += 1
        try:
            source = line.decode(self._encoding).strip()
        except UnicodeError:
            cause = f"cannot be decoded as {self._encoding.removesuffix('-sig')}; {ADVICE}"
            raise self._origin.error(self._line, cause) from None
        if not source:
            return []
        record = record_of(source, self._line, self._origin)
        text, speaker = _text(record), _speaker(record)
        if text and speaker is None:
            cause = 'no "speaker" or "role"; the "I" of all such turns is taken to be one person'
            self._origin.warn_once(self._line, cause)
        try:
            return self._stream.turn(text, speaker).events if text else []
        except FormatError as error:
            raise record.error(str(error)) from None


def _speaker(record: Record) -> str | None:
    """A message's `name` tells apart the people who share a role."""
    for key in ("speaker", "name", "role"):
        if (value := record.get(record.values, key, str, int)) not in (None, ""):
            return str(value)
    return None


def _text(record: Record) -> str:
    """A message's content is a string, a list of parts, or null where it only calls a tool."""
    values = record.values
    keys = [key for key in ("text", "content", "parts") if key in values]
    if not keys and "tool_calls" not in values and "function_call" not in values:
        raise record.error(
            'a line is one turn, {"speaker": ..., "text": ...} or {"role": ..., "content": ...}, '
            f"and this has {quote(list(values))}"
        )
    given = (record.get(values, key, str, list) for key in keys)
    content: str | list = next(filter(None, given), [])
    parts = [content] if isinstance(content, str) else content
    texts = [record.get(part, "text", str) if isinstance(part, dict) else part for part in parts]
    if None in texts or values.get("tool_calls") or values.get("function_call"):
        record.origin.warn_once(record.line, "leaving out what is not text, such as a tool call")
    return "\n\n".join(record.expect(text, "a part", str) for text in texts if text is not None)
