"""Writing a file so that a reader, or a crash, never meets half of it."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from entcoref.errors import FormatError

# The system gives these for a write or a flush, which know no file name.
_FAILED_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_NAME_KEPT = 40  # characters of up to 4 bytes; a file's name has at most 255 bytes


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path to write to, which becomes `path` if the block ends without an error."""
    target = Path(path)
    if target.is_dir():
        raise FormatError(f"{path}: is a folder; name a file")
    if target.exists() and not target.is_file():  # a device or a pipe cannot be renamed over
        with naming(path):
            yield target
        return
    target = target.resolve()
    if not target.parent.is_dir():
        raise FormatError(f"{path}: its folder does not exist")
    # Threads share a process id, and so can hosts that share a disk.
    scratch = target.with_name(f".{target.name[:_NAME_KEPT]}.{secrets.token_hex(8)}.part")
    with naming(path, scratch):
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def naming(path: str | os.PathLike[str], scratch: Path | None = None) -> Iterator[None]:
    """Make a failed write name the file that the user knows, not its scratch file or nothing."""
    try:
        yield
    except OSError as error:
        nameless = error.filename is None and error.errno in _FAILED_WRITE
        if nameless or (scratch and str(error.filename) == str(scratch)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def cache_folder() -> Path:
    """Where releases, parsed splits and 8-bit encoders are kept. Deleting it is always safe."""
    if chosen := os.environ.get("ENTCOREF_CACHE"):
        return Path(chosen).expanduser()
    from platformdirs.unix import Unix

    return Unix("entcoref").user_cache_path  # on macOS and Windows too, where it has always been


def try_caching(path: Path, content: bytes) -> bool:
    """Whether the file could be written. A container's home may be read-only."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    except OSError:
        return False
    return True
