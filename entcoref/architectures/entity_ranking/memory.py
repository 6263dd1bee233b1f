"""The entity memory: a fixed number of slots, and what a slot keeps of its entity's mentions."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from flax import nnx
from jax.typing import DTypeLike
from jaxtyping import Array, Float, Int

from entcoref.architectures.base import NONE, Choice, Decision
from entcoref.architectures.entity_ranking.discourse import Discourse
from entcoref.config import NetworkConfig
from entcoref.representation.arrays import select, take
from entcoref.representation.mentions import KEYS, KINDS, NAME, PRONOUN, Mentions
from entcoref.representation.names import Name, renamed

LEXICON = 6  # spellings kept for each of a mention's keys
# For each of KINDS. A name outweighs a thousand pronouns, so that they cannot wash it out.
NAMING = (1.0, 0.1, 0.001, 0.001)
KEPT = 4
NAME_WORTH = 2  # against eviction, a name counts as this many more mentions


class Kept(NamedTuple):
    """Some of an entity's mentions, whole: the last two, the first, and the latest name."""

    vector: Float[Array, "*slots kept size"]
    end: Int[Array, "*slots kept"]


class Slot(NamedTuple):
    """One entity. All zeros is a free slot."""

    representations: Float[Array, "*slots representations size"]  # the GRU state, and its peers
    summary: Float[Array, "*slots pair"]  # those, as the scorer's hidden layer takes them
    kinds: Float[Array, "*slots kinds"]  # how many names, nominals, pronouns and zeros
    keys: Int[Array, "*slots keys lexicon"]
    counts: Float[Array, "*slots keys lexicon"]
    # Of its latest mention:
    kind: Int[Array, "*slots"]
    start: Int[Array, "*slots"]
    end: Int[Array, "*slots"]
    sentence: Int[Array, "*slots"]
    speaker: Int[Array, "*slots"]
    kept: Kept | None = None  # with `model.kept_mentions`

    @property
    def size(self) -> Float[Array, "*slots"]:
        return self.kinds.sum(-1)


class Memory(NamedTuple):
    slots: Slot
    names: Name
    ids: Int[Array, " slots"]
    opened: Int[Array, ""]  # entities so far, and so the next id
    tally: Float[Array, "2 2"]  # see `tally_of`
    discourse: Discourse | None = None  # with `decoding.discourse` or a cast

    @classmethod
    def empty(cls, free: Slot) -> "Memory":
        ids = jnp.zeros_like(free.kind)
        return cls(free, Name.none(len(ids)), ids, jnp.zeros((), jnp.int32), jnp.zeros((2, 2)))


