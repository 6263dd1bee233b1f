"""Reading a table as spreadsheets save it, with a document in each row."""

import csv
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count, islice
from typing import NamedTuple

from entcoref.document import Document
from entcoref.formats import limits
from entcoref.formats.jsonl.reader import document_of
from entcoref.formats.records import Record
from entcoref.formats.source import Origin, quote
from entcoref.formats.table.writer import COLUMNS

_HEAD = 50  # the header is looked for in this many lines
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE)
_NO_SEPARATOR = "\x1f"  # for a single column, whose cells may have bare commas or semicolons
_NUMBER = re.compile(r"\d+")
_JOINED = (
    "taking a quoted cell to go on over lines that could be rows; "
    'if they are, put the cell in quotes and write "" for its own quotation mark'
)
_LIMIT_LOCK = threading.RLock()


class _Header(NamedTuple):
    stop: int  # how many lines there are up to its end
    cells: list[str]
    separator: str
    has_title: bool
    is_spaced: bool  # as when it was typed: `id, text`


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    rest = (line if line.endswith(("\n", "\r")) else f"{line}\n" for line in lines)
    head = list(islice(rest, _HEAD))
    header = _find_header(head, origin)
    if header is None:
        return
    if header.has_title:
        origin.warn(header.stop, "taking this line as the header, and what is above as a title")
    names = _names(header, origin)
    is_output = tuple(names[: len(COLUMNS)]) == COLUMNS
    numbers = count(1)
    for line, cells in _rows(chain(head[header.stop :], rest), header, origin):
        # Tables that were joined repeat their header.
        if _filled(cells) and (len(names) == 1 or _folded(cells) != _folded(header.cells)):
            with origin.skipping():
                record = Record({}, "".join(cells), line, origin, next(numbers))
                record.values = _values(record, cells, names)
                document = document_of(record)
                yield replace(document, source=replace(document.source, is_output=is_output))


def _find_header(head: list[str], origin: Origin) -> _Header | None:
    """The first row that names the text's column. `csv.Sniffer` is misled by prose and titles."""
    separators = "\t,;|" if origin.name.lower().endswith(".tsv") else ",;\t|"
    if declared := _SEPARATOR_LINE.match(head[0].rstrip("\r\n")):
        separators, head = declared[1], ["\n", *head[1:]]
    if not any(line.strip(f"{separators} \r\n") for line in head):
        return None
    wanted = origin.text_field or "text"
    found: list[_Header] = []
    first_row: list[str] = []
    for separator in separators:
        rows = csv.reader(head, delimiter=separator, skipinitialspace=True)
        with _long_cells():
            try:
                filled = [(rows.line_num, cells) for cells in rows if _filled(cells)]
            except csv.Error as error:
                raise origin.error(rows.line_num, str(error)) from None
        above = 0
        for place, (stop, cells) in enumerate(filled):
            # A title is narrower than the header. Under a row as wide, "text" is only a value.
            is_widest = _filled(cells) > above or above == _filled(cells) == 1
            if is_widest and wanted.strip().casefold() in _folded(cells):
                is_spaced = f"{separator} " in head[stop - 1]
                found.append(_Header(stop, cells, separator, place > 0, is_spaced))
            if place == 0:
                first_row = max(first_row, cells, key=len)
            above = max(above, _filled(cells))
    if not found:
        cause = f"no header with a column {quote(wanted)}; the first row has {quote(first_row)}"
        raise origin.error(1, f"{cause}. Name the text's column with --text-field")
    # A lone "Text" may be the title of a table with several columns.
    header = min(found, key=lambda each: (_filled(each.cells) == 1, each.stop, -len(each.cells)))
    return header if len(header.cells) > 1 else header._replace(separator=_NO_SEPARATOR)


