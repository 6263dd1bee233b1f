"""An incremental architecture's states, which have a first axis of lanes."""

from functools import partial

import jax
import jax.numpy as jnp
from jax.tree_util import Partial
from jaxtyping import Array, PyTree

from entcoref.inference.tracing import trace_kept

VECTOR = 32  # numbers for a slot. Fewer are counts, which must stay exact


@partial(jax.jit, static_argnames=("slots", "lanes", "follows"))
@trace_kept("slots", "lanes", "follows")
def initial(linker: Partial, slots: int, lanes: int, follows: bool) -> PyTree:
    arguments = (slots, True) if follows else (slots,)
    return jax.vmap(lambda: linker().initial_state(*arguments), axis_size=lanes)()


def placed(state: PyTree, like: PyTree) -> PyTree:
    """A saved state, tied to the device or not as a new one is, lest jit compile again."""
    sharding = next((each.sharding for each in jax.tree.leaves(like) if each.committed), None)
    return jax.device_put(state, sharding)


@jax.jit
def rounded(state: PyTree) -> PyTree:
    """The state with its vectors in bf16's precision, so that it packs into half the bytes."""

    def shortened(array: Array) -> Array:
        is_vector = array.dtype == jnp.float32 and array.ndim > 2 and array.shape[-1] >= VECTOR
        return jax.lax.reduce_precision(array, 8, 7) if is_vector else array

    return jax.tree.map(shortened, state)


@jax.jit
def within(blank: PyTree, first_slots: PyTree) -> PyTree:
    """A state for a few slots, as the beginning of one for all."""
    return jax.tree.map(
        lambda whole, part: jax.lax.dynamic_update_slice(whole, part, (0,) * whole.ndim),
        blank,
        first_slots,
    )
