"""A tree of arrays as one matrix, since a call to the device pays for each array that it takes."""

import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, PyTree, PyTreeDef


class Layout(NamedTuple):
    """What each column of a matrix stands for. A row is one item along the arrays' first axis."""

    outline: PyTreeDef
    leaves: tuple[tuple[tuple[int, ...], str], ...]  # each array's other axes, and its type

    @classmethod
    def of(cls, tree: PyTree) -> "Layout":
        arrays, outline = jax.tree.flatten(tree)
        return cls(outline, tuple((each.shape[1:], each.dtype.kind) for each in arrays))

    def unpacked(self, matrix: Array) -> Any:
        """The inverse of `packed`, under jit."""
        arrays, first = [], 0
        for shape, kind in self.leaves:
            stop = first + math.prod(shape)
            array, first = matrix[:, first:stop].reshape(len(matrix), *shape), stop
            if kind == "f":
                array = jax.lax.bitcast_convert_type(array, jnp.float32)
            arrays.append(array != 0 if kind == "b" else array)
        return jax.tree.unflatten(self.outline, arrays)


def packed(tree: PyTree) -> np.ndarray:
    """Integers, flags and the bits of 32-bit floats, side by side."""
    columns = [
        (each.view(np.int32) if each.dtype.kind == "f" else each).reshape(
            len(each), math.prod(each.shape[1:])
        )
        for each in jax.tree.leaves(tree)
    ]
    return np.concatenate(columns, 1, dtype=np.int32)
