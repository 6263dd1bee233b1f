"""A stream's input as JSON Lines, a turn on each."""

import codecs
import json
from typing import TYPE_CHECKING

from entcoref.errors import FormatError
from entcoref.formats import limits

if TYPE_CHECKING:
    from entcoref.inference.events import Event
    from entcoref.inference.stream import Stream


class Lines:
    """Cuts bytes into whole lines, so that a bookmark never lies inside one."""

    def __init__(self, encoding: str) -> None:
        if "{}\n".encode(encoding).removeprefix(codecs.BOM_UTF8) != b"{}\n":
            raise FormatError(f"turns cannot be read from {encoding}; save them as UTF-8")
        self._rest = b""

    def feed(self, chunk: bytes) -> list[bytes]:
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        if len(self._rest) > limits.LINE:
            raise FormatError(f"a line is over the limit of {limits.LINE:,} bytes")
        return [line + b"\n" for line in lines]

    def close(self) -> list[bytes]:
        return [self._rest] if self._rest else []


def read_turn(stream: "Stream", line: bytes, encoding: str) -> "list[Event]":
    try:
        text = line.decode(encoding).strip()
        turn = json.loads(text) if text else {"text": ""}
    except (ValueError, RecursionError) as error:
        raise FormatError(f"the line {line[:40]!r} is not JSON in {encoding}: {error}") from None
    if not isinstance(turn, dict) or not isinstance(turn.get("text"), str):
        raise FormatError(f'the line {text[:40]!r} is no {{"speaker": ..., "text": ...}}')
    speaker = turn.get("speaker")
    speaker = str(speaker) if type(speaker) is int else speaker
    return stream.turn(turn["text"], speaker).events if turn["text"] else []