def _names(header: _Header, origin: Origin) -> list[str]:
    """The key of each column: ours in any letter case, and no two alike."""
    ours = origin.text_field or "text", origin.id_field or "id", "language", "genre"
    spelled = {name.strip().casefold(): name for name in reversed(ours)}
    names: dict[str, None] = {}
    for number, cell in enumerate(header.cells, 1):
        name = cell.strip()
        name = spelled.get(name.casefold(), name)
        if name in names and name in ours[:2]:
            raise origin.error(header.stop, f"two columns are called {quote(name)}; rename one")
        while not name or name in names:
            name = f"{name} (column {number})".lstrip()
        names[name] = None
    if origin.id_field and origin.id_field not in names:
        cause = f"--id-field: no column {quote(origin.id_field)} among {quote(list(names))}"
        raise origin.error(header.stop, cause)
    return list(names)


def _rows(lines: Iterator[str], header: _Header, origin: Origin) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with its first line."""
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while text := returned.popleft() if returned else next(lines, ""):
            taken.append(text)
            yield text

    line, separator = header.stop + 1, header.separator
    while True:
        with origin.skipping():
            try:
                with _long_cells():
                    rows = csv.reader(
                        feed(), delimiter=separator, strict=True, skipinitialspace=header.is_spaced
                    )
                    cells = next(rows, None)
                is_unquoted = separator == "\t" and _are_rows(taken, header)
            except csv.Error as error:
                if separator not in ("\t", _NO_SEPARATOR):
                    cause = f"the quotation marks up to line {line + len(taken) - 1} do not pair up"
                    raise origin.error(
                        line, f'{cause} ({error}); inside a cell, write ""'
                    ) from None
                is_unquoted = True
            if is_unquoted:
                # Programs write such tables without quoting, and prose can begin with a quotation.
                origin.warn_once(line, "taking the quotation marks of a cell as part of its text")
                returned.extendleft(reversed(taken[1:]))
                del taken[1:]
                cells = taken[0].rstrip("\r\n").split(separator)
            elif _may_hold_rows(taken, header):
                origin.warn_once(line, _JOINED)
            if cells is None:
                return
            yield line, cells
        line += len(taken)
        taken.clear()


def _are_rows(lines: list[str], header: _Header) -> bool:
    """Whether the lines that two quotation marks join into one row are each a row like the first.

    They have the header's width, and in some column all of them have numbers or all lack them.
    """
    rows = [line.split(header.separator) for line in lines if line.strip()]
    if len(rows) < 2 or any(len(row) != len(header.cells) for row in rows):
        return False
    return any(
        not any('"' in cell or not cell.strip() for cell in column)
        and len({bool(_NUMBER.search(cell)) for cell in column}) == 1
        for column in zip(*rows, strict=True)
    )


def _may_hold_rows(lines: list[str], header: _Header) -> bool:
    """Whether a quoted cell has a later line that could as well be a row of its own."""
    if len(lines) < 2:
        return False
    if header.separator in ("\t", _NO_SEPARATOR):
        return any(line.count("\t") >= len(header.cells) - 1 for line in lines[1:])
    # Prose has commas of its own, so it takes a numbered id to make a line look like a row.
    ids = [_NUMBER.sub("0", line.partition(header.separator)[0]) for line in lines]
    return "0" in ids[0] and ids[0] in ids[1:]


def _values(record: Record, cells: list[str], names: list[str]) -> dict[str, str | None]:
    origin = record.origin
    text_key = origin.text_field or "text"
    if _filled(cells[len(names) :]) or len(cells) <= names.index(text_key):
        cause = f"{len(cells)} cell(s) under a header of {len(names)}"
        raise record.error(f"{cause}; a cell with a separator or a line break must be in quotes")
    values: dict[str, str | None] = {}
    for name, cell in zip(names, chain(cells, [""] * len(names)), strict=False):
        if name != text_key and name in (origin.id_field or "id", "language", "genre"):
            values[name] = cell.strip() or None
        elif cell or not name.startswith("(column "):
            values[name] = cell
    return values


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _folded(cells: list[str]) -> list[str]:
    return [cell.strip("\ufeff \xa0\t").casefold() for cell in cells]


@contextmanager
def _long_cells() -> Iterator[None]:
    """The `csv` module has one limit on a cell for the whole process, so it is put back."""
    with _LIMIT_LOCK:
        before = csv.field_size_limit(limits.LINE)
        try:
            yield
        finally:
            csv.field_size_limit(before)
