"""How well mentions fit entities. Training and decoding both call this."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Bool, Float

from entcoref.architectures.entity_ranking.memory import KEPT, Kept, Memory, Slot
from entcoref.config import NetworkConfig
from entcoref.representation import mentions as known
from entcoref.representation.arrays import steps, take
from entcoref.representation.mentions import HEAD_KEY, IMPOSSIBLE, KEYS, KINDS, WORD_KEYS, Mentions

HEADS = 4  # each representation is compared with a mention in this many parts
# Doublings that are told apart: see `steps`.
WORDS_APART, SENTENCES_APART, KIND_COUNT, ENTITY_SIZE = 9, 4, 3, 5
OFTEN = 8  # uses of one spelling, beyond which more count no more
# How many features each function below gives.
COUNTS = 2 * WORD_KEYS + KEYS - WORD_KEYS
PLACING, SPELLING = WORDS_APART + SENTENCES_APART + 4, 2 * COUNTS + 6
SIZING = (KIND_COUNT + 1) * len(KINDS) + ENTITY_SIZE
NEW_BIAS = 3  # an untrained scorer opens entities, as most mentions do
LEAST_LOG_RATE = -3.5  # a book opens entities more seldom than any training text


class Query(NamedTuple):
    """The part of scoring that does not depend on the memory, and so stays outside the scan."""

    mention: Mentions
    probes: Float[Array, "*mentions representations heads part"]
    hidden: Float[Array, "*mentions pair"]
    fresh: Float[Array, "*mentions pair"]
    antecedent: Float[Array, "*mentions size"] | None = None  # what a kept mention is tried against


class Products(NamedTuple):
    """All that scoring reads of the entities' vectors, which are most of the memory."""

    likeness: Float[Array, "mentions parts slots"]
    antecedents: Float[Array, "mentions kept slots"] | None


class Logits(NamedTuple):
    """Logits. `link` and `new` compete in one softmax; `coreferent` judges each slot alone."""

    link: Float[Array, "mentions slots"]
    new: Float[Array, " mentions"]
    coreferent: Float[Array, "mentions slots"]


