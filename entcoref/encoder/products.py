"""Matrix products: their precision, and a gradient that a CPU computes quickly in bf16."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float


@contextmanager
def true_f32(wanted: bool = True) -> Iterator[None]:
    """Products that this thread traces in this block, or in a function it decorates, keep 32 bits.

    By default a GPU rounds f32 factors to TF32, and a TPU to bf16. A CPU rounds nothing.
    """
    rounds = jax.default_backend() != "cpu"
    with jax.default_matmul_precision("highest") if wanted and rounds else nullcontext():
        yield


def product(
    x: Float[Array, "*batch n inner"], y: Float[Array, "*batch m inner"]
) -> Float[Array, "*batch n m"]:
    """`x @ y.T`, with both factors rounded to the precision of `y`."""
    if jax.default_backend() == "cpu":
        return _on_cpu(x.astype(jnp.float32), y)
    with true_f32(y.dtype == jnp.float32):
        return x.astype(y.dtype) @ y.mT


@jax.custom_vjp
def _on_cpu(x: Array, y: Array) -> Array:
    """XLA's quick CPU kernels sum in f32, and want factors of one type, the first untransposed.

    The gradients that JAX would derive meet neither wish.
    """
    x, y = jax.lax.optimization_barrier((x.astype(y.dtype), y))
    return jnp.einsum("...ni,...mi->...nm", x, y, preferred_element_type=jnp.float32)


def _forward(x: Array, y: Array) -> tuple[Array, tuple[Array, Array]]:
    return _on_cpu(x, y), (x.astype(y.dtype), y)


def _backward(factors: tuple[Array, Array], change: Array) -> tuple[Array, Array]:
    x, y = factors
    change = change.astype(y.dtype)
    settled = jax.lax.optimization_barrier  # or XLA folds the transposes

    def times(left: Array, right: Array) -> Array:
        return jnp.matmul(left, right, preferred_element_type=jnp.float32)

    if x.shape[-1] < change.shape[-1]:  # transpose the smaller
        of_y = settled(times(settled(x.mT), change)).mT
    else:
        of_y = times(settled(change.mT), x)
    return times(change, y), of_y.astype(y.dtype)


_on_cpu.defvjp(_forward, _backward)
