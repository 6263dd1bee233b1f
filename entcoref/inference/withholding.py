"""`decoding.link_threshold`: a link that is not sure enough is left out of the result.

The memory still makes it. If the mention opened an entity there, two entities would share the
probability of every later link, and those would all be refused in their turn.
"""

from dataclasses import dataclass

from entcoref.architectures.base import NONE
from entcoref.inference.deciding import Found

FIRST_ID = 2**30  # of the entities that are one withheld mention; the memory's count up from 0


@dataclass
class Withholding:
    opened: int = 0  # the memory's entities so far
    count: int = 0

    def __call__(self, found: Found, threshold: float) -> Found:
        if found.decision is None:
            return found
        entity, absorbed, score = (column.copy() for column in found.decision)
        known, seen = self.opened, set()
        self.opened = max(known, int(entity.max(initial=NONE)) + 1)
        for at, each in enumerate(entity.tolist() if threshold else ()):
            links = NONE < each < known or each in seen
            seen.add(each)
            unsure = score[at] * found.presence[at] < threshold
            if links and unsure and each != NONE and absorbed[at] == NONE:
                entity[at], score[at] = FIRST_ID + self.count, 1 - score[at]
                self.count += 1
        return found._replace(decision=found.decision._replace(entity=entity, score=score))
