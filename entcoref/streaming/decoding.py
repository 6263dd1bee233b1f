"""Bytes that arrive in any chunks, as text."""

import codecs

from entcoref.errors import FormatError
from entcoref.formats.decoding import ADVICE

Undecoded = tuple[bytes, int]  # a codec's state: half a character, and its flags


def decoded(
    data: bytes, encoding: str, before: Undecoded | None, fed: int
) -> tuple[str, Undecoded]:
    """`fed` counts the characters so far, for the message."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise FormatError(f"feed_bytes takes bytes, not {type(data).__name__}")
    decoder = codecs.getincrementaldecoder(text_codec(encoding))()
    if before is not None:
        decoder.setstate(before)
    try:
        text = decoder.decode(data)
        if "\0" in text:
            raise UnicodeError("it has a NUL character")
    except UnicodeError as error:
        raise FormatError(
            f"cannot decode the input after character {fed}: {error}; {ADVICE}"
        ) from None
    return text, decoder.getstate()


def text_codec(encoding: str) -> str:
    try:
        b" ".decode(encoding, "ignore")  # refuses codecs such as hex
    except (LookupError, TypeError):
        raise FormatError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name
