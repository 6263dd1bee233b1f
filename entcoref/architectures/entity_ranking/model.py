"""Entity ranking: each mention goes to the best entity in memory, or opens a new one."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax
from flax import nnx
from jaxtyping import Array, Bool, Float, Int

from entcoref.architectures.base import Architecture, Gold
from entcoref.architectures.entity_ranking.memory import Memory, Slot, Writer, tally_of, vacancy
from entcoref.architectures.entity_ranking.scorer import Fit, Query, Scorer
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.representation.arrays import select, take
from entcoref.representation.mentions import IMPOSSIBLE, PRONOUN, PRONOUN_KEY, Mentions
from entcoref.representation.names import Name, agreement, gender, renamed

NONE = -1
WAVE = 32  # how many mentions training writes to their slots at once
REACH = 4  # how many of an entity's mentions the gradient flows back through
IMPARTIAL = 4  # the weight of treating twins alike, where giving the right answer has 1


class Choice(NamedTuple):
    slot: Int[Array, ""]
    opens: Bool[Array, ""]
    twin: Int[Array, ""]  # a slot that turns out to hold the same entity, or NONE
    score: Float[Array, ""]


class Decision(NamedTuple):
    entity: Int[Array, "*mentions"]
    absorbed: Int[Array, "*mentions"]  # an entity that is merged into `entity`, or NONE
    score: Float[Array, "*mentions"]


class EntityRanker(Architecture):
    incremental = True

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.writer = Writer(config, rngs)
        self.scorer = Scorer(config, rngs)

    # Decoding: one mention after another.

    def blank(self, slots: int) -> Memory:
        """The memory before the first word."""
        ids = jnp.zeros(slots, jnp.int32)
        opened, tally = jnp.zeros((), jnp.int32), jnp.zeros((2, 2))
        return Memory(self.writer.free(slots), Name.none(slots), ids, opened, tally)

    def read(
        self, memory: Memory, mentions: Mentions, decoding: DecodingConfig
    ) -> tuple[Memory, Decision]:
        """Decide on a window's mentions."""

        def step(memory: Memory, query: Query) -> tuple[Memory, Decision]:
            skip = Choice(jnp.int32(0), jnp.bool(False), jnp.int32(NONE), jnp.float32(0))
            choice = jax.lax.cond(
                query.mention.valid, lambda: self.choose(memory, query, decoding), lambda: skip
            )
            return self.remember(memory, query.mention, choice)

        return jax.lax.scan(step, memory, self.scorer.query(mentions))

    def fit(self, memory: Memory, query: Query) -> Fit:
        """Score one mention against every entity in memory, and against a new one."""
        live = memory.slots.size > 0
        return take(self.scorer(take(query, None), memory.slots, live[None], memory.tally[None]), 0)

    def choose(self, memory: Memory, query: Query, decoding: DecodingConfig) -> Choice:
        """The best entity, unless a new one is likelier."""
        slots = memory.slots
        genders = gender(memory.names, slots.keys[:, PRONOUN_KEY], slots.counts[:, PRONOUN_KEY])
        fit = _by_rule(self.fit(memory, query), memory.names, genders, query.mention, decoding)
        chances = jax.nn.softmax(jnp.append(fit.link, fit.new) / decoding.temperature)
        best = fit.link.argmax()
        opens = (fit.new >= fit.link[best]) | (chances[best] < decoding.link_threshold)

        # A name or a noun that surely belongs to two entities shows that they are one.
        apart = agreement(take(memory.names, best), memory.names) < 0
        apart |= genders[best] * genders < 0
        rivals = jnp.where(apart.at[best].set(True), IMPOSSIBLE, fit.same)
        rival = rivals.argmax()
        sure = jax.nn.sigmoid(jnp.minimum(fit.same[best], rivals[rival]))
        merges = ~opens & (query.mention.kind < PRONOUN) & (sure > decoding.merge_threshold)
        swap = merges & (slots.size[rival] > slots.size[best])
        kept, twin = jnp.where(swap, rival, best), jnp.where(swap, best, rival)

        return Choice(
            slot=jnp.where(opens, vacancy(slots, query.mention.start), kept),
            opens=opens,
            twin=jnp.where(merges, twin, NONE),
            score=jnp.where(opens, chances[-1], chances[best] + merges * chances[rival]),
        )

    def remember(
        self, memory: Memory, mention: Mentions, choice: Choice
    ) -> tuple[Memory, Decision]:
        """Put the mention into the chosen slot. Padding changes nothing."""
        old = take(memory.slots, choice.slot)
        merges = choice.twin != NONE
        before = old._replace(kinds=old.kinds + merges * memory.slots.kinds[choice.twin])
        new = self.writer(select(choice.opens, self.writer.free(), before), mention)
        new = select(mention.valid, new, old)
        name = select(choice.opens, Name.none(), take(memory.names, choice.slot))
        name = select(merges, renamed(name, take(memory.names, choice.twin)), name)
        slots, names = jax.tree.map(
            lambda each, one: each.at[choice.slot].set(one),
            (memory.slots, memory.names),
            (new, renamed(name, mention.name)),
        )
        slots = slots._replace(kinds=slots.kinds.at[choice.twin].multiply(1.0 - merges))
        pair = memory.ids[jnp.stack([choice.slot, jnp.where(merges, choice.twin, choice.slot)])]
        entity = jnp.where(choice.opens, memory.opened, pair.min())  # the older id lives on
        ids = memory.ids.at[choice.slot].set(entity)
        tally = memory.tally + mention.valid * tally_of(mention.kind, choice.opens)
        decision = Decision(entity, jnp.where(merges, pair.max(), NONE), choice.score)
        return Memory(slots, names, ids, memory.opened + choice.opens, tally), decision

    # Training: the decisions are known beforehand, so all mentions are scored at once.

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        fit = self.fit_all(mentions, gold)
        live = fit.link > IMPOSSIBLE
        right = live & (gold.owner == gold.entity[:, None])
        logits = jnp.column_stack([fit.link, fit.new])
        wanted = jnp.column_stack([right, ~right.any(-1)])
        ranking = jax.nn.logsumexp(logits, -1)
        ranking -= jax.nn.logsumexp(jnp.where(wanted, logits, IMPOSSIBLE), -1)
        sameness = (optax.sigmoid_binary_cross_entropy(fit.same, right * 1.0) * live).sum(-1)
        loss = jnp.where(mentions.valid & gold.scored, ranking + 0.1 * sameness, 0).sum()
        return loss if gold.twin is None else loss + _partiality(logits, mentions, gold.twin)

    def fit_all(self, mentions: Mentions, gold: Gold) -> Fit:
        """Score each mention against the slots as they stood then. Column j is mention j's slot."""
        earlier = gold.earlier(mentions)
        count = len(earlier)
        order = jnp.arange(count)
        following = jnp.where(gold.previous[:, None] == order, order[:, None], count).min(0)
        parts = tally_of(mentions.kind, gold.previous == NONE)
        tally = (earlier @ parts.reshape(count, -1)).reshape(parts.shape)
        live = earlier & (order[:, None] <= following)
        return self.scorer(self.scorer.query(mentions), self._replay(mentions, gold), live, tally)

    def _replay(self, mentions: Mentions, gold: Gold) -> Slot:
        """The slot of each mention just after it was written.

        The mentions of different entities are written side by side, with no gradient. Writing all
        of them again changes no value, and lets the gradient flow back one more mention each time.
        """
        count, first = len(gold.previous), gold.previous == NONE

        def write(writer: Writer, mentions: Mentions, slots: Slot, which: Array | slice) -> Slot:
            before = take(slots, gold.previous[which])
            before = select(first[which], writer.free(len(before.kind)), before)
            return jax.vmap(writer)(before, take(mentions, which))

        def wave(state: tuple[Slot, Array]) -> tuple[Slot, Array]:
            slots, done = state
            ready = ~done & (first | done[gold.previous])
            chosen, which = jax.lax.top_k(ready * 1.0, min(WAVE, count))
            written = write(*jax.lax.stop_gradient((self.writer, mentions)), slots, which)
            slots = jax.tree.map(lambda each, some: each.at[which].set(some), slots, written)
            return slots, done.at[which].max(chosen > 0)

        start = self.writer.free(count), ~mentions.valid
        slots, _ = jax.lax.while_loop(lambda state: ~state[1].all(), wave, start)
        return jax.lax.fori_loop(
            0, REACH, lambda _, old: write(self.writer, mentions, old, slice(None)), slots
        )


