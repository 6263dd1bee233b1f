"""The personal pronouns that we know by their spelling."""

from functools import cache
from typing import Literal, NamedTuple, get_args

from entcoref.text.lexicon import lexicons, listed
from entcoref.text.lexicon.normal import normal_form

Gender = Literal["masculine", "feminine", "neuter"]

HE, SHE, IT, THEY, SPEAKER, ADDRESSEE, WE = (  # English alone
    tuple(sorted(listed(key, language="en")))
    for key in ("masculine", "feminine", "inanimate", "they", "speaker", "addressee", "we")
)


class Pronouns(NamedTuple):
    all: frozenset[str]
    genders: dict[str, Gender]
    animate: frozenset[str]
    inanimate: frozenset[str]


@cache
def pronouns_of(language: str | None) -> Pronouns:
    """A language's own pronouns, and those of the others, in which a text may quote.

    A doubtful one counts only in its own: *hun* is Norwegian *she*, Dutch *their*, English slang.
    """

    def words(*keys: str) -> frozenset[str]:
        lists = (
            listed(*keys, language=code) - listed("doubtful_pronouns", language=code)
            for code in lexicons()
        )
        return listed(*keys, language=language or "").union(*(each - own for each in lists))

    own = listed(*_KEYS, language=language) if language not in (None, "en") else frozenset()
    genders: dict[str, Gender] = {word: each for each in get_args(Gender) for word in words(each)}
    genders.update((word, "neuter") for word in words("inanimate"))
    # French *il* and Russian *она* are also said of things, so their gender shows no animacy.
    animate = words(*_PARTICIPANTS, "animate") | {*HE, *SHE} - own
    return Pronouns(words(*_KEYS), genders, animate, words("inanimate"))


_PARTICIPANTS = "speaker", "addressee", "we", "participants"
_KEYS = *get_args(Gender), *_PARTICIPANTS, "animate", "inanimate", "they", "pronouns"
PRONOUNS, GENDERS, ANIMATE, INANIMATE = pronouns_of(None)
PARTICIPANTS = listed(*_PARTICIPANTS) & PRONOUNS


def gender_sign(word: str, language: str) -> int:
    """1 for a feminine pronoun of this language, -1 for a masculine one, or else 0."""
    word = spelling(word)
    feminine, masculine = (listed(key, language=language) for key in ("feminine", "masculine"))
    return (word in feminine) - (word in masculine)


def spelling(word: str) -> str:
    """A word as the lists spell it: lower case, and French *-il* without its hyphen."""
    return normal_form(word).lower().removeprefix("-")
