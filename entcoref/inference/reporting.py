"""A stream's decisions as events, and the table of what it knows of its entities."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap

from entcoref.architectures.base import NONE
from entcoref.cues.cast import Role
from entcoref.document import Word
from entcoref.encoder.windows import Window
from entcoref.inference.deciding import Found
from entcoref.inference.follower import Follower
from entcoref.inference.identities import Outcome, Spoken
from entcoref.representation.mentions import KINDS, NUMBERS, TYPES
from entcoref.streaming.events import Event, MentionEvent, MergeEvent, QuotationEvent
from entcoref.streaming.table import Form, KnownEntity, Table
from entcoref.streaming.turns import Hearing
from entcoref.text.layout.passages import is_unknown
from entcoref.text.splitter import Segment


class Reporter:
    def __init__(self, follower: Follower | None) -> None:
        self.table = Table()
        self.waiting: deque[Segment] = deque()  # the sentences that no window has ended yet
        self.spent = 0  # words of the first of them that an earlier window has taken
        self.heard: Hearing | None = None  # during a turn
        self._follower = follower

    def entities(self, ids: Iterable[int]) -> list[KnownEntity]:
        links = self._links()
        return [self._known(entity, links) for entity in ids]

    def events(self, window: Window, found: Found, outcome: Outcome | None) -> Iterator[Event]:
        assert found.decision
        yield from starmap(self._merged, outcome.merges if outcome else [])
        words = [self._next_word() for _ in window.starts]
        columns = [each - window.first_word for each in (found.first, found.last, found.head)]
        columns += [found.zero, *found.decision[:2], found.decision.score * found.presence]
        links = self._links()
        for first, last, head, zero, entity, absorbed, score, kind, number, type in zip(
            *(column.tolist() for column in (*columns, *found.traits)), strict=True
        ):
            if absorbed != NONE:
                yield self._merged(absorbed, entity)
            if entity == NONE:
                continue
            word, segment = words[first]
            start, end = word.start, word.start if zero else words[last][0].end
            origin = segment.words[0].start
            text, score = segment.text[start - origin : end - origin], round(score, 4)
            form = Form(" ".join(text.split()), KINDS[kind], NUMBERS[number], score)
            if self.heard and not zero:
                self.heard.add_mention(entity, word, words[last][0], words[head][0], form)
            self.table.add(entity, replace(form), TYPES[type], window.language)
            known = self._known(entity, links)
            yield MentionEvent(
                entity, start, end, text, score, known.name, known.type, form.kind, known.link
            )
        yield from quotation_events(outcome.quotations if outcome else [])

    def _merged(self, gone: int, into: int) -> MergeEvent:
        self.table.merge(gone, into)
        if self.heard:
            self.heard.merge(gone, into)
        return MergeEvent(gone, into)

    def _links(self) -> dict[int, Role]:
        return self._follower.links() if self._follower else {}

    def _known(self, entity: int, links: Mapping[int, Role]) -> KnownEntity:
        """A cast's name goes before the text's, and that before a speaker's label."""
        row, name, role = self.table[entity], self.table[entity].name, links.get(entity)
        if self._follower and not name:
            labels = self._follower.identities.labels
            own = (label for label in labels if labels[label] == entity)
            name = next((label for label in own if not is_unknown(label)), None)
        name = role.names[0] if role and role.names else name
        gender = (role and role.gender) or row.gender
        return KnownEntity(entity, name, row.type, gender, row.count, role.id if role else None)

    def _next_word(self) -> tuple[Word, Segment]:
        segment = self.waiting[0]
        word = segment.words[self.spent]
        self.spent += 1
        if self.spent == len(segment.words):
            self.waiting.popleft()
            self.spent = 0
        return word, segment


def quotation_events(quotations: Sequence[Spoken]) -> list[Event]:
    return [QuotationEvent(*each[:4], round(each.score, 4)) for each in quotations]
