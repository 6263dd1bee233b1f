"""An incremental architecture's states: making, resizing and stepping them on one device."""

from collections.abc import Callable
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax.tree_util import Partial
from jaxtyping import Array, PyTree

from entcoref.architectures.base import Decision
from entcoref.config import DecodingConfig
from entcoref.encoder.products import true_f32
from entcoref.inference.packing import Layout
from entcoref.inference.tracing import flattened, trace_kept
from entcoref.representation.arrays import take

VECTOR = 32  # numbers for a slot. Fewer are counts, which must stay exact
P = ParamSpec("P")
T = TypeVar("T")


def _on_device(
    method: Callable[Concatenate["Memories", P], T],
) -> Callable[Concatenate["Memories", P], T]:
    @wraps(method)
    def there(self: "Memories", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        if self._device is None:
            return method(self, *arguments, **keywords)
        with jax.default_device(self._device):
            return method(self, *arguments, **keywords)

    return there


class Memories:
    """A state has a first axis of lanes. Without a `device`, it lies on JAX's default one."""

    def __init__(
        self, linker: PyTree, name: str | None, decoding: DecodingConfig, device: Any = None
    ) -> None:
        self._linker = flattened(jax.device_put(linker, device) if device else linker, name)
        self._decoding, self._device = decoding, device

    @_on_device
    def initial(self, lanes: int, slots: int | None = None) -> PyTree:
        """Each lane's state before the first word."""
        return _initial_state(self._linker, slots or self._decoding.slots, lanes)

    @_on_device
    def placed(self, state: PyTree) -> PyTree:
        """A saved state, tied to the device or not as a new one is, lest jit compile again."""
        return jax.device_put(state, self._sharding)

    @cached_property
    def _sharding(self) -> Any:
        return next((a.sharding for a in jax.tree.leaves(self.initial(1)) if a.committed), None)

    @_on_device
    def widened(self, state: PyTree) -> PyTree:
        """One lane's state for a few slots, as the state for all."""
        return within(self.initial(1), state)

    @_on_device
    def narrowed(self, state: PyTree, like: PyTree) -> PyTree:
        """The inverse of `widened`."""
        return _first_slots(state, like)

    @_on_device
    def rounded(self, state: PyTree) -> PyTree:
        """The state with its vectors in bf16's precision, so that it packs into half the bytes."""
        return _rounded(state)

    @_on_device
    def step(self, state: PyTree, mentions: np.ndarray, layout: Layout) -> tuple[PyTree, Decision]:
        """Decide on some of one lane's mentions, which the engine has left to the discourse.

        They come `packed`. The state is used up, so that the memory need not be copied.
        """
        state, decided = _step(self._linker, state, mentions, layout, self._decoding)
        entity, absorbed, score = np.asarray(decided)
        return state, Decision(entity, absorbed, score.view(np.float32))


@partial(jax.jit, static_argnames=("slots", "lanes"))
@trace_kept("slots", "lanes")
def _initial_state(linker: Partial, slots: int, lanes: int) -> PyTree:
    return jax.vmap(lambda: linker().initial_state(slots), axis_size=lanes)()


@partial(jax.jit, static_argnames=("layout", "decoding"), donate_argnames="state")
@trace_kept("layout", "decoding")
@true_f32()
def _step(
    linker: Partial, state: PyTree, mentions: Array, layout: Layout, decoding: DecodingConfig
) -> tuple[PyTree, Array]:
    state, decision = linker().step(take(state, 0), layout.unpacked(mentions), decoding)
    bits = jax.lax.bitcast_convert_type(decision.score, jnp.int32)
    return take(state, None), jnp.stack([decision.entity, decision.absorbed, bits])


@jax.jit
def _rounded(state: PyTree) -> PyTree:
    def rounded(array: Array) -> Array:
        is_vector = array.dtype == jnp.float32 and array.ndim > 2 and array.shape[-1] >= VECTOR
        return jax.lax.reduce_precision(array, 8, 7) if is_vector else array

    return jax.tree.map(rounded, state)


@jax.jit
def within(blank: PyTree, first_slots: PyTree) -> PyTree:
    return jax.tree.map(
        lambda whole, part: jax.lax.dynamic_update_slice(whole, part, (0,) * whole.ndim),
        blank,
        first_slots,
    )


@jax.jit
def _first_slots(state: PyTree, like: PyTree) -> PyTree:
    return jax.tree.map(lambda whole, part: whole[tuple(map(slice, part.shape))], state, like)
