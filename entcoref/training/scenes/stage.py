"""Make up a scene's people, and put them into templates.

A, B, C, D     a person, as the text usually calls them. S is the speaker, and H the hearer
A.full         that person in one form of `Person.called`
A.job          a bare word of `Person.word`
heA, hisA      a pronoun; also himA and himselfA
[B hisA aunt]  a description of B
I, you         the speaker and the hearer, in any case; no mention where there is none
<...>          speech within speech, which C said to the speaker

Sentences get their capitals here, so templates begin in lower case.
"""

from __future__ import annotations

import re
from random import Random

from entcoref.training.scenes.people import Person
from entcoref.training.scenes.wordlists import expanded, lists

_SLOT = re.compile(
    r"\[(?P<described>[A-DSH]) |\]|<(?P<inner>[^>]*)>"
    r"|\b(?P<pronoun>he|him|his|himself)?(?P<role>[A-DSH])(?:\.(?P<form>[a-z]+))?\b(?P<s>'s)?"
    r"|\b(?:(?P<first>I|me|my|mine|myself)|you|yours?|yourself)\b"
)
_FIRST_PERSON = {"he": "I", "him": "me", "his": "my", "himself": "myself"}
_WORDS = ("job", "man", "sir", "sibling", "spouse", "child", "parent")
_QUOTATION_MARKS = ("\"\"''",) * 6 + ("“”‘’",) * 3 + ("‘’“”",)


class Stage:
    """The people of one scene, and its random choices."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.people: list[Person] = []
        self._marks = random.choice(_QUOTATION_MARKS)
        self._drawn: set[str] = set()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, **weights: float) -> str:
        """One of the keywords, by its weight."""
        return self.random.choices(list(weights), list(weights.values()))[0]

    def draw(self, name: str) -> str:
        """An entry of a list with its choices made; a new one, as long as there are any."""
        entries = lists()[name]
        entry = self.random.choice([each for each in entries if each not in self._drawn] or entries)
        self._drawn.add(entry)
        return expanded(entry, self.random)

    def person(self, usual: str = "given", female: bool | None = None) -> Person:
        """Someone new, who shares no name and no job with anyone else."""
        female = self.chance(0.5) if female is None else female
        gender = "female" if female else "male"
        names = self.pick(**{gender: 7, f"{gender}nick": 1.5, "unisex": 1.5})
        given, _, nick = self.draw(names).partition("/")
        title = self.draw("rank") if self.chance(0.25) else expanded(f"${gender}title", self.random)
        person = Person(
            len(self.people), female, given, self.draw("surname"), title, self.draw("role"), nick
        )
        person.evident, person.usual = names != "unisex", usual
        self.people.append(person)
        return person

    def is_only(self, person: Person, among: list[Person]) -> bool:
        """Whether *he* or *she* could mean nobody else among these."""
        others = (each for each in among if each is not person)
        return all(each.female != person.female and each.shows_gender for each in others)

    def quoted(self, words: str, speaker: Person, hearer: Person | None, depth: int = 0) -> str:
        """Filled text as a quotation, in the marks of this scene."""
        opening, closing = self._marks[2 * depth], self._marks[2 * depth + 1]
        return f"⟪{speaker.id},{hearer.id if hearer else ''}|{opening}{words}{closing}⟫"

    def fill(self, template: str, capital: bool = True, **roles: Person | None) -> str:
        """The template as marked text. A speaker who is also A, B, C or D is *I* there."""
        template = re.sub(r"(?<=[.?!] )", "^", "^" * capital + expanded(template, self.random))
        text = _SLOT.sub(lambda slot: self._slot(slot, roles), template)
        text = re.sub(r"\ba (?=[aeio])", "an ", text).replace(".⟧.", ".⟧")  # Jr. ends a sentence
        return re.sub(r"\^((?:⟦\d+\||\*)*)(.?)", lambda found: found[1] + found[2].upper(), text)

    def _slot(self, slot: re.Match[str], roles: dict[str, Person | None]) -> str:
        speaker = roles.get("S")
        if slot[0] == "]":
            return "⟧"
        if slot["inner"]:
            quoted = roles["C"]
            assert quoted
            return self.quoted(self.fill(slot["inner"], S=quoted, H=speaker), quoted, speaker, 1)
        if not (role := slot["role"] or slot["described"]):
            person = speaker if slot["first"] else roles.get("H")
            return f"⟦{person.id}|{slot[0]}⟧" if person else slot[0]
        person = roles[role]
        assert person
        if slot["described"]:
            return f"⟦{person.id}|"
        if slot["form"] in _WORDS:
            return person.word(slot["form"])
        if person is speaker and not slot["form"]:
            words = _FIRST_PERSON[slot["pronoun"] or "he"]
        elif slot["pronoun"]:
            words = person.word(slot["pronoun"])
        else:
            form = slot["form"] or person.usual
            if not slot["form"] and not person.shown and self.chance(0.25):
                form = "full" if form in ("given", "surname") else form
            words = person.called(form)
            person.shown.add(form)
        return f"⟦{person.id}|{words}{slot['s'] or ''}⟧"
