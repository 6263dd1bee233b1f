"""The past that an entity model is trained on: the gold decisions, with mistakes put in.

A model that has only ever seen a perfect memory trusts every slot. In a book it meets its own
mistakes: a person split over two slots, and a slot whose last pronoun meant someone else.
"""

from collections import defaultdict

import numpy as np

STAY = 0.6  # after a split, the chance that the entity's next mention goes to the same part
LOOK_BACK = 40  # mentions


def simulate(
    entity: np.ndarray, string: np.ndarray, rate: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """`Gold.previous` and `Gold.slot_entity` for one document's mentions."""
    previous, slot_entity = np.full(len(entity), -1), entity.copy()
    parts: dict[int, list[list[int]]] = defaultdict(list)  # an entity's slots, the latest used last
    said: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
    draws = rng.random((len(entity), 2)).tolist()
    for index, (gold, words) in enumerate(zip(entity.tolist(), string.tolist(), strict=True)):
        (draw, other), own = draws[index], parts[gold]
        confused = None
        if own and draw < rate:  # taken for someone else who was just called the same
            recent = [slot for at, slot in said[words][-8:] if index - at <= LOOK_BACK]
            confused = next((slot for slot in reversed(recent) if entity[slot[0]] != gold), None)
        if confused:
            slot = confused
        else:
            if not own or rate <= draw < 2 * rate:
                own.append([])
            elif other > STAY:
                own.sort(key=len)
            slot = own[-1]
        if slot:
            previous[index], slot_entity[index] = slot[-1], entity[slot[0]]
        slot.append(index)
        said[words].append((index, slot))
    return previous, slot_entity


def without_rare(size: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Which mentions a corpus would have that marks no singletons, or only the main characters."""
    return size >= (2 if rng.random() < 0.5 else rng.integers(3, 16))
