"""Writing a file so that a reader, or a crash, never meets half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from entcoref.errors import FormatError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path to write to, which becomes `path` if the block ends without an error."""
    target = Path(path)
    if target.is_dir():
        raise FormatError(f"{path}: is a folder; name a file")
    if target.exists() and not target.is_file():  # a device or a pipe cannot be renamed over
        yield target
        return
    target = target.resolve()
    if not target.parent.is_dir():
        raise FormatError(f"{path}: its folder does not exist")
    scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
