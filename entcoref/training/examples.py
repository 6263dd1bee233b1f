"""A training document as windows, each with its gold spans and labels."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from entcoref.document import Document
from entcoref.encoder.params import Pretrained
from entcoref.encoder.subwords import key_of
from entcoref.encoder.windows import Rows, Window, windows_of
from entcoref.representation.annotation import Marked, Outline, spans_of
from entcoref.representation.mentions import KINDS, NUMBERS, TYPES, UNKNOWN, Spans, Traits


class Example(NamedTuple):
    """One window. The arrays after `spans` have an item for each span, `empty` for each word."""

    window: Window
    spans: Spans
    traits: Traits
    entity: np.ndarray
    size: np.ndarray  # of the mention's entity, in the whole document
    opens: np.ndarray
    string: np.ndarray  # a hash of the mention's words
    empty: np.ndarray  # see `Coverage.empty`
    genre: int = 0  # see `Gold.genre`


def examples_of(
    document: Document, pretrained: Pretrained, head_words: Collection[str] = ()
) -> list[Example]:
    """A span without a head that begins with one of `head_words` has that word as its head."""
    outline, seen, examples = Outline(document), set(), []
    for window in windows_of(document, pretrained.subwords, pretrained.config):
        marked = [
            each._replace(head=each.first)
            if each.head == UNKNOWN and document.words[outline.overt[each.first]].text in head_words
            else each
            for each in outline.marked_in(window)
        ]
        opens = []
        for each in marked:
            opens.append(each.entity not in seen)
            seen.add(each.entity)
        spans = spans_of(marked, window)
        empty = np.full(len(window.starts), UNKNOWN)
        empty[[each.anchor - window.first_word for each in outline.empties_in(window)]] = 0
        empty[spans.first[spans.zero > 0]] = 1
        keys = np.cumsum([0, *Rows(*window.table).key[window.starts]], dtype=np.int64)
        examples.append(
            Example(
                window,
                spans,
                _traits(marked, document),
                entity=np.array([each.entity for each in marked], int),
                size=np.array(
                    [len(document.entities[each.entity].mentions) for each in marked], int
                ),
                opens=np.array(opens, bool),
                string=(keys[spans.last + 1] - keys[spans.first]) * (spans.zero == 0),
                empty=empty,
                genre=key_of(document.genre) if document.genre else 0,
            )
        )
    return examples


def _traits(marked: Sequence[Marked], document: Document) -> Traits:
    def numbered(labels: list[str | None], known: Sequence[str]) -> np.ndarray:
        return np.array([known.index(each) if each in known else UNKNOWN for each in labels], int)

    return Traits(
        numbered([each.mention.kind for each in marked], KINDS),
        numbered([each.mention.number for each in marked], NUMBERS),
        numbered([document.entities[each.entity].type for each in marked], TYPES),
    )
