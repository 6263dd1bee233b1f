"""Marks that say who is meant and who speaks, and the document that a marked text describes.

⟦3|Mr. *Lee⟧     a mention of person 3. A name has a star at its head; others end with theirs
⟪3,1|"No."⟫      a quotation, spoken by person 3 to person 1. Either number may be missing
⟨user|No.⟩       text whose speaker is given outside it
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from entcoref.document import Document, Entity, Kind, Mention, Quotation
from entcoref.text.segmenter import segment

_MARK = re.compile(r"([⟦⟪⟨][^|]*\||[⟧⟫⟩])")
_PRONOUN = re.compile(r"i|me|my|mine|you|yours?|he|him|his|she|hers?|\w+self", re.IGNORECASE)


class _Span(NamedTuple):
    mark: str
    label: str
    start: int
    end: int
    head: int | None = None  # an offset inside the head word


def annotated(marked: str) -> Document:
    """The segmented document that this marked text describes."""
    text, spans = _parse(marked)
    turns = [span for span in spans if span.mark == "⟨"]
    document = _with_speakers(text, turns) if turns else segment(Document(text, language="en"))
    chains: dict[str, list[Mention]] = defaultdict(list)
    for span in spans:
        if span.mark == "⟦":
            chains[span.label].append(_mention(span, document))
    document = document.with_entities(
        Entity(int(label), tuple(mentions), "person") for label, mentions in chains.items()
    )
    people = {str(entity.id): entity for entity in document.entities}
    quotations = []
    for mark, label, start, end, _ in spans:
        if mark == "⟪":
            speaker, addressee = map(people.get, label.split(","))
            quotations.append(Quotation(start, end, text[start:end], speaker, addressee))
    return replace(document, quotations=tuple(quotations))


def _parse(marked: str) -> tuple[str, list[_Span]]:
    text = ""
    spans: list[_Span] = []
    unclosed: list[int] = []
    for piece in _MARK.split(marked):
        if piece.startswith(("⟦", "⟪", "⟨")):
            unclosed.append(len(spans))
            spans.append(_Span(piece[0], piece[1:-1], len(text), len(text)))
        elif piece in ("⟧", "⟫", "⟩"):
            at = unclosed.pop()
            spans[at] = spans[at]._replace(end=len(text))
        else:
            if "*" in piece:
                at = unclosed[-1]
                spans[at] = spans[at]._replace(head=len(text) + piece.index("*"))
            text += piece.replace("*", "")
    return text, spans


def _with_speakers(text: str, turns: list[_Span]) -> Document:
    """Turns are parted by empty lines, so no sentence lies in two of them."""
    document = segment(Document(text, language="en"), layout=False)
    sentences = []
    for sentence in document.sentences:
        start = document.words[sentence.first].start
        sentences.append(sentence._replace(speaker=next(t.label for t in turns if start < t.end)))
    return replace(document, sentences=tuple(sentences))


def _mention(span: _Span, document: Document) -> Mention:
    words = document.words
    inside = [
        at for at, word in enumerate(words) if word.start < span.end and word.end > span.start
    ]
    if span.head is None:
        head = next(at for at in reversed(inside) if words[at].text not in ("'s", "’s"))
    else:
        head = next(at for at in inside if words[at].end > span.head)
    kind: Kind = "nominal" if span.head is None else "name"
    if _PRONOUN.fullmatch(words[head].text):
        kind = "pronoun"
    return document.mention(inside, head, kind=kind, number="singular")
