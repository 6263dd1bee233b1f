"""Cluster merging after Clark and Manning (2016): are two clusters one?

A mention ranker proposes a few antecedents for each mention, and its best links make the first
clusters. Then each link is cut in turn, and the cluster that hangs on it may merge with that of any
proposed antecedent, or stay apart. Two clusters are judged by pooling over their mention pairs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float, Int

from entcoref.architectures import antecedents
from entcoref.architectures.antecedents import block_size, document_size, padded
from entcoref.architectures.base import Architecture, Gold
from entcoref.architectures.losses import ranking_losses
from entcoref.architectures.pairs import PairScorer
from entcoref.config import DecodingConfig, NetworkConfig, linker_options
from entcoref.document import Document, Mention
from entcoref.representation.arrays import steps, take
from entcoref.representation.mentions import IMPOSSIBLE, KEYS, Mentions
from entcoref.runtime.settings import setting

DISTANCES = 3  # the steps in which the sentences between two mentions are encoded


@dataclass(frozen=True)
class Options:
    candidates: int = setting(8, 1, 64)
    members: int = setting(5, 2, 16)


class Clusters(NamedTuple):
    """For each mention, some members of the two clusters that it would belong to if cut."""

    below: Int[Array, "mentions members"]  # itself, and later mentions that hang on it
    above: Int[Array, "mentions members"]  # itself, those just before it, and the cluster's first


class ClusterMerger(Architecture):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.options = linker_options(Options, config)
        self.pairs = PairScorer(config, rngs)
        size = config.pair_size // 2
        self.anaphor = nnx.Linear(config.mention_size, 2 * size, rngs=rngs)
        self.antecedent = nnx.Linear(config.mention_size, 2 * size, rngs=rngs)
        self.relation = nnx.Linear(KEYS + 1 + DISTANCES, size, rngs=rngs)
        self.verdict = nnx.Linear(2 * size, 1, kernel_init=nnx.initializers.zeros, rngs=rngs)

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        earlier = gold.earlier(mentions)
        right = earlier & (gold.entity == gold.entity[:, None])
        logits = self.pairs(mentions, mentions, earlier)
        count = min(self.options.candidates, len(logits))
        ranked, candidates = jax.lax.top_k(jax.lax.stop_gradient(logits), count)
        clusters = clusters_of(candidates, ranked, self.options.members)
        merges = self.merges(mentions, clusters.below, clusters.above[candidates], ranked)
        proposed = jnp.take_along_axis(right, candidates, -1)
        reachable = proposed.any(-1) == right.any(-1)
        losses = ranking_losses(logits, right) + reachable * ranking_losses(merges, proposed)
        return jnp.where(mentions.valid & gold.scored, losses, 0).sum()

    def merges(
        self,
        mentions: Mentions,
        below: Int[Array, "anaphors members"],
        above: Int[Array, "anaphors candidates members"],
        ranked: Float[Array, "anaphors candidates"],
    ) -> Float[Array, "anaphors candidates"]:
        """The logit of each merge: the ranker's, corrected by what the two clusters say."""
        later, earlier = below[:, None, :, None], above[:, :, None, :]
        ours, theirs = take(mentions, later), take(mentions, earlier)
        spelt_alike = (ours.keys == theirs.keys) & (ours.keys != 0)
        speaker = (ours.speaker == theirs.speaker) & (ours.speaker != 0)
        sentences = steps(ours.sentence - theirs.sentence, DISTANCES)
        hidden = self.relation(jnp.concatenate([spelt_alike, speaker[..., None], sentences], -1))
        own, query = jnp.split(self.anaphor(mentions.vector)[later], 2, -1)
        other, key = jnp.split(self.antecedent(mentions.vector)[earlier], 2, -1)
        hidden = jax.nn.relu(2 * hidden + (own + other + query * key) / 2)
        hidden = hidden.reshape(*ranked.shape, -1, hidden.shape[-1])
        # The gradient of `max` is 0/0 where XLA computes `hidden` twice and rounds it differently.
        largest = jnp.take_along_axis(hidden, hidden.argmax(2, keepdims=True), 2)[:, :, 0]
        pooled = jnp.concatenate([largest, hidden.mean(2)], -1)
        return jnp.where(ranked > IMPOSSIBLE, ranked + self.verdict(pooled)[..., 0], IMPOSSIBLE)

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        count, side, most = len(found), block_size(), self.options.candidates
        size = document_size(count)
        candidates = np.zeros((size, most), np.int32)
        ranked = np.full((size, most), IMPOSSIBLE, np.float32)
        for index, logits in enumerate(self.pairs.rows(mentions)):
            top = np.argpartition(-logits, most)[:most] if index > most else np.arange(index)
            top = top[np.argsort(-logits[top])]
            candidates[index, : len(top)], ranked[index, : len(top)] = top, logits[top]
        below, above = jax.device_get(_clusters_of(candidates, ranked, self.options.members))
        whole = jax.device_put(padded(mentions, size))
        blocks = (slice(start, start + side) for start in range(0, count, side))
        merges = np.vstack(
            [_merges(self, whole, below[at], above[candidates[at]], ranked[at]) for at in blocks]
        )
        rows = zip(candidates, merges[:count], strict=False)
        labels, scores = antecedents.link_to_best(rows, decoding)
        return labels.tolist(), (scores * antecedents.presence(mentions, decoding)).tolist()


def clusters_of(candidates: Array, ranked: Array, members: int) -> Clusters:
    """The clusters that the best links make. A short one repeats a member to fill its row."""
    count = len(candidates)
    order = jnp.arange(count)
    parent = jnp.where(ranked[:, 0] > 0, candidates[:, 0], order)
    first = jax.lax.fori_loop(0, count.bit_length(), lambda _, up: up[up], parent)
    grouped = jnp.argsort(first, stable=True)
    previous = jnp.where(first == order, order, order.at[grouped].set(jnp.roll(grouped, 1)))
    child = jnp.full(count, count).at[parent].min(jnp.where(parent == order, count, order))
    child = jnp.where(child == count, order, child)

    def path(step: Array, length: int) -> list[Array]:
        visited = [order]
        while len(visited) < length:
            visited.append(step[visited[-1]])
        return visited

    above = [*path(previous, members - 1), first]
    return Clusters(jnp.stack(path(child, members), -1), jnp.stack(above, -1))


_clusters_of = jax.jit(clusters_of, static_argnames="members")
_merges = jax.jit(ClusterMerger.merges)
