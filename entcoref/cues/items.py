"""A window as the scan reads it: one row of items, each with what the text shows of it.

An item is a mention, or a query for the speaker or the addressee of a passage. A query has no
words, and is ranked against the entities as a mention is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from jaxtyping import Bool, Int

NOTHING = -1
RELATED = 16  # the most names that an item's name is compared with


class Sort(IntEnum):
    """Each sort of item but PLAIN has weights of its own."""

    SPEAKER = 0  # the queries: of a quotation,
    ADDRESSEE = 1  # of any passage,
    STATED = 2  # and for someone whom the layout or a cast states
    NAME = 3  # of one person
    FIRST = 4  # *I*
    SECOND = 5  # *you*, or *sir*
    THIRD = 6  # *he* or *she*
    DESCRIPTION = 7  # of one person
    OTHER = 8  # any other pronoun, or a plural
    TAG = 9  # the pronoun or the description in *she said*
    PLAIN = 10  # left to the model's own scorer


class Voice(IntEnum):
    """Each has its speaker and its addressee."""

    NARRATION = 0
    TURN = 1  # or a message
    QUOTATION = 2
    INNER = 3  # a quotation inside another


# The marks that an entity keeps count of, with the time of the latest.
EVENTS = (
    *("person", "plural", "thing"),
    *("named", "full_name", "titled", "given_name", "noun"),
    *("narrated", "narrated_name", "subject", "spoken_of"),
    *("first", "narrating", "second"),
    *("spoke", "tagged", "took_turn", "addressed", "called"),
    # What shows a gender: a pronoun, a title, a given name, a pronoun after the name, a noun.
    *("he", "title_m", "given_m", "then_he", "noun_m", "cast_m"),
    *("she", "title_f", "given_f", "then_she", "noun_f", "cast_f"),
)
MARKS = (
    *EVENTS,
    *("in_turn", "in_quotation", "in_inner", "in_message"),
    *("tag", "far_tag", "told", "label", "unnamed", "introduces", "another"),
    *("new_name", "shared_name", "married", "possessive", "we", "it"),
    # Of the passage that the item belongs to, or is about:
    *("goes_on", "resumes", "after_narration", "pause", "long_pause", "new_scene"),
    *("after_tag", "after_call", "after_question", "has_addressee", "two_party", "has_vector"),
    "tagged_speech",
)
# Earlier items of the window that one may point at.
POINTERS = "tag", "call", "told", "actor", "acting", "owner", "possessor", "beside"
MARK = {name: column for column, name in enumerate(MARKS)}
POINTER = {name: column for column, name in enumerate(POINTERS)}


@dataclass(slots=True)
class Item:
    sort: Sort
    now: int  # its place, in words from the start of the text
    voice: Voice  # that it is said in, or asks about
    outer: Voice  # the one around that
    mention: int = NOTHING  # its number. A query borrows the vector of its first *I* or *you*
    is_query: bool = False
    sets_speaker: bool = False
    marks: set[str] = field(default_factory=set)
    pointers: dict[str, int] = field(default_factory=dict)
    form: str | None = None  # its name
    related: Sequence[tuple[str, int]] = ()  # earlier names, and how each fits this one
    role: str | None = None  # the row of a cast that it must be
    label: str | None = None  # the person of the layout that it must be


class Cues(NamedTuple):
    """The fields of `Item` as arrays. Strings are hashes, and 0 where there is none."""

    sort: Int[Any, "*items"]
    now: Int[Any, "*items"]
    voice: Int[Any, "*items"]
    outer: Int[Any, "*items"]
    is_query: Bool[Any, "*items"]
    sets_speaker: Bool[Any, "*items"]
    form: Int[Any, "*items"]
    role: Int[Any, "*items"]
    label: Int[Any, "*items"]
    marks: Bool[Any, "*items marks"]
    pointers: Int[Any, "*items pointers"]
    related: Int[Any, "*items related"]
    fits: Int[Any, "*items related"]

    def has(self, mark: str) -> Bool[Any, "*items"]:
        return self.marks[..., MARK[mark]]

    @classmethod
    def of(cls, items: Sequence[Item], size: int) -> "Cues":
        """Padded to `size` items."""
        plain = np.zeros((size, 9), np.int32)
        marks = np.zeros((size, len(MARKS)), bool)
        pointers = np.full((size, len(POINTERS)), NOTHING, np.int32)
        related, fits = np.zeros((2, size, RELATED), np.int32)
        for row, item in enumerate(items):
            flags = item.is_query, item.sets_speaker
            keys = map(hashed, (item.form, item.role, item.label))
            plain[row] = item.sort, item.now, item.voice, item.outer, *flags, *keys
            for mark in item.marks:
                marks[row, MARK[mark]] = True
            for name, target in item.pointers.items():
                pointers[row, POINTER[name]] = target
            for column, (form, fit) in enumerate(item.related[:RELATED]):
                related[row, column], fits[row, column] = hashed(form), fit
        scalars = [column > 0 if at in (4, 5) else column for at, column in enumerate(plain.T)]
        return cls._make([*scalars, marks, pointers, related, fits])


def hashed(key: str | None) -> int:
    """The same in every process, and 0 only for None."""
    return 0 if key is None else crc32(key.encode("utf-8", "replace")) >> 1 or 1
