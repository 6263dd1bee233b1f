"""The lines and the tab-separated rows of a challenge set's file."""

import os
from collections.abc import Iterator, Sequence

from entcoref.errors import FormatError
from entcoref.formats.decoding import file_lines


def read_lines(path: str | os.PathLike[str], encoding: str) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    texts = (line.strip("\ufeff\r\n") for line in file_lines(path, encoding))
    lines = [(number, line) for number, line in enumerate(texts, 1) if line.strip()]
    if not lines:
        raise FormatError(f"{path}: is empty")
    return lines


def read_rows(
    path: str | os.PathLike[str], encoding: str, columns: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """Each row's `file:line` and its cells in these columns. Quotation marks are plain text."""
    (number, line), *rows = read_lines(path, encoding)
    header = [name.strip().lower() for name in line.split("\t")]
    if missing := [name for name in columns if name.lower() not in header]:
        raise FormatError(
            f"{path}:{number}: expected a tab-separated header, but it lacks {', '.join(missing)}"
        )
    if not rows:
        raise FormatError(f"{path}: has a header and no rows")
    places = [header.index(name.lower()) for name in columns]
    for number, line in rows:
        cells = line.split("\t")
        if len(cells) <= max(places) or any(map(str.strip, cells[len(header) :])):
            raise FormatError(f"{path}:{number}: has {len(cells)} columns, not {len(header)}")
        yield f"{path}:{number}", [cells[place] for place in places]
