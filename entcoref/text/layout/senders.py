"""Whether some words can be the name of whoever sends or signs something."""

import re
from functools import cache

from entcoref.text.lexicon import listed, word_lists
from entcoref.text.lexicon.ordinary import is_ordinary
from entcoref.text.lexicon.titles import TITLES

MOST_WORDS = 5
_PHONE = re.compile(r"\+?\d[\d ()-]{5,18}\d")
_WORD = re.compile(r"[^\W\d][\w'’.#-]*|\d+")
_PUNCTUATION = re.compile(r"""[;!?"“”«»=/\\{}…—]|--|\.\.|^['‘’,.#-]|,.*,""")
_NUMERAL = re.compile(r"[IVXL]+\.?")


def is_sender(name: str, loosely: bool = False, as_nick: bool = False) -> bool:
    """`loosely` is for a place where little else can stand, as between a time and a colon."""
    if as_nick or _PHONE.fullmatch(name):
        return True
    if len(name.split()) > MOST_WORDS + 1 or _PUNCTUATION.search(name):
        return False
    words, lists = _WORD.findall(name), word_lists("en", "speech")
    if not words:
        return loosely and bool(name)  # an emoji
    lower = [word.lower().rstrip(".") for word in words]
    if words[0].isdigit() or (words[-1].isdigit() and not loosely):
        return len(words) > 1 and not lists["numbered"].isdisjoint(lower)
    if words[0] == "BY" and words[1:] and lower[1] in TITLES:  # an examination goes on BY MR. HOLT
        return name.isupper()
    if lower[0] == "the" and words[1:] and name.istitle() | name.isupper():  # THE COURT
        del words[0], lower[0]
    small = [word for word in words if word.islower() and word not in lists["name_particles"]]
    if loosely:
        is_sentence = len(words) > 2 and not _grammar().isdisjoint(small)
        return not is_sentence and not (len(words) == 1 and lower[0] in lists["headings"])
    if not lists["headings"].isdisjoint(lower) or not lists["verbs"].isdisjoint(lower[1:]):
        return False
    if lower[0] in _grammar() or not _grammar().isdisjoint(lower[1:-1]) or _NUMERAL.fullmatch(name):
        return False
    if "," in name and len(name.partition(",")[0].split()) > 1:
        return False
    return not small or (name.islower() and len(words) <= 2 and lower[-1] not in _grammar())


def is_personal_name(text: str) -> bool:
    """Whether these are capitalised words and no more, as in a signature."""
    words = text.split()
    if not 0 < len(words) <= MOST_WORDS or not all(map(_WORD.fullmatch, words)):
        return False
    is_closing = not listed("farewells", "greetings").isdisjoint(text.lower().split())
    return not is_closing and not text.islower() and not text[-1].isdigit() and is_sender(text)


def is_role(key: str) -> bool:
    """*Agent*, *Speaker 2*, *Dr. Amsel*: a speaker, though with no given name."""
    words = key.replace(".", " ").replace("_", " ").split()
    roles = word_lists("en", "speech")["numbered"] | word_lists("en", "speech")["roles"]
    is_titled = len(words) > 1 and words[0] in TITLES
    words = [word for word in words if word != "the" and not word.isdigit()]
    return is_titled or (len(words) == 1 and words[0] in roles) or bool(_PHONE.fullmatch(key))


def is_phrase(name: str) -> bool:
    """*Workaround*, *Coffee Break*: ordinary words, which name a speaker only in some company."""
    words = [word for word in name.lower().split() if word not in _grammar() and word != "a"]
    return (
        bool(words)
        and not is_role(name.lower())
        and all(is_ordinary(word.strip(".,")) for word in words)
    )


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """A name's span without the spaces, marks and emoji around it, if that leaves anything."""
    inside = [at for at in range(start, end) if text[at].isalnum() or text[at] in "+_"]
    if not inside:
        return start, end
    is_abbreviated = text[inside[-1] + 1 : end].startswith(".")
    return inside[0], inside[-1] + 1 + is_abbreviated


def spoken(name: str) -> str:
    """*Dana Whitlock* for `Whitlock, Dana`."""
    family, _, given = name.partition(",")
    return " ".join([*given.split(), *family.split()])


def key_of(name: str) -> str:
    """A correspondent's key. Mail writes one person with and without their middle initial."""
    words = spoken(name).lower().replace(".", " ").split()
    return " ".join(word for at, word in enumerate(words) if len(word) > 1 or not at)


@cache
def _grammar() -> frozenset[str]:
    """Function words, less those that label turns too."""
    return listed("commonest", "function_words", language="en") - {"will", "me", "you", "a", "may"}
