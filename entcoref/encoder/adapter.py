"""What training adds to the pretrained layers: LoRA (Hu and others 2021), or a whole change."""

from collections.abc import Mapping

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array

from entcoref.encoder.modeling import Weights
from entcoref.encoder.products import true_f32


class Adapter(nnx.Module):
    """A change to every weight of the top `layers` layers, stacked on the first axis.

    A kernel's change is the product of two thin matrices, unless `rank` is 0.
    """

    def __init__(
        self, shapes: Mapping[str, tuple[int, ...]], layers: int, rank: int, rngs: nnx.Rngs
    ) -> None:
        changes = {}
        for name, shape in shapes.items():
            if rank and len(shape) == 2:
                down = jax.random.normal(rngs.params(), (layers, rank, shape[1])) * shape[1] ** -0.5
                changes[f"{name}_down"] = nnx.Param(down)
                changes[f"{name}_up"] = nnx.Param(jnp.zeros((layers, shape[0], rank)))
            else:
                changes[name] = nnx.Param(jnp.zeros((layers, *shape)))
        self.changes = nnx.Dict(changes)

    def stacked(self) -> dict[str, Array]:
        """The changes as plain arrays, which `lax.scan` can slice by layer."""
        return {name: change[...] for name, change in self.changes.items()}


def adapted(weights: Weights, changes: Weights) -> dict[str, Array]:
    """One layer's weights with its changes. LoRA's factors stay apart, to make training cheap."""
    return {**weights, **{name: weights.get(name, 0) + change for name, change in changes.items()}}


@true_f32()
def merged(weights: Weights, changes: Weights) -> dict[str, Array]:
    """The same layer with the factors multiplied out, so that they cost nothing to run."""
    whole = adapted(weights, changes)
    for name in weights:
        if f"{name}_up" in whole:
            whole[name] = whole[name] + whole.pop(f"{name}_up") @ whole.pop(f"{name}_down")
    return whole
