"""From one item's logits to its slot: link, open an entity, or merge two."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from entcoref.architectures.base import NONE, Choice
from entcoref.architectures.entity_ranking.constraints import constrain, distinct, genders_in
from entcoref.architectures.entity_ranking.memory import Memory, slot_to_evict
from entcoref.architectures.entity_ranking.scorer import Logits
from entcoref.config import DecodingConfig
from entcoref.representation.mentions import IMPOSSIBLE, PRONOUN, Mentions


def choose(logits: Logits, memory: Memory, mention: Mentions, decoding: DecodingConfig) -> Choice:
    """The best entity, unless a new one is likelier."""
    link, new, coreferent = constrain(logits, memory, genders_in(memory), mention, decoding)
    chances = jax.nn.softmax(jnp.append(link, new) / decoding.temperature)
    best = link.argmax()
    opens = new >= link[best]
    rival, sure = twin(coreferent, memory, mention, best, jnp.zeros(len(link), bool))
    merges = ~opens & (sure > decoding.merge_threshold)
    slot = jnp.where(opens, slot_to_evict(memory.slots, mention.start), best)
    score = jnp.where(opens, chances[-1], chances[best] + merges * chances[rival])
    return joining(memory, slot, opens, jnp.where(merges, rival, NONE), score)


def twin(
    coreferent: Float[Array, " slots"],
    memory: Memory,
    mention: Mentions,
    best: Int[Array, ""],
    apart: Bool[Array, " slots"],
) -> tuple[Int[Array, ""], Float[Array, ""]]:
    """A name or a noun that surely belongs to two entities shows that they are one.

    Gives the likeliest second one that is not `apart`, and the chance of the less sure of the two.
    """
    apart |= distinct(memory.names, genders_in(memory), best).at[best].set(True)
    rivals = jnp.where(apart | (mention.kind >= PRONOUN), IMPOSSIBLE, coreferent)
    rival = rivals.argmax()
    return rival, jax.nn.sigmoid(jnp.minimum(coreferent[best], rivals[rival]))


def joining(memory: Memory, slot: Array, opens: Array, rival: Array, score: Array) -> Choice:
    """Of two slots that merge, the larger entity's is kept."""
    swap = (rival != NONE) & (memory.slots.size[rival] > memory.slots.size[slot])
    return Choice(jnp.where(swap, rival, slot), opens, jnp.where(swap, slot, rival), score)
