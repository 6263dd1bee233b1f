"""One step of the scan when it follows the discourse: rank an item, decide, and remember."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from entcoref.architectures.base import NONE, Choice, Decision
from entcoref.architectures.entity_ranking.choice import joining, twin
from entcoref.architectures.entity_ranking.constraints import constrain, genders_in, named_otherwise
from entcoref.architectures.entity_ranking.discourse import Discourse, advance, moved
from entcoref.architectures.entity_ranking.evidence import Evidence, between, could_be_one, evidence
from entcoref.architectures.entity_ranking.masks import Bounds, bounds, never_one
from entcoref.architectures.entity_ranking.memory import Memory, Writer, remember, worth_of
from entcoref.architectures.entity_ranking.restraint import conflict, restrained
from entcoref.architectures.entity_ranking.scorer import Logits
from entcoref.architectures.entity_ranking.weighing import (
    TEMPERATURE,
    DiscourseWeights,
    link_logits,
    merge_logits,
    pair_features,
)
from entcoref.config import DecodingConfig
from entcoref.cues.items import Cues, Sort
from entcoref.representation.arrays import take
from entcoref.representation.mentions import IMPOSSIBLE, NAME, Mentions

RIVALS = 3  # the runners-up that may turn out to be the same person as the winner


class Items(NamedTuple):
    """A window's row. A query has the `Mentions` of its first *I* or *you*, if it has one."""

    mentions: Mentions
    cues: Cues


class Thread(NamedTuple):
    """What the scan carries through a window."""

    memory: Memory
    placed: Int[Array, " items"]  # the slot of each item so far

    @classmethod
    def of(cls, memory: Memory, items: Items) -> "Thread":
        return cls(memory, jnp.full_like(items.cues.sort, NONE))

    @property
    def discourse(self) -> Discourse:
        assert self.memory.discourse
        return self.memory.discourse

    def pointed(self, cues: Cues) -> Int[Array, " pointers"]:
        return jnp.where(cues.pointers == NONE, NONE, self.placed[cues.pointers])


class Ranking(NamedTuple):
    link: Float[Array, " slots"]  # against 0 for a new entity; IMPOSSIBLE where it is barred
    coreferent: Float[Array, " slots"]
    chances: Float[Array, " options"]  # of each slot, and last of a new entity
    bounds: Bounds
    evidence: Evidence | None  # without `decoding.discourse`, only a cast is applied


def rank(
    logits: Logits, thread: Thread, item: Items, weights: DiscourseWeights, decoding: DecodingConfig
) -> Ranking:
    """`logits` are those of the model's own scorer."""
    memory, discourse, (mention, cues) = thread.memory, thread.discourse, item
    pointed = thread.pointed(cues)
    link, new, coreferent = constrain(logits, memory, genders_in(memory), mention, decoding)
    link, found = link - new, None
    if decoding.discourse:
        odds, weighs_gender = logits.link - new, decoding.gender_penalty > 0
        found = evidence(odds, memory.slots.size, discourse, cues, pointed, weighs_gender)
        learnt = link_logits(take(weights.ranking, cues.sort), found)
        learnt = found.odds + restrained(learnt - found.odds, memory.slots.size, discourse, cues)
        learnt -= decoding.name_penalty * conflict(discourse.records, cues)
        link = jnp.where(cues.sort == Sort.PLAIN, link, learnt)
    else:  # a row takes over the one who has borne its name
        link = jnp.where(cues.role != 0, 1.0, link)
    certain = bounds(discourse, cues, pointed)
    link = jnp.where(held(memory) & ~certain.barred, link, IMPOSSIBLE)
    temperature = jnp.where(cues.is_query, TEMPERATURE, decoding.temperature)
    chances = jax.nn.softmax(jnp.append(link, 0) / temperature)
    return Ranking(link, coreferent, chances, certain, found)


def best_of(ranking: Ranking) -> Int[Array, ""]:
    """A slot, or NONE for a new entity."""
    best = jnp.where(ranking.link.max() > 0, ranking.link.argmax(), NONE)
    return jnp.where(ranking.bounds.slot != NONE, ranking.bounds.slot, best)


class Rivals(NamedTuple):
    slots: Int[Array, " rivals"]
    possible: Bool[Array, " rivals"]
    features: Float[Array, "features rivals"]


def rivals_of(ranking: Ranking, thread: Thread, cues: Cues, best: Int[Array, ""]) -> Rivals:
    """A name or a speaker may show that the winner and a runner-up are one person."""
    assert ranking.evidence
    records, link, slots = thread.discourse.records, ranking.link, []
    apart = never_one(records, best) | ~could_be_one(records, thread.memory.ids, cues, best)
    link = jnp.where(apart.at[best].set(True), IMPOSSIBLE, link)
    left = link
    for _ in range(RIVALS):
        slots.append(left.argmax())
        left = left.at[slots[-1]].set(2 * IMPOSSIBLE)
    rivals = jnp.stack(slots)
    possible = _may_show_a_twin(cues, best) & (link[rivals] > IMPOSSIBLE)
    related = between(records, thread.memory.ids, best, rivals)
    features = pair_features(ranking.evidence, related, ranking.chances, best, rivals)
    return Rivals(rivals, possible, features)


