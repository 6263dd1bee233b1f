"""Scoring the entries that an entity may be, by its names and then by its context."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.linking.entries import Entry, Index
from entcoref.names import matching, spelling
from entcoref.names.parsing import MAX_NAME, name_within, parse, without_owner

_SURNAME = 0.5  # what a surname alone is worth; a name of one word is worth 1, a longer one 2
_PART_OF_NAME = 1.5  # *George Byron* for *George Gordon Byron*
_NAMED_ELSEWHERE = 1.0  # context adds less than this
_NAMES = 20  # of an entity, the commonest, that are looked up
_CONTEXT = 200  # characters on each side of a mention
_MENTIONS = 50  # whose context is read
_CONJUNCTION = re.compile(r" (?:and|or|et|ou|y) ")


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
        self._written: dict[str, str] = {}  # a spelling of each key
        for mention in filter(_may_name, entity.mentions):
            name = _name_in(mention, document, entity.type == "person")
            texts = [mention.text, *(_barer(name, entity.type) if name else ())]
            keys = list(map(spelling.key, texts))
            at = next((at for at, key in enumerate(keys) if key in by_name), None)
            if at is None and name:
                at = len(keys) - 1 if self._may_be_person else 1
            if at is not None and keys[at]:
                self._names[keys[at]] += 1
                self._written[keys[at]] = texts[at]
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
        found = [match for entry in candidates.values() if (match := self._match(entry))]
        type = (self._entity.type or "").lower()
        if any(match.entry.type == type for match in found):  # of a place and a team, the place
            return [match for match in found if match.entry.type in (type, None)]
        return found

    def _match(self, entry: Entry) -> Match | None:
        listed = {spelling.key(n): n for n in entry.names if n.islower() or not self._is_common}
        weights = {name: self._weight(name, listed) for name in self._names}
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

    def _weight(self, key: str, listed: Mapping[str, str]) -> float:
        """What a name says for an entry. Below zero: the same surname, but another person."""
        *given, last = key.split(" ")
        if key in listed:
            is_office = self._entity.type == "person" and "of" in given  # Member of Congress
            return 2 if given and not is_office else 1
        if self._is_common:
            return 0
        may_be_firm = self._entity.type in (None, "organization")
        if may_be_firm and self._against(key, listed.values(), False) == matching.Match.SAME:
            return 2 if given else 1  # with or without *Inc.*
        if not self._may_be_person or "of" in given:
            return 0
        namesakes = [name for each, name in listed.items() if spelling.surname(each) == last]
        if not namesakes:
            return int(last in listed and self._entity.type == "person")
        if not given:
            return _SURNAME
        return _PART_OF_NAME if self._against(key, namesakes, True) >= matching.Match.SHORT else -1

    def _against(self, key: str, names: Iterable[str], is_person: bool) -> matching.Match:
        """How one of the entity's names stands to the likest of these, whichever is longer."""
        own, others = parse(self._written[key], is_person), (parse(n, is_person) for n in names)
        found = (matching.either_way(own, other) for other in others if own and other)
        return max(found, default=matching.Match.UNRELATED)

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


def _may_name(mention: Mention) -> bool:
    """Not a pronoun or a common noun. The capital of one word may be only that of its sentence."""
    if mention.kind in ("pronoun", "zero") or len(mention.text) > MAX_NAME:
        return False
    first, *rest = mention.text.split() or [""]
    if mention.kind == "name" or (len(first) > 1 and first.isupper()):
        return True
    if not rest and (mention.kind == "nominal" or spelling.key(first) in spelling.FUNCTION_WORDS):
        return False
    has_article = rest and first.lower() in ("the", "le", "la", "les", "el", "los", "las")
    return any(word[:1].isupper() for word in (rest if has_article else [first, *rest]))


def _name_in(mention: Mention, document: Document, is_person: bool) -> str | None:
    """The name at a mention's head, or straight after it."""
    if not (name := name_within(mention.text, is_person)):
        return None
    before, _, after = mention.text.partition(name.removesuffix(")"))
    if mention.number == "plural" and _CONJUNCTION.search(name + after):  # Ada, Tom and Sam
        return None
    if mention.kind == "nominal" and not before and " " not in name:  # Water from the well
        return None
    if mention.head is not None:
        head = document.words[mention.head]
        between = before[head.end - mention.start :].split()
        if between or head.start - mention.start >= len(before + name):
            return None
    return name


def _barer(name: str, type: str | None) -> list[str]:
    """A name, and then less its owner, qualifier, legal form or titles."""
    found = [name]
    if type != "person":
        things = (parse(each, is_person=False) for each in (name, without_owner(name)))
        found += [without_owner(name), *(each.key for each in things if each)]
    if type in (None, "person") and (each := parse(name, is_person=True)):
        found.append(" ".join(each.person.parts) if each.person else each.key)
    return found
