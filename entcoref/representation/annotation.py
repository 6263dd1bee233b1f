"""From a document's annotation to spans in windows, for training and for given mentions."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from entcoref.document import Document, Mention
from entcoref.encoder.windows import Window
from entcoref.representation.mentions import CERTAIN, UNKNOWN, Spans


class Marked(NamedTuple):
    """An annotated mention. Positions count overt words, as the model does."""

    head: int
    first: int
    last: int
    zero: int
    mention: Mention
    entity: int  # an index into `Document.entities`

    @property
    def anchor(self) -> int:
        return self.first if self.head == UNKNOWN else self.head


class Empty(NamedTuple):
    anchor: int  # the position of the word that it stands before, or of its sentence's last
    zero: int  # from 1, which of the empty nodes at that word
    word: int  # an index into `Document.words`


class Outline:
    """Where a document's words, empty nodes and mentions stand among its overt words."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.overt = [index for index, word in enumerate(document.words) if not word.empty]
        self.empties: list[Empty] = []
        if len(self.overt) < len(document.words):
            self._find_empties()

    def position(self, index: int) -> int:
        return bisect_left(self.overt, index)

    def empties_in(self, window: Window) -> list[Empty]:
        first = bisect_left(self.empties, (window.first_word,))
        return self.empties[first : bisect_left(self.empties, (window.stop_word,))]

    def marked_in(self, window: Window) -> list[Marked]:
        """The window's mentions in text order. One that runs over its edge is seen up to there."""
        low, high = window.first_word, window.stop_word - 1
        first = bisect_left(self._marked, low, key=lambda each: each.anchor)
        stop = bisect_left(self._marked, high + 1, key=lambda each: each.anchor)
        clipped = [
            each._replace(first=max(each.first, low), last=min(max(each.last, low), high))
            for each in self._marked[first:stop]
        ]
        return sorted(clipped, key=lambda each: (each.first, not each.zero, each.zero, -each.last))

    @cached_property
    def _marked(self) -> list[Marked]:
        empties = {empty.word: empty for empty in self.empties}
        marked: dict[tuple[int, ...], Marked] = {}
        for number, entity in enumerate(self.document.entities):
            for mention in entity.mentions:
                span = self._span(mention, empties)
                if span:  # of one span in two entities, the first is kept
                    marked.setdefault(mention.words, Marked(*span, mention, number))
        return sorted(marked.values(), key=lambda each: each.anchor)

    def _span(
        self, mention: Mention, empties: dict[int, Empty]
    ) -> tuple[int, int, int, int] | None:
        words = self.document.words
        overt = [self.position(index) for index in mention.words if not words[index].empty]
        if not overt:
            if not mention.words or mention.words[0] not in empties:
                return None
            anchor, zero, index = empties[mention.words[0]]
            syntax = words[index].syntax
            verb = syntax.deps[0][0] if syntax and syntax.deps else None
            return anchor, anchor, anchor if verb is None else self.position(verb), zero
        head = UNKNOWN
        if mention.head is not None and not words[mention.head].empty:
            head = self.position(mention.head)
        # Of a discontinuous mention the model sees the unbroken part around the head.
        at = overt.index(head) if head in overt else 0
        part = [word for i, word in enumerate(overt) if word - i == overt[at] - at]
        return head if head in overt else UNKNOWN, part[0], part[-1], 0

    def _find_empties(self) -> None:
        for sentence in self.document.sentences:
            last = max(self.position(sentence.stop) - 1, 0)
            for index in range(sentence.first, sentence.stop):
                if self.document.words[index].empty and self.overt:
                    anchor = min(self.position(index), last)
                    shared = self.empties and self.empties[-1].anchor == anchor
                    zero = self.empties[-1].zero + 1 if shared else 1
                    self.empties.append(Empty(anchor, zero, index))


def spans_of(marked: Sequence[Marked], window: Window) -> Spans:
    """These mentions as indices of the window's words."""
    table = np.array([each[:4] for each in marked], np.int32).reshape(-1, 4)
    head, first, last = np.where(
        table[:, :3] == UNKNOWN, UNKNOWN, table[:, :3] - window.first_word
    ).T
    certain = np.full(len(table), CERTAIN, np.float32)
    return Spans(head, first, last, table[:, 3], np.zeros_like(head), certain, certain > 0)


def placed(spans: Spans, window: Window, offset: int) -> Spans:
    """From indices of a window's words to places in a batch where it begins at `offset`."""
    head, first, last = (
        np.where(index == UNKNOWN, UNKNOWN, window.starts[index] + offset) for index in spans[:3]
    )
    return spans._replace(head=head, first=first, last=last)


def joined(parts: Sequence[Spans], size: int | None = None) -> Spans:
    """One run of spans, padded to `size`."""
    dtypes = (*[np.int32] * 5, np.float32, bool)
    count = sum(len(part.head) for part in parts)
    columns = [np.zeros(count if size is None else size, dtype) for dtype in dtypes]
    for field, column in enumerate(columns):
        column[:count] = np.concatenate([part[field] for part in parts] or [[]])
    return Spans(*columns)
