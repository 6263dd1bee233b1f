"""Where each row was found. This grows with the documents, so it is kept in a temporary file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from entcoref.formats.records import to_json

_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE places (row INTEGER, document TEXT, place TEXT, is_listed INTEGER);
    CREATE INDEX by_row ON places (row);
    CREATE INDEX by_document ON places (document, is_listed);
"""


class Places:
    """A place is `{"document": ..., "entity": ...}`, and a row is known by its number."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")  # on disk beyond a small cache, and deleted on closing
        self._file.executescript(_TABLES)

    def close(self) -> None:
        self._file.close()

    def add(self, row: int, places: Iterable[dict[str, Any]], is_listed: bool = False) -> None:
        """`is_listed` marks those of an earlier run."""
        values = ((row, _key(each["document"]), to_json(each), is_listed) for each in places)
        self._file.executemany("INSERT INTO places VALUES (?, ?, ?, ?)", values)

    def has(self, document: str | int) -> bool:
        query = "SELECT 1 FROM places WHERE document = ? LIMIT 1"
        return self._file.execute(query, [_key(document)]).fetchone() is not None

    def listed_in(self, document: str | int) -> set[tuple[Any, int]]:
        """Each entity that an earlier run found in a document of this id, with its row."""
        query = "SELECT place, row FROM places WHERE document = ? AND is_listed = 1"
        found = self._file.execute(query, [_key(document)])
        return {(json.loads(place)["entity"], row) for place, row in found}

    def move(self, row: int, to: int) -> None:
        self._file.execute("UPDATE places SET row = ? WHERE row = ?", [to, row])

    def of(self, row: int) -> Iterator[str]:
        """As JSON, in the order in which they were added."""
        query = "SELECT place FROM places WHERE row = ? ORDER BY rowid"
        return (place for (place,) in self._file.execute(query, [row]))

    def count_documents(self, row: int) -> int:
        query = "SELECT count(DISTINCT document) FROM places WHERE row = ?"
        return self._file.execute(query, [row]).fetchone()[0]


def _key(document: str | int) -> str:
    return ascii(str(document))  # SQLite takes no half of a character, and 7 is "7"
