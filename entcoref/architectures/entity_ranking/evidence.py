"""The features of an item against each entity. None of them depends on the encoder's vectors.

So one set of weights serves every model: it takes that model's own odds as one more feature.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from entcoref.architectures.base import NONE
from entcoref.architectures.entity_ranking.discourse import ANSWERERS, Discourse, Record
from entcoref.cues.items import MARK, Cues, Voice
from entcoref.names.people import Fit
from entcoref.representation.arrays import take

Features = Float[Array, "features slots"]
_COUNTED = (
    *("person", "plural", "thing", "named", "full_name", "titled", "noun", "narrated"),
    *("narrated_name", "first", "narrating", "second", "spoke", "took_turn", "called"),
    "given_name",
)
_TIMED = "narrated", "subject", "spoken_of", "spoke", "addressed", "called", "named"
_COMPARED = "named", "narrated_name", "tagged", "person", "full_name", "titled", "given_name"
_DESCRIBING = "named", "noun", "first"
_DOUBLINGS = (2, 7), (7, 10), (10, 14)  # of an age in words: a ramp from 0 to 1 over each range
_MASCULINE = "he", "title_m", "given_m", "then_he", "noun_m"
_FEMININE = "she", "title_f", "given_f", "then_she", "noun_f"
_PAIRS = dict(zip((*_MASCULINE, "cast_m"), (*_FEMININE, "cast_f"), strict=True))
_PAIRS |= {feminine: masculine for masculine, feminine in _PAIRS.items()}
# The layers see that an item has a gender, but not which, lest they learn who acts in old novels.
_COUNTERPARTS = np.array([MARK[_PAIRS.get(each, each)] for each in MARK])
_FITS = Fit.SAME, Fit.GIVEN, Fit.SURNAME, Fit.CONFLICT
CAST_WEIGHT = 8  # a cast's gender counts as this many titles
LEAST_ODDS, LEAST_FOR_A_NAME = -24.0, -3.0  # the scorer seldom saw an *I* or a *you* get a name
STRAY = 0.04  # meetings for each use of a name, up to which they may be mistakes


class Evidence(NamedTuple):
    odds: Float[Array, "*items slots"]  # of the model's own scorer, against a new entity
    features: Float[Array, "*items features slots"]
    context: Float[Array, "*items context"]  # the same for all entities


def evidence(
    odds: Float[Array, " slots"],
    sizes: Float[Array, " slots"],
    discourse: Discourse,
    cues: Cues,
    pointed: Int[Array, " pointers"],
    weighs_gender: bool,
) -> Evidence:
    """`sizes` counts each entity's mentions. `pointed` has the slots that this item points at."""
    (records, voices), mentioned = discourse, sizes > 0
    narrating = records.often("narrating") * records.narrates
    records = records._replace(counts=records.counts.at[:, MARK["narrating"]].set(narrating))
    narrator = voices.speakers[Voice.NARRATION, 0]
    narrator = jnp.where(records.narrates[narrator], narrator, NONE)
    voices = voices._replace(
        speakers=voices.speakers.at[Voice.NARRATION].set(NONE).at[Voice.NARRATION, 0].set(narrator)
    )
    is_heard = mentioned & (~cues.is_query | cues.has("has_vector"))
    anonymous = (
        records.counts[:, _columns("named", "noun", "he", "she", "thing", "plural")].sum(-1) == 0
    )
    least = jnp.where(anonymous & cues.has("named"), LEAST_FOR_A_NAME, LEAST_ODDS)
    odds = jnp.where(is_heard, odds.clip(least), 0)
    lead = odds - jnp.where(is_heard, odds, LEAST_ODDS).max()
    own = [(odds / 8).clip(-2, 0), (odds / 4).clip(0, 3), (lead / 4).clip(-2, 0), ~mentioned]
    own.append(is_heard & (lead == 0))
    parts = jnp.concatenate(
        [
            voices.speakers[cues.voice],
            voices.speakers[Voice.QUOTATION, :3],
            voices.speakers[jnp.array([cues.outer, Voice.NARRATION]), 0],
            voices.addressees[jnp.array([cues.voice, cues.outer, Voice.QUOTATION])],
            pointed,
        ]
    )
    names, shown = _names(records, cues)
    features = [
        jnp.stack(own),
        parts[:, None] == jnp.arange(len(odds)),
        names,
        _genders(records, gender_of(cues) * weighs_gender),
        _history(records, cues.now),
    ]
    speaker, addressee = voices.speakers[cues.voice, 0], voices.addressees[cues.voice]
    quoted = jnp.array([voices.speakers[Voice.QUOTATION, 0], voices.addressees[Voice.QUOTATION]])
    is_known = jnp.array([speaker, addressee, *quoted])
    context = [
        (cues.marks * 1.0 + cues.marks[_COUNTERPARTS]) / 2,
        pointed != NONE,
        (pointed[:2, None] == quoted).ravel() & (pointed[:2] != NONE).repeat(2),
        is_known != NONE,
        (is_known != NONE) & (records.often("named")[is_known] > 0),
        jnp.array([voices.stayed, cues.role != 0, True]),
        jnp.array([(jnp.where(is_heard, odds, LEAST_ODDS).max() / 8).clip(-2, 2)]),
        shown,
    ]
    return Evidence(odds, _floats(features), _floats(context))


