"""From the scan's decisions to the ids that users see. Nothing here goes back into the scan.

The scan also numbers people who have not been mentioned yet, and gives a new number to one who
returns after an eviction. Users' ids count up by first mention, and a row of a cast or a person of
the layout keeps theirs for good.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from entcoref.architectures.base import NONE, Decision
from entcoref.cues.reader import Laid

MOST_LABELS = 256
_ROLES = -(2**30)  # the ids of rows count down from here until they are mentioned


class Spoken(NamedTuple):
    """A quotation. Someone who was never mentioned has no entity."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    score: float


class Outcome(NamedTuple):
    entities: list[int]  # for each mention, after this window's merges
    scores: list[float]
    merges: list[tuple[int, int]]  # an entity of an earlier window, and what it has become
    quotations: list[Spoken]  # those that have ended


@dataclass
class Identities:
    """An id below 0 stands for someone who has not been mentioned yet."""

    ids: dict[int, int] = field(default_factory=dict)  # by the scan's numbers
    labels: dict[str, int] = field(default_factory=dict)  # the latest last
    roles: dict[str, int] = field(default_factory=dict)
    open: dict[int, tuple[int, int, float]] = field(default_factory=dict)  # quotations, by start
    count: int = 0

    def read(self, laid: Laid, decision: Decision) -> Outcome:
        numbers, absorbed, scores = (column.tolist() for column in decision)
        became: dict[int, int] = {}

        def final(id: int) -> int:
            while id in became:
                id = became[id]
            return id

        def join(one: int, other: int) -> None:
            """Never two rows of a cast, of which the scan may have forgotten one."""
            into, gone = sorted(map(final, (one, other)), key=lambda id: (id < 0, abs(id)))
            if into != gone and not {into, gone} <= set(map(final, self.roles.values())):
                became[gone] = into

        mentions, taken = {}, []
        for item, number, gone, score in zip(laid.items, numbers, absorbed, scores, strict=True):
            id = self.ids.setdefault(number, -1 - number)
            if gone != NONE:
                join(id, self.ids[gone])
            if item.role is not None:
                join(id, own := self.roles.setdefault(item.role, _ROLES - len(self.roles)))
                id = self.ids[number] = own
            if item.label is not None:
                join(id, self.labels.pop(item.label, id))
                self.labels[item.label] = id
            taken.append(id)
            if not item.is_query:
                mentions[item.mention] = id, score
        merges = [(gone, final(gone)) for gone in became if gone >= 0]
        decided = [mentions[number] for number in sorted(mentions)]
        for id, _ in decided:
            if final(id) < 0:
                became[final(id)], self.count = self.count, self.count + 1
        for start, at in laid.begun.items():
            self.open[start] = taken[at], taken[at + 1], scores[at]

        if became:
            self.ids = {number: final(id) for number, id in self.ids.items()}
            self.roles = {role: final(id) for role, id in self.roles.items()}
            self.open = {at: (final(a), final(b), score) for at, (a, b, score) in self.open.items()}
        self.labels = {key: final(id) for key, id in [*self.labels.items()][-MOST_LABELS:]}
        entities, scores = [final(id) for id, _ in decided], [score for _, score in decided]
        return Outcome(entities, scores, merges, self.spoken(laid.ended))

    def spoken(self, ended: Sequence[tuple[int, int]]) -> list[Spoken]:
        quotations = []
        for start, end in ended:
            *people, score = self.open.pop(start)
            speaker, addressee = (int(id) if id >= 0 else None for id in people)
            quotations.append(Spoken(start, end, speaker, addressee, score))
        return quotations

    def keep(self, numbers: Collection[int]) -> set[int]:
        """Forget all but those in the memory. Gives the ids that a mention can still go to."""
        self.ids = {number: self.ids[number] for number in numbers}
        return {*self.ids.values(), *self.labels.values(), *self.roles.values()}

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"ids": [*self.ids.items()], "open": [*self.open.items()]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Identities":
        tables: dict[str, Any] = {key: dict(stored[key]) for key in ("ids", "open")}
        return cls(**stored | tables)
