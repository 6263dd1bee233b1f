"""What a page shows of a document: a text, marks on it, and the rows of the list beside it."""

from collections.abc import Iterator
from typing import NamedTuple

from entcoref import naming
from entcoref.document import Document, Entity, Mention
from entcoref.views import labels

HUES = (212, 27, 140, 330, 265, 48, 183, 0, 85, 295)


class Row(NamedTuple):
    """An entity in the list."""

    label: str
    name: str
    facts: str
    hue: int
    link: str | None = None


class Mark(NamedTuple):
    """A mention in the text."""

    mention: Mention
    row: int
    facts: str
    mistake: str | None = None
    chain: int | None = None  # in a comparison, the row of its response entity
    partner: int | None = None  # the mark that it was wrongly linked to
    alias: str | None = None  # the bare name in it
    gender: str | None = None  # of a pronoun
    representative: bool = False


class Speech(NamedTuple):
    """A quotation in the text, with the rows of those who take part."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    facts: str


class Figure(NamedTuple):
    """A document as it is shown. Only a comparison has a `match`."""

    document: Document
    rows: list[Row]
    marks: list[Mark]
    match: str | None = None
    speeches: tuple[Speech, ...] = ()


def figure_of(document: Document) -> Figure:
    """Show every entity of a document, the most mentioned first."""
    entities = labels.by_frequency(document.entities)
    rows = [row_of(entity, rank) for rank, entity in enumerate(entities)]
    marks = [mark for rank, entity in enumerate(entities) for mark in _marks(entity, rank)]
    rank_of = {id(entity): rank for rank, entity in enumerate(entities)}.get
    speeches = tuple(
        Speech(q.start, q.end, rank_of(id(q.speaker)), rank_of(id(q.addressee)), _score(q.score))
        for q in sorted(document.quotations, key=lambda each: (each.start, -each.end))
        if q.start < q.end
    )
    return Figure(document, rows, marks, speeches=speeches)


def _marks(entity: Entity, row: int) -> Iterator[Mark]:
    names = naming.bare_names(entity)
    best = entity.representative if len(entity.mentions) > 1 else entity.mentions[0]
    for mention in entity.mentions:
        alias = names.get(id(mention))
        yield Mark(
            mention,
            row,
            describe(mention),
            alias=alias and labels.shortened(alias, labels.WIDTH),
            gender=naming.gender([mention]),
            representative=mention is best,
        )


def row_of(entity: Entity, rank: int) -> Row:
    """The row of the entity that stands at `rank` in the list."""
    facts = labels.visible(" · ".join(filter(None, (entity.type, entity.link))))
    return Row(str(entity.id), labels.name(entity), facts, HUES[labels.colour(rank)], entity.link)


def describe(mention: Mention) -> str:
    """As in "score 0.97 · pronoun · singular", less whatever is not known."""
    return " · ".join(filter(None, (_score(mention.score), mention.kind, mention.number)))


def _score(score: float | None) -> str:
    return "" if score is None else f"score {score:.2f}"
