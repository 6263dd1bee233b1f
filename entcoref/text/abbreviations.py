"""Words whose full stop is their own, in any language that does not list them as ordinary."""

import re
from collections.abc import Callable

from entcoref.text.lexicon import listed

_LEADING = listed("leading_abbreviations")  # a name or an example follows
_INITIALS = re.compile(r"[A-HJ-ZÉА-Ю]|[bcdfgpvгдептв]|(?:[^\W\d_가-힣]\.)+[^\W\d_가-힣]")


def is_abbreviation(word: str, language: Callable[[], str]) -> bool:
    """Whether a full stop after `word` belongs to it. `language` is seldom asked for."""
    if word in listed("ordinary_words") and word in listed("ordinary_words", language=language()):
        return False
    own = "str" if word.endswith("str") else word  # *Hauptstr.*
    if own in listed("own_abbreviations") and own in listed(
        "own_abbreviations", language=language()
    ):
        return True
    return word in _LEADING or word in listed("abbreviations") or bool(_INITIALS.fullmatch(word))


def never_ends_sentence(word: str) -> bool:
    """Whether `word` is an abbreviation such as *Mr*, after which the sentence goes on."""
    return word in _LEADING
