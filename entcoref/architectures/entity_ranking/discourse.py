"""What the scan remembers of the discourse: who speaks to whom, and each entity's record."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from entcoref.architectures.base import NONE, Choice
from entcoref.cues.items import EVENTS, MARK, POINTER, Cues, Sort, Voice
from entcoref.representation.arrays import select, take

FORMS, LABELS, MET, ANSWERERS = 6, 3, 12, 4  # how many of each a record holds
SPEAKERS = 4  # how many of its latest speakers a voice holds


class Tally(NamedTuple):
    """The commonest few of some keys. 0 is no key."""

    keys: Int[Array, "*slots entries"]
    counts: Int[Array, "*slots entries"]

    def of(self, key: Int[Array, "*slots"]) -> Int[Array, "*slots"]:
        return ((self.keys == key[..., None]) * self.counts).sum(-1)

    def added(self, key: Int[Array, ""]) -> "Tally":
        """A key that is new takes the place of the rarest."""
        known = self.keys == key
        chosen = jnp.where(known, -1, self.counts).argmin() == jnp.arange(len(known))
        new = Tally(jnp.full_like(self.keys, key), known * self.counts + 1)
        return select(chosen & (key != 0), new, self)

    def joined(self, other: "Tally") -> "Tally":
        keys = jnp.append(self.keys, other.keys)
        same = keys[:, None] == keys
        counts = (same * jnp.append(self.counts, other.counts)).sum(-1)
        counts, commonest = jax.lax.top_k(counts * ~jnp.tril(same, -1).any(-1), len(self.keys))
        return Tally(keys[commonest] * (counts > 0), counts)


class Record(NamedTuple):
    """What has happened to one entity. All zeros is a blank one."""

    counts: Int[Array, "*slots events"]
    times: Int[Array, "*slots events"]  # 1 more than the word at which each last happened
    forms: Tally  # its names, as hashes
    role: Int[Array, "*slots"]
    labels: Int[Array, "*slots labels"]
    # Other entities, each as 1 more than its id:
    met: Tally  # named in one sentence with it, or by it, or in an exchange with it
    answerers: Int[Array, "*slots answerers"]  # the latest who spoke next to a call of it

    def often(self, event: str) -> Int[Array, "*slots"]:
        return self.counts[..., MARK[event]]

    @property
    def is_stated(self) -> Bool[Array, "*slots"]:
        """Whether the layout or a cast has given it an identity."""
        return (self.role != 0) | (self.labels[..., 0] != 0)

    @property
    def narrates(self) -> Bool[Array, "*slots"]:
        """Not so if narration has named it as often: then its *I* was a thought, or a letter's."""
        return self.often("narrating") > self.often("narrated_name")

    @property
    def is_character(self) -> Bool[Array, "*slots"]:
        return self.is_stated | (self.often("named") + self.often("spoke") > 0)

    @classmethod
    def blank(cls, *shape: int) -> "Record":
        def zeros(*inner: int) -> Array:
            return jnp.zeros(shape + inner, jnp.int32)

        events, forms, met = zeros(len(EVENTS)), zeros(FORMS), zeros(MET)
        return cls(
            events,
            events,
            Tally(forms, forms),
            zeros(),
            zeros(LABELS),
            Tally(met, met),
            zeros(ANSWERERS),
        )


class Voices(NamedTuple):
    """Slots, or NONE, for each `Voice`."""

    speakers: Int[Array, "voices speakers"]  # the one who speaks now comes first
    addressees: Int[Array, " voices"]
    scores: Float[Array, " voices"]  # the chance that the speaker is right
    stayed: Bool[Array, ""]  # whether the latest query found the same speaker as before


class Discourse(NamedTuple):
    records: Record
    voices: Voices

    @classmethod
    def empty(cls, slots: int) -> "Discourse":
        nobody = jnp.full((len(Voice), SPEAKERS), NONE, jnp.int32)
        voices = Voices(nobody, nobody[:, 0], jnp.ones(len(Voice)), jnp.bool(False))
        return cls(Record.blank(slots), voices)

    @property
    def taking_part(self) -> Bool[Array, " slots"]:
        """The speakers and addressees, who have a slot even before their first mention."""
        slots, (speakers, addressees) = np.arange(len(self.records.role)), self.voices[:2]
        return (speakers[:, :2, None] == slots).any((0, 1)) | (addressees[:, None] == slots).any(0)


def moved(slots: Int[Array, "*any"], choice: Choice) -> Int[Array, "*any"]:
    """References to slots, after an eviction or a merge."""
    slots = jnp.where(choice.opens & (slots == choice.slot), NONE, slots)
    return jnp.where((slots == choice.absorbed) & (slots != NONE), choice.slot, slots)


