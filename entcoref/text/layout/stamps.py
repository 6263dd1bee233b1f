"""Time stamps, in any order of their parts and in any language of the lexicon."""

import re
from functools import lru_cache
from typing import NamedTuple

from entcoref.text.lexicon import listed

_TOKEN = re.compile(
    r"""(?P<D> \d{4}[-/.][ ]?\d\d?[-/.][ ]?\d\d?\.?(?:T(?=\d))?
             | \d\d?[-/]\d\d?(?:[-/]\d{2,4})? | \d\d?\.[ ]?\d\d?\.[ ]?\d{2,4}
             | (?:\d{1,4}[ ]?[年月日년월일][ ]?){2,3} )(?![\d:])
    | (?P<E> \d{4}-\d\d-\d\dT )
    | (?P<T> \d\d?(?::\d\d?){2}(?:[.,]\d{1,3})? | \d\d?[:h]\d\d(?:[.,]\d{3})? )Z?(?!\d)
    | (?P<t> \d\d?\.\d\d(?:\.\d\d)? )(?!\d)
    | (?P<A> [AaPp]\.?[ ]?[Mm]\b\.? )
    | (?P<Z> (?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)? | [+-]\d\d:?\d\d | [ECMP][SD]?T\b | CES?T\b )
    | (?P<n> \d{1,4}(?:st|nd|rd|th|er|\.)?(?!\w) )
    | (?P<R> --> ) | (?P<word> \w+\.? ) | \S""",
    re.VERBOSE,
)
# A stamp is matched on a letter for each token: Date, Time, t for a time with a dot, A for a.m.,
# Zone, number, Month, Weekday or *today*, Joining word, R for an arrow, U and G for *hours ago*.
_DATE = r"(?:[DE]|n(?:J?M|-M-)(?:[J,]?n)?J?|Mn(?:,?n)?)"
_CLOCK = r"J*(?:T|t(?=[AJ]))(?:[AZ]|J(?!.*[Tn]))*"
_STAMP = re.compile(
    rf"""(?P<timed> TRT | nUG
       | (?:W,?)? {_DATE} ,?W? [-,J]* (?:{_CLOCK}|t)
       | (?:W[,J]*)? (?:{_CLOCK}) (?:[-,]?(?:W,?)?{_DATE})? )
    | (?:W,?)? {_DATE}""",
    re.VERBOSE,
)
_MAY_HAVE = re.compile(r"\d").search
_WORDS = {"M": "months", "W": "days", "J": "time_words", "U": "time_units", "G": "ago"}
_BRACKETS = {"[": "]", "(": ")"}


class Stamp(NamedTuple):
    start: int
    end: int
    timed: bool  # false for a date alone


def stamps_in(text: str) -> list[Stamp]:
    """Each with the brackets that it stands in."""
    if not _MAY_HAVE(text):
        return []
    tokens = list(_TOKEN.finditer(text))
    stamps = []
    for found in _STAMP.finditer("".join(map(_letter, tokens))):
        first, last = found.start(), found.end() - 1
        around = tokens[first - 1 : first] + tokens[last + 1 : last + 2] if first else []
        if len(around) == 2 and _BRACKETS.get(around[0][0]) == around[1][0]:
            first, last = first - 1, last + 1
        stamps.append(Stamp(tokens[first].start(), tokens[last].end(), bool(found["timed"])))
    return stamps


def _letter(token: re.Match[str]) -> str:
    if token.lastgroup == "word":
        return _word_letter(token[0].lower().rstrip("."))
    return token.lastgroup or token[0]


@lru_cache(maxsize=1024)
def _word_letter(word: str) -> str:
    return next((letter for letter, key in _WORDS.items() if word in listed(key)), "x")
