"""From one mention's logits to its slot: link, open an entity, or merge two."""

import jax
import jax.numpy as jnp

from entcoref.architectures.base import NONE
from entcoref.architectures.entity_ranking.constraints import constrain, distinct, genders_in
from entcoref.architectures.entity_ranking.memory import Choice, Memory, slot_to_evict
from entcoref.architectures.entity_ranking.scorer import Logits
from entcoref.config import DecodingConfig
from entcoref.representation.mentions import IMPOSSIBLE, PRONOUN, Mentions


def choose(logits: Logits, memory: Memory, mention: Mentions, decoding: DecodingConfig) -> Choice:
    """The best entity, unless a new one is likelier."""
    genders = genders_in(memory)
    link, new, coreferent = constrain(logits, memory.names, genders, mention, decoding)
    chances = jax.nn.softmax(jnp.append(link, new) / decoding.temperature)
    best = link.argmax()
    opens = (new >= link[best]) | (chances[best] < decoding.link_threshold)

    # A name or a noun that surely belongs to two entities shows that they are one.
    apart = distinct(memory.names, genders, best).at[best].set(True)
    rivals = jnp.where(apart, IMPOSSIBLE, coreferent)
    rival = rivals.argmax()
    sure = jax.nn.sigmoid(jnp.minimum(coreferent[best], rivals[rival]))
    merges = ~opens & (mention.kind < PRONOUN) & (sure > decoding.merge_threshold)
    swap = merges & (memory.slots.size[rival] > memory.slots.size[best])
    kept, absorbed = jnp.where(swap, rival, best), jnp.where(swap, best, rival)

    return Choice(
        slot=jnp.where(opens, slot_to_evict(memory.slots, mention.start), kept),
        opens=opens,
        absorbed=jnp.where(merges, absorbed, NONE),
        score=jnp.where(opens, chances[-1], chances[best] + merges * chances[rival]),
    )
