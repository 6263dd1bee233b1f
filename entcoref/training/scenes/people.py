"""The people of a scene, and the ways to call each of them."""

from __future__ import annotations

from dataclasses import dataclass, field

_GENDERED = {
    "he": ("he", "she"),
    "him": ("him", "her"),
    "his": ("his", "her"),
    "himself": ("himself", "herself"),
    "man": ("man", "woman"),
    "sir": ("sir", "madam"),
    "sibling": ("brother", "sister"),
    "spouse": ("husband", "wife"),
    "child": ("son", "daughter"),
    "parent": ("father", "mother"),
}


@dataclass(eq=False)
class Person:
    """Someone in a scene, with what the text has told the reader about them so far."""

    id: int
    female: bool
    given: str
    surname: str
    title: str
    job: str
    nick: str = ""
    middle: str = ""  # an initial, with its full stop
    suffix: str = ""  # Jr. or Sr.
    evident: bool = True  # whether the given name shows the gender
    usual: str = "given"  # the form in which the text goes on calling them
    shown: set[str] = field(default_factory=set)  # the forms that the text has used

    @property
    def has_gendered_title(self) -> bool:
        return self.title.rstrip(".") in ("Mr", "Ms", "Mrs", "Miss")

    @property
    def shows_gender(self) -> bool:
        """Whether the form that they usually go by tells the reader their gender."""
        if self.usual == "titled":
            return self.has_gendered_title
        return self.usual == "given" and self.evident

    def word(self, key: str) -> str:
        """A word that depends on the person: their `job`, or `his` as *his* or *her*."""
        return self.job if key == "job" else _GENDERED[key][self.female]

    def called(self, form: str) -> str:
        """The person in one of these forms, with a star before the head of a name."""
        whole = " ".join(filter(None, (self.given, self.middle, self.surname, self.suffix)))
        handle = f"{self.given}_{self.surname[0]}".lower()
        return {
            "given": f"*{self.given}",
            "surname": f"*{self.surname}",
            "full": f"*{whole}",
            "titled": f"{self.title} *{self.surname}",
            "formal": f"{self.title} *{whole}",
            "nick": f"*{self.nick or self.given}",
            "nickfull": f"*{self.nick or self.given} {self.surname}",
            "initial": f"{self.given[0]}. *{self.surname}",
            "initials": f"*{self.given[0]}{self.surname[0].upper()}",
            "capitals": f"*{self.surname.upper()}",
            "lower": f"*{self.given.lower()}",
            "handle": f"*{handle}",
            "address": f"*{handle}@example.com",
            "role": f"{'the' if self.shown else 'an' if self.job[0] in 'aeio' else 'a'} {self.job}",
        }[form]
