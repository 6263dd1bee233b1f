"""The end-to-end model of Lee and others (2017): the links decide which spans are mentions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float, Int

from entcoref.architectures import antecedents
from entcoref.architectures.antecedents import block_size, document_size, padded
from entcoref.architectures.base import Architecture, Gold
from entcoref.architectures.losses import ranking_losses
from entcoref.config import DecodingConfig, NetworkConfig, linker_options
from entcoref.detectors.base import Coverage, Detector
from entcoref.detectors.span import SpanDetector, best_spans, span_loss
from entcoref.document import Document, Mention, Word
from entcoref.encoder.subwords import key_of
from entcoref.representation.arrays import look_up, steps, take
from entcoref.representation.mentions import IMPOSSIBLE, Mentions, Spans
from entcoref.representation.names import Name
from entcoref.representation.words import Words
from entcoref.runtime.settings import setting

GENRES = 251  # rows that a genre's name is hashed into
DISTANCES, WIDTHS = 9, 5  # the steps in which each is encoded
FLAGS = 3  # of a pair: the same speaker, another speaker, and one span within the other
SPELLINGS = 3  # a span's whole string, its last word, and the word that it attends to most


@dataclass(frozen=True)
class Options:
    spans_per_word: float = setting(0.4, 0.01, 2)
    antecedents: int = setting(50, 1, 500)
    pruning: Literal["score", "distance"] = "score"
    mention_loss: float = setting(1.0, 0)
    lstm: bool = False


class SpanPruner(SpanDetector):
    """Proposes a fixed share of the best spans, however unlikely, and leaves the rest to links."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        super().__init__(config, rngs)
        self.options = linker_options(Options, config)
        if self.options.lstm:
            size = config.word_size
            self.forward = nnx.OptimizedLSTMCell(size, size // 2, rngs=rngs)
            self.backward = nnx.OptimizedLSTMCell(size, size - size // 2, rngs=rngs)

    def in_context(self, words: Words) -> Words:
        if not self.options.lstm:
            return words
        both = [_read(self.forward, words, False), _read(self.backward, words, True)]
        return words._replace(vector=words.vector + jnp.concatenate(both, -1))

    def scores(self, words: Words) -> Float[Array, "places widths"]:
        return super().scores(self.in_context(words))

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        return best_spans(scores, IMPOSSIBLE, math.ceil(self.options.spans_per_word * len(scores)))

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        return jnp.zeros(())  # the spans are scored once, in `EndToEnd.joint_loss`


class EndToEnd(Architecture):
    own_detector = SpanPruner

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.options = linker_options(Options, config)
        self.lexicon = config.lexicon
        size, pair = config.mention_size, config.pair_size
        self.project = nnx.Linear(3 * config.word_size + WIDTHS, size, rngs=rngs)
        self.norm = nnx.LayerNorm(size, rngs=rngs)
        self.probe = nnx.Linear(size, size, rngs=rngs)
        self.nearness = nnx.Param(jnp.full(DISTANCES, -0.1))
        self.spelling = nnx.Param(jnp.full(SPELLINGS, 0.25))
        self.anaphor = nnx.Linear(size, pair, rngs=rngs)
        self.antecedent = nnx.Linear(size, pair, use_bias=False, rngs=rngs)
        self.pair = nnx.Linear(
            size + DISTANCES + FLAGS + SPELLINGS, pair, use_bias=False, rngs=rngs
        )
        self.genre = nnx.Param(jnp.zeros((GENRES, pair)))
        self.verdict = nnx.Linear(pair, 1, bias_init=nnx.initializers.constant(-3), rngs=rngs)

    def describe(
        self, detector: Detector, words: Words, spans: Spans, mentions: Mentions
    ) -> Mentions:
        assert isinstance(detector, SpanPruner)
        own = self._spans(detector, detector.in_context(words), spans.first, spans.last)
        return mentions._replace(vector=own.vector, keys=own.keys)

    def joint_loss(
        self,
        detector: Detector,
        words: Words,
        spans: Spans,
        coverage: Coverage,
        mentions: Mentions,
        gold: Gold,
    ) -> Float[Array, ""]:
        assert isinstance(detector, SpanPruner)
        words = detector.in_context(words)
        scores = SpanDetector.scores(detector, words)
        first, last, logit, kept = self._pruned(scores, detector.ends(words)[0], words)

        # A span takes its labels from the gold mention that it equals, if there is one.
        equal = (first[:, None] == spans.first) & (last[:, None] == spans.last)
        equal &= spans.valid & (spans.zero == 0)
        real, match = equal.any(-1), equal.argmax(-1)
        beside = (words.segment[first, None] == words.segment[spans.first]) & spans.valid
        neighbour = beside.argmax(-1)
        kept &= beside.any(-1) & (mentions.valid[match] | ~real)
        scored = kept & jnp.where(real, gold.scored[match], coverage.complete[first])

        own = self._spans(detector, words, first, last)._replace(logit=logit, valid=kept)
        genre = jnp.zeros_like(first) if gold.genre is None else gold.genre[neighbour]
        candidates, logits = self.links(own, gold.document[neighbour], genre, jnp.arange(len(kept)))
        entity = jnp.where(real, gold.entity[match], -1)
        right = (entity[candidates] == entity[:, None]) & real[:, None] & (logits > IMPOSSIBLE)
        linking = jnp.where(scored, ranking_losses(logits, right), 0).sum()
        return linking + self.options.mention_loss * span_loss(scores, words, spans, coverage)

    def links(
        self, spans: Mentions, document: Array, genre: Array, anaphors: Int[Array, " anaphors"]
    ) -> tuple[Int[Array, "anaphors candidates"], Float[Array, "anaphors candidates"]]:
        """Each anaphor's candidates, and s(i, j) = s_m(i) + s_m(j) + s_a(i, j) for each."""
        ours = take(spans, anaphors)
        distance = anaphors[:, None] - jnp.arange(len(document))
        live = (distance > 0) & spans.valid & (document == document[anaphors, None])
        # As a log-probability, a mention score cannot make a link of two sure mentions sure.
        coarse = jax.nn.log_sigmoid(ours.logit)[:, None] + jax.nn.log_sigmoid(spans.logit)
        order = -1.0 * distance
        if self.options.pruning == "score":  # the bilinear term of Lee and others (2018)
            probes = (self.probe(ours.vector) + ours.vector) / ours.vector.shape[-1] ** 0.75
            nearness = (4 * steps(distance, DISTANCES) * self.nearness).sum(-1)
            coarse += probes @ spans.vector.T + nearness
            alike = (ours.keys[:, None] == spans.keys) & self.lexicon
            coarse += (4 * alike * self.spelling[...]).sum(-1)
            order = jax.lax.stop_gradient(coarse)
        count = min(self.options.antecedents, len(document))
        _, candidates = jax.lax.top_k(jnp.where(live, order, IMPOSSIBLE), count)
        coarse, live, distance = (
            jnp.take_along_axis(each, candidates, -1) for each in (coarse, live, distance)
        )

        theirs = take(spans, candidates)
        spoken = (ours.speaker[:, None] != 0) & (theirs.speaker != 0)
        same = ours.speaker[:, None] == theirs.speaker
        flags = jnp.stack([spoken & same, spoken & ~same, ours.start[:, None] <= theirs.end], -1)
        flags = jnp.concatenate([flags, (ours.keys[:, None] == theirs.keys) & self.lexicon], -1)
        features = [ours.vector[:, None] * theirs.vector, 4 * steps(distance, DISTANCES), 8 * flags]
        hidden = self.anaphor(ours.vector) + look_up(self.genre[...], genre[anaphors] % GENRES)
        hidden = hidden[:, None] + self.antecedent(spans.vector)[candidates]
        hidden += self.pair(jnp.concatenate(features, -1))
        fine = self.verdict(jax.nn.relu(hidden / 2))[..., 0]
        return candidates, jnp.where(live, coarse + fine, IMPOSSIBLE)

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        count, side, size = len(found), block_size(), document_size(len(found))
        genre = np.full(size, key_of(document.genre) if document.genre else 0, np.int32)
        whole = jax.device_put((padded(mentions, size), np.zeros(size, np.int32), genre))
        blocks = [_links(self, *whole, np.arange(at, at + side)) for at in range(0, count, side)]
        candidates, logits = (np.vstack(each)[:count] for each in zip(*blocks, strict=True))
        rows = zip(candidates, logits, logits > IMPOSSIBLE, strict=True)
        possible = ((c[live], s[live]) for c, s, live in rows)
        labels, scores = antecedents.link_to_best(possible, decoding)
        sure = np.array([mention.score for mention in found])
        alone = np.bincount(labels)[labels] == 1
        scores = np.where(labels == np.arange(count), scores * sure, scores)
        no_mention = alone & (sure <= decoding.mention_threshold)
        return np.where(no_mention, -1, labels).tolist(), list(scores)

    def _pruned(self, scores: Array, ends: Array, words: Words) -> tuple[Array, ...]:
        """The first and last place of the best spans in text order, their logits, and a mask."""
        share, flat = self.options.spans_per_word, scores.ravel()
        count = min(math.ceil(share * len(scores)), len(flat))
        best = jnp.argsort(-jax.lax.stop_gradient(flat))[:count]
        kept = (jnp.arange(count) < share * (words.key != 0).sum()) & (flat[best] > IMPOSSIBLE)
        first, last = best // scores.shape[1], ends.ravel()[best]
        order = jnp.lexsort((-last, first, words.segment[first], ~kept))
        return take((first, last, jnp.where(kept, flat[best], 0), kept), order)

    def _spans(self, detector: SpanPruner, words: Words, first: Array, last: Array) -> Mentions:
        """g = [first word, last word, attention head, width], projected."""
        places = jnp.arange(len(words.key))
        inside = (first[:, None] <= places) & (places <= jnp.maximum(first, last)[:, None])
        attention = detector.attention(words.vector)[:, 0]
        head = jax.nn.softmax(jnp.where(inside & (words.key != 0), attention, IMPOSSIBLE))
        start, end = words.position[first], words.position[last]
        width = steps(end - start, WIDTHS)
        parts = words.vector[first], words.vector[last], head @ words.vector, width
        vector = self.norm(self.project(jnp.concatenate(parts, -1)))
        none, sentence, speaker = jnp.zeros_like(first), words.sentence[first], words.speaker[first]
        keys = jnp.stack(
            [(inside * words.key).sum(-1), words.key[last], words.key[head.argmax(-1)]]
        )
        name = Name.none(len(first))
        return Mentions(vector, none, start, end, sentence, speaker, keys.T, none, none, name)


def _read(cell: nnx.OptimizedLSTMCell, words: Words, reverse: bool) -> Array:
    """An LSTM's outputs. As in the paper, it starts afresh in each sentence."""

    def step(state: tuple[Array, Array], word: Words) -> tuple[tuple[Array, Array], Array]:
        carry, previous = state
        sentence = jnp.stack([word.segment, word.sentence])
        new, output = cell(tuple(carry * (sentence == previous).all()), word.vector)
        is_word = word.key != 0
        carry = jnp.where(is_word, jnp.stack(new), carry)
        return (carry, jnp.where(is_word, sentence, previous)), output

    start = jnp.zeros((2, cell.hidden_features)), jnp.zeros(2, jnp.int32)
    return jax.lax.scan(step, start, words, reverse=reverse)[1]


_links = jax.jit(EndToEnd.links)
