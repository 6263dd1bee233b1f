"""What every converter takes and gives: a source's files, and files of the data folder."""

import json
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from entcoref.corpora.sources import Source
from entcoref.errors import CorpusError
from entcoref.formats.decoding import decode

Files = Iterator[tuple[str, str | bytes]]  # each a path within the data folder, and its content


class Published:
    """A source's files. A pattern is matched against the end of a path, as by `PurePath.match`."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def matching(self, pattern: str) -> list[PurePosixPath]:
        if found := sorted(path for path in self._source.paths if path.match(pattern)):
            return found
        raise CorpusError(f"{self._source.location}: has no {pattern}")

    def one(self, pattern: str) -> PurePosixPath:
        """Of several files, the one nearest the top."""
        return min(self.matching(pattern), key=lambda path: len(path.parts))

    def name(self, path: PurePosixPath) -> str:
        """For messages."""
        return f"{self._source.location}/{path}"

    def content(self, path: PurePosixPath) -> bytes:
        with self._source.open(path) as file:
            return file.read()

    def lines(self, path: PurePosixPath) -> list[str]:
        """Each with its line end as it was."""
        with self._source.open(path) as file:
            return list(decode(file, self.name(path), "utf-8-sig"))

    def text(self, path: PurePosixPath) -> str:
        return "".join(self.lines(path))


Converter = Callable[[Published], Files]


@cache
def chosen(corpus: str) -> dict[str, list[str]]:
    """The documents of a source that each of our splits has."""
    tables = tomllib.loads((files(__package__) / "splits.toml").read_text(encoding="utf-8"))
    return {split: names.split() for split, names in tables[corpus].items()}


def json_lines(records: Iterable[dict[str, Any]]) -> str:
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)
