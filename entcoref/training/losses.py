"""The loss of one piece, from its subwords to its links."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, PRNGKeyArray

from entcoref.encoder.adapter import adapted
from entcoref.encoder.modeling import Embeddings, Geometry, Layer, States, Weights, in_precision
from entcoref.encoder.params import Pretrained
from entcoref.model.network import Network
from entcoref.representation.arrays import take
from entcoref.representation.mentions import UNKNOWN, Mentions, Spans
from entcoref.representation.words import Words
from entcoref.training.batches import Piece
from entcoref.training.config import TrainConfig

TRAITS_WEIGHT = 0.2  # beside 1 for detection and for linking
OWN_HEADS_WEIGHT = 0.05  # keeps the model's heads steady when no corpus has any


class Tower(NamedTuple):
    """The pretrained weights, with layers stacked for `lax.scan`. A cache needs only `trained`."""

    embeddings: Weights | None
    frozen: Weights | None
    trained: Weights | None

    @classmethod
    def of(cls, pretrained: Pretrained, cached: bool) -> "Tower":
        def stack(first: int, stop: int) -> Weights | None:
            layers = [pretrained.layer(index) for index in range(first, stop)]
            return jax.tree.map(lambda *each: np.stack(each), *layers) if layers else None

        layers = pretrained.config.layers
        split = layers - pretrained.config.trained_layers
        if cached:
            return cls(None, None, stack(split, layers))
        return cls(pretrained.embeddings(), stack(0, split), stack(split, layers))


def piece_losses(
    network: Network,
    tower: Tower,
    piece: Piece,
    key: PRNGKeyArray,
    carried: Mentions | None,
    geometry: Geometry,
    train: TrainConfig,
) -> tuple[dict[str, Float[Array, ""]], Mentions | None]:
    """Each part of the loss, for every hundred places, and the mentions for the next piece."""
    keys = jax.random.split(key, 3)
    states = _encode(network, tower, piece, keys[0], geometry, train)
    words = network.words(states, piece.rows, keys[1], train.dropout)
    words = jax.tree.map(lambda array: array.reshape(-1, *array.shape[2:]), words)
    spans, heads = _with_heads(network, words, piece.spans)
    mentions, traits = network.mentions(words, spans, keys[2], train.dropout)
    labelled = sum(
        (_surprise(logits, labels) * (spans.valid & (labels != UNKNOWN))).sum()
        for logits, labels in zip(traits, piece.traits, strict=True)
    )
    if carried is not None:
        mentions = jax.tree.map(lambda *two: jnp.concatenate(two), carried, mentions)
        carried = jax.lax.stop_gradient(take(mentions, piece.keep))
    linked = mentions._replace(valid=piece.linked)
    losses = {
        "detection": network.detector.loss(words, spans, piece.coverage),
        "linking": network.linker.joint_loss(
            network.detector, words, spans, piece.coverage, linked, piece.gold
        ),
        "traits": TRAITS_WEIGHT * (labelled + heads),
    }
    return {name: 100 * loss / len(words.key) for name, loss in losses.items()}, carried


def _encode(
    network: Network,
    tower: Tower,
    piece: Piece,
    key: PRNGKeyArray,
    geometry: Geometry,
    train: TrainConfig,
) -> States:
    rows, states = piece.rows, piece.states

    def frozen(states: States, weights: Weights) -> tuple[States, None]:
        return Layer(in_precision(weights, train.precision), geometry)(states, rows.segment), None

    def trained(states: States, each: tuple[Weights, Weights, Array]) -> tuple[States, None]:
        weights, changes, key = each
        layer = Layer(in_precision(adapted(weights, changes), train.precision), geometry)
        return layer(states, rows.segment, key, train.encoder_dropout), None

    if tower.embeddings is not None:
        states = Embeddings(tower.embeddings, geometry)(rows.ids, rows.positions)
    assert states is not None
    if tower.frozen is not None:
        states, _ = jax.lax.scan(frozen, states, tower.frozen)
    if tower.trained is not None:
        keys = jax.random.split(key, len(tower.trained["attend_bias"]))
        layers = tower.trained, network.adapter.stacked(), keys
        step = jax.checkpoint(trained) if train.remat else trained
        unroll = jax.default_backend() == "cpu"  # there a loop copies what the gradient needs
        states, _ = jax.lax.scan(step, states + network.marks(rows), layers, unroll=unroll)
    return states


def _with_heads(network: Network, words: Words, spans: Spans) -> tuple[Spans, Array]:
    """Where a corpus gives no heads, take the model's. Those that are given teach it."""
    logits = network.mentions.head_logits(words, spans)
    given = spans.head != UNKNOWN
    head = jnp.where(given, spans.head, logits.argmax(-1))
    overt = spans.valid & (spans.zero == 0)
    loss = jnp.where(
        overt, _surprise(logits, head) * jnp.where(given, 1, OWN_HEADS_WEIGHT), 0
    ).sum()
    width = spans.last - spans.first
    rank = (overt & (head == head[:, None]) & (width < width[:, None])).sum(-1) * overt
    return spans._replace(head=head, rank=rank), loss


def _surprise(logits: Array, labels: Array) -> Array:
    return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], -1)[:, 0]
