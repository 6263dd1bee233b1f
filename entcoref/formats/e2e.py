"""The jsonlines of e2e-coref: a mention is its first and last word, counted over the document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TextIO

from entcoref.document import Document
from entcoref.formats.alignment import with_words
from entcoref.formats.annotation import Span, annotate
from entcoref.formats.conll2012.reader import NO_VALUE, Conll2012Source, genre_of
from entcoref.formats.flattening import flatten
from entcoref.formats.losses import Losses
from entcoref.formats.records import Record, beside, read_records, write_record
from entcoref.formats.source import Origin, Source, quote

_KEYS = ("doc_key", "sentences", "speakers", "clusters", "predicted_clusters")
_WINDOW_ENDS = (("[CLS]", "[SEP]"), ("<s>", "</s>"))
# WordPiece marks the later parts of a word; SentencePiece and byte-level BPE mark the first.
# Each comes with the share of a document's tokens that real words of that shape stay under.
_SUBWORDS = ((re.compile(r"##[^\W\d_]+"), 0.01), (re.compile(r"[▁Ġ].+"), 0.4))


@dataclass(frozen=True)
class E2eSource(Source):
    record: Record


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    for record in read_records(lines, origin):
        with origin.skipping():
            yield _document(record, origin)


def _document(record: Record, origin: Origin) -> Document:
    values, skipped_before = record.values, origin.skipped
    if "sentences" not in values and "text" in values:
        raise record.error('has "text" and no "sentences"; try --input-format json')
    sentences = [
        [record.word(word) for word in record.expect(sentence, "a sentence", list)]
        for sentence in record.expect(values.get("sentences"), '"sentences"', list)
    ]
    if sign := _sign_of_subwords(sentences):
        raise record.error(
            f"the tokens are an encoder's subwords, such as {quote(sign)}, and not words; "
            "give the file as it was before BERT's or another tokenizer split it"
        )
    key = record.get(values, "doc_key", str, int)
    name = record.default_id if key is None else str(key)
    document = Document.from_words(sentences, id=name, speakers=_speakers(record, sentences))
    document = annotate(document, _spans(record, len(document.words)), origin)
    if "predicted_clusters" in values:
        origin.warn_once(record.line, 'reading "clusters", not "predicted_clusters"')
    intact = document.entities if origin.skipped == skipped_before else None
    source = E2eSource(document.words, intact, record)
    meta = {key: value for key, value in values.items() if key not in _KEYS}
    genre = genre_of(name)
    return replace(document, language=origin.language, genre=genre, source=source, meta=meta)


def _sign_of_subwords(sentences: list[list[str]]) -> str | None:
    """A token that shows the layout of BERT-based systems, whose "sentences" are their windows."""
    for words in filter(None, sentences):
        if (words[0], words[-1]) in _WINDOW_ENDS:
            return words[0]
    for pattern, share in _SUBWORDS:
        found = [word for words in sentences for word in words[1:] if pattern.fullmatch(word)]
        if len(found) > share * sum(map(len, sentences)):
            return found[0]
    return None


def _speakers(record: Record, sentences: list[list[str]]) -> list[str | None] | None:
    """The speaker of each sentence's first word."""
    rows = record.get(record.values, "speakers", list)
    if not rows:
        return None
    if len(rows) != len(sentences):
        raise record.error(f'"speakers" has {len(rows)} rows for {len(sentences)} sentences')
    speakers = []
    for row in rows:
        first = next(iter(record.expect(row, 'a row of "speakers"', list)), None)
        name = "-" if first is None else str(record.expect(first, "a speaker", str, int))
        speakers.append(None if name in NO_VALUE else name)
    return speakers


def _spans(record: Record, size: int) -> Iterator[Span]:
    for label, cluster in enumerate(record.get(record.values, "clusters", list) or ()):
        for pair in record.expect(cluster, "a cluster", list):
            is_pair = isinstance(pair, list) and [type(each) for each in pair] == [int, int]
            if is_pair and 0 <= pair[0] <= pair[1] < size:
                yield Span(label, [range(pair[0], pair[1] + 1)], record.line)
            else:
                cause = f"mention {quote(pair)} is not [first, last] within the {size} words"
                record.origin.broken_mention(record.line, cause)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    losses = Losses("e2e")
    for document in documents:
        source = document.source
        if isinstance(source, E2eSource) and source.is_unchanged_in(document):
            stream.write(f"{source.record.text}\n")
            continue
        document = with_words(document)
        flat = flatten(document, losses)
        if isinstance(source, E2eSource) and source.has_words_of(document.words):
            values = dict(source.record.values)
            values.pop("predicted_clusters", None)
        else:
            pairs = zip(flat.speakers, flat.sentences, strict=True)
            speakers = [[speaker or "-"] * len(words) for speaker, words in pairs]
            # e2e-coref's keys end in the part's number, which our ids leave out for part 0.
            suffix = "_0" if isinstance(source, Conll2012Source) and source.part == 0 else ""
            key = document.id + suffix
            values = {"doc_key": key, "sentences": flat.sentences, "speakers": speakers}
            values |= beside(_KEYS, document.meta)
        clusters: dict[int, list[list[int]]] = {}
        for each in flat.mentions:
            clusters.setdefault(each.entity, []).append([each.words[0], each.words[-1]])
        write_record(values | {"clusters": list(clusters.values())}, stream)
    losses.report()
