"""Mention detection as segmentation: a word's tag says how many mentions open and close on it.

Plain begin-inside-outside tags cannot nest, and a great many mentions lie within another.
"""

from collections.abc import Mapping

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jaxtyping import Array, Float
from scipy.special import logit, softmax

from entcoref.config import NetworkConfig, refuse_detector_options
from entcoref.detectors.base import Coverage, Detector
from entcoref.detectors.span import overt_spans
from entcoref.document import Word
from entcoref.representation.mentions import Spans
from entcoref.representation.words import Words

OPENS, CLOSES, DEPTHS = 4, 7, 9  # each counts from 0. In English, mentions pile up at their ends
_OPENED, _CLOSED = np.divmod(np.arange(OPENS * CLOSES), CLOSES)
# The depth before each tag that leads to each depth, or DEPTHS where there is none.
_BEFORE = np.arange(DEPTHS)[:, None] - _OPENED + _CLOSED
_BEFORE[(_BEFORE < 0) | (_BEFORE >= DEPTHS)] = DEPTHS


class TaggingDetector(Detector):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        refuse_detector_options(config)
        self.hidden = nnx.Linear(3 * config.word_size, config.mention_size, rngs=rngs)
        self.tags = nnx.Linear(config.mention_size, OPENS * CLOSES, rngs=rngs)

    def scores(self, words: Words) -> Float[Array, "places channels"]:
        """The logit of each tag, and then the word's sentence."""
        return jnp.column_stack([self._logits(words), words.sentence])

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        logits, sentence = scores[:, :-1], scores[:, -1]
        ends_sentence = np.append(sentence[1:] != sentence[:-1], True)
        tags = balanced_tags(logits - threshold * _OPENED, ends_sentence)
        stack: list[int] = []
        pairs: set[tuple[int, int]] = set()
        for index, tag in enumerate(tags):
            stack += [index] * _OPENED[tag]
            pairs.update((stack.pop(), index) for _ in range(_CLOSED[tag]))
        first, last = np.array(sorted(pairs), int).reshape(-1, 2).T
        chances = softmax(logits, -1)
        sure = np.minimum(chances[first] @ (_OPENED > 0), chances[last] @ (_CLOSED > 0))
        return overt_spans(first, last, logit(sure.clip(1e-6, 1 - 1e-6)))

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        counted, none = (spans.valid & (spans.zero == 0)) * 1, jnp.zeros_like(words.key)
        opens = none.at[spans.first].add(counted).clip(max=OPENS - 1)
        tags = opens * CLOSES + none.at[spans.last].add(counted).clip(max=CLOSES - 1)
        losses = optax.softmax_cross_entropy_with_integer_labels(self._logits(words), tags)
        return jnp.where((words.key != 0) & coverage.complete, losses, 0).sum()

    def _logits(self, words: Words) -> Float[Array, "places tags"]:
        """A boundary lies between two words, so a word is seen with both of its neighbours."""
        is_word = words.key != 0
        places, number = jnp.argsort(~is_word, stable=True), jnp.cumsum(is_word) - 1
        vectors = [words.vector]
        for step in -1, 1:
            other = places[(number + step) % len(places)]
            beside = is_word[other] & (words.position[other] == words.position + step)
            beside &= words.segment[other] == words.segment
            vectors.append(words.vector[other] * beside[:, None])
        return self.tags(jax.nn.gelu(self.hidden(jnp.concatenate(vectors, -1))))


def balanced_tags(logits: np.ndarray, ends_sentence: np.ndarray) -> list[int]:
    """The best tags whose brackets match within each sentence: Viterbi over the depth."""
    best = np.full(DEPTHS + 1, -np.inf)
    best[0] = 0
    choices = np.zeros((len(logits), DEPTHS), int)
    for index, row in enumerate(logits):
        totals = best[_BEFORE] + row
        choices[index], best[:DEPTHS] = totals.argmax(-1), totals.max(-1)
        if ends_sentence[index]:
            best[1:] = -np.inf
    tags, depth = [], 0
    for chosen in choices[::-1]:
        tags.append(int(chosen[depth]))
        depth = _BEFORE[depth, tags[-1]]
    return tags[::-1]
