"""People as the rows of a spreadsheet, or of a file that `--cast` reads."""

import csv
import logging
from collections.abc import Sequence
from typing import Any, TextIO

from entcoref.formats.records import write_record
from entcoref.formats.table.writer import cell
from entcoref.linking.cast.people import Person
from entcoref.linking.cast.work import Work

log = logging.getLogger(__name__)

COLUMNS = (
    *("id", "name", "aliases", "doubtful", "gender", "mentions", "named"),
    *("first_document", "first_chapter", "first_line", "first_offset", "speeches", "words_spoken"),
)


def write_table(people: Sequence[Person], work: Work, stream: TextIO, delimiter: str) -> None:
    table = csv.writer(stream, delimiter=delimiter)
    table.writerow(COLUMNS)
    for each in people:
        names = "; ".join(each.names), "; ".join(each.doubtful)
        first = each.first.document, each.first.chapter, each.first.line, each.first.offset
        speech = (each.speeches, each.words) if work.has_speech else (None, None)
        row = each.id, each.name, *names, each.gender, each.mentions, each.named, *first, *speech
        table.writerow(map(cell, row))


def write_cast(people: Sequence[Person], stream: TextIO) -> None:
    for person in people:
        if person.names:
            row: dict[str, Any] = {"id": person.id, "names": person.names, "gender": person.gender}
            write_record(row | ({"doubtful": person.doubtful} if person.doubtful else {}), stream)
    if left := [person.name for person in people if not person.names]:
        examples = ", ".join(repr(name[:40]) for name in left[:3])
        log.info("No row for %d without a name that is surely theirs: %s", len(left), examples)
