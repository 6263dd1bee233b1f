"""Writing a table with a row for each mention."""

import csv
import re
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any, TextIO

from entcoref.document import Document, text_order
from entcoref.formats.losses import Losses
from entcoref.formats.records import beside, to_json

_OF_MENTION = ("start", "end", "text", "sentence", "kind", "number", "score")
_OF_ENTITY = ("name", "type", "gender", "animacy", "link")
COLUMNS = ("document", "entity", *_OF_MENTION, *_OF_ENTITY)

_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
# A terminal may obey these, or UTF-8 cannot spell them.
_UNSAFE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def mention_rows(document: Document) -> list[dict[str, Any]]:
    rows = []
    for entity in document.entities:
        if entity.mentions:
            of_entity = [getattr(entity, name) for name in _OF_ENTITY]
            for mention in entity.mentions:
                of_mention = [getattr(mention, name) for name in _OF_MENTION]
                cells = document.id, entity.id, *of_mention, *of_entity
                rows.append((text_order(mention), dict(zip(COLUMNS, cells, strict=True))))
    return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def write(documents: Iterable[Document], stream: TextIO, delimiter: str = ",") -> None:
    """The header cannot wait for the last document, so the first gives the other fields."""
    rest = iter(documents)
    first = list(islice(rest, 1))
    others = list(beside(COLUMNS, first[0].meta)) if first else []
    table, losses = csv.writer(stream, delimiter=delimiter), Losses("csv")
    table.writerow(map(cell, [*COLUMNS, *others]))
    for document in chain(first, rest):
        rows, fields = mention_rows(document), beside(COLUMNS, document.meta)
        shared = [cell(fields.pop(name, None)) for name in others]
        table.writerows([*map(cell, row.values()), *shared] for row in rows)
        losses.add("field(s) that the first document lacks", len(fields))
        losses.add_relations(document)
        losses.add("document(s) without mentions", not rows)
    losses.report()


def write_tabs(documents: Iterable[Document], stream: TextIO) -> None:
    write(documents, stream, "\t")


def cell(value: Any) -> Any:
    """A value that a spreadsheet shows, and does not run."""
    if isinstance(value, list | dict | bool):
        return to_json(value)
    if not isinstance(value, str):
        return value
    text = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], value)
    return f"'{text}" if _FORMULA.match(text) else text
