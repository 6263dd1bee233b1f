"""What a page shows of a document: a text, marks on it, and the rows of the list beside it."""

from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.views import labels

HUES = (212, 27, 140, 330, 265, 48, 183, 0, 85, 295)


class Row(NamedTuple):
    """An entity in the list."""

    label: str
    name: str
    facts: str
    hue: int


class Mark(NamedTuple):
    """A mention in the text."""

    mention: Mention
    row: int
    facts: str
    mistake: str | None = None


class Figure(NamedTuple):
    """A document as it is shown. Only a comparison has a `match`."""

    document: Document
    rows: list[Row]
    marks: list[Mark]
    match: str | None = None


def figure_of(document: Document) -> Figure:
    """Show every entity of a document, the most mentioned first."""
    entities = labels.by_frequency(document.entities)
    marks = [
        Mark(mention, rank, describe(mention))
        for rank, entity in enumerate(entities)
        for mention in entity.mentions
    ]
    return Figure(document, [row_of(entity, rank) for rank, entity in enumerate(entities)], marks)


def row_of(entity: Entity, rank: int) -> Row:
    """The row of the entity that stands at `rank` in the list."""
    facts = labels.visible(" · ".join(filter(None, (entity.type, entity.link))))
    return Row(str(entity.id), labels.name(entity), facts, HUES[labels.colour(rank)])


def describe(mention: Mention) -> str:
    """As in "score 0.97 · pronoun · singular", less whatever is not known."""
    score = None if mention.score is None else f"score {mention.score:.2f}"
    return " · ".join(filter(None, (score, mention.kind, mention.number)))
