"""The named people of an annotated document, with the parts of their names."""

from dataclasses import replace
from typing import NamedTuple

from entcoref.document import Entity, Mention
from entcoref.text.lexicon.pronouns import IT, THEY
from entcoref.text.lexicon.titles import TITLES
from entcoref.training.gender import LISTED, Clues
from entcoref.training.gendered_words import ROLES, SURNAME_TITLES
from entcoref.training.variations.wordlists import BODIES, OFFICES, PLACES, SUFFIXES

_RANKS = {*TITLES, *ROLES, *OFFICES}
_NOT_ONE_PERSON = {*IT, *THEY, *BODIES, *PLACES}  # as the head of a mention


class Person(NamedTuple):
    """The parts of the name are in lower case."""

    entity: Entity
    feminine: bool | None
    names: list[range]  # the words of each use of a name, without titles
    given: list[str]
    middle: list[str]
    surnames: list[str]


def people_of(clues: Clues) -> list[Person]:
    """Without entity types, it takes a pronoun, a title or a known name to show a person."""
    common = {word.text for word in clues.words if word.text.islower()}
    found = []
    for entity in clues.people:
        names = [name for each in entity.mentions if (name := _name(each, clues, common))]
        if not names or entity.type == "animal":
            continue
        feminine = clues.gender(entity, names)
        if feminine is None:
            heads = {clues.lower[clues.head(mention)] for mention in entity.mentions}
            if heads & _NOT_ONE_PERSON or any(m.number == "plural" for m in entity.mentions):
                continue
            listed = [LISTED[word] for name in names if (word := clues.lower[name[0]]) in LISTED]
            longest = max(map(len, names))
            if not (listed and longest < 3) and not (entity.type and longest > 1):
                continue
            feminine = listed[0] if listed else None
        found.append((entity, feminine, names))
    everyone = [name for _, _, names in found for name in names]
    surnames = {
        clues.lower[name[-1]]
        for name in everyone
        if len(name) > 1 or clues.title_before(name) in SURNAME_TITLES | OFFICES
    } - {clues.lower[name[0]] for name in everyone if len(name) > 1}

    def parts(indices: list[int], are_surnames: bool) -> list[str]:
        words = dict.fromkeys(clues.lower[index] for index in indices)
        return [w for w in words if (w in surnames) == are_surnames and not is_initial(w)]

    return [
        Person(
            entity,
            feminine,
            names,
            given=parts([name[0] for name in names], False),
            middle=parts([index for name in names for index in name[1:-1]], False),
            surnames=parts([name[-1] for name in names], True),
        )
        for entity, feminine, names in found
    ]


def is_initial(word: str) -> bool:
    """Also of several together, as in *J.R.*"""
    return all(len(part) < 2 for part in word.split("."))


def _name(mention: Mention, clues: Clues, common: set[str]) -> range:
    """The name that a mention is built around, less what only looks like one: *Acme Chairman*."""
    head = clues.head(mention)
    if clues.lower[head].rstrip(".") in TITLES and head + 1 in mention.words:
        mention = replace(mention, head=head + 1)
    name = clues.name(mention)
    if name and clues.lower[name[-1]].rstrip(".") in SUFFIXES:
        name = name[:-1]
    for index in reversed(name):
        word = clues.lower[index]
        is_surname = index == name[-1] and clues.lower[index - 1] in LISTED
        if (word in _RANKS or word in common) and word not in LISTED and not is_surname:
            name = range(index + 1, name.stop)
            break
    if len(name) > 2:
        known = (i for i in name[:-1] if clues.lower[i] in LISTED or is_initial(clues.lower[i + 1]))
        name = range(next(known, name[-2]), name.stop)
    return name
