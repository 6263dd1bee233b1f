"""Mentions are found by their heads: score each word, then point from a head to its span's ends.

That is linear in the text, and sets no limit on a mention's width.
"""

from collections.abc import Mapping

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jaxtyping import Array, Float

from entcoref.config import NetworkConfig
from entcoref.detectors.base import Coverage, Detector
from entcoref.document import Word
from entcoref.representation.mentions import IMPOSSIBLE, UNKNOWN, Spans
from entcoref.representation.words import Words

# A word can head a mention (*Ada*) and an outer one (*Ada and Charles*), and follow a dropped
# subject. Where the input has an empty node already, the question is whether that is a mention.
INNER, OUTER, DROPPED, EMPTY = range(4)
POINTER = 64
ENDS_WEIGHT = 0.5  # so that a mention's two ends together weigh as much as its head


class HeadDetector(Detector):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        size = config.word_size
        self.head = nnx.Linear(size, 4, bias_init=nnx.initializers.constant(-3), rngs=rngs)
        self.queries = nnx.LinearGeneral(size, (3, 2, POINTER + 3), rngs=rngs)
        self.keys = nnx.LinearGeneral(size, (2, POINTER), rngs=rngs)

    def scores(self, words: Words) -> Float[Array, "places 4"]:
        return self.head(words.vector)

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        head, rank = np.nonzero(scores[:, :DROPPED] > threshold)
        unknown, overt = np.full_like(head, UNKNOWN), np.zeros_like(head)
        return Spans(head, unknown, unknown, overt, rank, scores[head, rank], overt == 0)

    def zeros(self, scores: np.ndarray, given: bool) -> np.ndarray:
        return scores[:, EMPTY if given else DROPPED]

    def complete(self, words: Words, spans: Spans) -> Spans:
        first, last = self._ends(words, spans).argmax(-1)
        return spans._replace(
            first=jnp.where(spans.first == UNKNOWN, first, spans.first),
            last=jnp.where(spans.last == UNKNOWN, last, spans.last),
        )

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        counted = spans.valid & (spans.rank <= OUTER)
        target = jnp.zeros((len(words.key), 3)).at[spans.head, _channel(spans)].max(counted * 1.0)
        target = jnp.column_stack([target, coverage.empty == 1])
        complete = coverage.complete & (words.key != 0)
        known = jnp.column_stack([complete, complete, complete, coverage.empty != UNKNOWN])
        heads = optax.sigmoid_binary_cross_entropy(self.scores(words), target)
        ends = jnp.stack([spans.first, spans.last])
        chances = jax.nn.log_softmax(self._ends(words, spans))
        right = jnp.take_along_axis(chances, ends[..., None], -1)[..., 0]
        reachable = right > IMPOSSIBLE / 2  # not so for an end in another sentence
        return (heads * known).sum() - ENDS_WEIGHT * jnp.where(counted & reachable, right, 0).sum()

    def _ends(self, words: Words, spans: Spans) -> Float[Array, "2 mentions places"]:
        """Logits for each mention's first and last word."""
        channel = jax.nn.one_hot(_channel(spans), 3)
        queries = jnp.einsum("mc,mced->emd", channel, self.queries(words.vector[spans.head]))
        content, here, near, decay = jnp.split(queries, [POINTER + i for i in range(3)], -1)
        logits = jnp.einsum("emd,ped->emp", content, self.keys(words.vector)) / POINTER**0.5
        offset = words.position - words.position[spans.head, None]
        distance = jnp.abs(offset)
        logits += here * (distance == 0) + near * (distance == 1)
        logits += (decay - 1) * jnp.log1p(distance)
        zero = (spans.zero > 0)[:, None]
        sides = jnp.stack([jnp.where(zero, offset == 0, offset <= 0), zero | (offset >= 0)])
        return jnp.where(sides & words.beside(spans.head), logits, IMPOSSIBLE)


def _channel(spans: Spans) -> Array:
    return jnp.where(spans.zero > 0, DROPPED, jnp.minimum(spans.rank, OUTER))
