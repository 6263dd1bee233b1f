"""What links tell about coreference: chains that are one entity, and nouns that describe one."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from entcoref.document import Document, Entity, Mention, text_order
from entcoref.linking.entries import Entry
from entcoref.names import naming, spelling
from entcoref.names.gender import gender_of
from entcoref.names.parsing import MAX_NAME, name_within, parse

_RECENT = 5  # sentences within which *the physicist* looks for one
_LOOK_BACK = 100  # and linked mentions, however long the sentences are
_DEFINITE = {"the", "this", "le", "la", "l", "ce", "cet", "cette", "el"}
# The s is that of *the king's physicist*.
_SOMEONE_ELSE = {"other", "second", "third", "next", "new", "autre", "otro", "otra", "s"}
_IN_A_LIST_OF_NOUNS = {"a", "an", "the", "and", "or", "un", "une", "una", "et", "y"}


def merge_linked(document: Document, scores: Mapping[int, float]) -> Document:
    """Make one entity of those that share a link. `scores` says how sure each link is, by place."""
    groups: dict[str, list[Entity]] = {}
    genders: dict[str, str | None] = {}
    result = []
    for place in sorted(range(len(document.entities)), key=lambda each: -scores.get(each, 0)):
        entity = document.entities[place]
        if entity.link is None:
            result.append(entity)
            continue
        gender, expected = _gender(entity), genders.get(entity.link)
        if gender and expected and gender != expected:  # Mrs. Darwin is not Charles Darwin
            result.append(replace(entity, link=None))
        else:
            genders[entity.link] = expected or gender
            groups.setdefault(entity.link, []).append(entity)
    for group in groups.values():
        first = min(group, key=lambda entity: text_order(entity.mentions[0]))
        mentions = tuple(mention for entity in group for mention in entity.mentions)
        type = next((entity.type for entity in group if entity.type), None)
        members = tuple(member for entity in group for member in entity.members)
        result.append(Entity(first.id, mentions, type, first.link, members))
    return document.with_entities(result)


def link_described(document: Document, entries: Mapping[str, Entry]) -> Document:
    """Link a chain that opens with *the physicist* to the one recent entity described as such."""
    nouns = {id: _nouns(entry.description) for id, entry in entries.items()}
    linked = [(m, e.link, e.type) for e in document.entities if e.link for m in e.mentions]
    linked.sort(key=lambda each: each[0].end)

    def described(entity: Entity) -> str | None:
        mention = entity.mentions[0]
        noun, proper = _definite_noun(mention)
        if not noun or any(each.kind == "name" for each in entity.mentions):
            return None
        stop = bisect_right(linked, mention.start, key=lambda each: each[0].end)
        latest = {
            link: earlier
            for earlier, link, type in linked[max(0, stop - _LOOK_BACK) : stop]
            if mention.sentence - earlier.sentence <= _RECENT
            and noun in nouns[link]
            and proper <= entries[link].stems()
            and (entity.type == type or not (entity.type and type))
        }
        if len(latest) != 1:
            return None
        ((link, earlier),) = latest.items()
        # In *Curie thanked the physicist* there are two people; in *Curie, the physicist*, one.
        is_apposition = document.text[earlier.end : mention.start].strip() in (",", "(")
        return link if earlier.sentence < mention.sentence or is_apposition else None

    entities = (e if e.link else replace(e, link=described(e)) for e in document.entities)
    return replace(document, entities=tuple(entities))


def _definite_noun(mention: Mention) -> tuple[str | None, set[str]]:
    """The noun of *the Polish physicist*, and the stems of the capitalised words before it."""
    if mention.number == "plural" or len(mention.text) > MAX_NAME:
        return None, set()
    article, *rest = re.findall(r"\w+", re.sub("['’]s$", "", mention.text)) or [""]
    folded = spelling.split(" ".join(rest))
    if article.lower() not in _DEFINITE or not folded or rest[-1][0].isupper():
        return None, set()
    if not _SOMEONE_ELSE.isdisjoint(folded) or not spelling.FUNCTION_WORDS.isdisjoint(folded):
        return None, set()
    return folded[-1], spelling.stems(" ".join(word for word in rest if word[0].isupper()))


def _nouns(description: str) -> set[str]:
    """What the entry itself is: of *novel by a Russian writer*, the words before *by*."""
    opening = re.split(r"[;(]|\.\s", description, maxsplit=1)[0]
    opening = re.split(r"\b(?:is|was|est|es) (?=(?:an?|the|une?|una)\b)", opening, maxsplit=1)[-1]
    content = [word for word in spelling.split(opening) if word not in _IN_A_LIST_OF_NOUNS]
    return set(takewhile(lambda word: word not in spelling.FUNCTION_WORDS, content))


def _gender(entity: Entity) -> str | None:
    found = (name_within(m.text, True) for m in entity.mentions if len(m.text) <= MAX_NAME)
    read = (parse(name, is_person=True) for name in found if name)
    names = (each.person for each in read if each)
    gender = gender_of(naming.pronoun_genders(entity.mentions), names)
    return None if gender == "neuter" else gender
