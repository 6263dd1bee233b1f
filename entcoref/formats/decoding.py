"""Bytes to lines."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from entcoref.errors import FormatError
from entcoref.formats import limits


def decode(stream: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a stream, with their line ends as they were. The stream is left open."""
    try:
        text = io.TextIOWrapper(stream, encoding, newline="")
    except LookupError:
        raise FormatError(f"{name}: {encoding!r} is not a known text encoding") from None
    number = 1
    advice = "name the file's encoding with --encoding, such as cp1252 or utf-16"
    try:
        while line := text.readline(limits.LINE + 1):
            if len(line) > limits.LINE:
                raise FormatError(
                    f"{name}:{number}: the line is over the limit of {limits.LINE:,} characters"
                )
            if "\0" in line:
                raise FormatError(f"{name}:{number}: a NUL character; if this is text, {advice}")
            yield line
            number += 1
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # decoding runs a block ahead of the lines
            number += error.object.count(b"\n", 0, error.start)
        raise FormatError(f"{name}:{number}: cannot be decoded as {encoding}; {advice}") from None
    finally:
        if not stream.closed:
            text.detach()
