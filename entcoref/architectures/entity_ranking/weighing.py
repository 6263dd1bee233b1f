"""The learnt layers over `evidence`: which entity an item is, and whether two people are one."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from entcoref.architectures.entity_ranking.evidence import Evidence

TEMPERATURE = 1.5  # that the logits are fitted at, as the bundled models' own scorers need


class Layers(NamedTuple):
    """One hidden layer over an entity's features and the context, and a direct path beside it."""

    features: Float[Array, "*sorts hidden features"]
    context: Float[Array, "*sorts hidden context"]
    output: Float[Array, "*sorts outputs hidden"]
    direct: Float[Array, "*sorts outputs features"]

    def __call__(self, features: Array, context: Array) -> Float[Array, "outputs slots"]:
        hidden = jax.nn.relu(self.features @ features + (self.context @ context)[:, None])
        return self.output @ hidden + self.direct @ features


class DiscourseWeights(NamedTuple):
    ranking: Layers  # for each `Sort` but PLAIN
    merging: Layers


def link_logits(ranking: Layers, evidence: Evidence) -> Float[Array, " slots"]:
    """Against 0 for a new entity: the model's own odds, as far as they are trusted, and a shift."""
    trust, shift = ranking(evidence.features, evidence.context)
    return evidence.odds * (1 + jnp.tanh(trust / 2)) + TEMPERATURE * shift


def merge_logits(merging: Layers, pairs: Array, context: Array) -> Float[Array, " rivals"]:
    return merging(pairs, context)[0]


def pair_features(
    evidence: Evidence, between: Array, chances: Array, best: Array, rivals: Array
) -> Float[Array, "features rivals"]:
    """The item's evidence for both entities, and what lies `between` them."""
    ours = jnp.repeat(evidence.features[:, best, None], len(rivals), 1)
    shares = jnp.stack([jnp.full(len(rivals), chances[best]), chances[rivals]])
    return jnp.concatenate([ours, evidence.features[:, rivals], between, shares])
