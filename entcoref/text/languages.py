"""Telling from its function words whose rules a sentence should follow."""

import re
from collections import Counter
from collections.abc import Sequence

from entcoref.text.lexicon import lexicons, listed
from entcoref.text.lexicon.normal import normal_form

OTHER = "und"

# A word that several languages share counts for each. These have rules of their own for words.
_RULED = ("en", "fr", "es")
_HINTS: dict[str, set[str]] = {}
for _code in lexicons():
    for _word in listed("commonest", "homographs", language=_code):
        _HINTS.setdefault(_word, set()).add(_code)

_FRENCH = re.compile(r"(?:\b[cdjlmnst]|\b[CJ]|qu)['’][aeiouyhéèêàâî]|-(?:ils?|elles?|[nv]ous|je)\b")
_MARKS = "\"'()«»—–-¿¡.,;:!?"
_DIVIDED = re.compile(r"(?<=\w)- ")  # at a line's end
_HANGUL = re.compile("[가-힣]")
_SPANISH = re.compile("[¿¡]")
_OTHER_CODES = {"eng": "en", "fra": "fr", "fre": "fr", "spa": "es", "kor": "ko"}
_OTHER_CODES |= {"nld": "nl", "dut": "nl", "deu": "de", "ger": "de", "rus": "ru"}
_OTHER_CODES |= dict.fromkeys(("nor", "nob", "nno", "nb", "nn"), "no")


def base_language(tag: str | None) -> str | None:
    """The language of a tag such as `en-GB` or `fr_democrat`."""
    code = re.split("[-_]", tag.lower())[0] if tag else None
    return code and _OTHER_CODES.get(code, code)


def is_function_word(word: str) -> bool:
    """Whether this is one of the commonest words of a language that we can tell."""
    return word.lower() in _HINTS


def guess_language(words: Sequence[str], previous: str | None = None) -> str | None:
    """Their language's code, or `previous` if little shows."""
    text = " ".join(words).replace("\xad ", "")
    if not text.isascii():
        text = normal_form(text)
        if len(_HANGUL.findall(text)) * 4 > len(text):
            return "ko"
    runs = _DIVIDED.sub("", text).split()
    first, *rest = [word for run in runs if (word := run.strip(_MARKS))] or [""]
    # Only the first word is lowered: elsewhere *Des*, *Al* and *Los* are parts of names.
    hints = filter(None, map(_HINTS.get, [first.lower(), *rest]))
    votes = Counter(language for languages in hints for language in languages)
    if "'" in text or "-" in text:
        votes["fr"] += len(_FRENCH.findall(text))
    votes["es"] += len(_SPANISH.findall(text))
    best = max((*_RULED, *sorted(votes)), key=votes.__getitem__)
    if best in _RULED and any(votes[code] == votes[best] for code in votes.keys() - _RULED):
        return previous  # Norwegian *du* must not become *de le*
    needed = votes[previous] + 2 if previous else 1
    return best if votes[best] >= needed else previous
