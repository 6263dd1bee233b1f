"""What a format cannot hold: leaving it out, and saying how much was left out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.errors import warn
from entcoref.formats.source import Source


class Losses:
    """Counts what one writer drops. In a name, `(s)` marks the plural."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._counts: Counter[str] = Counter()

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self._counts[what] += count

    def add_links(self, document: Document) -> None:
        """Count the Bridge links of a document whose annotation is as it was read.

        Also count its record's other fields, in a format that has no place for them.
        """
        if self._format in ("conllu", "conll2012"):
            self.add("other field(s) of a record", len(document.meta))
        source = document.source
        if isinstance(source, Source) and source.is_unchanged_in(document):
            self.add("Bridge link(s)", source.bridges())

    def add_relations(self, document: Document) -> None:
        """Count the quotations, and the members in a format that has no SplitAnte."""
        self.add("quotation(s)", len(document.quotations))
        if self._format != "conllu":
            self.add("SplitAnte link(s)", sum(len(each.members) for each in document.entities))

    def report(self) -> None:
        if self._counts:
            items = ", ".join(
                f"{count} {what.replace('(s)', '' if count == 1 else 's')}"
                for what, count in self._counts.items()
            )
            warn(f"dropped what {self._format} cannot hold: {items}")


class Placed(NamedTuple):
    """A mention to be written, on the words as the file will number them."""

    words: tuple[int, ...]
    entity: int  # an index into `Document.entities`
    mention: Mention


def placed_mentions(entities: Iterable[Entity]) -> Iterator[Placed]:
    for index, entity in enumerate(entities):
        for mention in entity.mentions:
            yield Placed(mention.words, index, mention)


def without_repeats(mentions: Iterable[Placed], losses: Losses) -> list[Placed]:
    """A span stays in the first entity that has it. The result has outer mentions first."""
    kept: dict[tuple[int, ...], Placed] = {}
    for each in mentions:
        if kept.setdefault(each.words, each) is not each:
            losses.add("mention(s) repeating the span of another")
    return sorted(
        kept.values(), key=lambda each: (each.words[0], -each.words[-1], -len(each.words))
    )


def without_crossings(mentions: list[Placed], losses: Losses) -> list[Placed]:
    """Brackets with one id pair up innermost first, so an entity's mentions must nest."""
    kept = []
    around: dict[int, list[tuple[int, ...]]] = {}
    for each in mentions:
        others = [words for words in around.get(each.entity, ()) if words[-1] >= each.words[0]]
        if any(_cross(words, each.words) for words in others):
            losses.add("mention(s) crossing another of the same entity")
        else:
            kept.append(each)
            others.append(each.words)
        around[each.entity] = others
    return kept


def _cross(outer: tuple[int, ...], inner: tuple[int, ...]) -> bool:
    if not has_gap(outer):
        return inner[-1] > outer[-1]
    # The parts of two discontinuous mentions could not be told apart.
    return has_gap(inner) or 0 < len(set(inner).intersection(outer)) < len(inner)


def has_gap(words: tuple[int, ...]) -> bool:
    return words[-1] - words[0] >= len(words)
