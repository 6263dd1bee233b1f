"""Replacing and inserting words in a document, so that its mentions move with them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from entcoref.document import Document, Kind, Mention, Number, Word

_WORD = re.compile(r"\w[\w.'’-]*|['’]s\b|\S")


class Edit(NamedTuple):
    """`text` in place of `Document.words[first:stop]`.

    If `first` equals `stop`, the text is added to the word before, in its sentence, and is part of
    only those mentions that go on after it.
    """

    first: int
    stop: int
    text: str
    entity: int | None = None  # the id of an entity that the text's `[bracketed]` words mention
    traits: tuple[Kind | None, Number | None] | None = None  # for a mention that these words head


def edited(document: Document, edits: Iterable[Edit]) -> Document:
    """The document with these edits, which must not overlap.

    A mention that has only some of an edit's words goes with them. Quotations, split antecedents
    and the words' parents are left out, since training does not read them.
    """
    ordered = sorted(edits, key=lambda edit: edit[:2])
    if not ordered:
        return document
    draft = _Draft(document)
    for edit in ordered:
        draft.copy(edit.first)
        draft.apply(edit)
    draft.copy(len(document.words))
    starts = [*draft.starts, len(draft.words)]
    sentences = (s._replace(first=starts[s.first], stop=starts[s.stop]) for s in document.sentences)
    result = replace(
        document,
        text=draft.text,
        words=tuple(draft.words),
        sentences=tuple(sentences),
        entities=(),
        quotations=(),
        source=None,
    )
    entities = []
    for entity in document.entities:
        mentions = [new for old in entity.mentions if (new := draft.moved(old, result))]
        for span in draft.added.get(entity.id, ()):
            head = max(index for index in span if result.words[index].text[0].isalnum())
            mentions.append(result.mention(span, head))
        entities.append(replace(entity, mentions=tuple(mentions), members=()))
    return result.with_entities(entities)


class _Draft:
    """The new text so far, and where in it each old word has gone."""

    def __init__(self, document: Document) -> None:
        self._old = document
        self.text = ""
        self.words: list[Word] = []
        self.starts: list[int] = []  # for each old word, the new words that stand for it
        self._stops: list[int] = []
        self._edits: dict[int, Edit] = {}  # by each old word that they replace
        self.added: dict[int, list[range]] = {}  # new mentions, by their entity's id

    def copy(self, stop: int) -> None:
        for index in range(len(self.starts), stop):
            word = self._old.words[index]
            self.text += self._space_before(index)
            start = len(self.text)
            self.text += "" if word.empty else word.text
            syntax = word.syntax and word.syntax._replace(parent=None, deps=())
            self.starts.append(len(self.words))
            self.words.append(Word(word.text, start, len(self.text), word.empty, syntax))
            self._stops.append(len(self.words))

    def apply(self, edit: Edit) -> None:
        first, replaced = len(self.words), range(edit.first, edit.stop)
        self.text += self._space_before(edit.first) if replaced else ""
        bounds = []
        for part in re.split(r"[\[\]]", edit.text):
            at = len(self.text)
            self.words += [Word(w[0], at + w.start(), at + w.end()) for w in _WORD.finditer(part)]
            self.text += part
            bounds.append(len(self.words))
        if edit.entity is not None:
            self.added.setdefault(edit.entity, []).append(range(*bounds[:2]))
        self.starts += [first] * len(replaced)
        self._stops += [len(self.words)] * len(replaced)
        self._edits |= dict.fromkeys(replaced, edit)

    def moved(self, mention: Mention, result: Document) -> Mention | None:
        inside = set(mention.words)
        edits = {self._edits[index] for index in inside if index in self._edits}
        if not all(inside.issuperset(range(edit.first, edit.stop)) for edit in edits):
            return None
        words: set[int] = set()
        for old in inside:  # with whatever is inserted between two of its words
            stop = self.starts[old + 1] if old + 1 in inside else self._stops[old]
            words.update(range(self.starts[old], stop))
        head = None if mention.head is None else self._stops[mention.head] - 1
        edit = None if mention.head is None else self._edits.get(mention.head)
        kind, number = (edit and edit.traits) or (mention.kind, mention.number)
        return result.mention(sorted(words), head, kind=kind, number=number)

    def _space_before(self, index: int) -> str:
        words = self._old.words
        return self._old.text[words[index - 1].end : words[index].start] if index else ""
