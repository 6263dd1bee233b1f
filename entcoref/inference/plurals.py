"""Split antecedents: the people whom *they* stands for, where no one phrase has named them all."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from entcoref.document import Entity, Mention
from entcoref.text.lexicon.pronouns import ADDRESSEE, SPEAKER, THEY, WE, spelling

MOST_MEMBERS = 3  # among more people, the words seldom mean all of them
_LONGEST_STAMP = 40  # characters before a turn's label
_HALF_DAY = re.compile(r"(?<=\d) ?[ap]\.?m", re.IGNORECASE)
_COLON = re.compile(r"\**(?: ?[(\[][^()\[\]\n]{1,40}[)\]])?\** ?:")


def with_split_antecedents(entities: Sequence[Entity], text: str = "") -> list[Entity]:
    """A plural pronoun that opens an entity stands for the few people just mentioned.

    *They* includes nobody who speaks or is spoken to; `text` shows which names are turns' labels.
    """
    people: dict[int, list[tuple[Mention, Entity]]] = defaultdict(list)
    for entity in entities:
        if entity.type == "person" and entity.mentions[0].number != "plural":
            for mention in entity.mentions:
                people[mention.sentence].append((mention, entity))

    def takes_part(mention: Mention) -> bool:
        before = text[max(mention.start - _LONGEST_STAMP, 0) : mention.start]
        is_label = _COLON.match(text, mention.end - mention.text.endswith(":")) and not any(
            map(str.isalpha, _HALF_DAY.sub("", before.rpartition("\n")[2]))
        )
        return bool(is_label) or spelling(mention.text) in SPEAKER + ADDRESSEE

    def members(first: Mention) -> tuple[Entity, ...]:
        word, found, speaks = spelling(first.text), {}, False
        if first.kind != "pronoun" or not (word in THEY or word in WE):
            return ()
        sentences = first.sentence, first.sentence - 1
        taking_part = {e.id for each in sentences for m, e in people[each] if takes_part(m)}
        for sentence in sentences:
            for mention, entity in people[sentence]:
                if mention.end <= first.start and (word in WE or entity.id not in taking_part):
                    found[entity.id], speaks = entity, speaks or spelling(mention.text) in SPEAKER
            if len(found) > 1:
                break
        fits = 1 < len(found) <= MOST_MEMBERS and speaks == (word in WE)
        return tuple(found[id] for id in sorted(found)) if fits else ()

    return [replace(e, members=parts) if (parts := members(e.mentions[0])) else e for e in entities]
