"""The mentions of a key and of a response, placed on one axis so that they can be compared.

The axis counts words, with room for the empty nodes of either side. If a side has no words it
counts characters other than white space.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from entcoref.document import Document, Entity, Mention

Run = tuple[int, int]  # the places from the first up to, but without, the second
Dependency = tuple[Hashable, str]


@dataclass(slots=True, eq=False)
class Span:
    """Where a mention stands."""

    mention: Mention
    entity: Entity
    runs: tuple[Run, ...]
    size: int
    head: Run
    zero: bool = False
    dependencies: frozenset[Dependency] = frozenset()  # of a zero

    def order(self) -> tuple[int, int, int]:
        return self.runs[0][0], self.runs[-1][1], self.size

    def overlap(self, other: "Span") -> int:
        return sum(
            min(stop, other_stop) - max(start, other_start)
            for start, stop in self.runs
            for other_start, other_stop in other.runs
            if start < other_stop and other_start < stop
        )

    def covers(self, run: Run) -> bool:
        return any(start <= run[0] and run[1] <= stop for start, stop in self.runs)


Entities = list[list[Span]]


def place(key: Document, response: Document) -> tuple[Entities, Entities]:
    """The entities of two documents of one text, as spans."""
    if not (key.words and response.words):
        return _by_characters(key), _by_characters(response)
    if not any(word.empty for document in (key, response) for word in document.words):
        places = range(len(key.words))
        return _by_words(key, places), _by_words(response, places)
    ours, theirs = list(_addresses(key)), list(_addresses(response))
    rank = {address: index for index, address in enumerate(sorted({*ours, *theirs}))}
    return (
        _by_words(key, [rank[address] for address in ours]),
        _by_words(response, [rank[address] for address in theirs]),
    )


def overlapping(key: Sequence[Span], response: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """The indices of the key and response spans whose extents meet, by one sweep of the axis."""
    starts = sorted(
        (span.runs[0][0], side, index, span.runs[-1][1])
        for side, spans in enumerate((key, response))
        for index, span in enumerate(spans)
    )
    opened: list[list[tuple[int, int]]] = [[], []]
    for start, side, index, stop in starts:
        opened[1 - side] = [other for other in opened[1 - side] if other[1] > start]
        for other, _ in opened[1 - side]:
            yield (other, index) if side else (index, other)
        opened[side].append((index, stop))


def _addresses(document: Document) -> Iterator[tuple[int, bool, int]]:
    """For each word: the full words up to it, whether it is a node 0.n, and the n of a node m.n."""
    firsts = {sentence.first for sentence in document.sentences}
    full, opening, minor = 0, False, 0
    for index, word in enumerate(document.words):
        if index in firsts:
            opening, minor = True, 0
        if word.empty:
            written = (word.id or "").partition(".")[2]
            minor = max(minor + 1, int(written) if written.isdecimal() else 0)
        else:
            full, opening, minor = full + 1, False, 0
        yield full, opening, minor


def _by_words(document: Document, places: Sequence[int]) -> Entities:
    def span(mention: Mention, entity: Entity) -> Span:
        words = mention.words
        head = words[0] if mention.head is None else mention.head
        first, last = places[words[0]], places[words[-1]]
        unbroken = last - first + 1 == len(words)
        runs = ((first, last + 1),) if unbroken else _runs(places[word] for word in words)
        placed = Span(mention, entity, runs, len(words), (places[head], places[head] + 1))
        word = document.words[head]
        if word.empty:
            root = ("root", mention.sentence)
            placed.zero = True
            placed.dependencies = frozenset(
                (root if parent is None else places[parent], relation)
                for parent, relation in (word.syntax.deps if word.syntax else ())
            )
        return placed

    return [[span(each, entity) for each in entity.mentions] for entity in document.entities]


def _by_characters(document: Document) -> Entities:
    places = list(accumulate((not each.isspace() for each in document.text), initial=0))
    zeros: dict[int, int] = {}

    def span(mention: Mention, entity: Entity) -> Span:
        head = run = places[mention.start], places[mention.end]
        if run[0] == run[1]:
            # Zeros have no characters to tell them apart, so the nth at a place is n empty runs.
            zeros[run[0]] = zeros.get(run[0], 0) + 1
            return Span(mention, entity, (run,) * zeros[run[0]], 0, head, zero=True)
        if mention.head is not None and document.words:
            word = document.words[mention.head]
            head = places[word.start], places[word.end]
        return Span(mention, entity, (run,), run[1] - run[0], head)

    return [[span(each, entity) for each in entity.mentions] for entity in document.entities]


def _runs(places: Iterable[int]) -> tuple[Run, ...]:
    runs: list[Run] = []
    for each in places:
        start = runs.pop()[0] if runs and runs[-1][1] == each else each
        runs.append((start, each + 1))
    return tuple(runs)
