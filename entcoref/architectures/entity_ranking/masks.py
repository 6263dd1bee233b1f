"""What is certain, and so no matter of weights: the layout, a cast, and grammar."""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Bool, Int

from entcoref.architectures.base import NONE
from entcoref.architectures.entity_ranking.discourse import Discourse, Record
from entcoref.architectures.entity_ranking.evidence import cast_gender, fits_of, gender_of
from entcoref.cues.items import POINTER, Cues, Sort, Voice
from entcoref.names.people import Fit


class Bounds(NamedTuple):
    slot: Int[Array, ""]  # the one that the item must take, or NONE
    twin: Int[Array, ""]  # a second that it must take, so that the two merge, or NONE
    barred: Bool[Array, " slots"]


def bounds(discourse: Discourse, cues: Cues, pointed: Int[Array, " pointers"]) -> Bounds:
    records, voices = discourse
    slots, speaker = jnp.arange(len(records.role)), voices.speakers[cues.voice, 0]
    has_role, has_label = cues.role != 0, cues.label != 0

    # One row of a cast is one entity, and so is one person of the layout. *I* is the speaker.
    other_role = has_role & (records.role != 0) & (records.role != cues.role)
    cast = _only(has_role & (records.role == cues.role))
    labelled = _only(has_label & (records.labels == cues.label).any(-1) & ~other_role)
    # *You* is the addressee, but in a talk among several where nobody was called.
    addressee = voices.addressees[cues.voice]
    is_plain = cues.has("has_addressee") | cues.has("two_party") | (cues.voice >= Voice.QUOTATION)
    is_addressee = (cues.sort == Sort.SECOND) & is_plain & ~cues.has("plural")
    speaking = jnp.where(cues.sort == Sort.FIRST, speaker, jnp.where(is_addressee, addressee, NONE))
    speaking = jnp.where(has_role | has_label, NONE, speaking)
    slot = jnp.where(cast != NONE, cast, jnp.where(labelled != NONE, labelled, speaking))

    # *You* and the addressee are not the speaker, nor is *he*. *Her sister* is not *her*.
    is_third = cues.has("he") | cues.has("she")
    is_other = (
        (cues.sort == Sort.SECOND) | cues.has("second") | (cues.is_query & ~cues.sets_speaker)
    )
    is_other |= is_third & (cues.voice != Voice.NARRATION)
    barred = other_role | (is_other & (slots == speaker)) | (slots == pointed[POINTER["owner"]])
    barred |= cues.has("took_turn") & (records.often("took_turn") > 0)
    barred |= is_third & (gender_of(cues) * cast_gender(records) < 0)
    # A narrator may have given a name, but has not been *he*, nor had a turn, nor been greeted.
    was_third = records.often("he") + records.often("she") + records.often("took_turn") > 0
    barred |= cues.has("narrating") & (was_third | (slots == addressee))

    # A row takes over only one who has borne a name of its, or a nameless narrator whom it calls.
    fits = fits_of(records, cues)
    bears = ((fits == Fit.SAME) | (fits == Fit.GIVEN)).any(0) & ~(fits == Fit.CONFLICT).any(0)
    answers = cues.has("called") & records.narrates & (records.often("named") == 0)
    barred |= has_role & ~bears & ~answers
    return Bounds(slot, jnp.where(labelled != slot, labelled, NONE), barred)


def never_one(records: Record, slot: Int[Array, ""]) -> Bool[Array, " slots"]:
    """Two rows of a cast never merge, nor two who have had turns."""
    has_role, took_turn = records.role != 0, records.often("took_turn") > 0
    return (has_role[slot] & has_role) | (took_turn[slot] & took_turn)


def _only(chosen: Bool[Array, " slots"]) -> Int[Array, ""]:
    return jnp.where(chosen.any(), chosen.argmax(), NONE)
