"""Agreement in name and gender, which the decoder weighs by rule.

The scorer learns from short texts, where a name that goes to the wrong entity costs little. In a
book that entity has then been called by the name, draws it again, and ends up as two people.
The same goes for one *she* that is given to a *he*.
"""

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from entcoref.architectures.entity_ranking.memory import Memory
from entcoref.architectures.entity_ranking.scorer import Logits
from entcoref.config import DecodingConfig
from entcoref.representation.arrays import take
from entcoref.representation.mentions import NAME, PRONOUN_KEY, Mentions
from entcoref.representation.names import Name, agreement, gender

SETTLED = 15  # mentions, or four doublings, after which a name or a gender gains no more weight
Genders = Float[Array, " slots"]


def genders_in(memory: Memory) -> Genders:
    slots = memory.slots
    return gender(memory.names, slots.keys[:, PRONOUN_KEY], slots.counts[:, PRONOUN_KEY])


def constrain(
    logits: Logits, memory: Memory, genders: Genders, mention: Mentions, decoding: DecodingConfig
) -> Logits:
    """An entity's name and gender count for more the oftener they were heard."""

    def evidence(count: Array) -> Array:
        return jnp.log2(1 + count.clip(0, SETTLED))

    names = memory.names
    agrees = agreement(mention.name, names)
    weight = jnp.where(agrees > 0, decoding.name_bonus, decoding.name_penalty)
    shift = agrees * weight * evidence(names.votes)
    alike = gender(mention.name, mention.keys[PRONOUN_KEY, None], 1.0) * genders
    shift += decoding.gender_bonus * (alike > 0) - decoding.gender_penalty * evidence(-alike)
    return Logits(logits.link + shift, logits.new, logits.coreferent + shift)


def distinct(names: Name, genders: Genders, slot: Int[Array, ""]) -> Bool[Array, " slots"]:
    """The entities that may never merge with this one."""
    return (agreement(take(names, slot), names) < 0) | (genders[slot] * genders < 0)


def named_otherwise(memory: Memory, slot: Int[Array, ""]) -> Bool[Array, " slots"]:
    """Two named things may both be *the company*, which is no sign that they are one."""
    named = memory.slots.kinds[:, NAME] > 0
    return named[slot] & named & (agreement(take(memory.names, slot), memory.names) <= 0)
