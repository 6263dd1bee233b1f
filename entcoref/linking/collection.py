"""The named entities of many documents as one list: what `entcoref entities` reads and writes."""

import csv
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TextIO

from entcoref.document import Document
from entcoref.errors import FormatError, warn
from entcoref.formats.jsonl.writer import record_id
from entcoref.formats.records import to_json
from entcoref.formats.table.writer import cell
from entcoref.linking.entries import Entry, read_entries
from entcoref.linking.places import Places
from entcoref.linking.profiles import Profile, is_person_type, looks_personal, profile_of
from entcoref.linking.register import Register
from entcoref.linking.rows import Row
from entcoref.names import spelling
from entcoref.names.ids import Ids
from entcoref.names.matching import Match, either_way
from entcoref.text.lexicon import word_set

COLUMNS = (
    *("id", "name", "names", "doubtful", "type", "gender", "description"),
    *("mentions_count", "documents_count"),
)
_DESCRIPTIONS = 3  # the commonest, that are written
_MODEL_TYPES = word_set(
    "abstract animal event object organization person place plant substance time"
)


class Record(NamedTuple):
    """A row as it is written, except for `found`."""

    row: int
    values: dict[str, Any]
    is_listed: bool


class Collection:
    """Give it any earlier list, then the documents, and then ask for its `records`."""

    def __init__(self) -> None:
        self.places = Places()
        self._register = Register()
        self._listed: dict[str, dict[str, Any]] = {}  # the earlier rows as they were, by id
        self._repeated, self._example = 0, ""  # documents whose id another had

    def close(self) -> None:
        self.places.close()

    def read(self, path: str | os.PathLike[str]) -> None:
        """Start from a list: the output of an earlier run, a cast, or the user's own."""
        for entry, values, line in read_entries(path, "utf-8"):
            if fault := _fault(values):
                raise FormatError(f"{path}:{line}: {fault}")
            row = self._register.enter(_listed_row(len(self._register.rows), entry, values))
            self.places.add(row.number, values.pop("found", None) or (), is_listed=True)
            self._listed[entry.id] = values

    def add(self, document: Document) -> None:
        id = record_id(document)
        earlier = defaultdict[Any, list[Row]](list)
        for entity, number in self.places.listed_in(id):
            earlier[entity].append(self._register.rows[number])
        profiles = [each for each in map(profile_of, document.entities) if each]
        fresh = [p for p in profiles if not any(_is_in(p, row) for row in earlier[p.entity])]
        if fresh and len(fresh) == len(profiles) and self.places.has(id):
            self._repeated, self._example = self._repeated + 1, document.id
        for entity, row in sorted(self._register.add(fresh).items()):
            self.places.add(row.number, [{"document": id, "entity": entity}])

    def records(self) -> list[Record]:
        """Every row, the most mentioned first."""
        if self._repeated:
            cause = f'have the id of an earlier one, such as {self._example[:60]!r}, so "found"'
            warn(f"{self._repeated} document(s) {cause} cannot tell them apart")
        self._register.settle()
        for row in self._register.rows:
            if row.joined_to:
                self.places.move(row.number, row.final().number)
        rows = [row for row in self._register.rows if not row.joined_to]
        ids = Ids(self._listed)
        return [self._record(row, ids) for row in sorted(rows, key=lambda row: -row.mentions)]

    def _record(self, row: Row, ids: Ids) -> Record:
        """What the earlier list said stands, and the documents add what it left open."""
        old = self._listed.get(row.id or "", {})
        names, doubtful = list(old.get("names", ())), list(old.get("doubtful") or ())
        taken = {*map(spelling.key, names + doubtful)}
        for name in row.ranked_names():
            if (key := spelling.key(name.text)) not in taken:
                taken.add(key)
                (names if self._register.is_sure(row, name) else doubtful).append(name.text)
        descriptions = sorted(row.descriptions, key=lambda each: -row.descriptions[each])
        learnt = {
            "type": row.type,
            "gender": row.gender,
            "description": ", ".join(descriptions[:_DESCRIPTIONS]),
        }
        id = ids.new(names[0], "entity") if row.id is None else old["id"]
        values = {"id": id, "names": names, "type": None} | old | {"names": names}
        values |= {key: value for key, value in learnt.items() if value and not old.get(key)}
        values |= {"doubtful": doubtful} if doubtful else {}
        return Record(row.number, values | {"mentions_count": row.mentions}, bool(old))

    def write_json(self, records: Iterable[Record], stream: TextIO) -> None:
        """`found` is written a place at a time: one row may be in every document."""
        for record in records:
            stream.write(to_json(record.values).removesuffix("}") + ', "found": [')
            for number, place in enumerate(self.places.of(record.row)):
                stream.write(f", {place}" if number else place)
            stream.write("]}\n")

    def write_table(self, records: Iterable[Record], stream: TextIO, delimiter: str) -> None:
        table = csv.writer(stream, delimiter=delimiter)
        table.writerow(COLUMNS)
        table.writerows(map(cell, map(each.get, COLUMNS)) for each in self.cells(records))

    def cells(self, records: Iterable[Record]) -> Iterator[dict[str, Any]]:
        """The value of each of the `COLUMNS` that a record has."""
        for number, values, _ in records:
            yield values | {
                "name": values["names"][0],
                "names": "; ".join(values["names"]),
                "doubtful": "; ".join(values.get("doubtful") or ()),
                "documents_count": self.places.count_documents(number),
            }


def _is_in(profile: Profile, row: Row) -> bool:
    """Whether this is the entity that was found before, and not another in a namesake document."""
    return any(either_way(a, b) >= Match.PART for a in profile.names for b in row.listed)


def _fault(values: Mapping[str, Any]) -> str | None:
    """What is wrong with the keys that only this command reads."""
    found, doubtful = values.get("found") or [], values.get("doubtful") or []
    if not (isinstance(found, list) and all(map(_is_place, found))):
        return '"found" must be a list such as [{"document": "memo", "entity": 0}]'
    if not (isinstance(doubtful, list) and all(isinstance(name, str) for name in doubtful)):
        return '"doubtful" must be a list of strings'
    count = values.get("mentions_count") or 0
    return None if type(count) is int and count >= 0 else '"mentions_count" must be a whole number'


def _is_place(place: Any) -> bool:
    keys = "document", "entity"
    return isinstance(place, dict) and all(type(place.get(key)) in (str, int) for key in keys)


def _listed_row(number: int, entry: Entry, values: Mapping[str, Any]) -> Row:
    # A type in the user's own words, such as *supplier*, must not keep the model's entities away.
    type = entry.type if values.get("found") or entry.type in _MODEL_TYPES else None
    gender = str(values.get("gender")).lower()
    genders = {gender: 1} if gender in ("masculine", "feminine") else {}
    is_person = is_person_type(type) if type else bool(genders) or looks_personal(entry.names)
    entities = len(values.get("found") or ()) or 1
    row = Row.named(number, entry.names, is_person)
    row.id, row.entities, row.mentions = entry.id, entities, values.get("mentions_count") or 0
    row.types = {type: entities} if type else {}
    row.genders = dict.fromkeys(genders, entities)
    row.descriptions = {entry.description: entities} if entry.description else {}
    return row
