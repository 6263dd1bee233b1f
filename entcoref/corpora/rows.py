"""A `Document` as a row of a dataset, and back. Words, sentences and mentions are columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from entcoref.document import Document, Entity, Mention, Quotation, Sentence, Syntax, Word
from entcoref.text.languages import base_language

if TYPE_CHECKING:
    import datasets

Row = Mapping[str, Any]

_WORD = ("text", "start", "end", "empty", "id")
_SYNTAX = ("lemma", "upos", "feats", "parent", "deprel")
_ENTITY = ("id", "type", "link")
_QUOTATION = ("start", "end", "score")
_MENTION = ("start", "end", "text", "head", "sentence", "score", "kind", "number")


def features() -> datasets.Features:
    """The type of a row. A function, because importing `datasets` takes seconds."""
    from datasets import Features, List, Value

    string, index, flag = Value("string"), Value("int32"), Value("bool")

    def columns(**types: Any) -> dict[str, Any]:
        return {name: List(each) for name, each in types.items()}

    return Features(
        id=string,
        text=string,
        language=string,
        genre=string,
        words=columns(
            text=string,
            start=index,
            end=index,
            empty=flag,
            id=string,
            lemma=string,  # null, like the columns below it, for a word without syntax
            upos=string,
            feats=string,
            parent=index,
            deprel=string,
            enhanced_parents=List(index),
            enhanced_relations=List(string),
        ),
        sentences=columns(first=index, stop=index, speaker=string, id=string, new_paragraph=flag),
        entities=columns(id=Value("int64"), type=string, link=string, members=List(index)),
        quotations=columns(
            start=index, end=index, speaker=index, addressee=index, score=Value("float64")
        ),
        mentions=columns(
            entity=index,  # a position in the columns of `entities`
            start=index,
            end=index,
            text=string,
            words=List(index),
            head=index,
            sentence=index,
            score=Value("float64"),
            kind=string,
            number=string,
            attribute_names=List(string),
            attribute_values=List(string),
        ),
    )


def to_row(document: Document) -> dict[str, Any]:
    """Everything in the document but `meta`, and `source`, which is private to a file format."""
    place = {id(entity): n for n, entity in enumerate(document.entities)}.get
    syntax = [word.syntax for word in document.words]
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    attributes = [mention.attributes for mention in mentions]
    return {
        "id": document.id,
        "text": document.text,
        "language": document.language,
        "genre": document.genre,
        "words": {
            **_columns(document.words, _WORD),
            **_columns(syntax, _SYNTAX),
            "enhanced_parents": [each and [dep[0] for dep in each.deps] for each in syntax],
            "enhanced_relations": [each and [dep[1] for dep in each.deps] for each in syntax],
        },
        "sentences": _columns(document.sentences, Sentence._fields),
        "entities": {
            **_columns(document.entities, _ENTITY),
            "members": [[place(id(each)) for each in e.members] for e in document.entities],
        },
        "quotations": {
            **_columns(document.quotations, _QUOTATION),
            "speaker": [place(id(each.speaker)) for each in document.quotations],
            "addressee": [place(id(each.addressee)) for each in document.quotations],
        },
        "mentions": {
            "entity": [n for n, entity in enumerate(document.entities) for _ in entity.mentions],
            **_columns(mentions, _MENTION),
            "words": [list(mention.words) for mention in mentions],
            "attribute_names": [None if each is None else list(each) for each in attributes],
            "attribute_values": [
                None if each is None else list(each.values()) for each in attributes
            ],
        },
    }


def to_document(row: Row) -> Document:
    """The document that a row holds. Columns that were added to the row are ignored."""
    entities = _entities(row["entities"], row["mentions"], row["language"])
    return Document(
        text=row["text"],
        id=row["id"],
        words=_words(row["words"]),
        sentences=tuple(map(Sentence._make, _records(row["sentences"], *Sentence._fields))),
        entities=_with_members(entities, row["entities"].get("members")),
        language=row["language"],
        genre=row["genre"],
        quotations=_quotations(row, entities),
    )


def _with_members(entities: tuple[Entity, ...], places: Any) -> tuple[Entity, ...]:
    """The first release's rows have no members, and no quotations."""
    return tuple(
        replace(entity, members=tuple(entities[at] for at in own)) if own else entity
        for entity, own in zip(entities, places or [()] * len(entities), strict=True)
    )


def _quotations(row: Row, entities: Sequence[Entity]) -> tuple[Quotation, ...]:
    if not row.get("quotations"):
        return ()
    at = dict(enumerate(entities)).get
    return tuple(
        Quotation(start, end, row["text"][start:end], at(speaker), at(addressee), score)
        for start, end, score, speaker, addressee in _records(
            row["quotations"], *_QUOTATION, "speaker", "addressee"
        )
    )


def _words(columns: Row) -> tuple[Word, ...]:
    syntax = (
        None
        if lemma is None
        else Syntax(lemma, upos, feats, parent, deprel, tuple(zip(parents, relations, strict=True)))
        for lemma, upos, feats, parent, deprel, parents, relations in _records(
            columns, *_SYNTAX, "enhanced_parents", "enhanced_relations"
        )
    )
    return tuple(
        Word(text, start, end, empty, each, id)
        for (text, start, end, empty, id), each in zip(
            _records(columns, *_WORD), syntax, strict=True
        )
    )


def _entities(entities: Row, mentions: Row, language: str | None) -> tuple[Entity, ...]:
    language = base_language(language)
    members: list[list[Mention]] = [[] for _ in entities["id"]]
    for entity, words, names, values, *rest in _records(
        mentions, "entity", "words", "attribute_names", "attribute_values", *_MENTION
    ):
        attributes = None if names is None else dict(zip(names, values, strict=True))
        fields: dict[str, Any] = dict(zip(_MENTION, rest, strict=True), _language=language)
        members[entity].append(Mention(words=tuple(words), attributes=attributes, **fields))
    return tuple(
        Entity(id, tuple(each), type, link)
        for (id, type, link), each in zip(_records(entities, *_ENTITY), members, strict=True)
    )


def _columns(records: Sequence[Any], names: Sequence[str]) -> dict[str, list[Any]]:
    return {name: [each and getattr(each, name) for each in records] for name in names}


def _records(columns: Row, *names: str) -> zip[tuple[Any, ...]]:
    return zip(*(columns[name] for name in names), strict=True)
