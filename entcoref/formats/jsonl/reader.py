"""Reading a line that is `{"text": ...}`, or our own output with its entities."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

from entcoref.document import Document, Entity, Kind, Mention, Number, Sentence, Syntax, Word
from entcoref.formats import limits
from entcoref.formats.alignment import Locator, fit_words
from entcoref.formats.jsonl import FORMAT_VERSION
from entcoref.formats.records import Record, read_records
from entcoref.formats.source import Origin, RawText, quote

_NOT_IN_RELATION = re.compile("[|\0\t\r\n\ud800-\udfff]")


class _BrokenMentionError(Exception):
    """A fault that `lenient` can skip."""


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    for record in read_records(lines, origin):
        document = _text(record)
        values = record.values
        if "format_version" in values and values.get("sentences") is not None:
            document = _with_sentences(document, record)
        entities = values.get("entities")
        if isinstance(entities, list) and ("format_version" in values or _are_ours(entities)):
            document = _with_entities(document, record)
        elif entities:
            origin.warn_once(record.line, 'ignoring "entities", which has no "mentions"')
        yield document


def _are_ours(entities: list[Any]) -> bool:
    """Data sets for other tasks use the same key."""
    return not entities or any(isinstance(each, dict) and "mentions" in each for each in entities)


def _text(record: Record) -> Document:
    values, origin = record.values, record.origin
    if "text" not in values and "sentences" in values:
        raise record.error('has "sentences" and no "text"; try --input-format e2e')
    if (record.get(values, "format_version", int) or 0) > FORMAT_VERSION:
        raise record.error("written by a newer entcoref; upgrade to read it")
    text = record.expect(values.get("text"), '"text"', str)
    if limits.find_long_word(text) is not None:
        raise limits.long_word(f"{origin.name}:{record.line}")
    id = record.get(values, "id", str, int)
    return Document(
        text,
        f"{origin.stem}-{record.line}" if id is None else str(id),
        language=record.get(values, "language", str) or origin.language,
        genre=record.get(values, "genre", str) if isinstance(values.get("genre"), str) else None,
        source=RawText(id),
    )


def _with_sentences(document: Document, record: Record) -> Document:
    words: list[Word] = []
    sentences = []
    allowance = limits.NESTING * len(document.text)
    for sentence in record.expect(record.values["sentences"], '"sentences"', list):
        record.expect(sentence, "a sentence", dict)
        first = len(words)
        rows = record.expect(sentence.get("words"), 'a sentence\'s "words"', list)
        inside = range(first, first + len(rows))
        for row in rows:
            words.append(word := _word(row, document.text, inside, record))
            if (allowance := allowance - (word.end - word.start)) < 0:
                raise record.error("the words overlap each other")
        if rows:
            speaker, id = record.get(sentence, "speaker", str), record.get(sentence, "id", str)
            new_paragraph = record.get(sentence, "new_paragraph", bool) or False
            sentences.append(Sentence(first, len(words), speaker, id, new_paragraph))
    if any(b.start < a.start for a, b in pairwise(word for word in words if not word.empty)):
        raise record.error("the words are not in the order of the text")
    return replace(document, words=tuple(words), sentences=tuple(sentences))


def _word(row: Any, text: str, sentence: range, record: Record) -> Word:
    if not (isinstance(row, list) and 2 <= len(row) <= 4 and _is_span(row[0], row[1], text)):
        raise record.error(f"the word {quote(row)} is not [start, end] within the text")
    start, end = row[:2]
    form = record.word(row[2] if len(row) > 2 else text[start:end] or "_")
    syntax = None
    if len(row) == 4:
        for edge in record.expect(row[3], "a word's parents", list):
            is_pair = isinstance(edge, list) and len(edge) == 2
            if not (is_pair and _is_relation(edge[1]) and _is_parent(edge[0], sentence)):
                raise record.error(f"{quote(edge)} is not a word of the sentence and a relation")
        syntax = Syntax(upos="X", deps=tuple(map(tuple, row[3])))
    return Word(form, start, end, start == end, syntax)


def _is_parent(value: Any, sentence: range) -> bool:
    return value is None or (type(value) is int and value in sentence)


def _is_relation(value: Any) -> bool:
    return isinstance(value, str) and not _NOT_IN_RELATION.search(value)


def _is_span(start: Any, end: Any, text: str) -> bool:
    return type(start) is int and type(end) is int and 0 <= start <= end <= len(text)


def _with_entities(document: Document, record: Record) -> Document:
    items = [record.expect(each, "an entity", dict) for each in record.values["entities"]]
    for item in items:
        for mention in record.expect(item.get("mentions"), '"mentions"', list):
            record.expect(mention, "a mention", dict)
    spans = [(m.get("start"), m.get("end")) for item in items for m in item["mentions"]]
    spans = [span for span in spans if _is_span(*span, document.text)]
    if sum(end - start for start, end in spans) > limits.NESTING * len(document.text):
        raise record.error(f"mentions are nested over {limits.NESTING} deep")
    if not document.words:
        document = fit_words(document, spans)
    locator = Locator(document)
    ids = [record.get(item, "id", int, str) for item in items]
    if not all(type(id) is int for id in ids):
        ids = list(range(len(items)))
    elif len(set(ids)) < len(ids):
        raise record.error('two entities have the same "id"')
    entities = []
    for id, item in zip(ids, items, strict=True):
        mentions = []
        for values in item["mentions"]:
            try:
                mentions.append(_mention(values, document, locator, record))
            except _BrokenMentionError as error:
                record.origin.broken_mention(record.line, f"a mention of entity {id} {error}")
        etype, link = record.get(item, "type", str), record.get(item, "link", str)
        entities.append(Entity(id, tuple(mentions), etype, link))
    return document.with_entities(entities)


def _mention(
    values: dict[str, Any], document: Document, locator: Locator, record: Record
) -> Mention:
    start: Any = values.get("start")
    end: Any = values.get("end")
    if not _is_span(start, end, document.text):
        raise _BrokenMentionError(f"runs from {quote(start)} to {quote(end)}, not within the text")
    text = document.text[start:end]
    if values.get("text", text) != text:
        raise _BrokenMentionError(f"is {quote(values['text'])}, but its offsets give {quote(text)}")
    words = record.get(values, "words", list) or locator.words(start, end)
    if not _are_indices(words, len(document.words)):
        raise _BrokenMentionError(f"at offset {start} is not on words of the text")
    attributes = record.get(values, "attributes", dict)
    for value in [*attributes, *attributes.values()] if attributes else ():
        record.expect(value, "an attribute", str)
    mention = document.mention(
        words,
        _head(record.get(values, "head", dict), words, document.text, locator),
        score=record.get(values, "score", float, int),
        kind=record.choice(values, "kind", get_args(Kind)),
        number=record.choice(values, "number", get_args(Number)),
        attributes=attributes,
    )
    if mention.score is not None and not 0 <= mention.score <= 1:
        raise _BrokenMentionError(f"at offset {start} has a score outside 0 to 1")
    return replace(mention, start=start, end=end, text=text)


def _are_indices(words: Sequence[Any], size: int) -> bool:
    if not words or any(type(index) is not int for index in words):
        return False
    return all(a < b for a, b in pairwise([-1, *words, size]))


def _head(
    values: dict[str, Any] | None, words: Sequence[int], text: str, locator: Locator
) -> int | None:
    if values is None:
        return None
    candidates: Sequence[Any] = [values.get("word")]
    if "word" not in values and _is_span(values.get("start"), values.get("end"), text):
        candidates = locator.words(values["start"], values["end"])
    for index in words:
        if index in candidates:
            return index
    raise _BrokenMentionError(f"has the head {quote(values)}, which is not one of its words")