def gender_of(cues: Cues) -> Int[Array, ""]:
    """1 for a feminine item, -1 for a masculine one, or 0. A pronoun after it is no proof."""
    masculine, feminine = (
        cues.marks[_columns(*each[:3], each[4])].any() for each in (_MASCULINE, _FEMININE)
    )
    return feminine * 1 - masculine


def cast_gender(records: Record) -> Int[Array, "*slots"]:
    return jnp.sign(records.often("cast_f") - records.often("cast_m"))


def fits_of(records: Record, cues: Cues) -> Int[Array, "forms slots"]:
    """How each of an entity's names fits the item's, as a `Fit`."""
    same = cues.related[:, None, None] == records.forms.keys.T
    return (same * cues.fits[:, None, None]).max(0)


def could_be_one(records: Record, ids: Array, cues: Cues, one: Array) -> Bool[Array, " slots"]:
    """The entities that are worth asking about. Two people with names of their own are not.

    So the item's name must fit what both are mostly called, or one of them has no name yet, or has
    only been called by it; and they must not differ in gender, nor have met.
    """
    fits, uses = fits_of(records, cues), records.forms.counts.T
    fitting = (((fits != Fit.UNRELATED) & (fits != Fit.CONFLICT)) * uses).sum(0)
    bears = 2 * fitting > uses.sum(0)
    is_open = 2 * records.often("called") >= records.often("named")
    is_open &= records.often("narrated_name") == 0
    genders = jnp.sign(_leads(records).sum(0))
    met = take(records.met, one).of(ids + 1) + records.met.of(ids[one] + 1)
    uses_of_names = jnp.minimum(records.often("named"), records.often("named")[one])
    apart = (genders[one] * genders < 0) | (met > 2 + STRAY * uses_of_names)
    is_narrated = records.often("narrated_name") > STRAY * records.often("narrating")[one]
    apart |= records.narrates[one] & is_narrated
    apart |= records.narrates & (
        records.often("narrated_name")[one] > STRAY * records.often("narrating")
    )
    return ((bears[one] & bears) | is_open[one] | is_open) & ~apart


def between(records: Record, ids: Array, one: Array, others: Array) -> Features:
    """What bears on whether the slot `one` holds the same person as each of `others`."""
    ours, theirs = take(records, one), take(records, others)
    our_id, their_ids = ids[one] + 1, ids[others, None] + 1
    signs = [jnp.sign(_leads(each).sum(0)) for each in (take(ours, None), theirs)]
    met = ours.met.of(their_ids[:, 0]) + theirs.met.of(our_id)
    shared = jnp.minimum(ours.forms.of(theirs.forms.keys), theirs.forms.counts).sum(-1)
    least = jnp.minimum(ours.counts, theirs.counts).T[_columns(*_COMPARED)]
    features = [
        met > 0,
        _size(met),
        met / (1 + least[0]),
        shared > 0,
        shared / jnp.maximum(least[0], 1),
        *(least > 0),
        *_size(least),
        (ours.answerers == their_ids).sum(-1) / ANSWERERS,
        (theirs.answerers == our_id).sum(-1) / ANSWERERS,
        (theirs.answerers == their_ids).sum(-1) / ANSWERERS,
        (theirs.answerers != 0).sum(-1) / ANSWERERS,
        jnp.full(len(others), (ours.answerers == our_id).sum() / ANSWERERS),
        signs[0] * signs[1] > 0,
    ]
    return jnp.stack(features).astype(jnp.float32)


