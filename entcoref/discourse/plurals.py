"""Split antecedents: the people whom *they* stands for, where no one phrase has named them all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from entcoref.document import Entity, Mention
from entcoref.lexicon.pronouns import ADDRESSEE, SPEAKER, THEY, WE, spelling

MOST_MEMBERS = 3  # among more people, the words seldom mean all of them


def with_split_antecedents(entities: Sequence[Entity]) -> list[Entity]:
    """A plural pronoun that opens an entity stands for the few people just mentioned."""
    people: dict[int, list[tuple[Mention, Entity]]] = defaultdict(list)
    for entity in entities:
        if entity.type == "person" and entity.mentions[0].number != "plural":
            for mention in entity.mentions:
                people[mention.sentence].append((mention, entity))

    def members(first: Mention) -> tuple[Entity, ...]:
        word, found, speaks = spelling(first.text), {}, False
        if first.kind != "pronoun" or not (word in THEY or word in WE):
            return ()
        for sentence in first.sentence, first.sentence - 1:
            for mention, entity in people[sentence]:
                form = spelling(mention.text)
                takes_part = form in SPEAKER or form in ADDRESSEE
                if mention.end <= first.start and (word in WE or not takes_part):
                    found[entity.id], speaks = entity, speaks or form in SPEAKER
            if len(found) > 1:
                break
        fits = 1 < len(found) <= MOST_MEMBERS and speaks == (word in WE)
        return tuple(found[id] for id in sorted(found)) if fits else ()

    return [replace(e, members=parts) if (parts := members(e.mentions[0])) else e for e in entities]
