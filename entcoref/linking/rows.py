"""What is known of one entity from all the documents that have it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from entcoref.linking.profiles import Profile
from entcoref.names import spelling
from entcoref.names.gender import gender_of
from entcoref.names.matching import Match, is_acronym, match, whole_key
from entcoref.names.parsing import LEGAL_FORMS, ProperName, parse, without_owner

WITNESSES = 2  # a model's chains that must hold two unlike names, for them to be one entity's
MOST_NAMES = 30  # that a row learns
MOST_DESCRIPTIONS = 10
_USUAL = 3  # times as common as the full name that a short one must be, to come first

Item = TypeVar("Item")


@dataclass(eq=False, slots=True)
class Row:
    """Its tallies count chains, and are bounded."""

    number: int  # its place in the register
    name: ProperName  # the fullest
    is_person: bool
    id: str | None = None  # if it came from a list
    listed: tuple[ProperName, ...] = ()  # the names that the list gave it, which are not doubted
    adopted: tuple[ProperName, ...] = ()  # those of the rows that were joined to it
    names: dict[ProperName, int] = field(default_factory=dict)
    types: dict[str, int] = field(default_factory=dict)
    genders: dict[str, int] = field(default_factory=dict)
    descriptions: dict[str, int] = field(default_factory=dict)
    entities: int = 0
    mentions: int = 0
    joined_to: Row | None = None

    @classmethod
    def named(cls, number: int, names: Sequence[str], is_person: bool) -> Row:
        listed = tuple(parse(n, is_person) or ProperName(n, spelling.key(n)) for n in names)
        fuller = (each for each in listed if match(listed[0], each) == Match.SHORT)
        return cls(number, next(fuller, listed[0]), is_person, listed=listed)

    @property
    def type(self) -> str | None:
        return max(self.types, key=self.types.__getitem__, default=None)

    @property
    def gender(self) -> str | None:
        return gender_of(self.genders) if self.genders else None

    @property
    def own_names(self) -> tuple[ProperName, ...]:
        """Its name, and any others that are more than short forms of that."""
        others = (n for n in (*self.listed, *self.adopted) if match(n, self.name) != Match.SHORT)
        return self.name, *others

    def final(self) -> Row:
        """The row that this one is now a part of."""
        row = self
        while row.joined_to:
            row = row.joined_to
        return row

    def match(self, name: ProperName) -> Match:
        """How a name stands to the likest of its own."""
        return max(match(name, each) for each in self.own_names)

    def witnesses(self, name: ProperName) -> int:
        """How many of its chains had this name, in its commonest spelling."""
        key = whole_key(name)
        return max((n for each, n in self.names.items() if whole_key(each) == key), default=0)

    def shares(self, descriptions: Iterable[str]) -> int:
        """How many telling words these descriptions have in common with its own."""
        own, theirs = (spelling.stems(" ".join(each)) for each in (self.descriptions, descriptions))
        return len(own & theirs)

    def ranked_names(self) -> list[ProperName]:
        """All that it was called: first what to call it, and then the commonest.

        That is its full name, with any *Inc.*, unless a thing is far better known by a short one.
        """
        names = sorted(self.names, key=lambda name: -self.names[name])
        full = [name for name in names if match(name, self.name) == Match.SAME] or [self.name]
        formal = (n for n in full if spelling.key(n.text).rpartition(" ")[2] in LEGAL_FORMS)
        first = next(formal, full[0])
        if names and not self.is_person and not is_acronym(usual := names[0]):
            is_usual = self.witnesses(usual) > _USUAL * self.witnesses(first)
            first = usual if is_usual and match(usual, self.name) == Match.SHORT else first
        # Of *Forward Ada Holt* and *Ada Holt*, the second is the name.
        tails = (n for n in names if " " in n.key and first.key.endswith(f" {n.key}"))
        if self.is_person or without_owner(first.text) != first.text:
            first = next(tails, first)
        return [first, *names, *self.adopted]

    def learn(self, profile: Profile) -> None:
        self.entities += 1
        self.mentions += profile.mentions
        weight = WITNESSES if profile.is_annotated else 1
        _add(self.names, dict.fromkeys(profile.names, weight), MOST_NAMES)
        _add(self.types, {profile.type: 1} if profile.type else {})
        _add(self.genders, {profile.gender: 1} if profile.gender else {})
        _add(self.descriptions, dict.fromkeys(profile.descriptions, 1), MOST_DESCRIPTIONS)

    def absorb(self, other: Row) -> None:
        """Take the place of both. Of two unlike names, the commoner becomes the row's."""
        other.joined_to, second = self, other.name
        if other.entities > self.entities and self.match(other.name) < Match.SHORT:
            self.name, second = other.name, self.name
        self.id = other.id if self.id is None else self.id
        self.listed += other.listed
        self.adopted = (*self.adopted, second, *other.adopted)[:MOST_NAMES]
        self.entities += other.entities
        self.mentions += other.mentions
        _add(self.names, other.names, MOST_NAMES)
        _add(self.types, other.types)
        _add(self.genders, other.genders)
        _add(self.descriptions, other.descriptions, MOST_DESCRIPTIONS)


def _add(tally: dict[Item, int], more: Mapping[Item, int], most: int | None = None) -> None:
    """When a tally is full, the oldest of its rarest items makes room."""
    for item, count in more.items():
        if item not in tally and len(tally) == most:
            del tally[min(tally, key=tally.__getitem__)]
        tally[item] = tally.get(item, 0) + count
