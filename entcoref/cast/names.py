"""Written names, held against each other."""

import re
from collections.abc import Iterable
from functools import lru_cache

from entcoref.lexicon import word_lists
from entcoref.lexicon.normal import normal_form
from entcoref.lexicon.titles import TITLES
from entcoref.names.people import Fit, Name, fit, name_in
from entcoref.naming import is_bare_name

LONGEST = 100  # characters
_DETERMINERS = word_lists("en", "cues")["determiners"] | word_lists("en", "cues")["possessives"]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The same for *Mr. Holt*, *Mr Holt* and *MR. HOLT*."""
    return " ".join(re.findall(r"[^\W_]+", normal_form(name).casefold()))


def is_alias(name: str) -> bool:
    """Not *Ann and Tom* or *Tom himself*. A script without capitals gives no such sign."""
    is_bare = is_bare_name(name.split()) or name.upper() == name.lower()
    return len(name) <= LONGEST and bool(key(name)) and is_bare and "," not in name


@lru_cache(maxsize=4096)
def parts(name: str) -> Name | None:
    """None for what anyone may be called: *the Doctor*, *Madame*."""
    words = key(name).split()
    if not words or words[0] in _DETERMINERS or (len(words) == 1 and words[0] in TITLES):
        return None
    if name.upper() == name.lower():
        return Name("", tuple(words))
    return name_in([word.capitalize() for word in words], len(words) - 1)


def likeness(name: str, others: Iterable[str]) -> Fit:
    """How well a name fits one who has the others. One conflict outweighs any fit."""
    one = parts(name)
    fits = (fit(one, other) for other in map(parts, others) if one and other)
    return max(fits, default=Fit.UNRELATED)


def stated_gender(name: str) -> str | None:
    found = parts(name)
    return TITLES[found.title].gender if found and found.title else None
