"""Measures of what happens to a resolver on a long text, for evaluate.py."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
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


class NameShare(NamedTuple):
    entity: int  # the entity that holds most of the name's occurrences
    share: float
    occurrences: int


def name_shares(
    document: Document, names: Iterable[str], not_after: Collection[str] = ()
) -> dict[str, NameShare]:
    """Where each name's occurrences went. One counts for the shortest mention that covers it.

    An occurrence that no mention covers is in no entity, and lowers the share. One that follows
    a word of `not_after` is left out: *Miss Bingley* is not Bingley.
    """
    places = {
        name: [
            index
            for index, word in enumerate(document.words)
            if word.text == name and document.words[index - 1].text not in not_after
        ]
        for name in names
    }
    holder = {}
    members = ((mention, entity.id) for entity in document.entities for mention in entity.mentions)
    for mention, entity in sorted(members, key=lambda pair: -len(pair[0].words)):
        holder.update(dict.fromkeys(mention.words, entity))
    shares = {}
    for name, indices in places.items():
        found = Counter(holder[index] for index in indices if index in holder).most_common(1)
        entity, count = found[0] if found else (-1, 0)
        shares[name] = NameShare(entity, count / max(len(indices), 1), len(indices))
    return shares
