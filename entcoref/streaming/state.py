"""A stream's saved state: its memory, its undecided text, and which model made them."""

import gzip
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import PyTree

from entcoref import pretrained
from entcoref.errors import StreamError
from entcoref.model.archive import packed, unpacked, write_archive
from entcoref.model.network import named_arrays
from entcoref.model.storage import Model
from entcoref.streaming.migrations import migrated_state
from entcoref.streaming.sharing import shared, unshared

KIND, FORMAT_VERSION = "stream state", 4
_GZIP = b"\x1f\x8b\x08"


def write_state(
    path: str | os.PathLike[str], model: Model, state: PyTree, record: Mapping[str, Any]
) -> None:
    whole = {"model": model.fingerprint, **record}
    write_archive(_named(path), KIND, FORMAT_VERSION, named_arrays(state), whole)


def dump_state(model: Model, state: PyTree, record: Mapping[str, Any]) -> bytes:
    """The same as the file, with its vectors shared, in gzip."""
    arrays, widths = shared(named_arrays(state))
    whole = {"model": model.fingerprint, "shared": widths, **record}
    return gzip.compress(packed(KIND, FORMAT_VERSION, arrays, whole), 3, mtime=0)


class SavedState(NamedTuple):
    path: str
    arrays: dict[str, np.ndarray]
    record: dict[str, Any]

    @property
    def fingerprint(self) -> str:
        return self.record["model"]

    def check_model(self, model: Model) -> None:
        if self.fingerprint != model.fingerprint:
            theirs = pretrained.identify(self.fingerprint)
            raise StreamError(
                f"{self.path} was made by another model (its weights begin "
                f"{self.fingerprint[:12]}, this model's {model.fingerprint[:12]}); resume it with "
                f"{theirs or 'the model that made it'}"
            )


def read_state(source: str | os.PathLike[str] | bytes) -> SavedState:
    if isinstance(source, bytes | bytearray | memoryview):  # databases give all three
        name, data = "the state", bytes(source)
    else:
        name = os.fspath(_named(source))
        try:
            data = Path(name).read_bytes()
        except OSError as error:
            raise StreamError(f"{name}: {error.strerror}") from None
    try:
        if data.startswith(_GZIP):
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise StreamError(f"{name} is damaged: {error}") from None
    arrays, record = unpacked(data, name, KIND, FORMAT_VERSION, StreamError)
    arrays = unshared(arrays, record.pop("shared", {}))
    return SavedState(name, *migrated_state(arrays, record))


def _named(path: str | os.PathLike[str]) -> str | os.PathLike[str]:
    if not isinstance(path, str | os.PathLike):
        raise StreamError(f"a state is named by a path, not {type(path).__name__}")
    return path
