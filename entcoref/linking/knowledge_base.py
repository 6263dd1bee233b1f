"""A list of known entities, and the linking of a document to it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace

from entcoref.document import Document, Entity, text_order
from entcoref.linking.entries import Entry, Index, read_entries
from entcoref.linking.merging import link_described, merge_linked
from entcoref.linking.ranking import Query, choose
from entcoref.names import spelling
from entcoref.names.parsing import LEGAL_FORMS, parse


class KnowledgeBase:
    """Entries with an id, names and perhaps a description. Make one with `read`."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_name, self._by_surname = Index(), Index()
        self._size = 0
        for entry in entries:
            self._size += 1
            for name in entry.names:
                if key := spelling.key(name):
                    self._by_name.add(key, entry)
                    if surname := spelling.surname(key):
                        self._by_surname.add(surname, entry)
                    if surname in LEGAL_FORMS and (firm := parse(name, is_person=False)):
                        self._by_name.add(firm.key, entry)

    @classmethod
    def read(cls, path: str | os.PathLike[str], encoding: str = "utf-8") -> KnowledgeBase:
        """Read JSON Lines: `{"id": ..., "names": [...], "description": ...}`."""
        return cls(entry for entry, _, _ in read_entries(path, encoding))

    def __len__(self) -> int:
        return self._size

    def link(self, document: Document, *, use_chains: bool = True, merge: bool = True) -> Document:
        """A copy in which each entity's `link` is the id of its entry, or None.

        Without `use_chains`, the chains are dropped and every mention is linked as an entity of
        its own. With `merge`, links change the chains: those with one link become one.
        """
        entities = document.with_entities(document.entities).entities
        if not use_chains:
            entities = _one_for_each_mention(entities)
        matches = [
            Query(entity, document, self._by_name, self._by_surname).matches()
            for entity in entities
        ]
        chosen = [choose(each) for each in matches]
        if merge:
            named = {match.entry.id for match in chosen if match and match.is_in_full}
            chosen = [choose(each, named) for each in matches]
        linked = tuple(
            replace(entity, link=match.entry.id if match else None)
            for entity, match in zip(entities, chosen, strict=True)
        )
        document = replace(document, entities=linked)
        if not merge:
            return document
        document = link_described(document, {m.entry.id: m.entry for m in chosen if m})
        return merge_linked(document, {place: m.score for place, m in enumerate(chosen) if m})


def _one_for_each_mention(entities: Iterable[Entity]) -> tuple[Entity, ...]:
    pairs = [(mention, entity.type) for entity in entities for mention in entity.mentions]
    pairs.sort(key=lambda pair: text_order(pair[0]))
    return tuple(Entity(id, (mention,), type) for id, (mention, type) in enumerate(pairs))
