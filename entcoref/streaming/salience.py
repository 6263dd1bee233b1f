"""How present an entity is in a conversation: the features by which `topics.py` ranks them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import log, log1p
from typing import NamedTuple

from entcoref.names import spelling
from entcoref.rewriting.chances import Features, log_odds
from entcoref.rewriting.english import DETERMINERS
from entcoref.rewriting.wording import NOUNS, POSSESSIVES, Reference, Wording
from entcoref.streaming.table import Candidate
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.names import usual_gender

MOST_CONTENDERS = 48
PARTICIPANTS = "i", "you"
_LEAST_SHARE = 0.005
_GENDERS = {"he": "masculine", "she": "feminine", "it": "neuter"}
_STOP_WORDS = listed("stop_words", language="en") | {"s"}


class Use(NamedTuple):
    """An entity's part in one turn."""

    turn: int
    speaker: str | None
    share: float  # of the turn's mentions
    pronoun: str | None  # the form of its first mention there; *i* or *you* if it has any such
    is_first: bool = False
    is_nested: bool = False  # in another mention
    is_raised: bool = False  # by a name or a bare noun, in a turn that needed no earlier one


class Contender(NamedTuple):
    """The entities that go by one name, which the model may have failed to join."""

    candidate: Candidate
    ids: frozenset[int]
    words: frozenset[str]
    uses: list[Use]
    features: Features
    group: Sequence[Candidate]

    def called_by(self, pronoun: str) -> Candidate:
        """*Owls* for *they*, and *the owl* for *it*."""
        each = self.candidate, *self.group
        return next((one for one in each if one.is_plural == (pronoun == "they")), self.candidate)


def contenders(
    candidates: Sequence[Candidate],
    uses: Mapping[int, list[Use]],
    present: Collection[int],
    now: int,
    speaker: str | None,
) -> list[Contender]:
    """The most salient candidates, and those that the model has found `present` in this turn.

    None is a speaker or a listener, or is known only from a cast or from text that was no turn.
    """
    raised = (use for each in uses.values() for use in each if _raises(use, speaker))
    found, shift = [], max((use.turn for use in raised), default=0)
    for group in _by_name(candidates):
        ids = frozenset(each.entity.id for each in group)
        used = sorted((use for id in sorted(ids) for use in uses.get(id, ())), key=lambda u: u.turn)
        best = max(group, key=lambda e: (len(_content(e.label)), e.is_name, e.entity.count))
        if used and not any(use.pronoun in PARTICIPANTS for use in used):
            features = {
                **_kind(best),
                **_history(used, now, speaker),
                **_shifts(used, shift, speaker),
            }
            found.append(Contender(best, ids, _content(best.label), used, features, group))
    found.sort(key=lambda e: (e.ids.isdisjoint(present), -e.features["share, fading slowly"]))
    found = found[:MOST_CONTENDERS]
    return [each._replace(features={**each.features, **_echoes(each, found)}) for each in found]


