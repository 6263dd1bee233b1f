"""Who is who across documents: each named entity is given to a known row or to a new one.

An entity joins a row at once if it has that row's name. A short form, such as a surname or an
acronym, may belong to someone who has not come yet. So unless its document says whose it is, it
waits in a row of its own, and `settle` joins that row to the one fuller name that fits.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from entcoref.linking.profiles import Profile
from entcoref.linking.rows import WITNESSES, Row
from entcoref.names.matching import (
    Match,
    is_acronym,
    is_given_name,
    match,
    near_keys,
    same_key,
    short_keys,
    whole_key,
)
from entcoref.names.parsing import KINDS, ProperName

LEAD = 4  # times as often as its rival that a row must be found, to win a short form from it
DWARFS = 5  # times as often as a fuller name that a short one must be found, to be another's
CHANCE = 0.05  # that initials fit by accident, above which they need a chain to bear them out
_COMPARED = 20  # of the rows under one key, the latest
_VAGUE_TYPES = {"abstract", "object"}  # a firm is often given these, for its product or its site


class _Index:
    def __init__(self) -> None:
        self._rows: dict[str, list[Row]] = {}

    def add(self, keys: Iterable[str], row: Row) -> None:
        for key in keys:
            if row not in (rows := self._rows.setdefault(key, []))[-_COMPARED:]:
                rows.append(row)

    def find(self, *keys: str) -> list[Row]:
        """Only a few under each key, so that a common surname does not slow everything down."""
        found = {row.final() for key in keys for row in self._rows.get(key, ())[-_COMPARED:]}
        return sorted(found, key=lambda row: row.number)

    def is_crowded(self, key: str) -> bool:
        """Whether `find` leaves some out."""
        return len(self._rows.get(key, ())) > _COMPARED


class Register:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._by_id: dict[str, Row] = {}
        self._by_name = _Index()  # under the keys of its own names
        self._by_short = _Index()  # under the short forms that those allow
        self._by_use = _Index()  # under whatever else it was called
        self._sizes: dict[str | None, list[int]] = {}  # of the rows of each type, ascending

    def enter(self, row: Row) -> Row:
        """Add a row, whose `number` must be the length of `rows`."""
        self.rows.append(row)
        if row.id is not None:
            self._by_id[row.id] = row
        self._index(row)
        return row

    def add(self, profiles: Sequence[Profile]) -> dict[int, Row]:
        """Give each entity of one document a row, and return the rows by the entities' ids."""
        rows = {}
        here = _Index()  # the longer names come first, so that a short one finds them here
        for profile in sorted(profiles, key=lambda each: -len(each.name.text)):
            row = self._known(profile, here)
            row = row or self.enter(Row(len(self.rows), profile.name, profile.is_person))
            if row.listed and not row.types and profile.is_person and not row.is_person:
                self._read_as_person(row)
            is_same = match(profile.name, row.name) == Match.SAME
            if is_same and short_keys(profile.name) > short_keys(row.name):  # now with its *Inc.*
                row.name = profile.name
                self._index(row)
            row.learn(profile)
            self._by_use.add({*map(whole_key, profile.names)} - {whole_key(row.name)}, row)
            here.add([*profile.name.key.split(), *short_keys(profile.name)], row)
            rows[profile.entity] = row
        return rows

    def settle(self) -> None:
        """Join each row that has only a short form or a second name to the row that it means."""
        self._sizes = defaultdict(list)
        for row in sorted(self.rows, key=lambda each: each.entities):
            self._sizes[row.type].append(row.entities)
        for row in sorted(self.rows, key=lambda each: -len(each.name.key)):
            if other := self._meant_by(row):
                other.absorb(row)

    def is_sure(self, row: Row, name: ProperName) -> bool:
        """Whether a name that a row's chains had may be taken for that row in any text."""
        found = max(match(name, each) for each in (row.name, *row.listed, *row.adopted))
        if found == Match.SAME:
            return True
        if is_given_name(name) or match(name, row.name) == Match.CONFLICT:
            return False
        if found == Match.SHORT:
            return True
        is_anothers = any(each is not row for each in self._by_name.find(same_key(name)))
        return not is_anothers and row.witnesses(name) >= _witnesses_needed(name, found)

    def _index(self, row: Row) -> None:
        for name in row.own_names:
            self._by_name.add(near_keys(name), row)
            self._by_short.add(short_keys(name), row)
        self._by_use.add({*map(whole_key, row.listed)} - {whole_key(row.name)}, row)

    def _read_as_person(self, row: Row) -> None:
        """A list without types did not say that this is a person, who has a surname."""
        person = Row.named(row.number, [name.text for name in row.listed], is_person=True)
        row.name, row.listed, row.is_person = person.name, person.listed, True
        self._index(row)

    def _known(self, profile: Profile, here: _Index) -> Row | None:
        """The row that an entity surely belongs to, or the one in which its short form waits."""
        name = profile.name
        if (linked := self._by_id.get(profile.link or "")) and _agree(profile, linked):
            return linked
        least = Match.PART if name.person else Match.SHORT  # here a given name is enough
        nearby = [
            r for r in here.find(same_key(name)) if _agree(profile, r) and r.match(name) >= least
        ]
        if len(nearby) == 1:
            return nearby[0]
        rows = self._by_name.find(*near_keys(name))
        if profile.descriptions:
            rows += self._by_short.find(same_key(name))
        found = {row: row.match(name) for row in rows if _agree(profile, row)}
        rivals = [row for row in found if found[row] >= Match.SHORT]
        if rivals[1:] and (described := _described(rivals, profile.descriptions)):
            return described
        same = (row for row in rivals if found[row] == Match.SAME)
        return max(same, key=lambda row: (row.type == profile.type, row.entities), default=None)

    def _meant_by(self, row: Row) -> Row | None:
        """The row with the best claim to this one's name, if no rival comes near it."""
        key = same_key(row.name)
        named = [each for each in self._by_name.find(*near_keys(row.name)) if each is not row]
        others = named + self._by_use.find(whole_key(row.name))
        # Where *China* is a place, China as a team or a government is not *China Airlines*.
        is_taken = any(
            each.witnesses(row.name) and not _agree(row, each) and each.type != row.type
            for each in others
        )
        if self._by_short.is_crowded(key):
            others = [] if self._by_use.is_crowded(whole_key(row.name)) else others
        else:
            others += self._by_short.find(key)
        others = [each for each in others if each is not row and _agree(row, each)]
        claims = +Counter({each: self._claim(each, row, is_taken) for each in others})
        (best, most), (_, second), *_ = [*claims.most_common(2), (None, 0), (None, 0)]
        meant = _described(claims, row.descriptions) or (best if most >= LEAD * second else None)
        return meant if meant and None in (row.id, meant.id) else None  # two listed rows stay two

    def _claim(self, other: Row, row: Row, is_taken: bool) -> int:
        """How strongly `other` claims the name of `row` as one of its own; 0 for not at all."""
        name = row.name
        found, witnesses = other.match(name), other.witnesses(name)
        if found == Match.SAME or any(match(name, each) == Match.SAME for each in other.listed):
            return LEAD * other.entities
        if found == Match.CONFLICT or is_given_name(name):
            return 0
        if found < Match.SHORT:  # only chains tell that *Holland* is *the Netherlands*
            needed = _witnesses_needed(name, found)
            return LEAD * witnesses if witnesses >= max(needed, row.entities / DWARFS) else 0
        # A hundred Londons are not the one *London, Ontario*, but a hundred NASAs are the agency.
        has_namesakes = (name.person or other.name.qualifier) and not is_acronym(name)
        if row.entities > DWARFS * other.entities and (has_namesakes or not witnesses):
            return 0
        if witnesses:
            return LEAD * other.entities
        types_differ = row.type and other.type and row.type != other.type
        return 0 if is_taken or types_differ or self._is_chance(name, other) else other.entities

    def _is_chance(self, name: ProperName, row: Row) -> bool:
        """Whether so many rows are as common as this one that some row had to fit an acronym."""
        sizes = self._sizes[row.type]
        peers = len(sizes) - bisect_left(sizes, row.entities)
        return is_acronym(name) and peers > CHANCE * 26 ** len(name.key)


def _witnesses_needed(name: ProperName, found: Match) -> int:
    """A wrong link seldom brings several words of the row's own name."""
    return 1 if found == Match.PART and " " in name.key else WITNESSES


def _agree(one: Profile | Row, row: Row) -> bool:
    """Whether their types and genders allow them to be one."""
    if one.gender and row.gender not in (None, one.gender):
        return False
    if not (one.type and row.type) or one.type == row.type:
        return True
    if one.is_person or row.is_person:
        return one.is_person == row.is_person
    # *Harvard University* is one thing, whether it is called a place or a body.
    says_what_it_is = not KINDS.isdisjoint(one.name.key.split())
    types = {one.type, row.type}
    return says_what_it_is or (bool(types & _VAGUE_TYPES) and "place" not in types)


def _described(rows: Iterable[Row], descriptions: Collection[str]) -> Row | None:
    """The one row that has most in common with these descriptions."""
    shared = Counter({row: row.shares(descriptions) for row in rows} if descriptions else {})
    (best, most), (_, second), *_ = [*shared.most_common(2), (None, 0), (None, 0)]
    return best if most > second else None
