"""Bytes to lines."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

from entcoref.errors import FormatError
from entcoref.formats import limits

ADVICE = "name the file's encoding with --encoding, such as cp1252, utf-16 or utf-16-le"
_NO_MARK = "it has no byte-order mark, so add -le (as Windows writes) or -be to the encoding"
DAMAGE = re.compile("[\0\udc80-\udcff]")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# What mail and pages really hold when they name these charsets, in the order to try.
_MEANT = {
    "iso8859-1": ("utf-8", "cp1252", "iso8859-1"),
    "cp1252": ("utf-8", "cp1252", "iso8859-1"),
    "gb2312": ("gb18030",),
    "gbk": ("gb18030",),
    "euc_kr": ("cp949",),
    "shift_jis": ("cp932",),
}


def file_lines(path: str | os.PathLike[str], encoding: str, advice: str = ADVICE) -> Iterator[str]:
    try:
        with open(path, "rb") as stream:
            yield from decode(stream, str(path), encoding, advice=advice)
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None


def json_lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """The lines of a list that goes with a text. JSON is UTF-8, whatever that text is in."""
    return file_lines(path, "utf-8", "save it as UTF-8, as JSON must be")


def decode(
    stream: IO[bytes],
    name: str,
    encoding: str = "utf-8",
    *,
    keep_damage: bool = False,
    advice: str = ADVICE,
) -> Iterator[str]:
    """The lines of a stream, with their line ends as they were. The stream is left open.

    `keep_damage` is for a reader that looks for `DAMAGE` itself, to skip only the record with it.
    `advice` ends the error about bytes that cannot be decoded.
    """
    errors = "surrogateescape" if keep_damage else "strict"
    try:
        text = io.TextIOWrapper(stream, encoding, errors, newline="")
    except (LookupError, TypeError):
        raise _unknown(encoding, name) from None
    try:
        yield from checked_lines(text, name, keep_damage, advice)
    finally:
        if not stream.closed:
            text.detach()


def checked_lines(
    text: IO[str], name: str, keep_damage: bool = False, advice: str = ADVICE
) -> Iterator[str]:
    """The lines of a file that is open as text."""
    number = 1
    try:
        while line := text.readline(limits.LINE + 1):
            if len(line) > limits.LINE:
                raise FormatError(
                    f"{name}:{number}: the line is over the limit of {limits.LINE:,} characters"
                )
            # On the first line, a NUL tells of the whole file's encoding.
            if "\0" in line and not (keep_damage and number > 1):
                raise FormatError(f"{name}:{number}: a NUL character; if this is text, {advice}")
            yield line
            number += 1
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # decoding runs a block ahead of the lines
            number += error.object.count(b"\n", 0, error.start)
        encoding = getattr(text, "encoding", None)
        advice = _NO_MARK if "does not start with BOM" in str(error) else advice
        raise FormatError(f"{name}:{number}: cannot be decoded as {encoding}; {advice}") from None


def decode_declared(data: bytes, declared: Iterable[str | None], encoding: str, place: str) -> str:
    """A text that names its own charset. `encoding` is for one that names none, or a wrong one."""
    charsets = ["utf-8"] if data.startswith(codecs.BOM_UTF8) else [*filter(None, declared)]
    for charset in [*chain.from_iterable(map(_meant, charsets)), encoding]:
        with suppress(LookupError, ValueError):
            text = data.decode(charset).removeprefix("\ufeff")
            if not _NOT_TEXT.search(text):
                return text
    tried = " or ".join(dict.fromkeys(each[:40] for each in [*charsets, encoding]))
    cause = "a NUL character" if b"\0" in data else f"cannot be decoded as {tried}"
    raise FormatError(f"{place}: {cause}; {ADVICE}")


def extends_ascii(encoding: str, name: str) -> bool:
    """Whether bytes of ASCII mean the same in an encoding. In UTF-16 they do not."""
    try:
        return b"From".decode(encoding, "replace") == "From"
    except (LookupError, TypeError):
        raise _unknown(encoding, name) from None


def _meant(charset: str) -> tuple[str, ...]:
    try:
        return _MEANT.get(codecs.lookup(charset).name, (charset,))
    except (LookupError, ValueError):
        return ()


def _unknown(encoding: str, name: str) -> FormatError:
    return FormatError(f"{name}: {encoding!r} is not a known text encoding")
