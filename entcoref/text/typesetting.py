"""What a printed page leaves in its text: words divided at a line's end, and page numbers."""

import re

from entcoref.text.abbreviations import never_ends_sentence
from entcoref.text.languages import is_function_word
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.normal import normal_form

_REACH = 40  # the characters on each side of a hyphen that are looked at
_HALF = re.compile(r"[^\W_]*(?:['-][^\W_]+)*")
_PARTICIPLE = re.compile(r"[a-z]{3,}ing")  # drawing-room
_PREFIX = re.compile("un|re|dis", re.IGNORECASE)
_SUFFIX = re.compile(r"ly|ness|ful\w*|less\w*|ton|ham", re.IGNORECASE)
_PROSE = 3  # words in lower case, which a heading seldom has


def is_own_hyphen(before: str, after: str, language: str) -> bool:
    """Whether the hyphen between these runs would be there if the line had not ended."""
    first = _half(normal_form(before[-_REACH:] or "-")[::-1])[::-1]
    second = _half(normal_form(after[:_REACH]))
    if "-" in first + second or "/" in before[-_REACH:] + after[:_REACH]:  # or part of an address
        return True
    first, second = first.rpartition("'")[2], second.partition("'")[0]
    # A typesetter leaves two letters on each line, and the word's capitals as they were.
    if min(len(first), len(second)) < 2 or not (first + second).isalpha():
        return True
    if second[0].isupper() != first.isupper() or second.istitle():
        return True
    if language == "en" and (_PREFIX.fullmatch(first) or _SUFFIX.fullmatch(second)):
        return False
    starts, ends = (listed(key, language=language) for key in ("compound_starts", "compound_ends"))
    if first.lower() in starts and (len(second) > 3 or second.lower() in starts):  # not *self-ish*
        return True
    return second.lower() in ends or (language == "en" and bool(_PARTICIPLE.fullmatch(first)))


def runs_on(sentence: list[str], following: str) -> bool:
    """Whether a sentence with no stop goes on in the run that opens the next page."""
    word, last = _half(normal_form(following).lstrip("\"'(") or "-"), normal_form(sentence[-1])
    if not word or "".join(sentence).isdigit():  # a column of figures
        return False
    if word[0].islower():
        return True
    if last[-1] in ",-" or (last.islower() and is_function_word(last)):
        return True
    if last[-1] == ".":
        return never_ends_sentence(last[:-1])
    opens_chapter = word != "I" and is_function_word(word)
    return last[-1].isalnum() and not opens_chapter and sum(map(str.islower, sentence)) >= _PROSE


def _half(text: str) -> str:
    return found[0] if (found := _HALF.match(text)) else ""
