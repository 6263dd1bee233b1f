"""The entries of a knowledge base: reading them, and finding them by name."""

import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import Any, NamedTuple

from entcoref.errors import FormatError
from entcoref.formats.decoding import file_lines, json_lines
from entcoref.names import spelling
from entcoref.names.parsing import MAX_NAME

MAX_DESCRIPTION = 100_000
_SHORTLIST = 50  # of the entries that share a name, this many are looked at closely
_TELLING = 1_000  # a word that more of them share than this does not help to choose


class Entry(NamedTuple):
    id: str
    names: tuple[str, ...]
    description: str
    type: str | None = None

    def stems(self) -> set[str]:
        return spelling.stems(" ".join((*self.names, self.description)))


def read_entries(
    path: str | os.PathLike[str], encoding: str
) -> Iterator[tuple[Entry, dict[str, Any], int]]:
    """The entries of a JSON Lines file, each with the whole of its row and its line's number."""
    ids: set[str] = set()
    lines = json_lines(path) if encoding == "utf-8" else file_lines(path, encoding)
    for number, line in enumerate(lines, 1):
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        try:
            entry = _entry(row := json.loads(line))
            if entry.id in ids:
                raise ValueError(f"the id {entry.id[:40]!r} is on an earlier line too")
        except json.JSONDecodeError as error:
            cause = f"not JSON ({error.msg}); each line must be one whole entry"
            raise FormatError(f"{path}:{number}: {cause}") from None
        except (ValueError, RecursionError) as error:
            raise FormatError(f"{path}:{number}: {error}") from None
        ids.add(entry.id)
        yield entry, row, number
    if not ids:
        raise FormatError(f"{path}: has no entries")


def _entry(row: Any) -> Entry:
    if not isinstance(row, dict):
        raise ValueError('each line must be one object, {"id": ..., "names": [...]}')
    id, names, description = row.get("id"), row.get("names"), row.get("description")
    if type(id) not in (str, int) or id == "":
        raise ValueError('"id" must be a string or a whole number')
    if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
        raise ValueError('"names" must be a list of one or more strings')
    if not isinstance(description, str | None):
        raise ValueError('"description" must be a string')
    if max(map(len, names)) > MAX_NAME:
        raise ValueError(f"a name is over the limit of {MAX_NAME:,} characters")
    if description and len(description) > MAX_DESCRIPTION:
        raise ValueError(f"the description is over the limit of {MAX_DESCRIPTION:,} characters")
    kind = row.get("type")  # a list of the user's own may use this key in any way
    kind = sys.intern(kind.strip().lower()) if isinstance(kind, str) else None
    return Entry(str(id), tuple(names), description or "", kind)


class Index:
    """Entries by a key, such as a name or its last word."""

    def __init__(self) -> None:
        # Most keys have one entry, and a list for each would double the index.
        self._entries: dict[str, Entry | list[Entry]] = {}
        self._by_stem = lru_cache(maxsize=256)(self._invert)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def add(self, key: str, entry: Entry) -> None:
        held = self._entries.setdefault(key, entry)
        if isinstance(held, list):
            if held[-1] is not entry:
                held.append(entry)
        elif held is not entry:
            self._entries[key] = [held, entry]

    def find(self, key: str, context: Set[str]) -> Sequence[Entry]:
        """The entries under a key. Of very many, those that share most with the context."""
        held = self._entries.get(key, [])
        if not isinstance(held, list):
            return [held]
        if len(held) <= _SHORTLIST:
            return held
        by_stem = self._by_stem(key)
        shared: defaultdict[int, float] = defaultdict(float)
        for stem in sorted(context & by_stem.keys()):
            for place in by_stem[stem]:
                shared[place] += 1 / len(by_stem[stem])
        # Two more stand for the rest, so that an entry never wins for want of a rival.
        best = [place for place, _ in Counter(shared).most_common(_SHORTLIST)]
        return [held[place] for place in dict.fromkeys([*best, 0, 1])]

    def _invert(self, key: str) -> dict[str, list[int]]:
        places = defaultdict(list)
        held = self._entries[key]
        assert isinstance(held, list)
        for place, entry in enumerate(held):
            for stem in entry.stems():
                places[stem].append(place)
        return {stem: each for stem, each in places.items() if len(each) <= _TELLING}
