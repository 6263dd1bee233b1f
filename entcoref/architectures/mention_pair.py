"""The mention-pair model of Soon and others (2001): a yes or a no for each pair on its own."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jaxtyping import Array, Bool, Float
from scipy.special import expit

from entcoref.architectures.antecedents import presence
from entcoref.architectures.base import Architecture, Gold
from entcoref.architectures.pairs import PairScorer
from entcoref.config import DecodingConfig, NetworkConfig, linker_options
from entcoref.document import Document, Mention
from entcoref.representation.mentions import Mentions
from entcoref.runtime.settings import setting

EDGES = 4  # of a mention's pairs, the likeliest so many have a say in global decoding
# Closest-first stops at the first pair that it accepts, so it must be harder to please.
THRESHOLDS = {"closest-first": 0.35, "best-first": 0.2, "global": 0.2}


@dataclass(frozen=True)
class Options:
    decoding: Literal["closest-first", "best-first", "global"] = "best-first"
    threshold: float | None = setting(None, 0.001, 0.999)
    first_mentions: bool = True


class MentionPair(Architecture):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.options = linker_options(Options, config)
        self.pairs = PairScorer(config, rngs)

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        earlier = gold.earlier(mentions)
        shown, positive = training_pairs(earlier, gold.entity, self.options.first_mentions)
        logits = self.pairs(mentions, mentions, earlier)
        losses = optax.sigmoid_binary_cross_entropy(logits, positive * 1.0)
        return jnp.where(shown & (mentions.valid & gold.scored)[:, None], losses, 0).sum()

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        rows = (expit(logits / decoding.temperature) for logits in self.pairs.rows(mentions))
        threshold = self.options.threshold or THRESHOLDS[self.options.decoding]
        threshold = max(threshold, decoding.link_threshold)
        if self.options.decoding == "global":
            labels, scores = partition(rows, threshold)
        else:
            labels, scores = link(rows, threshold, self.options.decoding == "closest-first")
        return labels, (presence(mentions, decoding) * scores).tolist()


def training_pairs(
    earlier: Bool[Array, "mentions mentions"], entity: Array, first_mentions: bool
) -> tuple[Array, Array]:
    """The pairs to learn from, and the positive ones: the closest antecedent, and all between.

    Soon and others make no pair for a mention without an antecedent. Their classifier therefore
    never learns to leave one alone, which it does here with `first_mentions`.
    """
    order = jnp.arange(len(entity))
    closest = jnp.where(earlier & (entity == entity[:, None]), order, -1).max(-1, keepdims=True)
    return earlier & (order >= closest) & ((closest >= 0) | first_mentions), order == closest


def link(
    rows: Iterable[np.ndarray], threshold: float, closest: bool
) -> tuple[list[int], list[float]]:
    """Link each mention to the closest or the best of those that the classifier accepts."""
    labels: list[int] = []
    scores = []
    for index, chances in enumerate(rows):
        accepted = np.flatnonzero(chances > threshold)[::-1]
        if len(accepted):
            chosen = accepted[0 if closest else chances[accepted].argmax()]
            labels.append(labels[chosen])
            scores.append(chances[chosen])
        else:
            labels.append(index)
            scores.append(1 - chances.max(initial=0))
    return labels, scores


def partition(rows: Iterable[np.ndarray], threshold: float) -> tuple[list[int], list[float]]:
    """Correlation clustering: a pair in one entity gains its probability less the threshold."""
    likeliest = []
    gains: list[dict[int, float]] = []
    for index, chances in enumerate(rows):
        top = np.argpartition(-chances, EDGES)[:EDGES] if index > EDGES else np.arange(index)
        likeliest.append(dict(zip(top.tolist(), chances[top].tolist(), strict=True)))
        gains.append({})
        for other, chance in likeliest[-1].items():
            gains[index][other] = gains[other][index] = chance - threshold
    labels = _contract(gains)
    seen: set[int] = set()
    scores = []
    for label, pairs in zip(labels, likeliest, strict=True):
        inside = [chance for other, chance in pairs.items() if labels[other] == label]
        opens = 1 - max(pairs.values(), default=0)
        scores.append(max(inside, default=threshold) if label in seen else opens)
        seen.add(label)
    return labels, scores


def _contract(gains: list[dict[int, float]]) -> list[int]:
    """Merge the two clusters that gain most, until none gain. The exact optimum is NP-hard."""
    labels, members = list(range(len(gains))), [[index] for index in range(len(gains))]
    heap = [(-gain, a, b) for a, row in enumerate(gains) for b, gain in row.items() if a < b]
    heapq.heapify(heap)
    while heap and heap[0][0] < 0:
        loss, kept, gone = heapq.heappop(heap)
        if gains[kept].get(gone) != -loss:
            continue  # one of the two has been merged since
        if len(members[kept]) < len(members[gone]):
            kept, gone = gone, kept
        del gains[kept][gone], gains[gone][kept]
        for other, gain in gains[gone].items():
            del gains[other][gone]
            gains[kept][other] = gains[other][kept] = gains[kept].get(other, 0) + gain
            heapq.heappush(heap, (-gains[kept][other], kept, other))
        for index in members[gone]:
            labels[index] = kept
        members[kept] += members[gone]
        gains[gone], members[gone] = {}, []
    return labels
