"""Whether two names can be one entity's, and the keys under which an index finds such names."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from entcoref.names import spelling
from entcoref.names.parsing import (
    BODIES,
    LEGAL_FORMS,
    ProperName,
    needs_title,
    person_in,
    without_owner,
)
from entcoref.names.people import Fit, Name, fit, stands_for
from entcoref.text.lexicon.names import usual_gender

# *British* is not short for *British Airways*, nor *World* for *World Bank*.
_ADJECTIVE = re.compile(r"\w{3,}(?:ish|ese|ian|ican|ean|ional|eral)|world|united|first|new|open")
_POLITY = re.compile(r".*\b(?:republic|kingdom|state|commonwealth|city|town|island) of (?:the )?")


class Match(IntEnum):
    """How one name stands to another."""

    CONFLICT = -1  # alike, but another's: *Ann Holt* and *Tom Holt*
    UNRELATED = 0
    PART = 1  # its words are among the other's, which proves nothing: *York*, *New York*
    SHORT = 2  # a usual short form of the other: *Holt*, *A. Holt*, *Harvard*, *UN*
    SAME = 3


@lru_cache(maxsize=1 << 16)
def match(one: ProperName, other: ProperName) -> Match:
    """Of a longer name and a shorter one, ask both ways round."""
    if one.qualifier != other.qualifier and whole_key(one) == whole_key(other):
        return Match.SAME  # with and without a comma
    if one.person and other.person:
        found = _of_people(one.person, other.person)
        if " " in one.key and " " not in one.text and other.key.endswith(f" {one.key}"):
            found = Match.SHORT  # a surname with a hyphen
    elif same_key(one) == same_key(other):
        found = Match.SAME
    elif same_key(one) in short_keys(other) and (" " in one.key or _is_written_so(one, other)):
        found = Match.SHORT
    else:
        is_part = set(one.key.split()) < {*other.key.split(), *other.qualifier.split()}
        return Match.PART if is_part else Match.UNRELATED
    if found < Match.SHORT or one.qualifier == other.qualifier:
        return found
    if not one.qualifier:
        return Match.SHORT
    if not other.qualifier:
        return Match.UNRELATED
    return found if _are_one_place(one.qualifier, other.qualifier) else Match.CONFLICT


def either_way(one: ProperName, other: ProperName) -> Match:
    """How the shorter of two names stands to the longer."""
    return max(match(one, other), match(other, one))


def likeness(name: str, others: Iterable[str]) -> Fit:
    """Within one story, how well a name fits the person who has the others.

    One conflict outweighs any fit.
    """
    one = person_in(name)
    fits = (fit(one, other) for other in map(person_in, others) if one and other)
    return max(fits, default=Fit.UNRELATED)


def same_key(name: ProperName) -> str:
    """What *JetBlue* and *Jet Blue* share."""
    return name.key.replace(" ", "")


def whole_key(name: ProperName) -> str:
    """The same with its qualifier, which tells *Paris* from *Paris, Texas*."""
    return (name.key + name.qualifier).replace(" ", "")


def near_keys(name: ProperName) -> set[str]:
    """Two names that are the same share one of these: *Bill Holt* and *William Holt* do."""
    keys = {same_key(name), f"={whole_key(name)}"}  # under the second it has no namesakes
    if name.person and name.person.parts[1:]:
        given, *_, surname = name.person.parts
        keys |= {f"{each[0]} {surname}" for each in (given, *stands_for(given))}
        keys.add("".join(name.person.parts[-2:]))
    return keys


@lru_cache(maxsize=1 << 14)
def short_keys(name: ProperName) -> frozenset[str]:
    """The `same_key` of each usual short form."""
    if name.person:
        parts = name.person.parts
        return frozenset({parts[-1], *(_initials(parts) if parts[2:] else ())})
    words = name.key.split()
    keys = {*_initials(words), *_initials(spelling.words_of(name.text))}
    if words[2:]:  # *UN Security Council*
        keys.add("".join([words[0][0], words[1][0], *words[2:]]))
    while words[1:] and words[-1] in BODIES | LEGAL_FORMS | {"island"}:
        del words[-1]
        if words[1:] or not _ADJECTIVE.fullmatch(words[0]):
            keys.add("".join(words))
    if polity := _POLITY.match(name.key):
        keys.add(name.key[polity.end() :].replace(" ", ""))
    if (owned := without_owner(name.text)) != name.text:
        keys.add(spelling.key(owned).replace(" ", ""))
    return frozenset(keys - {""})


def is_given_name(name: ProperName) -> bool:
    """Whether it is only a first name, which too many share for it to tell anyone apart."""
    return bool(name.person and " " not in name.key and name.person.has_given)


def is_acronym(name: ProperName) -> bool:
    letters = [each for each in name.text if each.isalpha()]
    return " " not in name.key and 2 * sum(map(str.isupper, letters)) > len(letters) > 1


def _initials(words: Iterable[str]) -> set[str]:
    """With and without the small words: *DOJ* and *FBI*."""
    every = list(words)
    content = [word for word in every if word not in spelling.FUNCTION_WORDS]
    return {"".join(word[0] for word in each) for each in (every, content) if each[1:]}


def _is_written_so(short: ProperName, full: ProperName) -> bool:
    """Initials must be in capitals: *Ada* is not the American Dental Association."""
    return is_acronym(short) or short.key in full.key.split()


def _are_one_place(one: str, other: str) -> bool:
    """*Ohio* and *Ohio, USA*; *New York* and *NY*; *Oklahoma* and *Okla.*"""
    short, long = sorted((one, other), key=len)
    is_clipped = long.startswith(short) and not {*short} <= {*"ivx"}
    return is_clipped or short in _initials(long.split()) or short == long[0] + long[-1]


def _of_people(one: Name, other: Name) -> Match:
    if other.parts[2:] and not one.parts[1:] and one.parts[0] in _initials(other.parts):
        return Match.SHORT
    if one.parts[-1] != other.parts[-1]:
        is_within = {*one.parts} < {*other.parts} or len(one.parts) == 1 < len(other.parts)
        is_part = is_within and fit(one, other) in (Fit.SURNAME, Fit.GIVEN)
        return Match.PART if is_part else Match.UNRELATED
    if len({one.gender, other.gender} - {None}) > 1:
        return Match.CONFLICT
    if not (one.parts[1:] and other.parts[1:]):
        if fit(one, other) == Fit.CONFLICT:
            return Match.CONFLICT
        if one.parts[1:] or other.parts[1:]:
            return Match.UNRELATED if one.parts[1:] else Match.SHORT
        if one.title != other.title and (needs_title(one) or needs_title(other)):
            return Match.PART if not one.title else Match.UNRELATED
        if fit(one, other) == Fit.SURNAME and not (one.title and other.title):  # Holt, Mrs. Holt
            return Match.PART
        return Match.SAME
    return _of_full_names(one.parts, other.parts)


def _of_full_names(one: tuple[str, ...], other: tuple[str, ...]) -> Match:
    """Two with one surname. Their titles no longer matter: a captain is also a Mr."""
    short, long = sorted((one, other), key=len)
    if one == other:
        return Match.SAME
    if long[-len(short) :] == short and not usual_gender(long[0]):
        if usual_gender(short[0]):  # Actor Tom Reed
            return Match.SAME
        return Match.SHORT if one == short else Match.UNRELATED
    if fit(Name("", one), Name("", other)) == Fit.CONFLICT:
        return Match.CONFLICT
    middles = one[1:-1], other[1:-1]
    if all(middles):
        agree = len(one) == len(other) and all(
            a.startswith(b) or b.startswith(a) for a, b in zip(*middles, strict=True)
        )
        if not agree:
            return Match.CONFLICT
    own, theirs = ((len(parts[0]) > 1, len(parts)) for parts in (one, other))  # how much is told
    return Match.SAME if own == theirs else Match.SHORT if own < theirs else Match.UNRELATED