def _partiality(logits: Array, mentions: Mentions, twin: Array) -> Float[Array, ""]:
    """How far a pronoun's odds change with its gender, where nothing else does."""
    options = (logits > IMPOSSIBLE) & ((twin != NONE) & (mentions.kind == PRONOUN))[:, None]
    change = jnp.where(options, logits - logits[twin][:, jnp.append(twin, len(twin))], 0)
    mean = change.sum(-1, keepdims=True) / options.sum(-1, keepdims=True).clip(1)
    return IMPARTIAL * jnp.where(options, optax.huber_loss(change - mean), 0).sum()


def _by_rule(
    fit: Fit, names: Name, genders: Array, mention: Mentions, decoding: DecodingConfig
) -> Fit:
    """An entity's name and gender count for more the oftener they were heard."""

    def firmness(count: Array) -> Array:
        return jnp.log2(1 + count.clip(0, 15))

    agrees = agreement(mention.name, names)
    weight = jnp.where(agrees > 0, decoding.name_bonus, decoding.name_penalty)
    shift = agrees * weight * firmness(names.votes)
    alike = gender(mention.name, mention.keys[PRONOUN_KEY, None], 1.0) * genders
    shift += decoding.gender_bonus * (alike > 0) - decoding.gender_penalty * firmness(-alike)
    return Fit(fit.link + shift, fit.new, fit.same + shift)
