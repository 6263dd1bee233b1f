"""Who each entity of a document is, as `entcoref cast` has it: where corrections start from."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from entcoref.document import Document, Entity
from entcoref.linking.cast.people import Person, people_of
from entcoref.linking.cast.work import Work

SHARE = 0.8  # of a name's uses, that a place or a thing must have for the name to be surely its


class Identity(NamedTuple):
    """An entity's row in a cast."""

    name: str  # the one that is shown
    names: list[str]  # surely its own, so that a cast may give it every use of them
    doubtful: list[str]
    gender: str | None


def identities(document: Document, aliases: dict[int, Counter[str]]) -> dict[int, Identity]:
    """By each entity's `id()`, as is `aliases`, which counts the bare names in its mentions.

    Several chains may be one person. Each is shown under that person's name, but a name is sure
    only for the chain that has it most.
    """
    people, uses, owners = _people(document), Counter[str](), dict[str, tuple[int, int]]()
    for key, counts in aliases.items():
        uses.update(counts)
        for name in people[key].names if key in people else ():
            if name not in owners or counts[name] > owners[name][0]:
                owners[name] = counts[name], key

    def identity(entity: Entity) -> Identity:
        counts, name, gender = aliases[id(entity)], entity.name, None
        is_from_a_cast = bool(entity.link) and name != replace(entity, _name=None).name
        if person := people.get(id(entity)):
            name, gender = name if is_from_a_cast else person.name, person.gender
            sure = [each for each in person.names if owners[each][1] == id(entity)]
            others = [each for each in (*person.names, *person.doubtful) if each in counts]
        else:
            is_own = name in counts and name not in owners and counts[name] >= SHARE * uses[name]
            sure = [name] * is_own
            others = [each for each, count in counts.most_common() if count > 1 or each == name]
        sure = [*dict.fromkeys([name] * is_from_a_cast + sure)]
        return Identity(name, sure, [each for each in others if each not in sure], gender)

    return {id(entity): identity(entity) for entity in document.entities if entity.mentions}


def _people(document: Document) -> dict[int, Person]:
    """The person that an entity is, or is a part of, by the entity's `id()`."""
    work = Work()
    work.add(document)
    people = {
        (chain.first.offset, chain.mentions, chain.label): person
        for person in people_of(work)
        for chain in person.chains
    }
    found = {}
    for entity in (each for each in document.entities if each.mentions):
        place = entity.mentions[0].start, len(entity.mentions)
        if person := people.get((*place, entity.name)) or people.get((*place, None)):
            found[id(entity)] = person
    return found
