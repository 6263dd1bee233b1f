"""Arrays and a JSON record in one safetensors file, with a version and a checksum.

Checkpoints and stream states are such files.
"""

import errno
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from entcoref.errors import EntcorefError
from entcoref.runtime.files import replacing

_RECORD, _CHECKSUM = "entcoref.record", "entcoref.checksum"


def write_archive(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    arrays: Mapping[str, Any],
    record: Mapping[str, Any],
) -> None:
    """Write the file whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_bytes(packed(kind, version, arrays, record))


def write_large_archive(
    path: Path, kind: str, version: int, arrays: Mapping[str, Any], record: Mapping[str, Any]
) -> None:
    """The same, with no copy of the arrays in memory. `path` cannot be a pipe."""
    with replacing(path) as scratch:
        scratch.touch()
        mode = scratch.stat().st_mode  # the library makes a file that only its owner can read
        try:
            safetensors.numpy.save_file(_contents(kind, version, arrays, record), scratch)
        except SafetensorError as cause:
            raise OSError(errno.EIO, str(cause), os.fspath(path)) from None
        scratch.chmod(mode)


def packed(kind: str, version: int, arrays: Mapping[str, Any], record: Mapping[str, Any]) -> bytes:
    return safetensors.numpy.save(_contents(kind, version, arrays, record))


def _contents(
    kind: str, version: int, arrays: Mapping[str, Any], record: Mapping[str, Any]
) -> dict[str, np.ndarray]:
    contents = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    header = json.dumps({"kind": kind, "format_version": version, **record})
    contents[_RECORD] = np.frombuffer(header.encode("ascii"), np.uint8)
    contents[_CHECKSUM] = _checksum(contents)
    return contents


def read_archive(
    path: str | os.PathLike[str], kind: str, version: int, error: type[EntcorefError]
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and the record, of `version` or an older one, or an `error` that says why not."""
    try:
        return unpacked(Path(path).read_bytes(), os.fspath(path), kind, version, error)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from None


def unpacked(
    data: bytes, name: str, kind: str, version: int, error: type[EntcorefError]
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    try:
        arrays = safetensors.numpy.load(data)
    except (SafetensorError, KeyError) as cause:
        raise error(f"{name} is damaged, or is not a {kind}: {cause}") from None
    if _RECORD not in arrays or _CHECKSUM not in arrays:
        raise error(f"{name} is damaged, or is not a {kind}: it has no record")
    if not np.array_equal(arrays.pop(_CHECKSUM), _checksum(arrays)):
        raise error(f"{name} is damaged: its checksum is wrong")
    record = json.loads(arrays.pop(_RECORD).tobytes())
    if record["kind"] != kind:
        raise error(f"{name} is a {record['kind']}, not a {kind}")
    if record["format_version"] > version:
        raise error(
            f"{name} has format version {record['format_version']}, and this release reads "
            f"{version}; upgrade entcoref"
        )
    return arrays, record


def _checksum(arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype.name}{list(array.shape)}".encode())
        digest.update(array.tobytes())
    return np.frombuffer(digest.digest(), np.uint8)
