"""Writing CoNLL-U: a document as it was read, or with its coreference annotation replaced."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, count, groupby
from typing import TextIO

from entcoref.document import Document
from entcoref.errors import warn
from entcoref.formats.alignment import with_words
from entcoref.formats.annotation import syntactic_head
from entcoref.formats.conllu import rows as table
from entcoref.formats.conllu.brackets import STANDARD_FIELDS, SYNONYMS
from entcoref.formats.conllu.reader import Block, ConlluSource, parse_comment
from entcoref.formats.losses import (
    Losses,
    Placed,
    placed_mentions,
    without_crossings,
    without_repeats,
)
from entcoref.formats.nesting import Bracket, brackets_by_word
from entcoref.formats.source import Origin

_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_RESERVED = re.compile(r"[-()|\x00-\x1f]")


def write(documents: Iterable[Document], stream: TextIO) -> None:
    file = _File()
    for document in documents:
        for block in file.blocks(document):
            lines = [*block.comments, *block.rows, ""] if block.rows else block.comments
            stream.write("\n".join(lines) + "\n")
    file.losses.report()


class _File:
    """What must hold across a file's documents: one list of fields, and ids that are unique."""

    def __init__(self) -> None:
        self.losses = Losses("conllu")
        self._fields: tuple[str, ...] | None = None
        self._fields_origin: Origin | None = None
        self._labels: dict[str, Origin | None] = {}  # the entity ids so far, and whose they are
        self._fresh_labels = (f"e{n}" for n in count(1) if f"e{n}" not in self._labels)
        self._names: Counter[str] = Counter()
        self._begun = False
        self._fills_deps = self._left_deps_empty = False

    def blocks(self, document: Document) -> list[Block]:
        source = document.source
        self.losses.add_relations(document)
        if isinstance(source, ConlluSource) and self._takes_as_read(document, source):
            blocks = self._as_read(source)
        else:
            blocks = self._annotated(with_words(document))
        if isinstance(source, ConlluSource) and blocks and self._needs_graph(document, source):
            blocks = list(map(table.with_graph, blocks))
        if blocks and self._begun and _find(blocks[0].comments, "newdoc") is None:
            first = blocks[0]
            blocks[0] = Block([f"# newdoc id = {document.id}", *first.comments], first.rows)
        self._begun = self._begun or bool(blocks)
        return blocks

    def _needs_graph(self, document: Document, source: ConlluSource) -> bool:
        """An empty node needs an enhanced graph, which a file has in every sentence or in none."""
        if table.has_graph(source.words):
            return any(map(table.is_added, document.words))
        if not self._fills_deps and table.has_graph(document.words):
            self._fills_deps = True
            if self._left_deps_empty:
                warn(
                    f"{document.id}: its empty nodes need DEPS, which earlier documents lack; "
                    "the UD validator will pass them only in separate files"
                )
        self._left_deps_empty = not self._fills_deps
        return self._fills_deps

    def _takes_as_read(self, document: Document, source: ConlluSource) -> bool:
        """Documents from different files can clash in their fields or their ids."""
        origin, fields = source.origin, source.fields
        if not source.is_unchanged_in(document):
            return False
        if fields and self._fields not in (None, fields) and self._fields_origin is not origin:
            return False
        ids_are_local = fields is not None and "GRP" in fields
        return ids_are_local or all(self._labels.get(x, origin) is origin for x in source.labels)

    def _as_read(self, source: ConlluSource) -> list[Block]:
        blocks = list(source.blocks)
        self._labels.update(dict.fromkeys(source.labels, source.origin))
        if source.fields and source.fields != self._fields:
            self._fields, self._fields_origin = source.fields, source.origin
            if all(_find(block.comments, "global.Entity") is None for block in blocks):
                blocks = _declaring(source.fields, blocks)
        return blocks

    def _annotated(self, document: Document) -> list[Block]:
        source = document.source
        given = [word for word in document.words if not table.is_added(word)]
        if isinstance(source, ConlluSource) and source.has_words_of(given):
            blocks = list(table.with_added_nodes(document, source))
        else:
            blocks = list(table.new_blocks(document, self._unique_name(document.id)))
        if not blocks:
            self.losses.add("document(s) without words")
            return []
        self.losses.add_links(document)
        declared = any(_find(block.comments, "global.Entity") is not None for block in blocks)
        if self._fields is None or declared or not isinstance(source, ConlluSource):
            self._fields = self._fields or _fields_for(document)
            blocks = _declaring(self._fields, blocks)
        firsts: dict[int, tuple[str, int]] = {}
        marks = brackets_by_word(self._brackets(document, self._fields, firsts))
        items = {
            word: ["Entity=" + "".join(brackets)] for word, brackets in marks.items() if brackets
        }
        for word, links in self._split_antecedents(document, firsts).items():
            items[word].append("SplitAnte=" + ",".join(links))
        index = count()
        return [
            Block(comments, [_annotate(row, items, index) for row in rows])
            for comments, rows in blocks
        ]

    def _split_antecedents(
        self, document: Document, firsts: dict[int, tuple[str, int]]
    ) -> dict[int, list[str]]:
        """The links by word: where a plural is first mentioned. CorefUD wants two or more."""
        labels = {id(document.entities[index]): label for index, (label, _) in firsts.items()}
        links: dict[int, list[str]] = {}
        for index, entity in enumerate(document.entities):
            members = dict.fromkeys(labels[id(e)] for e in entity.members if id(e) in labels)
            if index in firsts and len(members) > 1:
                label, word = firsts[index]
                links.setdefault(word, []).extend(f"{member}<{label}" for member in members)
            else:
                members.clear()
            self.losses.add("SplitAnte link(s)", len(entity.members) - len(members))
        return links

    def _brackets(
        self, document: Document, fields: tuple[str, ...], firsts: dict[int, tuple[str, int]]
    ) -> Iterator[Bracket]:
        """`firsts` is given the label and the first word of each entity that is written."""
        starts = {sentence.first for sentence in document.sentences}
        sentence_of = list(accumulate(index in starts for index in range(len(document.words))))
        mentions = []
        for each in placed_mentions(document.entities):
            if sentence_of[each.words[0]] == sentence_of[each.words[-1]]:
                mentions.append(each)
            else:
                self.losses.add("mention(s) across sentences")
        for each in without_crossings(without_repeats(mentions, self.losses), self.losses):
            if each.entity not in firsts:
                firsts[each.entity] = next(self._fresh_labels), each.words[0]
                self._labels[firsts[each.entity][0]] = None
            values, parts = _values(document, each, fields), _runs(each.words)
            for number, (first, last) in enumerate(parts, 1):
                label = firsts[each.entity][0] + (f"[{number}/{len(parts)}]" if parts[1:] else "")
                given = (values | {"eid": label}).get
                opening = "-".join(given(SYNONYMS.get(name, name), "") for name in fields)
                yield Bracket(first, last, opening.rstrip("-"), label)

    def _unique_name(self, id: str) -> str:
        """A stem for sentence ids, which take no spaces or slashes."""
        name = re.sub(r"[\s/\0]+", "_", id)
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}.{self._names[name]}"


