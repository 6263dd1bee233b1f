"""Writing CoNLL-2012: into the rows that were read, or else in the twelve columns of OntoNotes."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from entcoref.document import Document
from entcoref.formats.alignment import with_words
from entcoref.formats.conll2012.reader import NO_VALUE, Conll2012Source, columns
from entcoref.formats.flattening import Flat, flatten
from entcoref.formats.losses import Losses, without_crossings
from entcoref.formats.nesting import Bracket, brackets_by_word

_PART_SUFFIX = re.compile(r"(.+)_(0|[1-9][0-9]{0,2})")


def write(documents: Iterable[Document], stream: TextIO) -> None:
    losses = Losses("conll2012")
    for document in documents:
        stream.writelines(f"{line}\n" for line in _lines(document, losses))
    losses.report()


def _lines(document: Document, losses: Losses) -> Iterable[str]:
    source = document.source
    if isinstance(source, Conll2012Source) and source.is_unchanged_in(document):
        return source.lines
    document = with_words(document)
    flat = flatten(document, losses)
    brackets = (
        Bracket(each.words[0], each.words[-1], str(each.entity), str(each.entity))
        for each in without_crossings(flat.mentions, losses)
    )
    cells = {word: "|".join(marks) for word, marks in brackets_by_word(brackets).items()}
    overt = [word for word in document.words if not word.empty]
    if isinstance(source, Conll2012Source) and source.has_words_of(overt):
        return _replace_last_column(source, cells)
    return _new_rows(document.id, flat, cells)


def _replace_last_column(source: Conll2012Source, cells: dict[int, str]) -> list[str]:
    lines = list(source.lines)
    old_cells = [columns(lines[row])[-1] for row in source.rows]
    nothing = next((cell for cell in old_cells if cell in NO_VALUE), "-")
    for word, (row, old) in enumerate(zip(source.rows, old_cells, strict=True)):
        before = lines[row].rstrip(" \t").removesuffix(old) if old else lines[row].rstrip(" ")
        lines[row] = before + cells.get(word, nothing)
    return lines


def _new_rows(id: str, flat: Flat, cells: dict[int, str]) -> Iterator[str]:
    id = " ".join(id.replace("\0", " ").split())
    match = _PART_SUFFIX.fullmatch(id)
    name, part = (match[1], int(match[2])) if match else (id, 0)
    yield f"#begin document ({name}); part {part:03}"
    first_cell = _cell(name.lstrip("#"))  # or the row would be a comment
    index = 0
    for words, speaker in zip(flat.sentences, flat.speakers, strict=True):
        middle = f"-\t-\t-\t-\t-\t{_cell(speaker or '-')}\t*"
        for position, word in enumerate(words):
            mark = cells.get(index + position, "-")
            yield f"{first_cell}\t{part}\t{position}\t{_cell(word)}\t{middle}\t{mark}"
        index += len(words)
        yield ""
    yield "#end document"


def _cell(value: str) -> str:
    """Other programs split a row at any white space."""
    return "_".join(value.replace("\0", " ").split()) or "_"
