"""Telling from its function words whose rules a sentence should follow."""

import re
from collections import Counter
from collections.abc import Sequence

from entcoref.lexicon.normal import normal_form

OTHER = "und"

# A word that several languages share counts for each. The languages under OTHER have no rules
# here; they are listed so that German *des* and Italian *del* are not taken for French and Spanish.
_FUNCTION_WORDS = {
    "en": """the of and to in is was that it he she they his her their with for you i we not are
    were be been have has had this at by from but him them my your which who what would will a on
    as an me no so do did said there when if or its our""",
    "fr": """le la les un une des du de au aux et est il elle ils elles je tu nous vous que qui
    dans pour pas ne ce cette ces sur avec son sa ses mais ou où à en se lui leur sont était avait
    été ont par plus y a on me mon ma très moi""",
    "es": """el la los las un una de del al y es que en se no por con para su sus lo le les como
    más pero fue ha han era está él ella ellos yo muy ya este esta sin sobre también cuando a me
    mi son tu había qué dijo""",
    OTHER: """der die das und ist nicht ein eine ich sie er den dem des du zu mit von auf im sich
    het een niet och att jag det og di che il della è gli per non sono nel não uma os ao em com
    els amb és""",
}
_HINTS: dict[str, tuple[str, ...]] = {}
for _language, _words in _FUNCTION_WORDS.items():
    for _word in _words.split():
        _HINTS[_word] = (*_HINTS.get(_word, ()), _language)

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
    best = max(_FUNCTION_WORDS, key=votes.__getitem__)
    needed = votes[previous] + 2 if previous else 1
    return best if votes[best] >= needed else previous
