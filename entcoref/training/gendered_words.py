"""The English words that `swap_gender` and `counterfactuals` know."""

from entcoref.rewriting import english
from entcoref.text.lexicon import lexicons, listed, word_set
from entcoref.text.lexicon.titles import SURE_TITLES, TITLES

_PAIRS = [pair.split("/") for pair in lexicons()["en"]["gender"]["pairs"].split()]
FEMININE_NOUNS = frozenset(feminine for _, feminine in _PAIRS)
COUNTERPARTS = {a: b for pair in reversed(_PAIRS) for a, b in (pair, pair[::-1])}
BEFORE_A_NAME = {"sir": "lady", "lady": "lord", "miss": "mr.", "master": "miss"}
# These have other uses (I miss you, a master's degree), so they change only as a person.
AMBIGUOUS_NOUNS = word_set("miss count master host fellow bachelor chap tutor actor guy")

# What comes alone after one of these is a surname or a place, not a first name.
_NEUTRAL_OR_GROUPED = {title for title, (gender, group) in TITLES.items() if group or not gender}
SURNAME_TITLES = (SURE_TITLES & _NEUTRAL_OR_GROUPED) - {"sir", "doña", "cousin"} | {"ms"}
NO_NAMES = SURE_TITLES | {"st", "saint", "old", "young", "little", "poor", "god"}

# After one of these, *her* is an object and *his* stands alone.
NEVER_POSSESSED = english.NEVER_POSSESSED - {"may"}  # May is a name too

MASCULINE_NAMES = tuple(sorted(listed("masculine_names", language="en")))
FEMININE_NAMES = tuple(sorted(listed("feminine_names", language="en")))

ROLES = tuple(lexicons()["en"]["gender"]["roles"].split())
