"""Cached files that carry a checksum, so that a damaged one is made again and never used."""

import logging
import zlib
from pathlib import Path

from entcoref.runtime.files import try_caching

log = logging.getLogger(__name__)

# A file ends in these bytes and the CRC-32 of its content. To protobuf they are a 32-bit field
# with an unknown number, which it skips, so ONNX Runtime can open a cached graph by its path.
_MARK = b"\xfd\x7f"
_TRAILER = len(_MARK) + 4
_BLOCK = 1 << 20


def sealed(content: bytes) -> bytes:
    """`content` with its checksum, as a cached file holds it."""
    return content + _trailer(zlib.crc32(content))


def keep(path: Path, content: bytes) -> bool:
    """Cache `content`, and say whether the file could be written."""
    return try_caching(path, sealed(content))


def recall(path: Path) -> bytes | None:
    """The content that was cached, or None if the file is absent or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content = stored[:-_TRAILER]
    return content if _agrees(path, stored[-_TRAILER:], zlib.crc32(content)) else None


def is_whole(path: Path) -> bool:
    """Whether `recall` would give the content. A large file is never all in memory."""
    try:
        size = max(path.stat().st_size - _TRAILER, 0)
        with path.open("rb") as file:
            file.seek(size)
            return _agrees(path, file.read(), checksum(path, size))
    except OSError:
        return False


def checksum(path: Path, size: int) -> int:
    """The CRC-32 of the first `size` bytes of a file."""
    crc = 0
    with path.open("rb") as file:
        for left in range(size, 0, -_BLOCK):
            crc = zlib.crc32(file.read(min(left, _BLOCK)), crc)
    return crc


def report_damage(path: Path) -> None:
    log.info("The cached file %s is damaged, and is being made again.", path)


def _agrees(path: Path, trailer: bytes, crc: int) -> bool:
    if not (agrees := trailer == _trailer(crc)):
        report_damage(path)
    return agrees


def _trailer(crc: int) -> bytes:
    return _MARK + crc.to_bytes(4, "little")
