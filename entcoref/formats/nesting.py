"""The order of the brackets on each word, which both CoNLL formats share."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Bracket(NamedTuple):
    first: int
    last: int
    opening: str
    closing: str


def brackets_by_word(brackets: Iterable[Bracket]) -> dict[int, list[str]]:
    """Close before opening, and put a one-word mention inside whatever else is on its word."""
    opening, single, closing = (defaultdict[int, list[str]](list) for _ in range(3))
    for each in sorted(brackets, key=lambda each: (each.first, -each.last)):
        if each.first == each.last:
            single[each.first].append(f"({each.opening})")
        else:
            opening[each.first].append(f"({each.opening}")
            closing[each.last].append(f"{each.closing})")
    return {
        word: [*closing[word][::-1], *opening[word], *single[word]]
        if opening[word]
        else [*single[word], *closing[word][::-1]]
        for word in {*opening, *single, *closing}
    }
