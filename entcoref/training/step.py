"""One update of the weights, on any number of devices."""

import math
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, PyTree, PyTreeDef

from entcoref.encoder.modeling import Geometry
from entcoref.encoder.products import true_f32
from entcoref.errors import ConfigError
from entcoref.model.network import IN_ENCODER, Network, named_arrays, with_arrays
from entcoref.representation.arrays import take
from entcoref.representation.mentions import Mentions
from entcoref.training.batches import Piece
from entcoref.training.config import TrainConfig
from entcoref.training.losses import Tower, piece_losses

Arrays = dict[str, Array]
Carried = Mentions | None
BETA_2 = 0.98  # as RoBERTa was trained with
LARGEST_NORM = 5.0  # of a gradient
AVERAGE_WARMUP = 9  # steps, so that the moving average soon forgets the first weights


class Progress(NamedTuple):
    """All that a step changes. The names of these fields are part of the checkpoint format."""

    step: Array
    weights: Arrays
    momentum: Arrays
    variance: Arrays
    average: Arrays  # a moving average of `weights`, and the model that is saved
    carried: Mentions | None = None  # with `train.carry`: earlier mentions of the document in hand

    @classmethod
    def start(cls, network: Network, carry: int = 0) -> "Progress":
        weights = jax.device_get(named_arrays(network))
        zeros = jax.tree.map(np.zeros_like, weights)
        carried = Mentions.padding(carry, network.mentions.project.out_features) if carry else None
        return cls(np.zeros((), np.int32), weights, zeros, zeros, weights, carried)  # type: ignore[arg-type]


@partial(jax.jit, static_argnames=("structure", "geometry", "train"))
def train_step(
    progress: Progress,
    tower: Tower,
    batch: Piece,  # its arrays begin [accumulate, pieces]
    seed: int,
    structure: PyTreeDef,  # the network's tree, without its arrays
    geometry: Geometry,
    train: TrainConfig,
) -> tuple[Progress, Arrays]:
    outline = jax.tree.unflatten(structure, [0] * structure.num_leaves)
    shape = batch.linked.shape[:2]
    keys = jax.random.split(
        jax.random.fold_in(jax.random.key(seed), progress.step), math.prod(shape)
    )

    def loss(
        weights: Arrays, carried: Carried, pieces: Piece, keys: Array
    ) -> tuple[Array, tuple[Arrays, Carried]]:
        network = with_arrays(outline, weights)
        of_piece = partial(
            piece_losses, network, tower, carried=carried, geometry=geometry, train=train
        )
        sums, carried = jax.vmap(of_piece)(pieces, keys)
        parts = {name: each.sum() / math.prod(shape) for name, each in sums.items()}
        total = jnp.stack(list(parts.values())).sum()
        return total, ({"loss": total, **parts}, take(carried, 0))

    def add(
        state: tuple[Arrays, Carried], each: tuple[Piece, Array]
    ) -> tuple[tuple[Arrays, Carried], Arrays]:
        more, (parts, carried) = jax.grad(loss, has_aux=True)(progress.weights, state[1], *each)
        return (jax.tree.map(jnp.add, state[0], more), carried), parts

    start = jax.tree.map(jnp.zeros_like, progress.weights), progress.carried
    with true_f32(train.precision == "f32"):
        (gradients, carried), parts = jax.lax.scan(add, start, (batch, keys.reshape(shape)))
    norm = optax.tree.norm(gradients)
    metrics = {name: values.sum() for name, values in parts.items()}
    return _update(progress, gradients, train)._replace(carried=carried), {
        **metrics,
        "gradient_norm": norm,
    }


def _update(progress: Progress, gradients: Arrays, train: TrainConfig) -> Progress:
    """AdamW, at a rate that rises over the warm-up and then falls to nothing."""
    done, warmup = progress.step + 1, train.warmup * train.steps
    share = jnp.minimum(done / (warmup + 1), (train.steps + 1 - done) / (train.steps + 1 - warmup))
    # One optimiser at a rate of 1, scaled below, keeps the checkpoint's moments in two flat tables.
    adamw = optax.adamw(1.0, b2=BETA_2, weight_decay=train.weight_decay)
    optimiser = optax.chain(optax.clip_by_global_norm(LARGEST_NORM), adamw)
    moments = {"count": progress.step, "mu": progress.momentum, "nu": progress.variance}
    state = optax.tree.set(optimiser.init(progress.weights), **moments)
    updates, state = optimiser.update(gradients, state, progress.weights)
    for name in updates:
        in_encoder = name.startswith(IN_ENCODER)
        updates[name] *= share * (
            train.encoder_learning_rate if in_encoder else train.learning_rate
        )
    weights = optax.apply_updates(progress.weights, updates)
    keep = jnp.minimum(train.average, done / (done + AVERAGE_WARMUP))
    average = optax.incremental_update(weights, progress.average, 1 - keep)
    momentum, variance = (optax.tree.get(state, name) for name in ("mu", "nu"))
    return Progress(done, weights, momentum, variance, average)  # type: ignore[arg-type]


class Devices:
    """Weights are the same on every device, and a batch's pieces are shared out among them."""

    def __init__(self, pieces: int) -> None:
        devices = jax.devices()
        self.count = math.gcd(pieces, len(devices))
        if jax.process_count() > 1 and self.count < len(devices):
            raise ConfigError(f"train.pieces must be a multiple of the {len(devices)} devices")
        self._mesh = Mesh(np.array(devices[: self.count]), ("pieces",))

    def replicate(self, tree: PyTree) -> PyTree:
        return self._put(tree, PartitionSpec())

    def share(self, batch: Piece) -> Piece:
        """Every process draws the whole batch, and keeps the part for its own devices."""
        return self._put(batch, PartitionSpec(None, "pieces"))

    def _put(self, tree: PyTree, spec: PartitionSpec) -> PyTree:
        sharding = NamedSharding(self._mesh, spec)
        if jax.process_count() == 1:
            return jax.device_put(tree, sharding)
        return jax.tree.map(
            lambda array: jax.make_array_from_callback(array.shape, sharding, array.__getitem__),
            tree,
        )
