"""Cutting a long text down, to see how its length affects a resolver."""

from collections.abc import Iterator
from dataclasses import replace

from entcoref.document import Document, Entity


def pieces(document: Document, words: int) -> Iterator[Document]:
    """Runs of whole sentences of about this many words, each with the mentions that lie in it."""
    first = 0
    for number, sentence in enumerate(document.sentences, 1):
        full = sentence.stop - document.sentences[first].first >= words
        if full or number == len(document.sentences):
            yield stretch(document, first, number)
            first = number


def main_characters(document: Document, count: int) -> Document:
    """Only the most mentioned entities, as in the corpora of whole books."""
    ranked = sorted(document.entities, key=lambda entity: -len(entity.mentions))
    return document.with_entities(ranked[:count])


def stretch(document: Document, first: int, stop: int) -> Document:
    """These sentences as a text of their own, without the parse.

    It has the mentions and the quotations that lie wholly in it. A speaker or an addressee who is
    not mentioned there becomes None.
    """
    sentences = document.sentences[first:stop]
    low, high = sentences[0].first, sentences[-1].stop
    origin, end = document.words[low].start, document.words[high - 1].end
    words = tuple(
        word._replace(start=word.start - origin, end=word.end - origin, syntax=None, id=None)
        for word in document.words[low:high]
    )
    piece = Document(
        document.text[origin:end],
        f"{document.id}:{first}",
        words,
        tuple(each._replace(first=each.first - low, stop=each.stop - low) for each in sentences),
        language=document.language,
        genre=document.genre,
    )

    def moved(entity: Entity) -> Entity:
        mentions = tuple(
            replace(
                piece.mention([i - low for i in each.words], each.head and each.head - low),
                kind=each.kind,
                number=each.number,
            )
            for each in entity.mentions
            if low <= each.words[0] and each.words[-1] < high
        )
        return replace(entity, mentions=mentions, members=())

    entities = {id(each): moved(each) for each in document.entities}
    quotations = tuple(
        replace(
            each,
            start=each.start - origin,
            end=each.end - origin,
            speaker=entities.get(id(each.speaker)),
            addressee=entities.get(id(each.addressee)),
        )
        for each in document.quotations
        if origin <= each.start and each.end <= end
    )
    return replace(piece.with_entities(entities.values()), quotations=quotations)
