"""Pairs of mentions, scored as the entity ranker would score an entity of one mention."""

from collections.abc import Iterator
from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Bool, Float

from entcoref.architectures.antecedents import block_size, padded
from entcoref.architectures.entity_ranking.memory import Slot
from entcoref.architectures.entity_ranking.scorer import Scorer
from entcoref.config import NetworkConfig
from entcoref.representation.arrays import take
from entcoref.representation.mentions import IMPOSSIBLE, KINDS, Mentions


class PairScorer(nnx.Module):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        # The discourse-new prior counts earlier decisions, which pairs do not know.
        self.scorer = Scorer(replace(config, discourse_new_prior=False, kept_mentions=False), rngs)
        self.summarise = nnx.Linear(config.mention_size, config.pair_size, rngs=rngs)

    def __call__(
        self, anaphors: Mentions, antecedents: Mentions, live: Bool[Array, "anaphors antecedents"]
    ) -> Float[Array, "anaphors antecedents"]:
        """The logit of each link, against 0 for no link."""
        tally = jnp.zeros((len(live), 2, 2))
        fit = self.scorer(self.scorer.query(anaphors), self._slots(antecedents), live, tally)
        return jnp.where(live, fit.link - fit.new[:, None], IMPOSSIBLE)

    def rows(self, mentions: Mentions) -> Iterator[np.ndarray]:
        """For each mention of a document, the logits of all mentions before it.

        The triangle is computed in square tiles of one shape, and only a strip of it is held.
        """
        count, side = len(mentions.valid), block_size()
        blocks = []
        for start in range(0, count, side):
            blocks.append(jax.device_put(padded(take(mentions, slice(start, start + side)), side)))
            strip = np.hstack(jax.device_get([_tile(self, blocks[-1], each) for each in blocks]))
            for index in range(start, min(start + side, count)):
                yield strip[index - start, :index]

    def _slots(self, mentions: Mentions) -> Slot:
        # The vector stands for every representation, so the scorer is as large as the entities'.
        representations = jnp.repeat(
            mentions.vector[:, None], len(self.scorer.config.representations), 1
        )
        keys = mentions.keys[..., None]
        return Slot(
            representations=representations,
            summary=self.summarise(mentions.vector),
            kinds=jax.nn.one_hot(mentions.kind, len(KINDS)),
            keys=keys,
            counts=(keys != 0) * 1.0,
            kind=mentions.kind,
            start=mentions.start,
            end=mentions.end,
            sentence=mentions.sentence,
            speaker=mentions.speaker,
        )


@jax.jit
def _tile(scorer: PairScorer, anaphors: Mentions, antecedents: Mentions) -> Array:
    return scorer(anaphors, antecedents, anaphors.valid[:, None] & antecedents.valid)