def _fields_for(document: Document) -> tuple[str, ...]:
    """The standard fields, then those of the source if mentions still have such attributes."""
    source = document.source
    has_attributes = any(m.attributes for entity in document.entities for m in entity.mentions)
    if not (has_attributes and isinstance(source, ConlluSource) and source.fields):
        return STANDARD_FIELDS
    extra = (name for name in source.fields if SYNONYMS.get(name, name) not in STANDARD_FIELDS)
    return (*STANDARD_FIELDS, *extra)


def _values(document: Document, placed: Placed, fields: tuple[str, ...]) -> dict[str, str]:
    mention = placed.mention
    attributes = mention.attributes or {}
    values = {name: value for name, value in attributes.items() if name in fields}
    if undeclared := [f"{name}:{v}" for name, v in attributes.items() if name not in fields]:
        values["other"] = ",".join(filter(None, [values.get("other"), *undeclared]))
    # No head is made up, unless later fields need the place filled: Udapi rejects an empty one.
    if mention.head in placed.words:
        values["head"] = str(placed.words.index(mention.head) + 1)
    elif values:
        values["head"] = str(placed.words.index(syntactic_head(document.words, placed.words)) + 1)
    values["etype"] = document.entities[placed.entity].type or ""
    return {name: _RESERVED.sub(lambda c: f"%{ord(c[0]):02X}", v) for name, v in values.items()}


def _runs(words: tuple[int, ...]) -> list[tuple[int, int]]:
    """The first and last word of each unbroken part."""
    runs = [list(run) for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0])]
    return [(run[0][1], run[-1][1]) for run in runs]


def _annotate(row: str, marks: dict[int, list[str]], index: Iterator[int]) -> str:
    """Replace the coreference in a row's MISC. `index` counts the words as they go by."""
    if "-" in row.partition("\t")[0]:
        return row
    columns, _, misc = row.rpartition("\t")
    items = [item for item in misc.split("|") if item != "_" and not item.startswith(_COREFERENCE)]
    for new in marks.get(next(index), ()):
        key = new.lower().partition("=")[0] + "="
        place = next((at for at, item in enumerate(items) if item.lower() > key), len(items))
        items.insert(place, new)
    return f"{columns}\t{'|'.join(items) or '_'}"


def _find(comments: list[str], key: str) -> int | None:
    keys = (parse_comment(comment)[0].removesuffix(" id") for comment in comments)
    return next((at for at, found in enumerate(keys) if found == key), None)


def _declaring(fields: tuple[str, ...], blocks: list[Block]) -> list[Block]:
    """The same sentences under this `global.Entity`, which follows `newdoc` unless it was there."""
    line = f"# global.Entity = {'-'.join(fields)}"
    blocks = [Block(list(comments), rows) for comments, rows in blocks]
    for comments, _ in blocks:
        if (at := _find(comments, "global.Entity")) is not None:
            comments[at] = line
    first = blocks[0].comments
    if line not in first:
        # `global.columns`, where there is one, must stay the first line of the file.
        before = [_find(first, key) for key in ("newdoc", "global.columns")]
        first.insert(max((at + 1 for at in before if at is not None), default=0), line)
    return blocks