def _by_name(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """Those with the same words together, and *Holt* with *Ida Holt* if there is no other Holt."""
    groups: dict[frozenset[str], list[Candidate]] = defaultdict(list)
    for each in candidates:
        if words := _content(each.label):
            groups[words | {f"#{each.entity.link}"} if each.entity.link else words].append(each)
    people = [words for words, (first, *_) in groups.items() if _is_named_person(first)]
    for short in (words for words in people if len(words) == 1):
        if len(fuller := [words for words in people if short < words]) == 1:
            groups[fuller[0]] += groups.pop(short)
    return list(groups.values())


def _is_named_person(candidate: Candidate) -> bool:
    return candidate.is_name and candidate.entity.type == "person" and not candidate.is_plural


def pronoun_features(
    rivals: Sequence[Contender], pronoun: Reference, wording: Wording
) -> list[Features]:
    said = _content(wording.document.text)
    return [_for_pronoun(each, pronoun, wording, _overlap(each, said)) for each in rivals]


def _for_pronoun(
    contender: Contender, pronoun: Reference, wording: Wording, overlap: float
) -> Features:
    candidate, form = contender.called_by(pronoun.form), pronoun.form
    gender = candidate.entity.gender or usual_gender(candidate.label.split()[0])
    is_linked = pronoun.entity.id in contender.ids
    earlier = [use.pronoun for use in contender.uses if use.pronoun]
    is_person = candidate.entity.type == "person"
    is_gendered = is_person and gender in ("masculine", "feminine")
    fits = {
        "it": not (is_gendered or (candidate.is_plural and not candidate.is_name)),
        "they": candidate.is_plural or (candidate.is_name and not is_gendered),
    }.get(form, not candidate.is_plural and gender in (None, _GENDERS.get(form)))
    features = {
        **contender.features,
        "linked": is_linked,
        "score of link": is_linked * log_odds(pronoun.score),
        "same gender": gender is not None and gender == _GENDERS.get(form),
        "other gender": gender is not None and gender != _GENDERS.get(form),
        "same pronoun": form in earlier,
        "other pronoun": bool(earlier) and form not in earlier,
        "named in this turn": overlap,
        "possessive": wording.spellings[pronoun.at] in POSSESSIVES,
        "nouns before": any(e.form in NOUNS for e in wording.references_in(range(pronoun.at))),
    }
    if not fits:  # being the topic says little for what the pronoun does not agree with
        return {f"misfit: {name}": value for name, value in features.items() if value}
    return _crossed(features, "he" if form == "she" else form)


def topic_features(rivals: Sequence[Contender], wording: Wording, asks: bool) -> list[Features]:
    has_name = any(each.form == "name" for each in wording.references)
    here, said = {each.entity.id for each in wording.references}, _content(wording.document.text)
    features = (
        {
            **each.features,
            "named in this turn": _overlap(each, said),
            "another is named": has_name and here.isdisjoint(each.ids),
        }
        for each in rivals
    )
    return [_crossed(each, "question" if asks else "statement") for each in features]


def is_bare(phrase: str) -> bool:
    """Whether a noun phrase needs no context: *glass*, but not *the glass* or *other songs*."""
    first = phrase.lower().partition(" ")[0]
    return first[:1].isalpha() and first not in _STOP_WORDS | DETERMINERS


def _content(text: str) -> frozenset[str]:
    """Its words without their accents, and roughly in the singular."""
    words = (word for word in spelling.split(text) if word not in _STOP_WORDS)
    return frozenset(w[:-3] + "y" if w.endswith("ies") else w.removesuffix("s") for w in words)


def _overlap(contender: Contender, said: frozenset[str]) -> float:
    return len(contender.words & said) / len(contender.words)


def _kind(candidate: Candidate) -> Features:
    return {
        "bias": 1,
        "name": candidate.is_name,
        "name or bare noun": candidate.is_name or is_bare(candidate.label),
        "plural": candidate.is_plural,
        "indefinite": candidate.label.lower().startswith(("a ", "an ", "any ", "some ")),
        "possessed": candidate.label.lower().partition(" ")[0] in {*POSSESSIVES, "her"},
        "one word": len(_content(candidate.label)) == 1,
        "long": len(candidate.label.split()) > 6,
        f"type {candidate.entity.type}": 1,
    }


def _history(uses: Sequence[Use], now: int, speaker: str | None) -> Features:
    """A mention counts for its share of its turn, so that a long answer drowns no question."""
    own = [use for use in uses if use.speaker == speaker]
    first, last = uses[0], uses[-1]

    def faded(among: Sequence[Use], rate: float) -> float:
        return log1p(sum(use.share * rate ** (now - use.turn) for use in among))

    return {
        "share, fading slowly": faded(uses, 0.95),
        "share, fading fast": faded(uses, 0.6),
        "share of this speaker's": faded(own, 0.75),
        "share as pronoun": faded([use for use in uses if use.pronoun], 0.75),
        "turns": log1p(len({use.turn for use in uses})),
        "turns ago": log1p(now - last.turn),
        "in this turn": last.turn == now,
        "in last turn": any(use.turn == now - 1 for use in uses),
        "said by this speaker": bool(own),
        "brought up by this speaker": first.speaker == speaker,
        "opened conversation": first.turn == 1 and first.is_first,
        "first in its turn": last.is_first,
        "nested": all(use.is_nested for use in uses),
        "last share": last.share,
        # With this, the many entities of a long turn weigh no more together than those of a short.
        "log of share": log(_LEAST_SHARE + faded(uses, 0.9)),
    }


def _raises(use: Use, speaker: str | None) -> bool:
    return use.is_raised and (use.speaker == speaker or use.turn == 1)


def _shifts(uses: Sequence[Use], shift: int, speaker: str | None) -> Features:
    """`shift` is the last turn in which the speaker may have changed the topic."""
    raised = [use for use in uses if _raises(use, speaker)]
    latest = next((use for use in raised if use.turn == shift), None)
    since = [use for use in uses if use.turn >= shift]
    return {
        "raised": bool(raised),
        "raised last": bool(latest),
        "raised last, share": latest.share if latest else 0,
        "raised last, first": bool(latest and latest.is_first),
        "raised last, as title": bool(latest and latest.is_first and latest.speaker != speaker),
        "share since shift": log1p(sum(use.share for use in since)),
        "unused since shift": not since,
    }


def _echoes(contender: Contender, others: Sequence[Contender]) -> Features:
    """How often its words come in other names: *Holt* and *Holt's band* keep *Ida Holt* present."""
    rest = [each for each in others if each is not contender]
    parts = sum(len(each.uses) for each in rest if each.words < contender.words)
    wholes = [each for each in rest if each.words > contender.words]
    return {
        "its parts are named": log1p(parts),
        "part of other labels": log1p(len(wholes)),
        "part of a name": any(each.candidate.is_name for each in wholes),
    }


def _crossed(features: Features, group: str) -> dict[str, float]:
    """Each feature twice: once for all cases, and once with a weight of this group's own."""
    present = {name: float(value) for name, value in features.items() if value}
    return present | {f"{group}: {name}": value for name, value in present.items()}
