"""A response's errors against its key, mention by mention.

Each response entity stands for the key entity with which it shares the most mentions. Of those that
stand for one key entity, the one that shares the most is its counterpart. A mention that both sides
have is then right if it is in the counterpart, split if it is in another that stands for its key
entity, and wrongly linked if it is in one that stands for a different key entity.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from entcoref.evaluation.matching import Matching, Member, members

Mistake = Literal["split", "linked", "missed", "extra"]


class Correspondence:
    """From the (key, response) entities of each mention that both have. The first wins a tie."""

    def __init__(self, shared: Iterable[tuple[int, int]]) -> None:
        self.stands_for: dict[int, int] = {}
        self.counterpart: dict[int, int] = {}
        for (k, r), _ in Counter(shared).most_common():
            if self.stands_for.setdefault(r, k) == k:
                self.counterpart.setdefault(k, r)

    def mistake(self, k: int, r: int) -> Mistake | None:
        return (
            "linked" if self.stands_for[r] != k else None if self.counterpart[k] == r else "split"
        )


class Verdict(NamedTuple):
    key: Member | None
    response: Member | None
    mistake: Mistake | None


def verdicts(matching: Matching) -> tuple[list[Verdict], Correspondence]:
    """One for each key mention, and then for each that only the response has."""
    unclaimed = defaultdict(list)
    for label, member in members(matching.response, matching.response_spans):
        unclaimed[label].append(member)
    pairs = [
        (member, unclaimed[label].pop(0) if unclaimed[label] else None)
        for label, member in members(matching.key, matching.key_spans)
    ]
    entities = Correspondence((k.entity, r.entity) for k, r in pairs if r)
    found = [
        Verdict(k, r, entities.mistake(k.entity, r.entity) if r else "missed") for k, r in pairs
    ]
    return found + [Verdict(None, r, "extra") for own in unclaimed.values() for r in own], entities
