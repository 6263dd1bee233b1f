"""From one mention's logits to its slot: link, open an entity, or merge two."""

import jax
import jax.numpy as jnp

from entcoref.architectures.base import NONE
from entcoref.architectures.entity_ranking.constraints import (
    constrain,
    distinct,
    genders_in,
    named_otherwise,
)
from entcoref.architectures.entity_ranking.memory import Choice, Memory, slot_to_evict
from entcoref.architectures.entity_ranking.scorer import Logits
from entcoref.config import DecodingConfig
from entcoref.representation.mentions import EVERY, IMPOSSIBLE, NAME, PRONOUN, Mentions


def choose(logits: Logits, memory: Memory, mention: Mentions, decoding: DecodingConfig) -> Choice:
    """The best entity, unless a new one is likelier."""
    genders = genders_in(memory)
    link, new, coreferent = constrain(logits, memory, genders, mention, decoding)
    chances = jax.nn.softmax(jnp.append(link, new) / decoding.temperature)
    best = link.argmax()
    opens = new >= link[best]

    # A name or a noun that surely belongs to two entities shows that they are one.
    apart = distinct(memory.names, genders, best).at[best].set(True)
    if decoding.discourse:
        apart |= (mention.kind != NAME) & named_otherwise(memory, best)
    rivals = jnp.where(apart, IMPOSSIBLE, coreferent)
    rival = rivals.argmax()
    sure = jax.nn.sigmoid(jnp.minimum(coreferent[best], rivals[rival]))
    merges = ~opens & (mention.kind < PRONOUN) & (sure > decoding.merge_threshold)
    if mention.prior is not None:
        younger = jnp.maximum(memory.ids[best], memory.ids[rival])
        merges &= ((mention.prior.protected != younger) & (mention.prior.protected != EVERY)).all()
    swap = merges & (memory.slots.size[rival] > memory.slots.size[best])
    kept, absorbed = jnp.where(swap, rival, best), jnp.where(swap, best, rival)

    vacant = slot_to_evict(memory.slots, mention.start)
    return Choice(
        slot=jnp.where(opens, vacant, kept),
        opens=opens,
        absorbed=jnp.where(merges, absorbed, NONE),
        score=jnp.where(opens, chances[-1], chances[best] + merges * chances[rival]),
        entity=jnp.int32(NONE),
    )


def obey(memory: Memory, mention: Mentions) -> Choice:
    """The entity that the discourse has given. One that was evicted comes back under its id."""
    prior, vacant = mention.prior, slot_to_evict(memory.slots, mention.start)
    assert prior is not None
    own, other = memory.holds(prior.given), memory.holds(prior.absorbs)
    return Choice(
        slot=jnp.where(own.any(), own.argmax(), jnp.where(other.any(), other.argmax(), vacant)),
        opens=~(own | other).any(),
        absorbed=jnp.where(own.any() & other.any(), other.argmax(), NONE),
        score=jnp.float32(1),
        entity=jnp.maximum(prior.given, NONE),
    )
