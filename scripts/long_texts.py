"""Measures of what happens to a resolver on a long text, for evaluate.py."""

from collections.abc import Iterator
from typing import NamedTuple

from entcoref.document import Document, text_order
from entcoref.evaluation.mistakes import Correspondence

_FATES = {None: "kept", "split": "split", "linked": "joined"}


class Fate(NamedTuple):
    """What became of one key mention."""

    ordinal: int  # from 1, among its key entity's mentions
    outcome: str  # kept, split or joined


def fates(key: Document, response: Document) -> Iterator[Fate]:
    """For a response that has the key's mentions: which of them stayed with their entity."""
    holder = {m.words: entity.id for entity in response.entities for m in entity.mentions}
    shared = [(text_order(m), e.id, m.words) for e in key.entities for m in e.mentions]
    entities = Correspondence(
        (k, holder[words]) for _, k, words in sorted(shared) if words in holder
    )
    for entity in key.entities:
        held = [holder[mention.words] for mention in entity.mentions if mention.words in holder]
        for ordinal, each in enumerate(held, 1):
            yield Fate(ordinal, _FATES[entities.mistake(entity.id, each)])
