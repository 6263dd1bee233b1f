"""Where a response is right and wrong: by kind of mention, distance, chain length and error."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from entcoref.document import Document
from entcoref.evaluation.matching import Matching, match_entities
from entcoref.evaluation.mistakes import verdicts
from entcoref.names.naming import kind_of

# Each group under its least value.
DISTANCES = {0: "0", 1: "1", 2: "2–3", 4: "4–15", 16: "16–63", 64: "64+"}
CHAINS = {2: "2", 3: "3–5", 6: "6–15", 16: "16–63", 64: "64+"}
GROUPS = {
    "kind": ("name", "nominal", "pronoun", "zero"),
    "distance": tuple(DISTANCES.values()),
    "chain": tuple(CHAINS.values()),
}
ERRORS = {"split": "split", "linked": "joined", "missed": "missed", "extra": "extra"}


def breakdown(
    key: Iterable[Document], response: Iterable[Document], match: str
) -> dict[str, object]:
    """Each group of each of `GROUPS` as [credit, mentions], and the count of each error."""
    groups: dict[str, dict[str, list[float]]] = {axis: {} for axis in GROUPS}
    errors = dict.fromkeys(ERRORS.values(), 0)
    for ours, theirs in zip(key, response, strict=True):
        matching = match_entities(ours, theirs, match, False, "dependent")
        for axis, group, credit in _credits(matching):
            so_far, count = groups[axis].get(group, (0, 0))
            groups[axis][group] = [so_far + credit, count + 1]
        for verdict in verdicts(matching)[0]:
            if verdict.mistake:
                errors[ERRORS[verdict.mistake]] += 1
    return groups | {"errors": errors}


def _credits(matching: Matching) -> Iterator[tuple[str, str, float]]:
    """A link is right if the mention before it in its response entity is in its key entity.

    Links cannot show that a long chain was cut once, so chains get each mention's B³ F1.
    """
    holder = {label: r for r, chain in enumerate(matching.response) for label in chain}
    before = {b: a for chain in matching.response for a, b in pairwise(chain)}
    for labels, entity in zip(matching.key, matching.key_entities, strict=True):
        members, size = set(labels), len(labels)
        overlap = Counter(holder[label] for label in labels if label in holder)
        for label in labels:
            r = holder.get(label)
            f1 = 0 if r is None else 2 * overlap[r] / (size + len(matching.response[r]))
            yield "chain", _group(size, CHAINS), f1
        for label, (antecedent, mention) in zip(labels[1:], pairwise(entity.mentions), strict=True):
            right = before.get(label) in members
            yield "kind", kind_of(mention), right
            yield "distance", _group(abs(mention.sentence - antecedent.sentence), DISTANCES), right


def _group(value: int, groups: dict[int, str]) -> str:
    return list(groups.values())[bisect_right(list(groups), value) - 1]
