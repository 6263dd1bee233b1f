"""A state's vectors in few bytes, and exactly.

An entity with one mention holds that mention's vector many times over, so each distinct vector is
kept once. Their bytes are sorted by their place in a float, since exponents compress well alone.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

WIDE = 8  # a narrower row is not worth an index
_TABLE = "entcoref.vectors."


def shared(arrays: Mapping[str, ArrayLike]) -> tuple[dict[str, np.ndarray], dict[str, int]]:
    """The arrays with an index in place of each vector, and the width of those that changed."""
    result = {name: np.asarray(array) for name, array in arrays.items()}
    widths = {
        name: array.shape[-1]
        for name, array in result.items()
        if array.dtype == np.float32 and array.ndim > 1 and array.shape[-1] >= WIDE
    }
    tables: dict[int, dict[bytes, int]] = {}
    for name, width in widths.items():
        table, array = tables.setdefault(width, {}), result[name]
        indices = [table.setdefault(row.tobytes(), len(table)) for row in array.reshape(-1, width)]
        result[name] = np.array(indices, np.int32).reshape(array.shape[:-1])
    for width, table in tables.items():
        result[f"{_TABLE}{width}"] = np.frombuffer(b"".join(table), np.uint8).reshape(-1, 4).T
    return result, widths


def unshared(arrays: Mapping[str, np.ndarray], widths: Mapping[str, int]) -> dict[str, np.ndarray]:
    """The inverse of `shared`."""
    result = dict(arrays)
    tables = {
        width: result.pop(f"{_TABLE}{width}").T.copy().view(np.float32).reshape(-1, width)
        for width in set(widths.values())
    }
    return result | {name: tables[width][result[name]] for name, width in widths.items()}
