"""Telling from its function words whose rules a sentence should follow."""

import re
from collections import Counter
from collections.abc import Sequence

from entcoref.lexicon import lexicons, listed
from entcoref.lexicon.normal import normal_form

OTHER = "und"

# A word that several languages share counts for each. The languages under OTHER have no rules
# here; they are listed so that German *des* and Italian *del* are not taken for French and Spanish.
_RULED = ("en", "fr", "es")
_HINTS: dict[str, set[str]] = {}
for _code in lexicons():
    for _word in listed("commonest", "homographs", language=_code):
        _HINTS.setdefault(_word, set()).add(_code if _code in _RULED else OTHER)

_FRENCH = re.compile(r"(?:\b[cdjlmnst]|\b[CJ]|qu)['’][aeiouyhéèêàâî]|-(?:ils?|elles?|[nv]ous|je)\b")
_HANGUL = re.compile("[가-힣]")
_SPANISH = re.compile("[¿¡]")
_THREE_LETTER_CODES = {"eng": "en", "fra": "fr", "fre": "fr", "spa": "es", "kor": "ko"}


def base_language(tag: str | None) -> str | None:
    """The language of a tag such as `en-GB` or `fr_democrat`."""
    code = re.split("[-_]", tag.lower())[0] if tag else None
    return code and _THREE_LETTER_CODES.get(code, code)


def is_function_word(word: str) -> bool:
    """Whether this is one of the commonest words of a language that we can tell."""
    return word.lower() in _HINTS


def guess_language(words: Sequence[str], previous: str | None = None) -> str | None:
    """Their language: "en", "fr", "es", "ko" or OTHER; `previous` if little shows."""
    text = " ".join(words)
    if not text.isascii():
        text = normal_form(text)
        if len(_HANGUL.findall(text)) * 4 > len(text):
            return "ko"
    first, *rest = text.split() or [""]
    # Only the first word is lowered: elsewhere *Des*, *Al* and *Los* are parts of names.
    hints = filter(None, map(_HINTS.get, [first.lower().lstrip("\"'(«—-¿¡"), *rest]))
    votes = Counter(language for languages in hints for language in languages)
    if "'" in text or "-" in text:
        votes["fr"] += len(_FRENCH.findall(text))
    votes["es"] += len(_SPANISH.findall(text))
    best = max((*_RULED, OTHER), key=votes.__getitem__)
    needed = votes[previous] + 2 if previous else 1
    return best if votes[best] >= needed else previous
