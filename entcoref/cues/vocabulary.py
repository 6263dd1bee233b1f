"""The words by which one language shows who speaks, and to whom. docs/text.md explains each."""

from functools import cache
from typing import NamedTuple

from entcoref.text.lexicon import lexicons, listed, word_set

Words = frozenset[str]


class Vocabulary(NamedTuple):
    """A language's table `cues`. A list that it lacks is empty."""

    # Tags
    verbs: Words
    past_endings: Words
    particles: Words
    inverted: Words
    asides: Words
    clitics: Words
    datives: Words
    telling: Words
    towards: Words
    prepositions: Words
    # Vocatives
    calls: Words
    greetings: Words
    addresses: Words
    continuations: Words
    # *I* and *you*
    speaker: Words
    addressee: Words
    polite: Words
    # Subjects and owners
    subjects: Words
    subject_endings: Words
    joins: Words
    possessives: Words
    owners: Words
    honours: Words
    genitives: Words
    owning: Words
    own_possessives: Words
    objects: Words
    # Names
    determiners: Words
    before_nouns: Words
    conjunctions: Words
    introductions: Words
    doubts: Words
    others: Words


@cache
def vocabulary_of(language: str) -> Vocabulary:
    """With the verbs, honours and pronouns that the language's file lists for other uses too."""
    tables = lexicons().get(language, {})
    lists = {key: word_set(tables.get("cues", {}).get(key, "")) for key in Vocabulary._fields}
    for table, key in ("speech", "verbs"), ("grammar", "honours"):
        lists[key] |= word_set(tables.get(table, {}).get(key, ""))
    for key in "speaker", "addressee":
        lists[key] |= listed(key, language=language)
    return Vocabulary(**lists)
