"""What a page shows of a document: a text, marks on it, and the rows of the list beside it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.names import naming
from entcoref.views import labels
from entcoref.views.identities import Identity, identities

HUES = (212, 27, 140, 330, 265, 48, 183, 0, 85, 295)


class Row(NamedTuple):
    """An entity in the list."""

    label: str
    name: str
    facts: str
    hue: int
    link: str | None = None
    names: tuple[str, ...] = ()  # these three are as in a cast
    doubtful: tuple[str, ...] = ()
    gender: str | None = None


class Mark(NamedTuple):
    """A mention in the text."""

    mention: Mention
    row: int
    facts: str
    mistake: str | None = None
    chain: int | None = None  # in a comparison, the row of its response entity
    partner: int | None = None  # the mark that it was wrongly linked to
    alias: str | None = None  # the bare name in it
    pronoun: bool = False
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
    names = {id(entity): naming.bare_names(entity) for entity in entities}
    who = identities(document, {key: Counter(each.values()) for key, each in names.items()})
    rows = [_identified(row_of(e, rank), who[id(e)]) for rank, e in enumerate(entities)]
    marks = [mark for rank, e in enumerate(entities) for mark in _marks(e, rank, names[id(e)])]
    rank_of = {id(entity): rank for rank, entity in enumerate(entities)}.get
    speeches = tuple(
        Speech(q.start, q.end, rank_of(id(q.speaker)), rank_of(id(q.addressee)), _score(q.score))
        for q in sorted(document.quotations, key=lambda each: (each.start, -each.end))
        if q.start < q.end
    )
    return Figure(document, rows, marks, speeches=speeches)


def _identified(row: Row, identity: Identity) -> Row:
    names, doubtful = (
        tuple(labels.shortened(name, labels.WIDTH) for name in each)
        for each in (identity.names, identity.doubtful)
    )
    name = labels.shortened(identity.name, labels.WIDTH) or row.name
    return row._replace(name=name, names=names, doubtful=doubtful, gender=identity.gender)


def _marks(entity: Entity, row: int, names: dict[int, str]) -> Iterator[Mark]:
    best = entity.representative if len(entity.mentions) > 1 else entity.mentions[0]
    for mention in entity.mentions:
        alias = names.get(id(mention))
        yield Mark(
            mention,
            row,
            describe(mention),
            alias=alias and labels.shortened(alias, labels.WIDTH),
            pronoun=naming.kind_of(mention) in ("pronoun", "zero"),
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
