"""The people met so far, by entity: their names, their gender, and whom they are not."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from entcoref.names.people import Fit, Name, fit, spelt
from entcoref.text.lexicon.titles import TITLES

MOST_PEOPLE, MOST_NAMES, MOST_MET = 512, 8, 32
NEVER = -30.0
# Logits for a name's going to a person, by how it fits the names that they have.
_BONUS = {Fit.SAME: 8.0, Fit.GIVEN: 6.0, Fit.SURNAME: 3.0, Fit.CONFLICT: NEVER}
UNRELATED = -8.0  # for a person whose names are all others
FRESH, FADING = 1000, 1.0  # characters, and then logits for each doubling of them
_GENDERS = "masculine", "feminine"
OTHER_GENDER, ABSENT = -6.0, -3.0
SAME_GENDER = math.log(2)  # a woman is *she* twice as often as someone of unknown gender is
PATIENCE = 2  # uses of a full name, before it joins a given name to a title
MOST_DOUBLINGS = 6
SETTLED = 3  # more pronouns of one gender than of the other


@dataclass
class Person:
    names: dict[str, int] = field(default_factory=dict)  # how often each was used
    pronouns: int = 0  # *she* less *he*
    cues: int = 0  # the same, of the pronouns that follow their name, wherever those were put
    seen: int = -FRESH  # where narration last mentioned them
    described: int = 0  # where a name or a noun last meant them, in characters
    narrated: bool = False  # whether narration has named them
    met: list[int] = field(default_factory=list)  # named in one sentence with them, or answering
    answerers: list[int] = field(default_factory=list)  # who spoke next to a call of their name
    stated: str | None = None  # their gender, by a cast

    @property
    def gender(self) -> str | None:
        stated, usual = _genders(tuple(self.names))
        if self.stated or stated:
            return self.stated or stated
        # Decisions are no evidence for a name: one wrong *he* would keep every *she* away.
        lead = self.cues if self.names else self.pronouns
        return usual if abs(lead) < SETTLED * (2 if usual else 1) else _GENDERS[lead > 0]

    @property
    def is_settled(self) -> bool:
        """Whether more than a name's usual gender speaks for theirs."""
        stated, usual = _genders(tuple(self.names))
        borne_out = bool(usual and self.pronouns) and usual == _GENDERS[self.pronouns > 0]
        often = max(abs(self.cues), abs(self.pronouns)) >= SETTLED
        return bool(self.stated or stated) or borne_out or often

    def fit(self, name: Name) -> Fit:
        if str(name) in self.names:
            return Fit.SAME
        best = max((fit(name, spelt(form)) for form in self.names), default=Fit.UNRELATED)
        if best == Fit.GIVEN and name.title and TITLES[name.title].group == "mrs":
            is_known = sum(self.names.values()) >= SETTLED
            if is_known and not any(spelt(form).is_formal for form in self.names):
                return Fit.UNRELATED  # Lady Anne is not the Anne whom we have long known
        unlike = best == Fit.SURNAME and len({self.gender, name.gender} - {None}) > 1
        return Fit.CONFLICT if unlike else best

    def may_be(self, other: "Person") -> bool:
        fits = {self.fit(spelt(form)) for form in other.names}
        return Fit.CONFLICT not in fits and len({self.gender, other.gender} - {None}) < 2


