"""Other names for a document's people, so that a model cannot lean on the names that it knows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from entcoref.document import Document
from entcoref.training.gender import Clues, cased_like, fresh_names
from entcoref.training.variations import wordlists
from entcoref.training.variations.editing import Edit, edited
from entcoref.training.variations.people import Person, is_initial, people_of

MIDDLE_NAMES, NICKNAMES = 0.15, 0.1  # the shares of full names that gain one
_PART = re.compile(r"[A-Z][a-z]+|[^\W\d_]+?(?=[A-Z][a-z]|[\W\d_]|$)")  # of a speaker: JoAKerr


def renamed(document: Document, rng: Random) -> Document:
    """Replace each given name by one of its gender, and each surname, wherever it stands.

    So a family still shares its surname, and speakers' labels and initials still fit. Some full
    names gain a middle name or a quoted nickname. A name that is in an e-mail address stays.
    """
    clues = Clues(document)
    people = people_of(clues)
    cast = _Cast(clues, rng)
    new = cast.names_for(people)
    inside = {index for person in people for name in person.names for index in name}
    changes = {
        index: new[word]
        for index, word in enumerate(clues.lower)
        if word in new and (index in inside or clues.is_name(index))
    }
    additions = []
    for person in people:
        changes |= _initials(person, clues, new)
        if addition := cast.addition(person, changes):
            additions.append(addition)
    edits = {i: Edit(i, i + 1, _cased(clues.words[i].text, name)) for i, name in changes.items()}
    for index, name in changes.items():  # *Jones' hat* must not become *Ito' hat*
        was_bare = clues.lower[index].endswith("s") and clues.lower[index + 1] in ("'", "’")
        if was_bare and not name.endswith("s") and clues.lower[index + 2][:1].isalpha():
            edits[index + 1] = Edit(index + 1, index + 2, clues.lower[index + 1] + "s")

    def label(speaker: str) -> str:
        return _PART.sub(lambda part: _cased(part[0], new.get(part[0].lower(), part[0])), speaker)

    sentences = tuple(
        s._replace(speaker=s.speaker and label(s.speaker)) for s in document.sentences
    )
    return edited(replace(document, sentences=sentences), [*edits.values(), *additions])


class _Cast:
    """Draws names that the document does not have."""

    def __init__(self, clues: Clues, rng: Random) -> None:
        self._lower, self._rng = clues.lower, rng
        present = set(clues.lower)

        def fresh(pool: tuple[str, ...]) -> Iterator[str]:
            return fresh_names(pool, present, rng)

        self._given = {key: fresh(pool) for key, pool in wordlists.GIVEN_NAMES.items()}
        self._pairs = {key: fresh(pool) for key, pool in wordlists.LONG_AND_SHORT.items()}
        self._surnames, self._nicknames = fresh(wordlists.SURNAMES), fresh(wordlists.NICKNAMES)

    def names_for(self, people: list[Person]) -> dict[str, str]:
        """The new name for each old one, which is in lower case."""
        new: dict[str, str] = {}
        for person in people:
            new |= {old: next(self._surnames) for old in person.surnames if old not in new}
        for person in sorted(people, key=lambda each: each.feminine is None):
            given = sorted((old for old in person.given if old not in new), key=len, reverse=True)
            if len(given) > 1:  # *Elizabeth* and *Lizzy* must still look like one person's
                long, short = next(self._pairs[person.feminine]).split("/")
                new |= dict.fromkeys(given, short) | {given[0]: long}
            for old in *given, *person.middle:
                new[old] = new.get(old) or next(self._given[person.feminine])
        addresses = " ".join(word for word in self._lower if "@" in word)
        return {old: name for old, name in new.items() if old not in addresses}

    def addition(self, person: Person, changes: dict[int, str]) -> Edit | None:
        """Perhaps a middle name or a nickname in the first name. `changes` then uses the latter."""
        first, *later = person.names
        luck = self._rng.random()
        if len(first) != 2 or first[0] not in changes or self._lower[first[0]] not in person.given:
            return None
        if luck < NICKNAMES:
            nickname = next(self._nicknames)
            alone = [name[0] for name in later if len(name) == 1]
            changes |= {i: nickname for i in alone if self._lower[i] in person.given}
            return Edit(first[1], first[1], self._rng.choice(wordlists.QUOTED).format(nickname))
        if luck < NICKNAMES + MIDDLE_NAMES:
            middle = next(self._given[person.feminine])
            return Edit(first[1], first[1], self._rng.choice((f" {middle}", f" {middle[0]}.")))
        return None


def _initials(person: Person, clues: Clues, new: dict[str, str]) -> dict[int, str]:
    """*J. Kerr* follows *Jo Kerr*."""
    letters = {old[0]: new[old][0] for old in (*person.middle, *person.given) if old in new}
    return {
        index: letters[word[0]] + word[1:]
        for name in person.names
        for index in name[:-1]
        if is_initial(word := clues.lower[index]) and word[0] in letters
    }


def _cased(old: str, new: str) -> str:
    return new.lower() if old.islower() else cased_like(old, new)
