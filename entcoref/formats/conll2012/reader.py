"""Reading CoNLL-2012, in the many layouts that corpora give it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from entcoref.document import Document
from entcoref.formats import limits
from entcoref.formats.annotation import Span, annotate
from entcoref.formats.source import Origin, Source, quote

NO_VALUE = ("-", "_", "", "*")

_WORD, _SPEAKER, _FULL = 3, 9, 12  # in OntoNotes: two columns, and the fewest that a row has
_TAG = re.compile(r"\([A-Z]+\*?\)?|\*\)?")  # some corpora keep named entities in that column
_BEGIN = re.compile(r"#\s*begin document")
_END = re.compile(r"#\s*end document")
_PART = re.compile(r";\s*part\s+([0-9]{1,9})$")
_TYPED = re.compile(r"([a-z]+)-([0-9]+)")  # GUM's `person-3`, or `person-3-Lord_Byron`
_LABEL = r"[a-z]+-[0-9]+(?:-[^()|]+)?|[\w.]+"
_BRACKET = re.compile(rf"\(({_LABEL})(\)?)|({_LABEL})\)|\||({_LABEL}|.)")
_INSIDE = re.compile(r"[0-9]+\|[0-9|()]+")  # as in `4|(6`
_SPACES = re.compile(r"[ \t]+")  # not str.split: a no-break space can be part of a word
_ONTONOTES_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/")


@dataclass(frozen=True)
class Conll2012Source(Source):
    lines: list[str]
    rows: list[int]  # for each word, its index in `lines`
    part: int | None


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    for first, chunk in _chunks(lines, origin):
        yield _document(chunk, first, origin)


def columns(line: str) -> list[str]:
    """The cells of a row. The last is the coreference, which LitBank leaves empty for none."""
    bare = line.strip(" \t")
    cells = bare.split("\t")
    if len(cells) < 4:
        cells = _SPACES.split(bare)
    elif " " in bare:
        cells = [cell.strip(" ") for cell in cells]
    last = cells[-1]
    is_annotation = last == "-" or (len(last) > 1 and (last[0] == "(" or last[-1] == ")"))
    is_annotation = is_annotation or bool(_INSIDE.fullmatch(last))
    if not is_annotation and line.rstrip(" ").endswith("\t"):
        cells.append("")
    return cells


def genre_of(name: str) -> str | None:
    match = _ONTONOTES_GENRE.match(name)
    return match[1] if match else None


def _chunks(lines: Iterable[str], origin: Origin) -> Iterator[tuple[int, list[str]]]:
    """The lines of each document, with the number of the first."""
    chunk: list[str] = []
    first, begun, ended, has_content = 1, 0, False, False
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n").removeprefix("\ufeff")
        if line[:1] != "#":
            if line.strip():
                if ended:
                    raise origin.error(number, "a row after #end document")
                has_content = True
        elif _BEGIN.match(line):
            if begun and not ended:
                raise origin.error(number, f"the document of line {begun} has no #end document")
            if has_content:
                yield first, chunk
                first, chunk = number, []
            begun, ended, has_content = number, False, True
        elif _END.match(line):
            ended = True
        chunk.append(line)
    if begun and not ended:
        raise origin.error(begun, "this document has no #end document; was the file cut short?")
    if has_content:
        yield first, chunk


def _document(lines: list[str], first: int, origin: Origin) -> Document:
    name, part, skipped_before = origin.stem, None, origin.skipped
    sentences: list[list[str]] = []
    speakers: list[str | None] = []
    rows: list[int] = []
    marks: list[tuple[str, int, int]] = []
    numbered = _are_numbered(line for line in lines if line[:1] != "#" and line.strip())
    for at, line in enumerate(lines):
        if line[:1] == "#":
            if begin := _BEGIN.match(line):
                name, part = _heading(line[begin.end() :].strip(), name)
        elif line.strip():
            cells = columns(line)
            if not rows or (rows[-1] < at - 1 and not all(map(str.strip, lines[rows[-1] : at]))):
                sentences.append([])
                speaker = cells[_SPEAKER] if len(cells) >= _FULL and not numbered else ""
                speakers.append(None if speaker in NO_VALUE or _TAG.fullmatch(speaker) else speaker)
            sentences[-1].append(_word(cells, numbered, first + at, origin))
            if cells[-1] not in NO_VALUE:
                marks.append((cells[-1], len(rows), first + at))
            rows.append(at)
    if rows[1:] and all(word in NO_VALUE for sentence in sentences for word in sentence):
        origin.warn_once(first + rows[0], "every word is blank; words belong in the fourth column")
    id = f"{name}_{part}" if part else name
    document = Document.from_words(sentences, id=id, speakers=speakers)
    document = annotate(document, _spans(marks, origin), origin)
    intact = document.entities if origin.skipped == skipped_before else None
    source = Conll2012Source(document.words, intact, lines, rows, part)
    return replace(document, language=origin.language, genre=genre_of(name), source=source)


def _heading(heading: str, default: str) -> tuple[str, int | None]:
    """The name and the part in `(bc/cnn_0001); part 002`."""
    part = _PART.search(heading)
    name = heading[: part.start()] if part else heading.removesuffix(";")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return name or default, int(part[1]) if part else None


def _are_numbered(rows: Iterable[str]) -> bool:
    """Whether rows begin with the word's number and the word, not with a name and a part."""
    has_word = False
    for cells in map(columns, rows):
        if len(cells) < 3 or not cells[0].isdigit():
            return False
        has_word = has_word or not (cells[1].isdigit() or cells[1] in NO_VALUE)
    return has_word


def _word(cells: list[str], numbered: bool, line: int, origin: Origin) -> str:
    if len(cells) < 2:
        raise origin.error(line, "a row needs a word and a coreference column")
    word = cells[1] if numbered else cells[_WORD] if len(cells) > _WORD + 1 else cells[-2]
    if not word:
        raise origin.error(line, "the word's column is empty")
    if len(word) > limits.WORD:
        raise limits.long_word(f"{origin.name}:{line}")
    return word


def _spans(marks: list[tuple[str, int, int]], origin: Origin) -> list[Span]:
    """Pair the brackets in the coreference cells, each given with its word and its line."""
    spans = []
    opened: dict[str, list[tuple[int, int]]] = {}
    for cell, word, line in marks:
        brackets = _BRACKET.findall(cell)
        ending = {closing for _, _, closing, _ in brackets}
        for opening, closed, closing, bare in brackets:
            # Potsdam repeats a mention's id on each word inside it.
            if bare and not opened.get(bare) and bare not in ending:
                cause = f"the last column should be brackets such as (7) or -, not {quote(cell)}"
                origin.broken_mention(line, cause)
                break
            if closed:
                spans.append(_span(opening, word, word, line))
            elif opening:
                opened.setdefault(opening, []).append((word, line))
            elif opened.get(closing):
                start, start_line = opened[closing].pop()
                spans.append(_span(closing, start, word, start_line))
            elif closing:
                origin.broken_mention(line, f"mention {closing} is closed but never opened")
    for line, label in sorted((at, key) for key, stack in opened.items() for _, at in stack):
        origin.broken_mention(line, f"mention {label} is opened but never closed")
    return spans


def _span(label: str, first: int, last: int, line: int) -> Span:
    type, id = typed.groups() if (typed := _TYPED.match(label)) else (None, label)
    return Span(id, [range(first, last + 1)], line, type=type)
