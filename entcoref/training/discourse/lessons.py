"""A text as the scan reads it, with the right entity for each item where its key tells."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from entcoref.architectures.base import NONE
from entcoref.cues.cast import Cast
from entcoref.cues.context import Context
from entcoref.cues.items import NOTHING, Item, Sort
from entcoref.cues.tokens import NARRATION, Token
from entcoref.document import Document
from entcoref.inference.deciding import Found
from entcoref.inference.follower import Prepared, prepare
from entcoref.representation.arrays import take

_REACH, _SHORT = 60, 5  # characters


class Described(NamedTuple):
    """A window's words, and the mentions that the model has found among them."""

    tokens: list[Token]
    found: Found
    first_word: int
    language: str


class Lesson(NamedTuple):
    """One window."""

    prepared: Prepared
    answers: np.ndarray  # for each item, an index into the key's entities, or NONE


class Key:
    """A document's annotation, looked up by the places of a model's own mentions."""

    def __init__(self, document: Document) -> None:
        index = {entity.id: number for number, entity in enumerate(document.entities)}
        self._mentions = sorted(
            (m.start, m.end, index[e.id]) for e in document.entities for m in e.mentions
        )
        self._quotations = sorted(
            (q.start, q.end, *(index[e.id] if e else NONE for e in (q.speaker, q.addressee)))
            for q in document.quotations
        )

    def lessons(
        self, windows: Sequence[Described], hidden: float = 0, seed: int = 0
    ) -> list[Lesson]:
        """These windows as one text, though they may be from the middle of one.

        The share `hidden` of tags such as *said Ada* is taken out. That leaves a quotation without
        a tag, and with a sure answer.
        """
        context, lessons, random = Context(), [], Random(seed)
        for window in windows:
            tags = (
                [each for each in _bare_tags(window) if random.random() < hidden] if hidden else []
            )
            found = take(window.found, np.delete(np.arange(len(window.found.head)), tags))
            prepared = _prepared(window._replace(found=found), context)
            for item in prepared.laid.items if tags else ():
                if item.is_query and "tag" not in item.pointers:  # the encoder has read the tags
                    item.mention = NOTHING
                    item.marks.discard("has_vector")
            lessons.append(self._lesson(prepared, window.tokens))
        return lessons

    def _lesson(self, prepared: Prepared, tokens: Sequence[Token]) -> Lesson:
        found, items, first_word = prepared.found, prepared.laid.items, prepared.first_word
        places = zip(*(c - first_word for c in (found.first, found.last, found.head)), strict=True)
        entities = [
            NONE if zero else self._entity(tokens[first].start, tokens[last].end, tokens[head])
            for (first, last, head), zero in zip(places, found.zero, strict=True)
        ]
        answers = np.array([*entities, NONE])[[item.mention for item in items]]
        for start, at in prepared.laid.begun.items():
            for row, entity in enumerate(self._people(start), at):
                answers[row] = answers[row] if entity == NONE else entity
        _complete(answers, items)
        return Lesson(prepared, answers.astype(np.int32))

    def _entity(self, start: int, end: int, head: Token) -> int:
        """That of the key's mention with these words, or else with this head and one end."""
        low = bisect_left(self._mentions, (start - _REACH,))
        near = self._mentions[low : bisect_left(self._mentions, (head.start + 1,))]
        fitting = [
            (abs(first - start) + abs(last - end), entity)
            for first, last, entity in near
            if last >= head.end and (first == start or last == end)
        ]
        miss, entity = min(fitting, default=(0, NONE))
        is_pronoun = end - start <= _SHORT and (start, end) == (head.start, head.end)
        return NONE if miss and is_pronoun else entity  # *her* is not *her sister*

    def _people(self, start: int) -> tuple[int, ...]:
        """The speaker and the addressee of the quotation that starts here, with its mark or not."""
        at = bisect_right(self._quotations, (start + 3,)) - 1
        is_found = at >= 0 and abs(self._quotations[at][0] - start) <= 2
        return self._quotations[at][2:] if is_found else (NONE, NONE)


def _prepared(window: Described, context: Context) -> Prepared:
    tokens, found, first_word, language = window
    context.waiting = tokens
    return prepare(context, found, first_word, len(tokens), Cast(), language)


def _bare_tags(window: Described) -> list[int]:
    """The names that are a tag's only mention, between its quotation and more speech."""
    found, tokens = window.found, window.tokens
    narrated = np.array([token.quotation == NARRATION for token in tokens])
    runs = np.cumsum(~narrated | [token.opens_paragraph for token in tokens])
    own = np.where(narrated, runs, NONE)[found.head - window.first_word]
    items = _prepared(window, Context()).laid.items
    tags = (item.mention for item in items if {"tag", "named"} <= item.marks)
    return [each for each in tags if (own == own[each]).sum() == 1]


def _complete(answers: np.ndarray, items: Sequence[Item]) -> None:
    """A query is whom its label or a vocative names, and an addressee is never the speaker."""
    pairs = list(zip(items, answers, strict=True))
    labelled = {item.label: entity for item, entity in pairs if item.label and entity != NONE}
    speaker = NONE
    for at, item in enumerate(items):
        if item.sort == Sort.STATED:
            answers[at] = labelled.get(item.label or "", answers[at])
        elif item.sort == Sort.ADDRESSEE and answers[at] == NONE and "call" in item.pointers:
            answers[at] = answers[item.pointers["call"]]
        if item.is_query and item.sets_speaker:
            speaker = answers[at]
        elif item.sort == Sort.ADDRESSEE and answers[at] == speaker:
            answers[at] = NONE
