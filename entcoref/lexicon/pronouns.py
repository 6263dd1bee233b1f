"""The personal pronouns that we know by their spelling."""

from typing import Literal

from entcoref.lexicon.normal import normal_form

Gender = Literal["masculine", "feminine", "neuter"]


def word_set(words: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(words.split())


HE, SHE = ("he", "him", "his", "himself"), ("she", "her", "hers", "herself")
_MASCULINE = word_set("il ils eux él ellos он er ihn 그는 그가 그의 그를 그에게")
_FEMININE = word_set(
    "elle elles ella ellas она её ее ей неё нее ней 그녀 그녀는 그녀가 그녀의 그녀를 그녀에게"
)
_NEUTER = word_set("it its itself ello оно 그것 그것은 그것이 그것의 그것을")
GENDERS: dict[str, Gender] = {
    **dict.fromkeys((*HE, *_MASCULINE), "masculine"),
    **dict.fromkeys((*SHE, *_FEMININE), "feminine"),
    **dict.fromkeys(_NEUTER, "neuter"),
}

SPEAKERS = word_set(
    """i me my mine myself we us our ours ourselves you your yours yourself yourselves
    thou thee thy thine je j' moi tu toi nous vous yo tú usted ustedes nosotros nosotras
    я меня мне мы ты вы 나는 내가 나의 우리 우리는"""
)
# French *il* and Russian *она* are also said of things, so their gender shows no animacy.
ANIMATE = SPEAKERS | {*HE, *SHE} | word_set("who whom 그녀는 그녀의")
INANIMATE = _NEUTER - {"оно"}

PRONOUNS = (
    GENDERS.keys()
    | ANIMATE
    | word_set(
        """they them their theirs themselves this that these those which whose one
        le la les l' lui leur leurs se s' son sa ses qui que qu' dont y en on ce c' ça cela
        lo los las su sus они их им его ему него нему который которая которые 그 그들 그들은"""
    )
)


def spelling(word: str) -> str:
    """A word as the lists spell it: lower case, and French *-il* without its hyphen."""
    return normal_form(word).lower().removeprefix("-")
