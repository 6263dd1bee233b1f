"""Fill the slots of a frame, which leaves the brackets that `markup` reads.

{x|y|}      one of the alternatives
$thing      an entry of that list, the same each time; `$thing2` is another entry
$sort.1     a field of the entry, counted from 0
A           a person, by a name or noun that shows the gender. C has A's gender; B and D have
            the other. X, Y and Z have any, and may go by an occupation. U has a unisex name,
            and V a name that is usual for the other gender
A.full      a mention in one form: given, full, surname, titled, formal or nick
A.kin       a bare word for that person: first, last, mr, kin, man, boy or sibling
heA, it1    a pronoun of that person or numbered entity; a bare `it` is no mention
I, we, you  the writer, the writer's group and the reader, in any case
"""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from random import Random

from entcoref.training.gendered_words import ROLES

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"\$([a-z]+)(\d?)(?:\.(\d))?")
_PERSON = re.compile(r"\b([A-DU-Z])(?:\.([a-z]+))?\b(?!:)")
_PRONOUN = re.compile(r"\b((?:he|hi|it|the|we|us|our)[a-z]*)([A-DU-Z1-9])\b")
_PARTICIPANTS = {
    "I|me|my|mine|myself": "writer",
    "we|us|our|ours|ourselves": "writers",
    "you|your|yours|yourself": "reader",
}
_FEMININE = {"he": "she", "him": "her", "his": "her", "himself": "herself"}
_OTHER = {"male": "female", "female": "male"}
_GENDERED = {
    "mr": ("{Mr.|Mr}", "{Ms.|Mrs.|Ms|Mrs|Miss}"),
    "man": ("man", "woman"),
    "boy": ("boy", "girl"),
    "sibling": ("brother", "sister"),
}


@cache
def word_lists() -> dict[str, tuple[str, ...]]:
    """The lists of `words.txt`: a `# name` line, then entries parted by `;` or line ends."""
    text = (files(__package__) / "words.txt").read_text(encoding="utf-8")
    sections = (section.partition("\n") for section in text.split("# ")[1:])
    lists = {name: tuple(re.split(r"; |\n", body.strip())) for name, _, body in sections}
    return lists | {"job": tuple(ROLES)}


@cache
def _last_word(entry: str) -> str:
    """What two entries of a document may not share, lest *the nurse* be two people."""
    return entry.split("/")[0].split()[-1]


class Filler:
    """The choices made for one document."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.entries: dict[tuple[str, str], str] = {}
        self.people: dict[str, str] = {}  # how each is called after the first mention
        self.genders = {who: random.choice(list(_OTHER)) for who in "AUVXYZ"}
        same = self.genders["A"]
        self.genders |= {"B": _OTHER[same], "C": same, "D": _OTHER[same]}

    def fill(self, frame: str) -> str:
        """The frame as marked-up text."""
        text = _PERSON.sub(lambda found: self._person(*found.groups()), self._words(frame))
        for forms, label in _PARTICIPANTS.items():
            text = re.sub(rf"\b({forms})\b", rf"[{label}: \1]", text)
        return _PRONOUN.sub(lambda found: self._pronoun(*found.groups()), text)

    def _words(self, text: str) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda found: self.random.choice(found[1].split("|")), text)
        return _SLOT.sub(lambda found: self._entry(found[1], found[2], int(found[3] or 0)), text)

    def _entry(self, name: str, key: str, field: int = 0) -> str:
        if (name, key) not in self.entries:
            taken = {_last_word(entry) for entry in self.entries.values()}
            free = [entry for entry in word_lists()[name] if _last_word(entry) not in taken]
            self.entries[name, key] = self.random.choice(free)
        return self._words(self.entries[name, key].split("/")[field])

    def _pronoun(self, word: str, label: str) -> str:
        female = self.genders.get(label) == "female"
        return f"[{label}: {_FEMININE.get(word, word) if female else word}]"

    def _person(self, who: str, form: str | None) -> str:
        gender = self.genders[who]
        names = {"U": "unisex", "V": _OTHER[gender]}.get(who, gender)
        match form:
            case None:
                return self._any_form(who)
            case "first":
                return self._entry(names, who)
            case "last":
                return self._entry("surname", who)
            case "kin":
                return self._entry(f"{gender}kin", who)
            case "formal":
                return f"[{who}: *{self._entry(f'{gender}nick', who)} {self._person(who, 'last')}]"
            case "nick":
                return f"[{who}: {self._entry(f'{gender}nick', who, 1)}]"
            case _ if form in _GENDERED:
                word = self._words(_GENDERED[form][gender == "female"])
                return self.entries.setdefault((form, who), word)
        parts = {
            "given": f"{who}.first",
            "full": f"*{who}.first {who}.last",
            "surname": f"{who}.last",
            "titled": f"{who}.mr {who}.last",
        }[form]
        return f"[{who}: {_PERSON.sub(lambda found: self._person(*found.groups()), parts)}]"

    def _any_form(self, who: str) -> str:
        if who in self.people:
            return self.people[who]
        forms = ["given"] * 7 + ["full"]
        if who not in "UV":
            forms += ["titled", "kin"] + ["role", "role"] * (who in "XYZ")
        form = self.random.choice(forms)
        if form == "kin":
            mention = f"[{who}: my {self._person(who, 'kin')}]"
        elif form == "role":
            mention = f"[{who}: {self._entry('acquaintance', who)}]"
        else:
            mention = self._person(who, form)
        self.people[who] = self._person(who, "given") if form == "full" else mention
        return mention