class Scorer(nnx.Module):
    """A bilinear term for each representation, and a small network over those and features."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.config = config
        size, pair, views = config.mention_size, config.pair_size, len(config.representations)
        self.probe = nnx.Linear(size, views * size, rngs=rngs)
        self.ask = nnx.Linear(size, 2 * pair, rngs=rngs)
        features = views * HEADS + PLACING + SPELLING * config.lexicon
        self.pair = nnx.Linear(features, pair, use_bias=False, rngs=rngs)
        self.sizing = nnx.Linear(SIZING, pair, use_bias=False, rngs=rngs)
        self.verdict = nnx.Linear(pair, 2, use_bias=False, rngs=rngs)
        self.new = nnx.Linear(pair, 1, rngs=rngs)
        if config.discourse_new_prior:
            self.discourse_new = nnx.Linear(2, pair, use_bias=False, rngs=rngs)
        if config.kept_mentions:  # they begin at nothing, so a trained model can take them on
            zeros = nnx.initializers.zeros
            self.antecedent = nnx.Linear(
                size, size + WORDS_APART + KEPT, kernel_init=zeros, rngs=rngs
            )

    def query(self, mentions: Mentions) -> Query:
        count, views = len(mentions.vector), len(self.config.representations)
        probes = self.probe(mentions.vector).reshape(count, views, -1) + mentions.vector[:, None]
        hidden, fresh = jnp.split(self.ask(mentions.vector), 2, -1)
        antecedent = self.antecedent(mentions.vector) if self.config.kept_mentions else None
        return Query(mentions, probes.reshape(count, views, HEADS, -1), hidden, fresh, antecedent)

    def products(self, query: Query, slots: Slot) -> Products:
        vectors = slots.representations.reshape(len(slots.kinds), *query.probes.shape[1:])
        likeness = jnp.einsum("mthd,sthd->mths", query.probes, vectors)
        likeness = likeness.reshape(len(likeness), -1, len(vectors)) / vectors.shape[-1] ** 0.75
        if slots.kept is None or query.antecedent is None:
            return Products(likeness, None)
        size = slots.kept.vector.shape[-1]
        antecedents = jnp.einsum("md,skd->mks", query.antecedent[:, :size], slots.kept.vector)
        return Products(likeness, antecedents / size**0.5)

    def rank(self, query: Query, products: Products, memory: Memory) -> Logits:
        """One mention against every entity in memory, and against a new one."""
        query, products, live, tally = take(
            (query, products, memory.slots.size > 0, memory.tally), None
        )
        return take(self(query, memory.slots, live, tally, products), 0)

    def __call__(
        self,
        query: Query,
        slots: Slot,
        live: Bool[Array, "mentions slots"],
        tally: Float[Array, "mentions 2 2"],
        products: Products | None = None,
    ) -> Logits:
        likeness, antecedents = products or self.products(query, slots)
        likeness = likeness.swapaxes(0, 1)
        features = [likeness, _placing(query.mention, slots)]
        if self.config.lexicon:
            features.append(_spelling(query.mention, slots, live))
        # The factors of 2 give the three terms about the same spread before training.
        hidden = _across(2 * self.pair.kernel[...], jnp.concatenate(features))
        entities = slots.summary / 2 + self.sizing(_sizing(slots))
        hidden += query.hidden.T[:, :, None] / 2 + entities.T[:, None]
        if len(live) > 1:  # or a CPU's backward pass computes it again, and slowly
            hidden = jax.lax.optimization_barrier(hidden)
        link, coreferent = _across(self.verdict.kernel[...], jax.nn.relu(hidden))
        link += likeness.sum(0) * len(self.config.representations) ** -0.5
        if slots.kept and antecedents is not None:
            link += _best_antecedent(antecedents, query, slots.kept)
        fresh = query.fresh
        if self.config.discourse_new_prior:
            # A text that keeps returning to the same few entities will probably go on doing so.
            rate = (tally[..., 1] + 2) / (tally[..., 0] + 4)  # a half, before any mention
            fresh += self.discourse_new(jnp.log(rate).clip(LEAST_LOG_RATE))
        new = self.new(jax.nn.relu(fresh))[:, 0] + NEW_BIAS
        # `coreferent` starts from what ranking has learnt, and must not bend it.
        coreferent += jax.lax.stop_gradient(link - new[:, None])
        return Logits(
            jnp.where(live, link, IMPOSSIBLE), new, jnp.where(live, coreferent, IMPOSSIBLE)
        )


# Features come first and slots last, so that the compiler works on many slots at once.
Features = Float[Array, "features mentions slots"]


def _across(kernel: Array, features: Features) -> Features:
    """A linear layer on the first axis."""
    return (kernel.T @ features.reshape(len(features), -1)).reshape(-1, *features.shape[1:])


def _best_antecedent(scores: Array, query: Query, kept: Kept) -> Float[Array, "mentions slots"]:
    """Mention ranking over the kept mentions, pooled by log-mean-exp."""
    assert query.antecedent is not None
    size = kept.vector.shape[-1]
    _, nearness, place = jnp.split(query.antecedent, [size, size + WORDS_APART], -1)
    apart = steps(query.mention.start[:, None, None] - kept.end.T, WORDS_APART, 1)
    near = nearness[:, None] @ apart.reshape(len(scores), WORDS_APART, -1)
    scores += near.reshape(scores.shape) / 2 + place[:, :, None]
    return jax.nn.logsumexp(scores, 1) - jnp.log(KEPT)


def _placing(mention: Mentions, slots: Slot) -> Features:
    """Where each entity was last mentioned, and by whom."""
    gap = mention.start[:, None] - slots.end
    spoken = (mention.speaker[:, None] != 0) & (slots.speaker != 0)
    same_speaker = mention.speaker[:, None] == slots.speaker
    flags = [
        gap <= 0,
        mention.start[:, None] == slots.start,
        spoken & same_speaker,
        spoken & ~same_speaker,
    ]
    sentences = mention.sentence[:, None] - slots.sentence
    return jnp.concatenate(
        [steps(gap - 1, WORDS_APART, 0), steps(sentences, SENTENCES_APART, 0), jnp.stack(flags)]
    )


def _spelling(mention: Mentions, slots: Slot, live: Array) -> Features:
    """How often each entity has been called what the mention is called."""
    spellings, counts = jnp.moveaxis(slots.keys, 0, -1), jnp.moveaxis(slots.counts, 0, -1)

    def count(key: int, *fields: int) -> Array:
        if len(live) == 1:  # quicker to trace; for many mentions a CPU wants the terms below
            own = slice(fields[0], fields[-1] + 1)
            same = mention.keys[0, key] == spellings[own]
            return jnp.where(same, counts[own], 0).sum((0, 1))[None]
        entries = [(field, entry) for field in fields for entry in range(spellings.shape[1])]
        terms = [
            jnp.where(mention.keys[:, key, None] == spellings[e], counts[e], 0) for e in entries
        ]
        return sum(terms[1:], terms[0])

    alike = {key: count(key, key) for key in (HEAD_KEY, *range(WORD_KEYS, KEYS))}
    found = [*alike.values()]
    found += [count(key, HEAD_KEY) for key in range(1, WORD_KEYS)]
    found += [count(key, *range(1, WORD_KEYS)) for key in range(WORD_KEYS)]
    shares = []
    for key in HEAD_KEY, known.STRING_KEY, known.PRONOUN_KEY:
        # Is it this entity's usual name, and is this the entity that usually has that name?
        shares.append(alike[key] / jnp.maximum(counts[key].sum(0), 1))
        shares.append(alike[key] / jnp.maximum((alike[key] * live).max(-1, keepdims=True), 1))
    stacked = jnp.stack(found)
    saturating = [jnp.minimum(stacked, 1), jnp.minimum(stacked, OFTEN) / OFTEN]
    return jnp.concatenate([*saturating, jnp.minimum(jnp.stack(shares), 1)])


def _sizing(slots: Slot) -> Float[Array, "slots features"]:
    """How often each entity has been mentioned, and in what ways."""
    kinds = steps(slots.kinds, KIND_COUNT).reshape(len(slots.kinds), -1)
    return jnp.concatenate(
        [kinds, jax.nn.one_hot(slots.kind, len(KINDS)), steps(slots.size, ENTITY_SIZE)], -1
    )
