"""Training by teacher forcing. The decisions are known, so all mentions are scored at once."""

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float

from entcoref.architectures.base import NONE, Gold
from entcoref.architectures.entity_ranking.memory import Slot, Writer, tally_of
from entcoref.architectures.entity_ranking.scorer import Logits, Scorer
from entcoref.architectures.losses import ranking_losses
from entcoref.representation.arrays import select, take
from entcoref.representation.mentions import IMPOSSIBLE, PRONOUN, Mentions

WRITES = 32  # how many mentions are written to their slots at once
TRUNCATION = 4  # how many of an entity's mentions the gradient flows back through
# The weights of the other losses, where ranking has 1.
COREFERENCE_WEIGHT = 0.1  # small, since it is summed over all slots
PAIRING_WEIGHT = 4  # chosen on WinoBias dev


def ranking_loss(logits: Logits, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
    live = logits.link > IMPOSSIBLE
    right = live & (gold.slot_entity == gold.entity[:, None])
    binary = optax.sigmoid_binary_cross_entropy(logits.coreferent, right * 1.0)
    losses = ranking_losses(logits.link - logits.new[:, None], right)
    losses += COREFERENCE_WEIGHT * (binary * live).sum(-1)
    loss = jnp.where(mentions.valid & gold.scored, losses, 0).sum()
    if gold.counterfactual is None:
        return loss
    return loss + PAIRING_WEIGHT * _logit_pairing(logits, mentions, gold.counterfactual)


def teacher_forced(writer: Writer, scorer: Scorer, mentions: Mentions, gold: Gold) -> Logits:
    """Score each mention against the slots as they stood then. Column j is mention j's slot."""
    earlier = gold.earlier(mentions)
    count = len(earlier)
    order = jnp.arange(count)
    following = jnp.where(gold.previous[:, None] == order, order[:, None], count).min(0)
    parts = tally_of(mentions.kind, gold.previous == NONE)
    tally = (earlier @ parts.reshape(count, -1)).reshape(parts.shape)
    live = earlier & (order[:, None] <= following)
    return scorer(scorer.query(mentions), _replay(writer, mentions, gold), live, tally)


def _replay(writer: Writer, mentions: Mentions, gold: Gold) -> Slot:
    """The slot of each mention just after it was written.

    The mentions of different entities are written side by side, with no gradient. Writing all
    of them again changes no value, and lets the gradient flow back one more mention each time.
    """
    count, first = len(gold.previous), gold.previous == NONE

    def write(writer: Writer, mentions: Mentions, slots: Slot, which: Array | slice) -> Slot:
        before = take(slots, gold.previous[which])
        before = select(first[which], writer.free(len(before.kind)), before)
        return jax.vmap(writer)(before, take(mentions, which))

    def write_ready(state: tuple[Slot, Array]) -> tuple[Slot, Array]:
        slots, done = state
        ready = ~done & (first | done[gold.previous])
        chosen, which = jax.lax.top_k(ready * 1.0, min(WRITES, count))
        written = write(*jax.lax.stop_gradient((writer, mentions)), slots, which)
        slots = jax.tree.map(lambda each, some: each.at[which].set(some), slots, written)
        return slots, done.at[which].max(chosen > 0)

    start = writer.free(count), ~mentions.valid
    slots, _ = jax.lax.while_loop(lambda state: ~state[1].all(), write_ready, start)
    return jax.lax.fori_loop(
        0, TRUNCATION, lambda _, old: write(writer, mentions, old, slice(None)), slots
    )


def _logit_pairing(logits: Logits, mentions: Mentions, other: Array) -> Float[Array, ""]:
    """How far a pronoun's odds change with its gender, where nothing else does."""
    ours = jnp.column_stack([logits.link, logits.new])
    options = (ours > IMPOSSIBLE) & ((other != NONE) & (mentions.kind == PRONOUN))[:, None]
    options &= jnp.append(other != NONE, True)
    change = jnp.where(options, ours - ours[other][:, jnp.append(other, len(other))], 0)
    mean = change.sum(-1, keepdims=True) / options.sum(-1, keepdims=True).clip(1)
    return jnp.where(options, optax.huber_loss(change - mean), 0).sum()
