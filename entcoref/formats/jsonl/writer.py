"""Writing our JSON."""

from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from entcoref.document import Document, Entity, Mention, Quotation, Sentence, Word
from entcoref.formats.jsonl import FORMAT_VERSION, KEYS
from entcoref.formats.losses import Losses
from entcoref.formats.records import beside, to_json
from entcoref.formats.source import RawText, Source
from entcoref.text.prose import Prose


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for line in _lines(documents):
        stream.write(f"{line}\n")


def write_array(documents: Iterable[Document], stream: TextIO) -> None:
    stream.write("[")
    for number, line in enumerate(_lines(documents)):
        stream.write(f"{',' if number else ''}\n{line}")
    stream.write("\n]\n")


def _lines(documents: Iterable[Document]) -> Iterator[str]:
    losses = Losses("json")
    for document in documents:
        losses.add_links(document)
        yield to_json(to_dict(document))
    losses.report()


def to_dict(document: Document) -> dict[str, Any]:
    own_words = _has_own_words(document)
    return _known(
        id=record_id(document),
        text=document.text,
        entities=[_entity(entity, document, own_words) for entity in document.entities],
        quotations=list(map(_quotation, document.quotations)),
        language=document.language,
        genre=document.genre,
        sentences=[_sentence(each, document) for each in document.sentences] if own_words else None,
        format_version=FORMAT_VERSION,
    ) | beside(KEYS, document.meta)


def record_id(document: Document) -> str | int:
    """A number, if the input had one."""
    given = document.source.id if isinstance(document.source, RawText) else None
    return given if given is not None and str(given) == document.id else document.id


def _has_own_words(document: Document) -> bool:
    """Whether the words must be written, because segmenting the text would not bring them back."""
    if not document.words:  # a page that is all code must not come back as prose
        return isinstance(document.source, Prose)
    if isinstance(document.source, Source):
        return True
    from entcoref.text.segmenter import segment

    again = segment(Document(document.text, language=document.language))
    return (again.words, again.sentences) != (document.words, document.sentences)


def _entity(entity: Entity, document: Document, own_words: bool) -> dict[str, Any]:
    return _known(
        id=entity.id,
        name=entity.name if entity.mentions else "",
        aliases=list(entity.aliases),
        type=entity.type,
        link=entity.link,
        animacy=entity.animacy,
        gender=entity.gender,
        members=[member.id for member in entity.members],
        mentions=[_mention(mention, document, own_words) for mention in entity.mentions],
    )


def _quotation(quotation: Quotation) -> dict[str, Any]:
    return {
        "start": quotation.start,
        "end": quotation.end,
        "speaker": quotation.speaker and quotation.speaker.id,
        "addressee": quotation.addressee and quotation.addressee.id,
        "score": None if quotation.score is None else float(quotation.score),
    }


def _mention(mention: Mention, document: Document, own_words: bool) -> dict[str, Any]:
    head = None
    if mention.head is not None:
        word = document.words[mention.head]
        head = _known(start=word.start, end=word.end, word=mention.head if own_words else None)
    return _known(
        start=mention.start,
        end=mention.end,
        text=mention.text,
        score=None if mention.score is None else float(mention.score),
        head=head,
        sentence=mention.sentence if mention.words else None,
        kind=mention.kind,
        number=mention.number,
        attributes=dict(mention.attributes) if mention.attributes else None,
        words=list(mention.words) if own_words and mention.words else None,
    )


def _sentence(sentence: Sentence, document: Document) -> dict[str, Any]:
    words = document.words[sentence.first : sentence.stop]
    return _known(
        id=sentence.id,
        speaker=sentence.speaker,
        new_paragraph=sentence.new_paragraph or None,
        words=[_word(word, document.text) for word in words],
    )


def _word(word: Word, text: str) -> list[Any]:
    """Offsets, then the text if they do not give it, then the parents by which a zero is scored."""
    if word.empty and word.syntax and word.syntax.deps:
        return [word.start, word.end, word.text, list(map(list, word.syntax.deps))]
    if word.text != text[word.start : word.end]:
        return [word.start, word.end, word.text]
    return [word.start, word.end]


def _known(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
