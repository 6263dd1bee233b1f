"""How far a stream has read a file, so that the same command can go on from there."""

import hashlib
import logging
import mmap
import os
import stat
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import BinaryIO

from entcoref.errors import StreamError

log = logging.getLogger(__name__)

_SAMPLE = 256  # bytes that are kept from each end of what was read
_TELLING = 64  # bytes; a shorter text may be said again by chance
_ALIKE = 0.8  # of their bytes are shared by two starts of the same text


@dataclass(frozen=True)
class Bookmark:
    path: str | None  # None for standard input
    size: int
    read: int  # bytes
    digest: str  # of those bytes
    # The first and the last of them in hexadecimal, to tell an edited file from a replaced one.
    head: str = ""
    tail: str = ""


class Reader:
    """Follows the reading of a regular file."""

    def __init__(self, file: BinaryIO, name: str | None) -> None:
        self._file, self._name = file, name
        self._path, self._size = name and os.path.realpath(name), os.fstat(file.fileno()).st_size
        self._rewind()

    def _rewind(self) -> None:
        self._file.seek(0)
        self._digest, self._head, self._tail = hashlib.sha256(), b"", b""
        self.read = self.lines = 0

    @staticmethod
    def can_follow(file: BinaryIO) -> bool:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode) and file.tell() == 0

    def resume(self, last: Bookmark, state: object) -> None:
        """Move past what the run that saved `state` has read, if this is the same file."""
        same_path = self._path is not None and last.path == self._path
        # A copy of a file that was read to its end is a new turn that happens to say the same.
        if not (same_path or last.read < last.size == self._size):
            return
        self.skip(last.read)
        if self._digest.hexdigest() == last.digest:
            log.info("Going on after byte %d, where the last run stopped.", self.read)
            return
        self._rewind()
        if same_path and self._size:
            self._refuse_if_edited(last, state)
            log.warning("%s has changed to another text; reading it as what follows.", self._name)

    def skip(self, count: int) -> None:
        """Move past the first `count` bytes."""
        while chunk := self._file.read(min(1 << 20, count - self.read)):
            self.advance(chunk)

    def advance(self, chunk: bytes) -> None:
        self._digest.update(chunk)
        self.read += len(chunk)
        self.lines += chunk.count(b"\n")
        self._head += chunk[: _SAMPLE - len(self._head)]
        self._tail = (self._tail + chunk)[-_SAMPLE:]

    def bookmark(self) -> Bookmark:
        digest, head, tail = self._digest.hexdigest(), self._head.hex(), self._tail.hex()
        return Bookmark(self._path, self._size, self.read, digest, head, tail)

    def _refuse_if_edited(self, last: Bookmark, state: object) -> None:
        """A log that was rotated is new text. One that starts or ends as before is not."""
        head, tail = bytes.fromhex(last.head), bytes.fromhex(last.tail)
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            likeness = SequenceMatcher(None, head, content[: len(head)], autojunk=False).ratio()
            found = content.find(tail) if len(tail) >= _TELLING else -1
            is_unique = found >= 0 and found == content.rfind(tail)
        # Two empty samples are alike, so a bookmark without any is never taken for new text.
        if found < 0 and likeness <= _ALIKE:
            return
        guess = f" (it seems to be {found + len(tail)})" if is_unique else ""
        raise StreamError(
            f"{self._name} has changed within the {last.read} bytes that {state} has read, and "
            f"their events cannot be taken back. Remove {state} to start again, or go on by "
            f"running once with --from-byte N, the number of bytes before the new text{guess}"
        )
