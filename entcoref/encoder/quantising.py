"""An encoder's kernels in 8 bits, after the smoothing of SmoothQuant (Xiao and others 2023)."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array

from entcoref.encoder.modeling import Geometry, Layer, States, Weights


class Kernel(NamedTuple):
    """`x @ kernel.T` is nearly `(x * damping) @ values * scale`."""

    values: np.ndarray  # [inputs, outputs]
    scale: np.ndarray  # for each output
    damping: np.ndarray | None  # for each input


def quantised(
    layers: Iterable[Weights], sample: States, geometry: Geometry
) -> Iterator[tuple[Weights, dict[str, Kernel]]]:
    """Each layer with its kernels. `sample` is embedded subwords, and any will do.

    A few dimensions of the states are far larger than the rest in every text. Damped, they leave
    the others enough of a byte.
    """
    for weights in layers:
        before, (between, sample) = sample, _halves(weights, sample, geometry)
        inputs = {"attend": before, "gather": None, "expand": between, "contract": None}
        yield (
            weights,
            {name: _kernel(np.asarray(weights[f"{name}_kernel"]), inputs[name]) for name in inputs},
        )


@partial(jax.jit, static_argnames="geometry")
def _halves(weights: Weights, states: States, geometry: Geometry) -> tuple[States, States]:
    layer = Layer(weights, geometry)
    between = layer.attended(states, jnp.ones(states.shape[:2], jnp.int32))
    return between, layer.feed_forward(between)


def _kernel(kernel: np.ndarray, inputs: Array | None) -> Kernel:
    damping = None
    if inputs is not None:
        sizes = np.sqrt(np.square(np.asarray(inputs)).mean((0, 1)))
        excess = np.maximum(sizes / np.median(sizes), 1)
        # In powers of two, so that the last bits of a machine's sums change nothing.
        damping = np.exp2(-np.round(np.log2(excess) / 2)).astype(np.float32)
        kernel = kernel / damping
    # Without VNNI, x86 adds two neighbours' products in 16 bits, which must not overflow.
    pairs = np.add.reduceat(kernel, np.arange(0, kernel.shape[1], 2), axis=1)
    scale = np.maximum(np.abs(kernel).max(1), np.abs(pairs).max(1)).clip(1e-12) / 127
    return Kernel(np.rint(kernel / scale[:, None]).astype(np.int8).T, scale, damping)
