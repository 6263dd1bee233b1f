"""Reading CoNLL-U, a document at a time."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from entcoref.document import Document, Sentence, Syntax, Word
from entcoref.formats import limits
from entcoref.formats.annotation import annotate
from entcoref.formats.conllu.brackets import STANDARD_FIELDS, BracketReader
from entcoref.formats.source import Origin, Source, quote

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_NEWDOC = re.compile(r"#\s*newdoc\b")
# A named tuple's own constructor is Python code, and takes three times as long for every word.
_new = tuple.__new__


class Block(NamedTuple):
    """The lines of one sentence."""

    comments: list[str]
    rows: list[str]


@dataclass(frozen=True)
class ConlluSource(Source):
    blocks: list[Block]
    fields: tuple[str, ...] | None  # the `global.Entity` in force, perhaps an earlier document's
    labels: frozenset[str]  # the entity ids
    origin: Origin

    def bridges(self) -> int:
        rows = (row for block in self.blocks for row in block.rows if "Bridge=" in row)
        items = (item for row in rows for item in row.rpartition("\t")[2].split("|"))
        return sum(item.count("<") for item in items if item.startswith("Bridge="))


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    builder = _Builder(origin, None)
    for block, line in _blocks(lines, origin):
        if builder.blocks and any(map(_NEWDOC.match, block.comments)):
            yield builder.document()
            builder = _Builder(origin, builder.fields)
        builder.add(block, line)
    if builder.blocks:
        yield builder.document()


def parse_comment(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return key.strip(), value.strip()


def _blocks(lines: Iterable[str], origin: Origin) -> Iterator[tuple[Block, int]]:
    """Each sentence, with the line number of its first row."""
    comments: list[str] = []
    rows: list[str] = []
    first, padded = 0, False
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n").lstrip("\ufeff")  # joined files each bring their own mark
        if not line or line.isspace():
            if rows:
                yield _block(comments, rows, padded), first
                comments, rows, padded = [], [], False
        elif line[0] != "#":
            if not rows:
                first = number
            if line[-1] in " \t":
                line, padded = line.rstrip(" \t"), True
            rows.append(line)
        elif rows:
            raise origin.error(number, "a comment inside a sentence; is a blank line missing?")
        else:
            if _NEWDOC.match(line) and any(map(_NEWDOC.match, reversed(comments))):
                yield Block(comments, []), number  # a document without sentences
                comments = []
            comments.append(line)
    if comments or rows:
        yield _block(comments, rows, padded), first


def _block(comments: list[str], rows: list[str], padded: bool) -> Block:
    # A comment may end in a space, so it is only trimmed where the rows show stray padding.
    return Block([each.rstrip(" \t") for each in comments] if padded else comments, rows)


class _Builder:
    """One document, growing by sentences."""

    def __init__(self, origin: Origin, fields: tuple[str, ...] | None) -> None:
        self.fields = fields
        self.blocks: list[Block] = []
        self._origin = origin
        self._skipped_before = origin.skipped
        self._id = origin.stem
        self._genre: str | None = None
        self._words: list[Word] = []
        self._sentences: list[Sentence] = []
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""  # what will stand between the text so far and the next token
        self._brackets: BracketReader | None = None
        self._splits: list[tuple[str, int]] = []  # such as e2<e1, and its line

    def add(self, block: Block, line: int) -> None:
        self.blocks.append(block)
        comments = dict(map(parse_comment, block.comments))
        self._id = comments.get("newdoc id") or self._id
        self._genre = comments.get("meta::genre") or self._genre
        if "global.Entity" in comments and self._brackets is None:
            self.fields = tuple(comments["global.Entity"].split("-"))
        if not block.rows:
            return
        new_paragraph = "newpar" in comments or "newpar id" in comments
        if new_paragraph and self._pieces:
            self._gap = "\n\n"
        first = len(self._words)
        rows = [row.split("\t") for row in block.rows]
        self._add_words(rows, self._indices(rows, line), line)
        speaker, name = comments.get("speaker") or None, comments.get("sent_id") or None
        self._sentences.append(Sentence(first, len(self._words), speaker, name, new_paragraph))

    def document(self) -> Document:
        origin, words = self._origin, tuple(self._words)
        spans = self._brackets.spans if self._brackets else []
        text, sentences = "".join(self._pieces), tuple(self._sentences)
        document = Document(text, self._id, words, sentences, (), origin.language, self._genre)
        labels = frozenset(str(span.label) for span in spans)
        document = annotate(document, spans, origin, self._members(labels))
        intact = document.entities if origin.skipped == self._skipped_before else None
        source = ConlluSource(words, intact, self.blocks, self.fields, labels, origin)
        return replace(document, source=source)

    def _members(self, labels: frozenset[str]) -> dict[Hashable, list[str]]:
        members: dict[Hashable, list[str]] = {}
        for link, line in self._splits:
            member, _, whole = link.partition("<")
            if member in labels and whole in labels and member != whole:
                members.setdefault(whole, []).append(member)
            else:
                cause = f"SplitAnte {quote(link)} does not link two entities of the document"
                self._origin.warn(line, f"{cause}; ignored")
        return members

    def _indices(self, rows: list[list[str]], line: int) -> dict[str, int | None]:
        """Check the shape of a sentence, and give each ID its place among the document's words."""
        indices: dict[str, int | None] = {"0": None, "_": None}
        index, count, covered = len(self._words), 0, 0
        for number, row in enumerate(rows, line):
            if len(row) != 10:
                cause = f"expected 10 columns separated by tabs, found {len(row)}"
                raise self._origin.error(number, cause)
            if not 0 < len(row[1]) <= limits.WORD:
                if row[1]:
                    raise limits.long_word(f"{self._origin.name}:{number}")
                raise self._origin.error(number, "the word's FORM is empty")
            name = row[0]
            if name == str(count + 1):
                count += 1
            elif (span := _RANGE.fullmatch(name)) and covered < count + 1 == int(span[1]):
                covered = int(span[2])
                if covered <= count or "Entity=" in row[9]:
                    cause = f"multiword token {name} must cover words, and have no Entity itself"
                    raise self._origin.error(number, cause)
                continue
            elif name in indices or not re.fullmatch(rf"{count}\.[0-9]+", name):
                cause = f"expected word {count + 1}, found ID {quote(name)}"
                raise self._origin.error(number, cause)
            indices[name] = index
            index += 1
        if covered > count:
            raise self._origin.error(number, "the sentence ends inside a multiword token")
        return indices

    def _add_words(self, rows: list[list[str]], indices: dict[str, int | None], line: int) -> None:
        words = self._words
        parts: list[tuple[int, int]] = []  # the offsets still to give out in a multiword token
        unplaced: list[int] = []  # empty nodes, which stand where the next word starts
        for at, (name, form, lemma, upos, _, feats, head, deprel, deps, misc) in enumerate(rows):
            if "-" in name:
                parts = _share(form, _covered_forms(rows, at), self._add_token(form, misc))[::-1]
                continue
            try:
                parent = indices[head]
                edges = () if deps == "_" else _edges(deps, indices)
            except KeyError as error:
                cause = f"the parent {quote(error.args[0])} is not a word of this sentence"
                raise self._origin.error(line + at, cause) from None
            if empty := "." in name:
                start = end = self._length
                unplaced.append(len(words))
            else:
                if parts:
                    start, end = parts.pop()
                else:
                    start, end = self._add_token(form, misc), self._length
                while unplaced:
                    index = unplaced.pop()
                    words[index] = words[index]._replace(start=start, end=start)
            if "Entity=" in misc or "Split" in misc:
                self._read_brackets(misc, line + at)
            syntax = _new(Syntax, (lemma, upos, feats, parent, deprel, edges))
            words.append(_new(Word, (form, start, end, empty, syntax, name)))
        if self._brackets:
            self._brackets.end_sentence()

    def _add_token(self, form: str, misc: str) -> int:
        """Extend the text, and return where the token starts."""
        start = self._length + len(self._gap)
        self._pieces.append(self._gap + form)
        self._length = start + len(form)
        self._gap = "" if "SpaceAfter=No" in misc else " "
        return start

    def _read_brackets(self, misc: str, line: int) -> None:
        for item in misc.split("|"):
            if item.startswith("Entity="):
                self._brackets = self._brackets or self._bracket_reader(line)
                self._brackets.read(item[7:], len(self._words), line)
            elif item.startswith(("SplitAnte=", "Split=")):  # the second is GUM's older name
                self._splits += [(link, line) for link in item.partition("=")[2].split(",")]

    def _bracket_reader(self, line: int) -> BracketReader:
        if self.fields is None:
            self.fields = STANDARD_FIELDS
            self._origin.warn(line, f"no global.Entity comment; assuming {'-'.join(self.fields)}")
        if not {"eid", "GRP"} & set(self.fields):
            raise self._origin.error(line, "the global.Entity comment names neither eid nor GRP")
        return BracketReader(self._origin, self.fields)


def _edges(deps: str, indices: dict[str, int | None]) -> tuple[tuple[int | None, str], ...]:
    if "|" in deps:
        return tuple([_edges(edge, indices)[0] for edge in deps.split("|")])
    parent, _, relation = deps.partition(":")
    return ((indices[parent], relation),)


def _covered_forms(rows: list[list[str]], at: int) -> list[str]:
    """The words of the multiword token in this row."""
    first, last = map(int, rows[at][0].split("-"))
    forms: list[str] = []
    while len(forms) <= last - first:
        at += 1
        if "." not in rows[at][0]:
            forms.append(rows[at][1])
    return forms


def _share(token: str, forms: list[str], start: int) -> list[tuple[int, int]]:
    """Offsets for the words of a token: *do* and *n't* have their own, *de* and *le* share *du*."""
    if "".join(forms) != token:
        return [(start, start + len(token))] * len(forms)
    offsets = []
    for form in forms:
        offsets.append((start, start + len(form)))
        start += len(form)
    return offsets
