"""A cast: the entities that the user knows already, and where a window's words name them."""

import json
import os
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

from entcoref.cues.scene import Phrase
from entcoref.cues.tokens import Token
from entcoref.errors import FormatError
from entcoref.formats.decoding import json_lines
from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.normal import normal_form
from entcoref.text.lexicon.titles import TITLES

MAX_NAME = 1_000  # characters
GENDERS = "masculine", "feminine", "neuter"
_CALLS = word_lists("en", "cues")["calls"]
_WITHIN_A_NAME = frozenset(".-'&")
_WORD = re.compile(r"[^\W_]+")


class Role(NamedTuple):
    """One row."""

    id: str
    names: tuple[str, ...]
    gender: str | None = None
    mentions: tuple[tuple[int, int], ...] = ()
    speaks: tuple[tuple[int, int], ...] = ()  # spans of the quotations that are theirs


class Appearance(NamedTuple):
    """Words of a window that mean a role."""

    first: int
    last: int
    role: Role
    pinned: bool = False  # by its offsets, and not by a name


class Cast:
    def __init__(self, roles: Iterable[Role] = ()) -> None:
        self.roles = {role.id: role for role in roles}
        self.pins = sorted((*span, r.id) for r in self.roles.values() for span in r.mentions)
        self.speeches = sorted((*span, r.id) for r in self.roles.values() for span in r.speaks)
        self._bearers: dict[tuple[str, ...], dict[str, str]] = {}  # each one's id and spelling
        for role in self.roles.values():
            for name in role.names:
                self._bearers.setdefault(_key(name), {}).setdefault(role.id, name)
        self._beginnings = {key[:n] for key in self._bearers for n in range(1, len(key) + 1)}

    def named(self, name: str) -> Role | None:
        """The role that has this name, if only one has."""
        only, *others = self._bearers.get(_key(name), [""])
        return None if others else self.roles.get(only)

    def speaker_of(self, start: int, end: int) -> Role | None:
        """The role that `speaks` any of this span. No two speeches overlap."""
        last = bisect_left(self.speeches, (end,)) - 1
        overlaps = last >= 0 and self.speeches[last][1] > start
        return self.roles[self.speeches[last][2]] if overlaps else None

    def appearances(self, tokens: Sequence[Token]) -> list[Appearance]:
        pinned = list(self._pinned(tokens))
        named = (
            name
            for name in (self._names(tokens) if self._bearers else ())
            if not any(_clashes(name, pin) for pin in pinned)
        )
        return [*pinned, *named]

    def roles_of(self, tokens: Sequence[Token], phrases: Sequence[Phrase]) -> dict[int, Role]:
        """For each appearance, the number of the mention that has most nearly its words."""
        roles: dict[int, Role] = {}
        for first, last, role, _ in self.appearances(tokens):
            if headed := [each for each in phrases if first <= each.head <= last]:
                nearest = min(headed, key=lambda e: abs(e.first - first) + abs(e.last - last))
                roles.setdefault(nearest.number, role)
        return roles

    def _pinned(self, tokens: Sequence[Token]) -> Iterator[Appearance]:
        """A span grows to whole words. One that lies across two windows is a mention in each."""
        for start, end, id in self.pins if tokens else ():
            if start < tokens[-1].end and tokens[0].start < end:
                inside = [i for i, t in enumerate(tokens) if start < t.end and t.start < end]
                if inside:
                    yield Appearance(inside[0], inside[-1], self.roles[id], pinned=True)

    def _names(self, tokens: Sequence[Token]) -> Iterator[Appearance]:
        first = 0
        while first < len(tokens):
            last, key = self._longest(tokens, first)
            bearers = self._bearers.get(key, {})
            if len(bearers) == 1 and _stands_alone(tokens, first, last):
                ((id, listed),) = bearers.items()
                # *Rose* is not *rose*, but a chat may write *corvo kettle*.
                if key[1:] or listed.islower() or not tokens[first].text.islower():
                    yield Appearance(first, last, self.roles[id])
            first = last + 1

    def _longest(self, tokens: Sequence[Token], first: int) -> tuple[int, tuple[str, ...]]:
        key: tuple[str, ...] = ()
        best = first, key
        for at in range(first, len(tokens)):
            words = _key(tokens[at].text)
            key += words
            goes_on = at == first or not tokens[at].opens_paragraph
            if key not in self._beginnings or not goes_on:
                break
            if words and key in self._bearers:
                best = at, key
            elif not words and (
                tokens[at].text not in _WITHIN_A_NAME or _ends_sentence(tokens, at)
            ):
                break
        return best


def _key(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(normal_form(name).casefold()))


