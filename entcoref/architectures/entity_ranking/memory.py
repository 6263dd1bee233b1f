"""The entity memory: a fixed number of slots, and what a slot keeps of its entity's mentions."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Float, Int

from entcoref.config import NetworkConfig
from entcoref.representation.mentions import KEYS, KINDS, NAME, PRONOUN, Mentions
from entcoref.representation.names import Name

LEXICON = 6  # spellings kept for each of a mention's keys
# In the `name` trace a name outweighs a thousand pronouns, so that they cannot wash it out.
NAMING = (1.0, 0.1, 0.001, 0.001)


class Slot(NamedTuple):
    """One entity. All zeros is a free slot."""

    traces: Float[Array, "*slots traces size"]  # the GRU state, and the others of `model.traces`
    summary: Float[Array, "*slots pair"]  # the traces as the scorer's hidden layer takes them
    kinds: Float[Array, "*slots kinds"]  # how many names, nominals, pronouns and zeros
    keys: Int[Array, "*slots keys lexicon"]
    counts: Float[Array, "*slots keys lexicon"]
    # Of its latest mention:
    kind: Int[Array, "*slots"]
    start: Int[Array, "*slots"]
    end: Int[Array, "*slots"]
    sentence: Int[Array, "*slots"]
    speaker: Int[Array, "*slots"]

    @property
    def size(self) -> Float[Array, "*slots"]:
        return self.kinds.sum(-1)


class Memory(NamedTuple):
    slots: Slot
    names: Name
    ids: Int[Array, " slots"]
    opened: Int[Array, ""]  # entities so far, and so the next id
    tally: Float[Array, "2 2"]  # see `tally_of`


class Writer(nnx.Module):
    """Adds a mention to a slot."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.config = config
        size = config.mention_size
        if "gru" in config.traces:
            self.gru = nnx.GRUCell(size, size, rngs=rngs)
        self.summarise = nnx.Linear(len(config.traces) * size, config.pair_size, rngs=rngs)

    def __call__(self, slot: Slot, mention: Mentions) -> Slot:
        kinds = slot.kinds + jax.nn.one_hot(mention.kind, len(KINDS))
        naming = jnp.array(NAMING)
        # Each trace but the GRU's moves this share of the way toward the mention.
        shares = {
            "mean": 1 / kinds.sum(),
            "last": 1.0,
            "noun": (mention.kind < PRONOUN) | (slot.kinds[NAME:PRONOUN].sum() == 0),
            "name": naming[mention.kind] / (kinds * naming).sum(),
        }
        traces = jnp.stack(
            [
                self.gru(trace, mention.vector)[0]
                if name == "gru"
                else trace + shares[name] * (mention.vector - trace)
                for name, trace in zip(self.config.traces, slot.traces, strict=True)
            ]
        )
        keys, counts = _count(slot, mention.keys)
        latest = mention.kind, mention.start, mention.end, mention.sentence, mention.speaker
        return Slot(traces, self.summarise(traces.ravel()), kinds, keys, counts, *latest)

    def free(self, *shape: int) -> Slot:
        """An array of free slots."""
        config = self.config

        def zeros(*inner: int, dtype: Any = jnp.float32) -> Array:
            return jnp.zeros((*shape, *inner), dtype)

        return Slot(
            zeros(len(config.traces), config.mention_size),
            zeros(config.pair_size),
            zeros(len(KINDS)),
            zeros(KEYS, LEXICON, dtype=jnp.int32),
            zeros(KEYS, LEXICON),
            *(zeros(dtype=jnp.int32) for _ in range(5)),
        )


def _count(slot: Slot, keys: Int[Array, " keys"]) -> tuple[Array, Array]:
    """Count each key. A spelling that is new takes the place of the rarest."""
    known = slot.keys == keys[:, None]
    chosen = jnp.where(known, -1.0, slot.counts).argmin(-1, keepdims=True) == jnp.arange(LEXICON)
    chosen &= keys[:, None] != 0
    counts = jnp.where(chosen, known * slot.counts + 1, slot.counts)
    return jnp.where(chosen, keys[:, None], slot.keys), counts


def vacancy(slots: Slot, now: Int[Array, ""]) -> Int[Array, ""]:
    """A free slot, or else the one to evict: long unmentioned, seldom mentioned and nameless."""
    worth = jnp.square(slots.size + 2 * slots.kinds[:, NAME])
    return jnp.where(slots.size == 0, jnp.inf, (now - slots.start) / worth).argmax()


def tally_of(kind: Int[Array, "..."], opens: Array) -> Float[Array, "... 2 2"]:
    """A mention's part in counting [names and nominals, the rest] by [seen, opened an entity]."""
    sort = jax.nn.one_hot((kind >= PRONOUN) * 1, 2)
    return jnp.stack([sort, sort * opens[..., None]], -1)
