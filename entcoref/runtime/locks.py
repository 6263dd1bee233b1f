"""Keeping a second run away from the files that one is writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from entcoref.errors import EntcorefError

FOLDER_LOCK = ".lock"  # in the `--out` of `train` and of `compare`


@contextmanager
def exclusive(path: Path, what: str, error: type[EntcorefError]) -> Iterator[None]:
    """Hold the lock file `path`, or raise `error` at once. `what` is the file or folder it guards.

    The system frees the lock when its process ends, however it ends. The empty file stays: if it
    were removed, two later runs could each lock a file of that name.
    """
    from filelock import FileLock, Timeout

    if not path.parent.is_dir():  # filelock would make it
        raise error(f"{what}: its folder does not exist")
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise error(
            f"{what} is in use by another run; wait for that one, stop it, or choose another path"
        ) from None
    except OSError as cause:
        raise error(f"{what}: cannot be locked with {path}: {cause.strerror}") from None
    with held:
        yield