def _ends_sentence(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 == len(tokens) or tokens[at + 1].opens_sentence


def _clashes(name: Appearance, pin: Appearance) -> bool:
    """A name may lie in a pinned span only as its possessor does, and so not at its end."""
    overlaps = name.first <= pin.last and pin.first <= name.last
    return overlaps and not (pin.first <= name.first and name.last < pin.last - 1)


def begins_speech(tokens: Sequence[Token], at: int) -> bool:
    """Whether any word would have a capital here."""
    return at == 0 or tokens[at].opens_sentence or tokens[at - 1].text in ('"', "'", ":")


def _stands_alone(tokens: Sequence[Token], first: int, last: int) -> bool:
    """*Holt* is not in *Mrs. Holt* or *Owen Holt*, nor *Nora* in *Nora Vane*."""
    if not _ends_sentence(tokens, last):
        after = tokens[last + 1].text
        if after.istitle() and after != "I" and tokens[last].text[0].isupper():
            return False
    if begins_speech(tokens, first):
        return True
    before = tokens[first - 1].text
    plain = before.lower().rstrip(".")
    if not before[0].isupper() or plain in _CALLS:
        return True
    return plain not in TITLES and (before == "I" or begins_speech(tokens, first - 1))


def cast_of(rows: "Iterable[Mapping[str, Any]] | Cast") -> Cast:
    if isinstance(rows, Cast):
        return rows
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise FormatError(f"a cast is a list of dicts, not {type(rows).__name__}")
    return _checked((f"row {number} of the cast", row) for number, row in enumerate(rows, 1))


def read_cast(path: str | os.PathLike[str]) -> Cast:
    """The rows of a JSON Lines file."""

    def rows() -> Iterator[tuple[str, Any]]:
        for number, line in enumerate(json_lines(path), 1):
            if line := line.removeprefix("\ufeff").strip():
                try:
                    yield f"{path}:{number}", json.loads(line)
                except (ValueError, RecursionError):
                    cause = "not JSON; a cast has one whole object on each line"
                    raise FormatError(f"{path}:{number}: {cause}") from None

    cast = _checked(rows())
    if not cast.roles:
        raise FormatError(f"{path}: has no rows")
    return cast


def _checked(rows: Iterable[tuple[str, Any]]) -> Cast:
    roles, taken, speeches = [], Counter[object](), []
    for place, row in rows:
        try:
            roles.append(role := _role(row))
        except ValueError as error:
            raise FormatError(f"{place}: {error}") from None
        taken.update([role.id, *role.mentions])
        if taken[role.id] > 1:
            raise FormatError(f"{place}: the id {role.id[:40]!r} is in an earlier row too")
        if twice := [list(span) for span in role.mentions if taken[span] > 1]:
            raise FormatError(f"{place}: the mention {twice[0]} is in an earlier row too")
        speeches += [(span, place) for span in role.speaks]
    for (one, _), (other, place) in pairwise(sorted(speeches)):
        if other[0] < one[1]:
            raise FormatError(f'{place}: in "speaks", {list(other)} overlaps {list(one)}')
    return Cast(roles)


def _role(row: Any) -> Role:
    if not isinstance(row, Mapping):
        raise ValueError('each row must be one object, {"id": ..., "names": [...]}')
    id, gender = row.get("id"), row.get("gender") or None
    names = row.get("names") or []
    if isinstance(id, bool) or not isinstance(id, str | Integral) or id == "":
        raise ValueError('"id" must be a string or a whole number')
    mentions, speaks = _spans(row, "mentions"), _spans(row, "speaks")
    is_list = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    if not (is_list and (names or mentions or speaks)):
        raise ValueError('"names" must be a list of one or more strings')
    if any(len(name) > MAX_NAME for name in names):
        raise ValueError(f"a name is over the limit of {MAX_NAME:,} characters")
    gender = gender.lower() if isinstance(gender, str) else gender
    if gender not in (None, *GENDERS):
        raise ValueError('"gender" must be "masculine", "feminine", "neuter" or null')
    names = tuple(" ".join(name.split()) for name in names if name.strip())
    return Role(str(id), names, gender, mentions, speaks)


def _spans(row: Mapping[str, Any], key: str) -> tuple[tuple[int, int], ...]:
    spans = row.get(key) or []
    if not (isinstance(spans, list | tuple) and all(map(_is_span, spans))):
        raise ValueError(f'"{key}" must be a list of spans, such as [[0, 3], [12, 15]]')
    return tuple(sorted({(int(start), int(end)) for start, end in spans}))


def _is_span(span: Any) -> bool:
    is_pair = isinstance(span, list | tuple) and len(span) == 2
    return is_pair and all(isinstance(each, Integral) for each in span) and 0 <= span[0] < span[1]
