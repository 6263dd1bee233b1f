"""Reading a record that is `{"text": ...}`, or our own output with its entities."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

from entcoref.document import (
    Document,
    Entity,
    Kind,
    Mention,
    Number,
    Quotation,
    Sentence,
    Syntax,
    Word,
)
from entcoref.formats import limits
from entcoref.formats.alignment import Locator, fit_words
from entcoref.formats.jsonl import FORMAT_VERSION
from entcoref.formats.records import Record, read_records
from entcoref.formats.source import Origin, RawText, quote
from entcoref.text.prose import Prose

_NOT_IN_RELATION = re.compile("[|\0\t\r\n\ud800-\udfff]")


class _BrokenMentionError(Exception):
    """A fault that `lenient` can skip."""


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    for record in read_records(lines, origin):
        with origin.skipping():
            yield document_of(record)


def from_dict(values: Mapping[str, Any]) -> Document:
    document = document_of(Record({"id": "document", **values}, "", 0, Origin("from_dict")))
    if document.entities or values.get("sentences"):
        return document
    return replace(document, words=(), sentences=())  # it was raw text


def document_of(record: Record) -> Document:
    """Each key that is understood is taken out of `rest`, and what is left is the `meta`."""
    origin, rest = record.origin, dict(record.values)
    # Offsets are into "text", so they say nothing of another field. Our output no longer has
    # the fields that were named for its input, and the same flags can read both.
    on_text = origin.text_field in (None, "text") or origin.text_field not in rest
    is_output = on_text and type(rest.get("format_version")) is int
    version = rest.pop("format_version") if is_output else 0
    if version > FORMAT_VERSION:
        raise record.error("written by a newer entcoref; upgrade to read it")
    document = _text(record, rest, is_output)
    if is_output:
        rest.pop("quotations", None)
        if rest.pop("sentences", None) is not None:
            document = _with_sentences(document, record)
    entities = rest.get("entities")
    by_id: dict[int | str, Entity] = {}
    if on_text and isinstance(entities, list) and (is_output or _are_ours(entities)):
        document, by_id = _with_entities(document, record, version)
        if is_output or entities:  # an empty list could as well be another task's
            del rest["entities"]
    elif entities and on_text:
        cause = 'ignoring "entities", which has no "mentions"; in JSON it stays as "input_entities"'
        origin.warn_once(record.line, cause)
    quotations = _quotations(document.text, by_id, record) if version >= 2 else ()
    return replace(document, meta=rest, quotations=tuple(quotations))


def _are_ours(entities: list[Any]) -> bool:
    """Data sets for other tasks use the same key."""
    return not entities or any(isinstance(each, dict) and "mentions" in each for each in entities)


def _text(record: Record, rest: dict[str, Any], is_output: bool) -> Document:
    origin = record.origin
    text_key = "text" if is_output else origin.text_field or "text"
    id_key = "id" if is_output and origin.id_field not in rest else origin.id_field or "id"
    if text_key not in rest and "sentences" in rest and not origin.text_field:
        raise record.error('has "sentences" and no "text"; try --input-format e2e')
    needed = [(text_key, "a string", "--text-field")]
    needed += [(id_key, "an id", "--id-field")] if origin.id_field else []
    for key, kind, option in needed:
        if key not in rest:
            advice = f"{option} chooses among {quote(list(rest))}"
            raise record.error(f'"{key}" should be {kind}, but is missing; {advice}')
    if rest[text_key] is None:  # as pandas writes an empty cell
        raise record.error(f'"{text_key}" should be a string, but is null')
    text = record.expect(rest[text_key], f'"{text_key}"', str)
    if limits.find_long_word(text) is not None:
        raise limits.long_word(f"{origin.name}:{record.line}")
    id = record.get(rest, id_key, str, int)
    # A language or a genre that is not a string is just another field.
    known = {
        key: record.get(rest, key, str)
        for key in ("language", "genre")
        if isinstance(rest.get(key), str | None)
    }
    for key in text_key, id_key, *known:
        rest.pop(key, None)
    return Document(
        text,
        record.default_id if id is None else str(id),
        language=known.get("language") or origin.language,
        genre=known.get("genre"),
        source=RawText(id, is_output),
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
    source = document.source if words else Prose(document.text)
    return replace(document, words=tuple(words), sentences=tuple(sentences), source=source)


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


def _with_entities(
    document: Document, record: Record, version: int
) -> tuple[Document, dict[int | str, Entity]]:
    """Also the entities by the ids that the record gave them."""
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
    ids = given = [record.get(item, "id", int, str) for item in items]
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
        name = item.get("name") if link and version >= 2 else None  # it may be a cast's
        name = name if isinstance(name, str) else None
        entities.append(Entity(id, tuple(mentions), etype, link, _name=name))
    by_id = dict(zip(given, entities, strict=True))
    for index, item in enumerate(items if version >= 2 else ()):
        if members := record.get(item, "members", list):
            found = tuple(_entity(each, "a member", by_id, record) for each in members)
            entities[index] = replace(entities[index], members=found)
    return document.with_entities(entities), by_id


def _entity(id: Any, what: str, by_id: dict[int | str, Entity], record: Record) -> Entity:
    if record.expect(id, what, int, str) not in by_id:
        raise record.error(f"{what} is {quote(id)}, which is no entity's id")
    return by_id[id]


def _quotations(text: str, by_id: dict[int | str, Entity], record: Record) -> Iterator[Quotation]:
    allowance = limits.NESTING * len(text)
    for item in record.get(record.values, "quotations", list) or ():
        record.expect(item, "a quotation", dict)
        start, end = item.get("start"), item.get("end")
        if not _is_span(start, end, text):
            cause = f"runs from {quote(start)} to {quote(end)}, not within the text"
            raise record.error(f"a quotation {cause}")
        if (allowance := allowance - (end - start)) < 0:
            raise record.error(f"quotations are nested over {limits.NESTING} deep")
        speaker, addressee = (
            None if item.get(key) is None else _entity(item[key], f'"{key}"', by_id, record)
            for key in ("speaker", "addressee")
        )
        score = record.get(item, "score", float, int)
        if score is not None and not 0 <= score <= 1:
            raise record.error(f"the quotation at offset {start} has a score outside 0 to 1")
        yield Quotation(start, end, text[start:end], speaker, addressee, score)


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
