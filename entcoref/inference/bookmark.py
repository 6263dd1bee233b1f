"""How far a stream has read a file, so that the same command can go on from there."""

import hashlib
import logging
import os
import stat
from dataclasses import dataclass
from typing import BinaryIO

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bookmark:
    path: str | None  # None for standard input
    size: int
    read: int  # bytes
    digest: str  # of those bytes


class Reader:
    """Follows the reading of a regular file, which it first moves past what `last` has read."""

    def __init__(self, file: BinaryIO, path: str | None, last: Bookmark | None) -> None:
        self._path, self._size = path and os.path.realpath(path), os.fstat(file.fileno()).st_size
        self._digest, self.read = hashlib.sha256(), 0
        if last is None:
            return
        same_path = path is not None and last.path == self._path
        # A copy of a file that was read to its end is a new turn that happens to say the same.
        if not (same_path or last.read < last.size == self._size):
            return
        while chunk := file.read(min(1 << 20, last.read - self.read)):
            self.advance(chunk)
        if self._digest.hexdigest() == last.digest:
            log.info("Going on after byte %d, where the last run stopped.", self.read)
            return
        if same_path and last.read < last.size:
            log.warning("%s has changed since it was left half read; reading all of it.", path)
        self._digest, self.read = hashlib.sha256(), 0
        file.seek(0)

    @staticmethod
    def can_follow(file: BinaryIO) -> bool:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode) and file.tell() == 0

    def advance(self, chunk: bytes) -> None:
        self._digest.update(chunk)
        self.read += len(chunk)

    def bookmark(self) -> Bookmark:
        return Bookmark(self._path, self._size, self.read, self._digest.hexdigest())
