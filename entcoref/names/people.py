"""A person's name as its parts, and whether two names can be one person's."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.titles import TITLES

_CUES = word_lists("en", "cues")
_NICKNAMES = {
    nickname: frozenset(names.split("/"))
    for entry in word_lists("en", "names")["nicknames"]
    for nicknames, _, names in [entry.partition("=")]
    for nickname in nicknames.split("/")
}
_NOUNS = {
    noun: gender
    for pair in word_lists("en", "gender")["pairs"]
    for noun, gender in zip(pair.split("/"), ("masculine", "feminine"), strict=True)
    if noun not in word_lists("en", "names")["either_gender"]
}
SHORTEST_CLIPPING = 3  # letters: Ben for Benjamin
MOST_PARTS = 5


class Fit(IntEnum):
    UNRELATED = 0
    SURNAME = 1  # they share only what a family shares
    GIVEN = 2
    SAME = 3
    CONFLICT = 4


class Name(NamedTuple):
    title: str
    parts: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.title, *self.parts])

    @property
    def has_given(self) -> bool:
        """Whether its first part is surely or probably a given name."""
        if self.parts[1:]:
            return True
        return self.title in _CUES["given_titles"] or bool(
            usual_gender(self.parts[0]) and not self.title
        )

    @property
    def gender(self) -> str | None:
        stated = TITLES[self.title].gender if self.title else None
        return stated or (usual_gender(self.parts[0]) if self.has_given else None)

    @property
    def is_formal(self) -> bool:
        return bool(self.title or self.parts[1:])

    @property
    def is_shared(self) -> bool:
        """Whether several of one family may go by it: *Smith*, *Miss Smith*."""
        return len(self.parts) == 1 and self.title in ("", "miss", "ms")


@lru_cache(maxsize=4096)
def spelt(form: str) -> Name:
    """The inverse of `str`."""
    title, *parts = form.split(" ")
    return Name(title, tuple(parts))


def name_in(words: Sequence[str], head: int) -> Name | None:
    """The capitalised words around a mention's head, less *Poor* and *Dear*."""
    first = stop = head
    while stop < len(words) and words[stop][0].isupper():
        stop += 1
    while first > 0 and words[first - 1][0].isupper():
        first -= 1
    parts = [word.lower().rstrip(".") for word in words[first:stop]] if stop > head else []
    while parts and (parts[0] in _CUES["calls"] or parts[0] in _CUES["determiners"]):
        del parts[0]
    name = titled(parts)
    is_name = 0 < len(name.parts) <= MOST_PARTS and parts[-1] not in _CUES["addresses"]
    return name if is_name else None


def titled(words: Sequence[str]) -> Name:
    """Lower-case words as the last of their leading titles and the rest. *Mr. King* is a King."""
    title, parts = "", list(words)
    while parts and parts[0] in TITLES and (parts[1:] or not title):
        title = parts.pop(0)
    return Name(title, tuple("".join(part.split()) for part in parts))


@lru_cache(maxsize=1 << 16)
def fit(one: Name, other: Name) -> Fit:
    if one == other:
        return Fit.SAME
    short, long = sorted((one, other), key=lambda name: len(name.parts))
    if set(short.parts).isdisjoint(long.parts) and not _is_short_for(short, long):
        return Fit.UNRELATED
    groups = {_group(name.title) for name in (one, other) if name.title} - {None}
    genders = {one.gender, other.gender} - {None}
    if len(groups) > 1 or (len(genders) > 1 and (one.title or other.title)):
        return Fit.CONFLICT
    givens_agree = short.parts[0] == long.parts[0] or _is_short_for(short, long)
    if short.parts[1:]:
        agrees = givens_agree and short.parts[-1] in long.parts and not _middles_differ(short, long)
        return Fit.GIVEN if agrees else Fit.CONFLICT
    if not givens_agree:
        return Fit.SURNAME
    # One who is Mrs. or Miss Holt is seldom plain Holt, as a Mr. or a Dr. is.
    stays_titled = groups & {"mrs", "miss"}
    is_family = not long.parts[1:] and (stays_titled or (one.title and other.title))
    return Fit.SURNAME if is_family else Fit.GIVEN


def _middles_differ(one: Name, other: Name) -> bool:
    """Whether both have middle names or initials, and none of them can be the same."""
    pairs = [sorted(pair, key=len) for pair in product(one.parts[1:-1], other.parts[1:-1])]
    return bool(pairs) and not any(long.startswith(short) for short, long in pairs)


def _group(title: str) -> str | None:
    return "rank" if title in word_lists("en", "names")["ranks"] else TITLES[title].group


def _is_short_for(one: Name, other: Name) -> bool:
    """Whether one's first part is a nickname, a clipping or the initial of the other's."""
    short, long = sorted((one.parts[0], other.parts[0]), key=len)
    if long in _NICKNAMES.get(short, ()) or short in _NICKNAMES.get(long, ()):
        return not (one.title and not one.parts[1:]) and not (other.title and not other.parts[1:])
    both_full = bool(one.parts[1:] and other.parts[1:]) and one.parts[-1] == other.parts[-1]
    return (
        both_full
        and long.startswith(short)
        and (len(short) == 1 or len(short) >= SHORTEST_CLIPPING)
    )


def stands_for(nickname: str) -> frozenset[str]:
    """The given names that this may be short for."""
    return _NICKNAMES.get(nickname, frozenset())


def noun_gender(noun: str) -> str | None:
    """The gender of a word such as *aunt*."""
    return _NOUNS.get(noun)