class People(dict[int, Person]):
    """The one who was mentioned last comes last."""

    def touch(self, entity: int) -> Person:
        person = self[entity] = self.pop(entity) if entity in self else Person()
        if len(self) > MOST_PEOPLE:
            older = list(self)[: MOST_PEOPLE // 2]
            del self[min(older, key=lambda each: sum(self[each].names.values()))]
        return person

    def call(self, entity: int, name: Name, beside: Collection[int] = ()) -> Person:
        person = self.touch(entity)
        person.names[str(name)] = person.names.get(str(name), 0) + 1
        if len(person.names) > MOST_NAMES:
            del person.names[min(person.names, key=person.names.__getitem__)]
        self.meet(entity, beside)
        return person

    def knows(self, name: Name) -> bool:
        form = str(name)
        return any(form in person.names for person in self.values())

    def fits(self, name: Name) -> dict[int, Fit]:
        """Those whose names have anything to do with this one, the latest first."""
        found = (
            (entity, self[entity].fit(name)) for entity in reversed(self) if self[entity].names
        )
        return {entity: each for entity, each in found if each}

    def alike(self, names: Collection[Name], gender: str | None) -> set[int]:
        """Those who surely bear one of these names, and may bear them all."""
        fits = [self.fits(name) for name in names]
        found = {entity for each in fits for entity in each if each[entity] > Fit.SURNAME}
        found -= {entity for each in fits for entity in each if each[entity] == Fit.CONFLICT}
        return {e for e in found if len({self[e].gender, gender} - {None}) < 2}

    def bearer(self, name: Name, fits: dict[int, Fit]) -> int | None:
        """The one person who has been called this, unless a relative may be meant."""
        open_to = [entity for entity, each in fits.items() if each != Fit.CONFLICT]
        same = [entity for entity in open_to if fits[entity] == Fit.SAME]
        if len(same) == 1 and (not name.is_shared or open_to[0] == same[0]):
            return same[0]
        return None

    def bonuses(self, fits: dict[int, Fit]) -> dict[int, float]:
        """A weaker fit counts for nothing beside a better one."""
        best = max((each for each in fits.values() if each != Fit.CONFLICT), default=Fit.UNRELATED)
        return {entity: _BONUS[each] if each >= best else 0.0 for entity, each in fits.items()}

    def named(self, most: int) -> list[int]:
        return list(islice((entity for entity in reversed(self) if self[entity].names), most))

    def for_gender(
        self, gender: str | None, now: int, narrated: bool, most: int
    ) -> dict[int, float]:
        """Logits for *he* or *her aunt*. One whom only pronouns keep in mind fades."""
        logits = {}
        for entity in islice(reversed(self), most):
            person = self[entity]
            logit = fading(now - person.described, FRESH)
            logit += ABSENT * (narrated and now - person.seen > 2 * FRESH and person.seen > 0)
            if gender and person.gender not in (None, gender):
                logit += OTHER_GENDER if person.is_settled else OTHER_GENDER / 3
            elif gender and person.gender:
                logit += SAME_GENDER
            logits[entity] = logit
        return logits

    def called_otherwise(self, sign: int, most: int) -> dict[int, float]:
        """Logits against those whose pronouns have mostly had the other `gender_sign`."""
        leads = ((entity, -sign * self[entity].pronouns) for entity in reversed(self))
        logits = ((e, OTHER_GENDER * min(lead / SETTLED, 1)) for e, lead in leads if lead > 0)
        return dict(islice(logits, most))

    def unlike(self, name: Name, most: int) -> dict[int, float]:
        """Logits against those whom a new name hardly fits: they have others, or another gender."""

        def logit(person: Person) -> float:
            if any(spelt(form).is_formal for form in person.names) and name.is_formal:
                return NEVER
            return UNRELATED * bool(person.names or len({name.gender, person.gender} - {None}) > 1)

        logits = ((entity, logit(self[entity])) for entity in reversed(self))
        return dict(islice((pair for pair in logits if pair[1]), most))

    def halves(self, name: Name, fits: dict[int, Fit]) -> tuple[int, int] | None:
        """A full name joins the one who had its given name to the one who had its surname."""
        given = [entity for entity in fits if fits[entity] in (Fit.GIVEN, Fit.SAME)]
        if not name.parts[1:] or len(given) != 1:
            return None
        person = self[given[0]]
        kin = (e for e in fits if e != given[0] and fits[e] != Fit.GIVEN)
        family = [e for e in kin if len({self[e].gender, person.gender} - {None}) < 2]
        if len(family) != 1 or fits[family[0]] != Fit.SURNAME:
            return None
        if not self.may_merge(given[0], family[0]):
            return None
        # Mrs. Holt may be Nora Holt, or her mother. Give the two time to meet.
        is_titled = any(spelt(form).title for form in self[family[0]].names)
        return (
            None
            if is_titled and person.names.get(str(name), 0) < PATIENCE
            else (given[0], family[0])
        )

    def meet(self, one: int, others: Collection[int]) -> None:
        person = self.touch(one)
        person.met = [*dict.fromkeys([*person.met, *others])][-MOST_MET:]

    def answered(self, called: int, speaker: int) -> bool:
        """Note who spoke beside a call. True once a name that only speech uses is surely theirs."""
        person, answerer = self.get(called), self.get(speaker, Person())
        if not person or person.narrated or not person.names or called == speaker:
            return False
        person.answerers = [*person.answerers, speaker][-MOST_MET:]
        votes = Counter(person.answerers)[speaker]
        if answerer.names and any(spelt(form).is_formal for form in person.names):
            return False  # a pet name is one word
        enough = votes >= (2 if answerer.names else 1) and 3 * votes >= 2 * len(person.answerers)
        return enough and self.may_merge(called, speaker)

    def may_merge(self, one: int, other: int) -> bool:
        first, second = self.get(one, Person()), self.get(other, Person())
        return one not in second.met and other not in first.met and first.may_be(second)

    def rename(self, gone: int, into: int) -> None:
        if old := self.pop(gone, None):
            person = self.touch(into)
            person.names = dict(
                (Counter(person.names) + Counter(old.names)).most_common(MOST_NAMES)
            )
            person.pronouns += old.pronouns
            person.described = max(person.described, old.described)
            person.cues, person.seen = person.cues + old.cues, max(person.seen, old.seen)
            person.narrated |= old.narrated
            person.stated = person.stated or old.stated
            person.met = [*dict.fromkeys(person.met + old.met)][-MOST_MET:]
        for person in self.values():
            for ids in person.met, person.answerers:
                if gone in ids:
                    ids[:] = [into if each == gone else each for each in ids]


def fading(age: int, fresh: int) -> float:
    """Logits against an entity that no name or noun has meant for `age` characters."""
    return -FADING * min(math.log2(max(age / fresh, 1)), MOST_DOUBLINGS)


@lru_cache(maxsize=4 * MOST_PEOPLE)
def _genders(forms: tuple[str, ...]) -> tuple[str | None, str | None]:
    """What a title among these names states, and what a given name suggests."""
    names = [name for name in map(spelt, forms) if name.gender]
    return next((n.gender for n in names if n.title), None), names[0].gender if names else None
