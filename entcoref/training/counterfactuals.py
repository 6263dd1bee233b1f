"""Pairs of sentences that differ only in gender, and which must therefore be resolved alike.

Swapping a corpus's genders hardly touches the stereotypes that the encoder brings, because few of
its pronouns choose between two occupations. In a counterfactual, every pronoun does.
"""

import random

from entcoref.document import Document, Entity
from entcoref.text.lexicon.pronouns import HE, SHE
from entcoref.training.gender import swap_gender
from entcoref.training.gendered_words import ROLES


def has_counterfactual(schema: Document) -> bool:
    """Whether this is one sentence with a marked *he* or *she*, and no mention inside another."""
    mentions = [mention for entity in schema.entities for mention in entity.mentions]
    words = [index for mention in mentions for index in mention.words]
    gendered = any(mention.text.lower() in HE + SHE for mention in mentions)
    return gendered and len(schema.sentences) == 1 and len(words) == len(set(words))


def counterfactuals(schema: Document, rng: random.Random) -> tuple[Document, Document]:
    """The schema with a random occupation for each candidate, and that in the other gender.

    *Robert fired Chris because he...* may become *The midwife fired the welder because he...*
    The answer stays: with none to give, a model is impartial by always taking the nearer one.
    """
    starting = {m.words[0]: m for entity in schema.entities for m in entity.mentions}
    inside = {index for mention in starting.values() for index in mention.words[1:]}
    roles = iter(rng.sample(ROLES, len(starting)))
    words: list[str] = []
    spans = {}
    for index, word in enumerate(schema.words):
        first, mention = len(words), starting.get(index)
        if mention and mention.text.lower() not in HE + SHE:
            words += ["the" if words else "The", next(roles)]
        elif index not in inside:
            words.append(word.text)
        if mention:
            spans[index] = range(first, len(words))
    recast = Document.from_words([words], id=schema.id)
    chains = ([spans[m.words[0]] for m in entity.mentions] for entity in schema.entities)
    recast = recast.with_entities(
        Entity(number, tuple(recast.mention(span, span[-1]) for span in chain))
        for number, chain in enumerate(chains)
    )
    return recast, swap_gender(recast, rng)