def advance(
    discourse: Discourse,
    cues: Cues,
    pointed: Int[Array, " pointers"],
    choice: Choice,
    ids: tuple[Int[Array, " slots"], Int[Array, " slots"]],
) -> Discourse:
    """The discourse after an item. `ids` are the slots' entities before it, and after."""
    slot, records, (before, after) = choice.slot, discourse.records, ids
    voices = discourse.voices._replace(
        speakers=moved(discourse.voices.speakers, choice),
        addressees=moved(discourse.voices.addressees, choice),
    )
    records = jax.lax.cond(
        choice.absorbed != NONE,
        lambda: _merged(records, slot, choice.absorbed, before, after[slot]),
        lambda: records,
    )
    record = _noted(select(choice.opens, Record.blank(), take(records, slot)), cues)

    last, addressed = voices.speakers[cues.voice, 0], voices.addressees[cues.voice]
    answers = (cues.sort == Sort.SPEAKER) & (slot != last)
    in_exchange = answers & cues.has("tagged") & cues.has("after_tag")
    is_spoken = (cues.sort == Sort.NAME) & cues.has("spoken_of") & cues.has("tagged_speech")
    beside = moved(pointed[POINTER["beside"]], choice)
    met = jnp.where(in_exchange | (is_spoken & (beside == NONE)), last, beside)
    meets = (met != NONE) & (met != slot)
    record = record._replace(met=record.met.added((after[met] + 1) * meets))
    records = jax.tree.map(lambda each, one: each.at[slot].set(one), records, record)

    # Whoever speaks just after a call of a name, or just before it, may be the one who was called.
    follows_call = answers & cues.has("after_call") & (addressed != NONE)
    earlier = voices.speakers[cues.voice, 1]
    calls = (cues.sort == Sort.ADDRESSEE) & (pointed[POINTER["call"]] != NONE) & ~voices.stayed
    calls &= cues.has("after_tag") & (earlier != NONE)
    called, answerer = jnp.where(calls, slot, addressed), jnp.where(calls, earlier, slot)
    old = records.answerers[called]
    new = jnp.where(follows_call | calls, jnp.append(after[answerer] + 1, old[:-1]), old)
    records = records._replace(answerers=records.answerers.at[called].set(new))
    return Discourse(records, _voiced(voices, cues, choice))


def _noted(record: Record, cues: Cues) -> Record:
    events = cues.marks[: len(EVENTS)]
    return record._replace(
        counts=record.counts + events,
        times=jnp.where(events, cues.now + 1, record.times),
        forms=record.forms.added(cues.form),
        role=jnp.where(cues.role != 0, cues.role, record.role),
        labels=jnp.where(cues.label != 0, _first(record.labels, cues.label), record.labels),
    )


def _voiced(voices: Voices, cues: Cues, choice: Choice) -> Voices:
    here, slot = jnp.arange(len(Voice)) == cues.voice, choice.slot
    speaks, hears = here & cues.sets_speaker, here & cues.is_query & ~cues.sets_speaker
    speakers = voices.speakers[cues.voice]
    return Voices(
        jnp.where(speaks[:, None], _first(speakers, slot), voices.speakers),
        jnp.where(hears, slot, voices.addressees),
        jnp.where(speaks, choice.score, voices.scores),
        jnp.where(cues.sets_speaker & cues.is_query, speakers[0] == slot, voices.stayed),
    )


def _first(latest: Int[Array, " count"], one: Int[Array, ""]) -> Int[Array, " count"]:
    """Move one to the front of a short list, or push the last one out."""
    stays = jnp.append(False, jnp.cumsum(latest == one)[:-1] > 0)
    return jnp.where(stays, latest, jnp.append(one, latest[:-1]))


def _merged(records: Record, slot: Array, absorbed: Array, ids: Array, entity: Array) -> Record:
    one, other = take(records, slot), take(records, absorbed)

    def both(ours: Array, theirs: Array) -> Array:
        each = jnp.column_stack([ours, theirs]).ravel()
        return each[jnp.argsort(each == 0)[: len(ours)]]

    whole = Record(
        one.counts + other.counts,
        jnp.maximum(one.times, other.times),
        one.forms.joined(other.forms),
        jnp.maximum(one.role, other.role),
        both(one.labels, other.labels),
        one.met.joined(other.met),
        both(one.answerers, other.answerers),
    )
    records = jax.tree.map(
        lambda each, one: each.at[slot].set(one).at[absorbed].set(0), records, whole
    )

    def renamed(others: Array) -> Array:
        return jnp.where(
            (others == ids[slot] + 1) | (others == ids[absorbed] + 1), entity + 1, others
        )

    met = records.met._replace(keys=renamed(records.met.keys))
    return records._replace(met=met, answerers=renamed(records.answerers))
