"""The spaCy component: `nlp.add_pipe("entcoref")` puts each chain in `doc.spans`."""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

import entcoref
from entcoref.document import Document, Sentence, Word
from entcoref.text.segmenter import segment

if TYPE_CHECKING:
    from entcoref.inference.resolver import Resolver

__all__ = ["make_component", "realign"]

_VERSION = 1  # of a group's `attrs`, which users store in a DocBin; it also marks a group as ours


@Language.factory(
    "entcoref",
    default_config={
        "model": "en",
        "style": None,
        "prefix": "coref",
        "singletons": False,
        "threads": None,
    },
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    style: str | None,
    prefix: str,
    singletons: bool,
    threads: int | None = None,
) -> Component:
    """The factory that spaCy finds through the package's entry point."""
    return Component(entcoref.load(model, threads=threads), style, prefix, singletons)


class Component:
    """Resolves spaCy's own tokens, and writes the groups `coref_1`, `coref_2` and so on."""

    def __init__(self, resolver: Resolver, style: str | None, prefix: str, singletons: bool):
        self.resolver, self.style = resolver, style
        self.prefix, self.singletons = prefix, singletons

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Lazy and in order. The resolver makes its own batches, by the length of the text."""
        waiting: deque[Doc] = deque()

        def documents() -> Iterator[Document]:
            for doc in docs:
                waiting.append(doc)
                yield _document(doc)

        for document in self.resolver.pipe(documents(), style=self.style):
            yield self._annotate(waiting.popleft(), document)

    def _annotate(self, doc: Doc, document: Document) -> Doc:
        for key, group in list(doc.spans.items()):
            if "entcoref" in group.attrs and key.rpartition("_")[0] == self.prefix:
                del doc.spans[key]
        tokens = [token.i for token in doc if not token.is_space]
        entities = document.entities if self.singletons else document.chains
        for number, entity in enumerate(entities, 1):
            key = f"{self.prefix}_{number}"
            attrs = {
                "entcoref": _VERSION,
                "name": entity.name,
                "type": entity.type,
                "scores": [None if m.score is None else float(m.score) for m in entity.mentions],
            }
            spans = [doc[tokens[m.words[0]] : tokens[m.words[-1]] + 1] for m in entity.mentions]
            doc.spans[key] = _Chain(doc, name=key, attrs=attrs, spans=spans)
        return doc


def realign(doc: Doc) -> Doc:
    """Make the chains of a Doc that was loaded or copied follow its tokens, as new ones do."""
    for key, group in list(doc.spans.items()):
        if "entcoref" in group.attrs:
            spans = _by_characters(group)
            doc.spans[key] = _Chain(doc, name=group.name, attrs=group.attrs, spans=spans)
    return doc


class _Chain(SpanGroup):
    """A group that finds its spans by their characters.

    `Doc.retokenize` leaves the token numbers in a plain group as they were, so that its spans
    come to mean other words, or lie past the end. Their character offsets stay true.
    """

    def __getitem__(self, index: int) -> Span:
        with suppress(IndexError):
            span = super().__getitem__(index)
            if (span[0].idx, span[-1].idx + len(span[-1])) == (span.start_char, span.end_char):
                return span
        for place, span in enumerate(_by_characters(self)):
            self[place] = span  # type: ignore[index]  # spaCy's stubs leave this out
        return super().__getitem__(index)

    def to_bytes(self) -> bytes:
        return self.copy().to_bytes()  # a plain group, with today's token numbers


def _by_characters(group: SpanGroup) -> list[Span]:
    """The group's spans on today's tokens. One that lies past the end shows only in its bytes."""
    spans = []
    for packed in srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]:
        id, kb_id, label, _, _, start, end = struct.unpack(">QQQllll", packed)
        span = group.doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=id)
        assert span is not None  # retokenizing never changes the text
        spans.append(span)
    return spans


def _document(doc: Doc) -> Document:
    """spaCy's tokens less its white space, in spaCy's sentences if it has them, or else in ours."""
    text = doc.text
    tokens = [token for token in doc if not token.is_space]
    if not tokens:
        return Document(text)
    language = None if doc.lang_ in ("", "xx") else doc.lang_
    ours = segment(Document(text, language=language))
    ends = [token.idx + len(token) for token in tokens]
    firsts = [bisect_right(ends, ours.words[each.first].start) for each in ours.sentences]
    paragraphs = {n for n, each in zip(firsts, ours.sentences, strict=True) if each.new_paragraph}
    if doc.has_annotation("SENT_START"):
        firsts = [bisect_right(ends, sentence.start_char) for sentence in doc.sents]
    bounds = sorted({0, *firsts, len(tokens)})
    return Document(
        text,
        words=tuple(Word(token.text, token.idx, token.idx + len(token)) for token in tokens),
        sentences=tuple(Sentence(a, b, new_paragraph=a in paragraphs) for a, b in pairwise(bounds)),
        language=language,
    )
