"""Mention detection by classifying every span of a sentence, up to a width."""

from collections.abc import Mapping
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import nnx
from jaxtyping import Array, Bool, Float, Int
from numpy.typing import ArrayLike

from entcoref.config import NetworkConfig, detector_options
from entcoref.detectors.base import Coverage, Detector
from entcoref.document import Word
from entcoref.representation.mentions import IMPOSSIBLE, UNKNOWN, Spans
from entcoref.representation.words import Words
from entcoref.runtime.settings import setting


@dataclass(frozen=True)
class Options:
    width: int = setting(30, 1, 64)


class SpanDetector(Detector):
    """A span is its first word, its last word, an attention over its words, and its width."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.widest = detector_options(Options, config).width
        size = config.mention_size
        self.parts = nnx.Linear(config.word_size, 3 * size, rngs=rngs)
        self.attention = nnx.Linear(config.word_size, 1, use_bias=False, rngs=rngs)
        self.width = nnx.Param(jnp.zeros((self.widest, size)))
        self.verdict = nnx.Linear(size, 1, bias_init=nnx.initializers.constant(-4), rngs=rngs)

    def scores(self, words: Words) -> Float[Array, "places widths"]:
        """The logit of the span of each width that begins at each place."""
        last, fits = self.ends(words)
        attention = self.attention(words.vector)[last, 0][:, None]
        weights = jax.nn.softmax(jnp.where(np.tri(self.widest, dtype=bool), attention, IMPOSSIBLE))
        # The first layer is linear, so it is applied to the words and not to each of their spans.
        opening, closing, inner = jnp.split(self.parts(words.vector), 3, -1)
        hidden = opening[:, None] + closing[last] + weights @ inner[last] + 4 * self.width[...]
        return jnp.where(fits, self.verdict(jax.nn.relu(hidden))[..., 0], IMPOSSIBLE)

    def ends(
        self, words: Words
    ) -> tuple[Int[Array, "places widths"], Bool[Array, "places widths"]]:
        """The place of each span's last word, and whether the span lies within one sentence."""
        is_word = words.key != 0
        number = jnp.cumsum(is_word)[:, None] - 1 + jnp.arange(self.widest)
        last = jnp.argsort(~is_word, stable=True)[number.clip(0, len(is_word) - 1)]
        fits = is_word[:, None] & (number < is_word.sum())
        fits &= words.segment[last] == words.segment[:, None]
        return last, fits & (words.sentence[last] == words.sentence[:, None])

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        return best_spans(scores, threshold, scores.size)

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        return span_loss(self.scores(words), words, spans, coverage)


def span_loss(scores: Array, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
    width = words.position[spans.last] - words.position[spans.first]
    counted = spans.valid & (spans.zero == 0)
    target = jnp.zeros_like(scores).at[spans.first, width].max(counted * 1.0, mode="drop")
    known = (scores > IMPOSSIBLE) & coverage.complete[:, None]
    return jnp.where(known, optax.sigmoid_binary_cross_entropy(scores, target), 0).sum()


def best_spans(scores: np.ndarray, threshold: float, most: int) -> Spans:
    """At most `most` spans above the threshold, the best first, none crossing a better one."""
    firsts, widths = np.nonzero(scores > threshold)
    order = np.argsort(-scores[firsts, widths], kind="stable")
    # Of the spans that were kept: the furthest end from each word, the earliest start to each.
    furthest, earliest = list(range(len(scores))), list(range(len(scores)))
    kept: list[tuple[int, int]] = []
    for first, last in zip(firsts[order].tolist(), (firsts + widths)[order].tolist(), strict=True):
        if len(kept) == most:
            break
        runs_out = max(furthest[first + 1 : last + 1], default=last) > last
        if not runs_out and min(earliest[first:last], default=first) >= first:
            furthest[first], earliest[last] = max(furthest[first], last), min(earliest[last], first)
            kept.append((first, last))
    starts, ends = np.array(kept, int).reshape(-1, 2).T
    return overt_spans(starts, ends, scores[starts, ends - starts])


def overt_spans(
    first: ArrayLike, last: ArrayLike, logit: ArrayLike, head: ArrayLike = UNKNOWN
) -> Spans:
    """Spans with these ends. Without `head`, the network finds each one's."""
    first, last = np.asarray(first, int), np.asarray(last, int)
    none = np.zeros_like(first)
    logit = np.zeros(len(first), np.float32) + np.asarray(logit, np.float32)
    return Spans(none + np.asarray(head, int), first, last, none, none, logit, none == 0)