def _may_show_a_twin(cues: Cues, best: Int[Array, ""]) -> Bool[Array, ""]:
    return ((cues.sort == Sort.NAME) | (cues.sets_speaker & cues.is_query)) & (best != NONE)


def _likeliest_twin(
    ranking: Ranking, thread: Thread, cues: Cues, best: Int[Array, ""], weights: DiscourseWeights
) -> tuple[Int[Array, ""], Float[Array, ""]]:
    assert ranking.evidence
    rivals = rivals_of(ranking, thread, cues, best)
    logits = merge_logits(weights.merging, rivals.features, ranking.evidence.context)
    chances = jax.nn.sigmoid(logits) * rivals.possible
    return rivals.slots[chances.argmax()], chances.max()


def decide(
    ranking: Ranking,
    best: Int[Array, ""],
    thread: Thread,
    item: Items,
    weights: DiscourseWeights,
    decoding: DecodingConfig,
) -> Choice:
    """Take `best`, and merge it with a second entity if the item is surely that one too."""
    memory, (records, voices), (mention, cues) = thread.memory, thread.discourse, item
    # A description merges no character away, nor two things that have different names.
    younger = jnp.where(
        memory.ids > memory.ids[best], records.is_character, records.is_character[best]
    )
    apart = younger | ranking.bounds.barred | cues.is_query | (ranking.bounds.slot != NONE)
    apart |= (mention.kind != NAME) & named_otherwise(memory, best)
    rival, sure = twin(ranking.coreferent, memory, mention, best, apart)
    if ranking.evidence:
        other, chance = jax.lax.cond(
            _may_show_a_twin(cues, best),
            lambda: _likeliest_twin(ranking, thread, cues, best, weights),
            lambda: (rival, jnp.zeros(())),
        )
        rival, sure = jnp.where(chance > sure, other, rival), jnp.maximum(chance, sure)
    opens = best == NONE
    rival = jnp.where(~opens & (sure > decoding.merge_threshold), rival, NONE)
    score = ranking.chances[best] + (rival != NONE) * ranking.chances[rival]
    rival = jnp.where(ranking.bounds.twin != NONE, ranking.bounds.twin, rival)

    is_stated = (cues.role != 0) | ((cues.label != 0) & (opens | (ranking.bounds.slot != NONE)))
    score = jnp.where(ranking.bounds.slot != NONE, voices.scores[cues.voice], score)
    slot = jnp.where(opens, _vacant(memory, cues.now), best)
    return joining(memory, slot, opens, rival, jnp.where(is_stated, 1.0, score))


def apply(
    writer: Writer, thread: Thread, at: Int[Array, ""], item: Items, choice: Choice
) -> tuple[Thread, Decision]:
    """Write the item number `at` into the memory. A query adds no mention to its entity."""
    memory, decision = remember(writer, thread.memory, item.mentions, choice, ~item.cues.is_query)
    ids = thread.memory.ids, memory.ids
    discourse = advance(thread.discourse, item.cues, thread.pointed(item.cues), choice, ids)
    placed = moved(thread.placed, choice).at[at].set(choice.slot)
    return Thread(memory._replace(discourse=discourse), placed), decision


def held(memory: Memory) -> Bool[Array, " slots"]:
    """The slots that hold an entity, or someone who has not been mentioned yet."""
    assert memory.discourse
    records = memory.discourse.records
    is_known = records.is_stated | (records.often("named") > 0)
    return (memory.slots.size > 0) | is_known | memory.discourse.taking_part


def _vacant(memory: Memory, now: Int[Array, ""]) -> Int[Array, ""]:
    """A free slot, or the one to evict. Characters have half of the memory to themselves."""
    assert memory.discourse
    records, taken = memory.discourse.records, held(memory)
    characters = records.is_character & taken
    age = now + 1 - jnp.maximum(memory.slots.start, records.times.max(-1) - 1).clip(max=now)
    staleness = age / jnp.maximum(worth_of(memory.slots), jnp.square(1.0 + records.often("spoke")))
    spared = memory.discourse.taking_part | (characters != (2 * characters.sum() > len(taken)))
    speaks = (memory.discourse.voices.speakers[:, :1] == jnp.arange(len(taken))).any(0)
    urgency = jnp.where(speaks, -jnp.inf, jnp.where(spared, -1 / staleness, staleness))
    return jnp.where(taken, urgency, jnp.inf).argmax()
