"""Words whose full stop is their own, in any language that does not list them as ordinary."""

import re
from collections.abc import Callable

from entcoref.text.lexicon import listed

_LEADING = listed("leading_abbreviations")  # a name or an example follows
_INITIALS = re.compile(r"[A-HJ-ZÉА-Ю]|[bcdfgpvгдептв]|(?:[^\W\d_가-힣]\.)+[^\W\d_가-힣]")


def is_abbreviation(word: str, language: Callable[[], str]) -> bool:
    """Whether a full stop after `word` belongs to it. `language` is seldom asked for."""
    if _is_listed(word, "ordinary_words", language):
        return False
    if _is_listed("str" if word.endswith("str") else word, "own_abbreviations", language):
        return True  # *Hauptstr.* is listed as *str*
    return word in _LEADING or word in listed("abbreviations") or bool(_INITIALS.fullmatch(word))


def _is_listed(word: str, key: str, language: Callable[[], str]) -> bool:
    """In the text's own language, which is asked for only if any language lists the word."""
    return word in listed(key) and word in listed(key, language=language())


def never_ends_sentence(word: str) -> bool:
    """Whether `word` is an abbreviation such as *Mr*, after which the sentence goes on."""
    return word in _LEADING
