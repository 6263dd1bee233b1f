"""Indexing trees of arrays, and turning counts into features."""

from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

T = TypeVar("T")
# One value for each mention: NumPy's arrays on the host, and JAX's under jit.
Ints = Int[Any, "*mentions"]
Floats = Float[Any, "*mentions"]
Flags = Bool[Any, "*mentions"]


def take(tree: T, index: Any) -> T:
    """Index every array of a tree."""
    return jax.tree.map(lambda array: array[index], tree)


def select(condition: Array, chosen: T, otherwise: T) -> T:
    """`jnp.where` on two trees, with the condition along their first axes."""

    def where(first: Array, second: Array) -> Array:
        shape = condition.shape + (1,) * (first.ndim - condition.ndim)
        return jnp.where(condition.reshape(shape), first, second)

    return jax.tree.map(where, chosen, otherwise)


def look_up(table: Float[Array, "entries size"], index: Int[Array, "..."]) -> Array:
    """`table[index]` as a product, whose gradient needs no scatter into a few crowded rows."""
    return jax.nn.one_hot(index, len(table)) @ table


def steps(value: Array, count: int, axis: int = -1) -> Array:
    """A count as `count` ramps, one for each doubling. Beyond 2**count all values look alike.

    So a book's distances and sizes stay within what training on short texts has seen.
    """
    doublings = jnp.log2(1.0 + jnp.maximum(value, 0))
    doublings = jnp.expand_dims(doublings, axis)
    shape = np.ones(doublings.ndim, int)
    shape[axis] = count
    return jnp.clip(doublings - np.arange(count, dtype=np.float32).reshape(shape), 0, 1)