class Writer(nnx.Module):
    """Adds a mention to a slot."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.config = config
        size = config.mention_size
        if "gru" in config.representations:
            self.gru = nnx.GRUCell(size, size, rngs=rngs)
        self.summarise = nnx.Linear(len(config.representations) * size, config.pair_size, rngs=rngs)

    def __call__(self, slot: Slot, mention: Mentions) -> Slot:
        kinds = slot.kinds + jax.nn.one_hot(mention.kind, len(KINDS))
        naming = jnp.array(NAMING)
        # Each representation but the GRU's moves this share of the way toward the mention.
        shares = {
            "mean": 1 / kinds.sum(),
            "last": 1.0,
            "noun": (mention.kind < PRONOUN) | (slot.kinds[NAME:PRONOUN].sum() == 0),
            "name": naming[mention.kind] / (kinds * naming).sum(),
        }
        vectors = jnp.stack(
            [
                self.gru(old, mention.vector)[0]
                if name == "gru"
                else old + shares[name] * (mention.vector - old)
                for name, old in zip(self.config.representations, slot.representations, strict=True)
            ]
        )
        kept = slot.kept and _keep(slot, slot.kept, mention)
        keys, counts = _count(slot, mention.keys)
        latest = mention.kind, mention.start, mention.end, mention.sentence, mention.speaker
        return Slot(vectors, self.summarise(vectors.ravel()), kinds, keys, counts, *latest, kept)

    def merged(self, kept: Slot, absorbed: Slot) -> Slot:
        """Two slots as one, for the noun that joined them, which renews `last` and `noun`."""
        weights = jnp.array(
            [NAMING if name == "name" else [1] * len(KINDS) for name in self.config.representations]
        )
        kinds = kept.kinds + absorbed.kinds
        share = (weights @ absorbed.kinds) / (weights @ kinds).clip(min(NAMING))
        vectors = kept.representations
        vectors += share[:, None] * (absorbed.representations - vectors)
        keys = jnp.concatenate([kept.keys, absorbed.keys], -1)
        same = keys[:, :, None] == keys[:, None]
        counts = (same * jnp.concatenate([kept.counts, absorbed.counts], -1)[:, None]).sum(-1)
        counts, commonest = jax.lax.top_k(counts * ~jnp.tril(same, -1).any(-1), LEXICON)
        keys = jnp.take_along_axis(keys, commonest, -1) * (counts > 0)
        return kept._replace(representations=vectors, kinds=kinds, keys=keys, counts=counts)

    def free(self, *shape: int) -> Slot:
        """An array of free slots."""
        config = self.config

        def zeros(*inner: int, dtype: DTypeLike = jnp.float32) -> Array:
            return jnp.zeros((*shape, *inner), dtype)

        whole = Kept(zeros(KEPT, config.mention_size), zeros(KEPT, dtype=jnp.int32))
        kept, none = whole if config.kept_mentions else None, zeros(dtype=jnp.int32)
        return Slot(
            zeros(len(config.representations), config.mention_size),
            zeros(config.pair_size),
            zeros(len(KINDS)),
            zeros(KEYS, LEXICON, dtype=jnp.int32),
            zeros(KEYS, LEXICON),
            *(none, none, none, none, none),
            kept,
        )


def remember(
    writer: Writer, memory: Memory, mention: Mentions, choice: Choice, writes: Array | bool = True
) -> tuple[Memory, Decision]:
    """Open or merge the chosen slot and, if it `writes`, add the mention. Padding does nothing."""
    old, merges = take((memory.slots, memory.names), choice.slot), choice.absorbed != NONE
    real = choice.slot != NONE
    other = take((memory.slots, memory.names), choice.absorbed)
    slot, name = jax.lax.cond(
        merges,
        lambda: (writer.merged(old[0], other[0]), renamed(old[1], other[1])),
        lambda: select(choice.opens, (writer.free(), Name.none()), old),
    )
    written = writer(slot, mention), renamed(name, mention.name)
    new = select(real, select(jnp.asarray(writes), written, (slot, name)), old)
    slots, names = jax.tree.map(
        lambda each, one: each.at[choice.slot].set(one), (memory.slots, memory.names), new
    )
    slots = slots._replace(kinds=slots.kinds.at[choice.absorbed].multiply(1.0 - merges))
    pair = memory.ids[jnp.stack([choice.slot, jnp.where(merges, choice.absorbed, choice.slot)])]
    entity = jnp.where(choice.opens, memory.opened, pair.min())  # the older id lives on
    ids = memory.ids.at[choice.slot].set(entity)
    tally = memory.tally + (real & writes) * tally_of(mention.kind, slot.size == 0)
    decision = Decision(
        jnp.where(real, entity, NONE), jnp.where(merges, pair.max(), NONE), choice.score
    )
    opened = memory.opened + choice.opens
    return Memory(slots, names, ids, opened, tally, memory.discourse), decision


def _keep(slot: Slot, kept: Kept, mention: Mentions) -> Kept:
    """An entity's first mention takes every place. A noun stands for a name until there is one."""
    names = (mention.kind == NAME) | ((mention.kind < PRONOUN) & (slot.kinds[NAME] == 0))
    takes = jnp.array([True, False, False, names]) | (slot.size == 0)
    new = jax.tree.map(lambda a: jnp.stack([a] * KEPT), Kept(mention.vector, mention.end))
    return select(takes, new, take(kept, jnp.array([0, 0, 2, 3])))


def _count(slot: Slot, keys: Int[Array, " keys"]) -> tuple[Array, Array]:
    """Count each key. A spelling that is new takes the place of the rarest."""
    known = slot.keys == keys[:, None]
    chosen = jnp.where(known, -1.0, slot.counts).argmin(-1, keepdims=True) == jnp.arange(LEXICON)
    chosen &= keys[:, None] != 0
    counts = jnp.where(chosen, known * slot.counts + 1, slot.counts)
    return jnp.where(chosen, keys[:, None], slot.keys), counts


def slot_to_evict(slots: Slot, now: Int[Array, ""]) -> Int[Array, ""]:
    """A free slot, or else the one to evict: long unmentioned, seldom mentioned and nameless."""
    return jnp.where(slots.size == 0, jnp.inf, (now - slots.start) / worth_of(slots)).argmax()


def worth_of(slots: Slot) -> Float[Array, " slots"]:
    return jnp.square(slots.size + NAME_WORTH * slots.kinds[:, NAME])


def tally_of(kind: Int[Array, "..."], opens: Array) -> Float[Array, "... 2 2"]:
    """A mention's part in counting [names and nominals, the rest] by [seen, opened an entity]."""
    sort = jax.nn.one_hot((kind >= PRONOUN) * 1, 2)
    return jnp.stack([sort, sort * opens[..., None]], -1)
