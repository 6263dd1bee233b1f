"""Mention ranking: a softmax over all earlier mentions and a dummy whose score is 0."""

from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float

from entcoref.architectures.antecedents import link_to_best, presence
from entcoref.architectures.base import Architecture, Gold
from entcoref.architectures.losses import ranking_losses
from entcoref.architectures.pairs import PairScorer
from entcoref.config import DecodingConfig, NetworkConfig, refuse_linker_options
from entcoref.document import Document, Mention
from entcoref.representation.mentions import Mentions


class MentionRanker(Architecture):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        refuse_linker_options(config)
        self.pairs = PairScorer(config, rngs)

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        earlier = gold.earlier(mentions)
        right = earlier & (gold.entity == gold.entity[:, None])
        losses = ranking_losses(self.pairs(mentions, mentions, earlier), right)
        return jnp.where(mentions.valid & gold.scored, losses, 0).sum()

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        rows = ((np.arange(len(logits)), logits) for logits in self.pairs.rows(mentions))
        labels, scores = link_to_best(rows, decoding)
        return labels.tolist(), (scores * presence(mentions, decoding)).tolist()
