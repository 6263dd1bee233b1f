"""The personal pronouns that we know by their spelling."""

from typing import Literal, get_args

from entcoref.lexicon import listed
from entcoref.lexicon.normal import normal_form

Gender = Literal["masculine", "feminine", "neuter"]

HE, SHE, IT, THEY, SPEAKER, ADDRESSEE, WE = (  # English alone
    tuple(sorted(listed(key, language="en")))
    for key in ("masculine", "feminine", "inanimate", "they", "speaker", "addressee", "we")
)

INANIMATE = listed("inanimate")
GENDERS: dict[str, Gender] = {word: each for each in get_args(Gender) for word in listed(each)}
GENDERS.update((word, "neuter") for word in INANIMATE)
PARTICIPANTS = listed("speaker", "addressee", "we", "participants")
# French *il* and Russian *она* are also said of things, so their gender shows no animacy.
ANIMATE = PARTICIPANTS | {*HE, *SHE} | listed("animate")
PRONOUNS = GENDERS.keys() | ANIMATE | listed("they", "pronouns")


def spelling(word: str) -> str:
    """A word as the lists spell it: lower case, and French *-il* without its hyphen."""
    return normal_form(word).lower().removeprefix("-")
