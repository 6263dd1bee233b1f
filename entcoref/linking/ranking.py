"""Scoring the entries that an entity may be, by its names and then by its context."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from typing import NamedTuple

from entcoref.document import Document, Entity
from entcoref.linking.entries import MAX_NAME, Entry, Index
from entcoref.linking.names import proper_keys
from entcoref.names import spelling

_SURNAME = 0.5  # what a surname alone is worth; a name of one word is worth 1, a longer one 2
_PART_OF_NAME = 1.5  # *George Byron* for *George Gordon Byron*
_NAMED_ELSEWHERE = 1.0  # context adds less than this
_NAMES = 20  # of an entity, the commonest, that are looked up
_CONTEXT = 200  # characters on each side of a mention
_MENTIONS = 50  # whose context is read


class Match(NamedTuple):
    """How well an entry fits an entity."""

    entry: Entry
    score: float
    is_enough: bool  # a surname alone is not, without support from the context
    is_in_full: bool  # a name of several words matched


def choose(matches: Iterable[Match], named: Set[str] = frozenset()) -> Match | None:
    """The best match, unless another is as good. `named` are the ids named in full."""
    ranked = [
        match._replace(score=match.score + _NAMED_ELSEWHERE, is_enough=True)
        if match.entry.id in named
        else match
        for match in matches
    ]
    ranked.sort(key=lambda match: -match.score)
    if not ranked or (len(ranked) > 1 and math.isclose(ranked[0].score, ranked[1].score)):
        return None
    return ranked[0] if ranked[0].is_enough else None


class Query:
    """An entity, as it is looked up."""

    def __init__(self, entity: Entity, document: Document, by_name: Index, by_surname: Index):
        self._entity, self._text = entity, document.text
        self._by_name, self._by_surname = by_name, by_surname
        self._may_be_person = entity.type in (None, "person")
        self._names: Counter[str] = Counter()
        for mention in entity.mentions:
            if keys := proper_keys(mention, document, self._may_be_person):
                known = next((key for key in keys if key in by_name), None)
                if known or len(keys) > 1:
                    self._names[known or keys[-1]] += 1
        # A common noun finds only a name that the list writes in lower case: not *Apple*.
        self._is_common = not self._names
        if self._is_common:
            self._may_be_person = False
            self._names.update(
                key
                for mention in entity.mentions
                if mention.kind not in ("pronoun", "zero") and len(mention.text) <= MAX_NAME
                if (key := spelling.key(mention.text)) in by_name
                and key not in spelling.FUNCTION_WORDS
            )
        self._names = Counter(dict(self._names.most_common(_NAMES)))

    def matches(self) -> list[Match]:
        """Every entry that the entity's names allow."""
        candidates: dict[str, Entry] = {}
        for name in self._names:
            last = name.rpartition(" ")[2]
            lookups = [(self._by_name, name)]
            if self._may_be_person and (name == last or name not in self._by_name):
                lookups.append((self._by_surname, last))
                if self._entity.type == "person":
                    lookups.append((self._by_name, last))
            for index, key in lookups:
                if key in index:
                    context = self._context.keys() | spelling.stems(name)
                    candidates |= {entry.id: entry for entry in index.find(key, context)}
        return [match for entry in candidates.values() if (match := self._match(entry))]

    def _match(self, entry: Entry) -> Match | None:
        keys = {spelling.key(name) for name in entry.names if name.islower() or not self._is_common}
        weights = {name: self._weight(name, keys) for name in self._names}
        best = max(weights.values())
        is_in_full = best > 1
        if best <= 0 or (min(weights.values()) < 0 and not is_in_full):
            return None
        # Beside the whole name, the surname is as good as a name of its own.
        score = sum(
            (max(weight, 1) if is_in_full else weight) * math.sqrt(self._names[name])
            for name, weight in weights.items()
            if weight > 0
        )
        shared = sum(self._context.get(stem, 0) for stem in entry.stems())
        return Match(entry, score + shared / (shared + 2), best >= 1 or shared > 0, is_in_full)

    def _weight(self, name: str, keys: Set[str]) -> float:
        """What a name says for an entry. Below zero: the same surname, but another person."""
        *given, last = name.split(" ")
        if name in keys:
            is_office = self._entity.type == "person" and "of" in given  # Member of Congress
            return 2 if given and not is_office else 1
        if not self._may_be_person or "of" in given:
            return 0
        others = [key.split(" ")[:-1] for key in keys if spelling.surname(key) == last]
        if not others:
            return int(last in keys and self._entity.type == "person")
        if not given:
            return _SURNAME
        return _PART_OF_NAME if any(_agree(given, other) for other in others) else -1

    @cached_property
    def _context(self) -> Mapping[str, int]:
        """The stems near the mentions. Those inside one, as in *the physicist*, count double."""
        near: set[str] = set()
        inside: set[str] = set()
        for mention in self._entity.mentions[:_MENTIONS]:
            start, end = mention.start, min(mention.end, mention.start + MAX_NAME)
            near |= spelling.stems(self._text[max(0, start - _CONTEXT) : end + _CONTEXT])
            inside |= spelling.stems(self._text[start:end])
        own = spelling.stems(" ".join(self._names))
        return {stem: 1 + (stem in inside) for stem in near - own}


def _agree(given: list[str], listed: list[str]) -> bool:
    """Whether the words before a surname in the text can be those before it in the list."""
    if given[-len(listed) :] == listed:  # the rest is a title
        return True
    spelt = [word for word in given if len(word) > 1]
    if spelt:
        return set(spelt) <= set(listed)
    return listed[0].startswith(given[0])