def _names(records: Record, cues: Cues) -> tuple[Features, Float[Array, " fits"]]:
    """For each way to fit, whether the entity has such a name, and how much it has used those."""
    fits, uses = fits_of(records, cues), records.forms.counts.T
    used = jnp.stack([((fits == each) * uses).sum(0) for each in _FITS])
    has, total = used > 0, uses.sum(0)
    unrelated = (total > 0) & ~has.any(0) & (cues.form != 0)
    latest = jnp.where(has[:3].any(0) & ~has[3], records.times[:, MARK["named"]], 0)
    features = [
        has,
        used / jnp.maximum(total, 1),
        used / jnp.maximum(used.sum(-1, keepdims=True), 1),
        jnp.stack([unrelated, (latest > 0) & (latest == latest.max()), _size(used[0])]),
    ]
    bearers = has.sum(-1)
    return _floats(features), _floats([bearers > 0, bearers > 1])


def clashes(records: Record, cues: Cues) -> Bool[Array, " slots"]:
    """Whether any kind of evidence is against the item's gender."""
    return (gender_of(cues) * _leads(records) < 0).any(0)


def _genders(records: Record, sign: Array) -> Features:
    """Each kind of evidence, for the item's gender and against it."""
    leads = sign * _leads(records)
    both = jnp.concatenate([leads, -leads]).clip(0)
    return jnp.concatenate([jnp.minimum(both, 1), _size(both)])


def _leads(records: Record) -> Float[Array, "kinds slots"]:
    """Feminine less masculine. A cast overrules the text."""
    counts = records.counts.T
    leads = counts[_columns(*_FEMININE)] - counts[_columns(*_MASCULINE)]
    cast = cast_gender(records)
    titles = np.arange(len(leads))[:, None] == _MASCULINE.index("title_m")
    return jnp.where(cast != 0, CAST_WEIGHT * cast * titles, leads).astype(jnp.float32)


def _history(records: Record, now: Array) -> Features:
    """How often each thing has happened to an entity, how long ago, and whether to it last."""
    counts, times = records.counts.T[_columns(*_COUNTED)], records.times.T
    described = times[_columns(*_DESCRIBING)].max(0, keepdims=True)
    times = jnp.concatenate([times[_columns(*_TIMED)], described])
    doublings = jnp.where(times > 0, jnp.log2(1.0 + (now - times).clip(0)), _DOUBLINGS[-1][1])
    ramps = [((stop - doublings) / (stop - start)).clip(0, 1) for start, stop in _DOUBLINGS]
    latest = (times > 0) & (times == times.max(-1, keepdims=True))
    return _floats([jnp.minimum(counts, 1), _size(counts), *ramps, latest])


def staleness(records: Record, now: Array) -> Float[Array, " slots"]:
    """From 0 to 1, as no name or noun has meant an entity for longer."""
    described = records.times[:, _columns(*_DESCRIBING)].max(-1)
    start, stop = _DOUBLINGS[1]
    return ((jnp.log2(1.0 + (now - described).clip(0)) - start) / (stop - start)).clip(0, 1)


def _size(count: Array) -> Array:
    """A count, up to a few dozen: beyond that, a book would show what no excerpt did."""
    return (jnp.log2(1.0 + count) / 5).clip(0, 1)


def _columns(*marks: str) -> np.ndarray:
    return np.array([MARK[each] for each in marks])


def _floats(parts: list[Array]) -> Array:
    return jnp.concatenate([each.astype(jnp.float32) for each in parts])
