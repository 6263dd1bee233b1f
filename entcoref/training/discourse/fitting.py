"""Fitting the layers of `weighing.py` to the choices that rollouts have gathered."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float

from entcoref.architectures.entity_ranking.discourse import Discourse
from entcoref.architectures.entity_ranking.evidence import between, evidence
from entcoref.architectures.entity_ranking.weighing import (
    TEMPERATURE,
    DiscourseWeights,
    Layers,
    link_logits,
    merge_logits,
    pair_features,
)
from entcoref.architectures.losses import ranking_losses
from entcoref.cues.items import Cues, Sort
from entcoref.representation.arrays import take
from entcoref.representation.mentions import IMPOSSIBLE
from entcoref.training.discourse.rollouts import Pairs, Question

HIDDEN, BATCH, RATE = 32, 256, 6e-3
PRIOR = 3.0  # against the summed loss, for half of each weight's square
MISSED = 2.0  # how much more a missed merge counts, since `merge_threshold` is so strict
T = TypeVar("T", Question, Pairs)


def untrained(seed: int) -> DiscourseWeights:
    """Weights that leave the model's own odds as they are, and merge nothing."""
    features, context, pair = jax.eval_shape(_example)
    rng = np.random.default_rng(seed)

    def layers(inputs: int, outputs: int, *sorts: int) -> Layers:
        drawn = (rng.normal(0, 0.1, (*sorts, HIDDEN, size)) for size in (inputs, len(context)))
        silent = (np.zeros((*sorts, outputs, size)) for size in (HIDDEN, inputs))
        return Layers(*(each.astype(np.float32) for each in (*drawn, *silent)))  # type: ignore[arg-type]

    return DiscourseWeights(layers(len(features), 2, Sort.PLAIN), layers(len(pair), 1))


def _example() -> tuple[Array, Array, Array]:
    """Features, a context and a pair's features, for their shapes."""
    discourse, cues = Discourse.empty(2), take(jax.tree.map(jnp.asarray, Cues.of([], 1)), 0)
    two, best, rivals = jnp.zeros(2), jnp.int32(0), jnp.ones(1, int)
    found = evidence(two, two, discourse, cues, cues.pointers, True)
    related = between(discourse.records, two.astype(int), best, rivals)
    return found.features, found.context, pair_features(found, related, two, best, rivals)


def fit(
    weights: DiscourseWeights, questions: Question, pairs: Pairs, steps: int, seed: int
) -> tuple[DiscourseWeights, list[float]]:
    """Also gives the mean loss of each sort of item, and last that of merging."""
    rng, fitted = np.random.default_rng(seed), []
    for sort in range(len(weights.ranking.output)):
        rows = np.flatnonzero(questions.sort == sort)
        fitted.append(_fit(take(weights.ranking, sort), _ranking_loss, questions, rows, steps, rng))
    ranking = jax.tree.map(lambda *each: np.stack(each), *(layers for layers, _ in fitted))
    rows = np.arange(len(pairs.known))
    fitted.append(_fit(weights.merging, _merging_loss, pairs, rows, steps, rng))
    return DiscourseWeights(ranking, fitted[-1][0]), [loss for _, loss in fitted]


def _fit(
    layers: Layers,
    loss: Callable[[Layers, T], Array],
    examples: T,
    rows: np.ndarray,
    steps: int,
    rng: np.random.Generator,
) -> tuple[Layers, float]:
    if not len(rows):
        return layers, float("nan")
    moments, losses = optax.scale_by_adam().init(layers), []
    for step in range(steps):
        batch = take(examples, rng.choice(rows, BATCH))
        rate = RATE * min((step + 1) / 20, 1 - step / steps)
        layers, moments, value = _step(loss, layers, moments, batch, rate, PRIOR / len(rows))
        losses.append(value)
    return jax.device_get(layers), float(np.mean(losses[-max(steps // 5, 1) :]))


@partial(jax.jit, static_argnums=0)
def _step(
    loss: Callable[[Layers, T], Array],
    layers: Layers,
    moments: optax.OptState,
    batch: T,
    rate: float,
    decay: float,
) -> tuple[Layers, optax.OptState, Float[Array, ""]]:
    batch = jax.tree.map(lambda a: a.astype(jnp.float32) if a.dtype == jnp.float16 else a, batch)
    value, gradient = jax.value_and_grad(loss)(layers, batch)
    gradient = jax.tree.map(lambda slope, weight: slope + decay * weight, gradient, layers)
    change, moments = optax.scale_by_adam().update(gradient, moments)
    return jax.tree.map(lambda weight, by: weight - rate * by, layers, change), moments, value


def _ranking_loss(layers: Layers, questions: Question) -> Float[Array, ""]:
    logits = jax.vmap(partial(link_logits, layers))(questions.evidence) / TEMPERATURE
    return ranking_losses(jnp.where(questions.allowed, logits, IMPOSSIBLE), questions.right).mean()


def _merging_loss(layers: Layers, pairs: Pairs) -> Float[Array, ""]:
    logits = jax.vmap(partial(merge_logits, layers))(pairs.features, pairs.context)
    losses = optax.sigmoid_binary_cross_entropy(logits, pairs.same * 1.0)
    return (losses * pairs.known * jnp.where(pairs.same, MISSED, pairs.stakes)).sum(-1).mean()
