"""Winograd schemas in XWinograd's layout: a sentence, a pronoun and its candidates on each row."""

import csv
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from entcoref.document import Document, Entity, Mention, Sentence, Word
from entcoref.errors import FormatError
from entcoref.formats.decoding import file_lines
from entcoref.formats.source import quote

_COLUMNS = ("language", "source", "note", "sentence", "words", "pronoun", "candidates")


@dataclass(frozen=True)
class Schema:
    """`pronoun` refers to `candidates[answer]`. All are mentions in the unannotated `document`."""

    document: Document
    pronoun: Mention
    candidates: tuple[Mention, ...]
    answer: int

    def annotated(self) -> Document:
        """The pronoun and the right candidate as one entity, a wrong candidate as a singleton."""
        return self.document.with_entities(
            Entity(n, (candidate, self.pronoun) if n == self.answer else (candidate,))
            for n, candidate in enumerate(self.candidates)
        )


def read_schemas(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> list[Schema]:
    """Read an XWinograd file, such as `en_wsc273.tsv`."""
    return list(parse_schemas(file_lines(path, encoding), str(path)))


def parse_schemas(lines: Iterable[str], name: str) -> Iterator[Schema]:
    """Parse the rows of the file `name`."""
    count = 0
    for number, line in enumerate(lines, 1):
        if row := line.removeprefix("\ufeff").strip():
            count += 1
            try:
                schema = _schema(_cells(row), f"{Path(name).stem}-{count}")
            except (ValueError, RecursionError, csv.Error) as error:
                raise FormatError(f"{name}:{number}: not an XWinograd row: {error}") from None
            yield schema
    if not count:
        raise FormatError(f"{name}: is empty")


def _cells(row: str) -> list[str]:
    # As published, a quotation mark is plain text. A spreadsheet quotes every cell that has one.
    return next(csv.reader([row], delimiter="\t")) if row.endswith(']"') else row.split("\t")


def _schema(cells: list[str], id: str) -> Schema:
    if len(cells) != len(_COLUMNS):
        needed = f"{len(_COLUMNS)} ({', '.join(_COLUMNS)})"
        raise ValueError(f"it has {len(cells)} tab-separated columns and needs {needed}")
    language, _, _, text = (cell.strip() for cell in cells[:4])
    try:
        tokens, pronoun, candidates = (json.loads(cell) for cell in cells[4:])
    except json.JSONDecodeError as error:
        raise ValueError(f"{quote(error.doc)} is not JSON") from None
    words = tuple(_align(tokens, text))
    document = Document(text, id, words, (Sentence(0, len(words)),), language=language)
    if not isinstance(candidates, list):
        raise ValueError("the candidates are not a list")
    mentions = tuple(_mention(document, each) for each in candidates)
    right = [n for n, each in enumerate(candidates) if each[-1] is True]
    if len(right) != 1:
        raise ValueError(f"{len(right)} candidates are marked true, and one must be")
    return Schema(document, _mention(document, pronoun), mentions, right[0])


def _align(tokens: Any, text: str) -> Iterator[Word]:
    if not isinstance(tokens, list) or not all(each and isinstance(each, str) for each in tokens):
        raise ValueError("the words are not a list of strings")
    end = 0
    for token in tokens:
        while text[end : end + 1].isspace():
            end += 1
        # The words were split in the Penn Treebank's manner, which respells quotation marks.
        word = '"' if token in ("``", "''") and text.startswith('"', end) else token
        if not text.startswith(word, end):
            raise ValueError(f"the word {quote(token)} does not come next in the sentence")
        start, end = end, end + len(word)
        yield Word(word, start, end)
    if end < len(text):
        raise ValueError("the words end before the sentence does")


def _mention(document: Document, phrase: Any) -> Mention:
    match phrase:
        case [str(), [int(first), int(stop)], *_] if 0 <= first < stop <= len(document.words):
            return document.mention(range(first, stop))
    raise ValueError("a phrase is not [text, [first word, stop], ...] within the sentence")
