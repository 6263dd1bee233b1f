"""A stream's saved state: its memory, its undecided text, and which model made them."""

import os
from collections.abc import Mapping
from typing import Any

import jax

from entcoref.errors import StreamError
from entcoref.model.archive import read_archive, write_archive
from entcoref.model.memory import Memory
from entcoref.model.network import named_arrays, with_arrays
from entcoref.model.storage import Model

KIND, FORMAT_VERSION = "stream state", 1


def write_state(
    path: str | os.PathLike[str], model: Model, memory: Memory, record: Mapping[str, Any]
) -> None:
    whole = {"model": model.fingerprint, **record}
    write_archive(path, KIND, FORMAT_VERSION, named_arrays(memory), whole)


def read_state(
    path: str | os.PathLike[str], model: Model, blank: Memory
) -> tuple[Memory, dict[str, Any]]:
    """The memory keeps the size that it was saved with."""
    arrays, record = read_archive(path, KIND, FORMAT_VERSION, StreamError)
    if record["model"] != model.fingerprint:
        raise StreamError(
            f"{path} was made by another model (its weights begin {record['model'][:12]}, this "
            f"model's {model.fingerprint[:12]}); resume it with the model that made it"
        )
    return with_arrays(blank, jax.device_put(arrays)), record
