"""Turn bracketed text into a document that is annotated in GUM's style.

    [o the cup]       a mention, with the letter of its type (`TYPES`); brackets nest
    [o1 the cup]      the same, of entity 1; `[1: it]` is a later one, and `[A: Ann]` is person A
    [& [..] and [..]] a coordination: plural, with the head and type of its first part
    [p+ the Lees]     plural, where the head does not show it
    [o a *cup of ..]  the star marks the head, which is otherwise the last word

As in GUM, a possessive 's is inside the mention. Sentences get their capitals here, so a capital
in the markup means a name. Unnumbered names, times and definites of the same words corefer.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from entcoref.document import Document, Entity, Kind, Mention
from entcoref.text.segmenter import segment

TYPES = {
    "p": "person",
    "l": "place",
    "g": "organization",
    "o": "object",
    "n": "animal",
    "v": "plant",
    "s": "substance",
    "e": "event",
    "t": "time",
    "a": "abstract",
}
_PIECE = re.compile(
    r"\[(?:(?P<label>\w+):|(?P<type>[a-z&])(?P<plural>\+?)(?P<number>\d?)) |\](?:'s)?|\*|[^][*]+"
)
_PRONOUN = re.compile(
    r"I|me|my|mine|we|us|ours?|you|yours?|he|him|his|she|hers?|its?|they|them|theirs?"
    r"|\w+sel(f|ves)|(some|any|every|no)(one|body|thing)"
)
_PLURAL = re.compile(
    r"we|us|our|they|them|their|both|two|three|people|children|men|women|police"
    r"|(?!(his|hers|its|yours|news|lens)$).*[^su]s"
)


@dataclass
class _Span:
    opening: re.Match[str]
    start: int
    end: int = 0
    head: int | None = None  # an offset inside the head word
    first_part: _Span | None = None

    @property
    def type(self) -> str | None:
        letter = self.opening["type"]
        if letter == "&" and self.first_part:
            return self.first_part.type
        return TYPES[letter] if letter else None


def annotated(marked: str, id: str = "document") -> Document:
    """The document that this markup describes."""
    marked = re.sub(r" (?=[,.?;])", "", " ".join(marked.split()))
    marked = re.sub(r"\ba (?=\*?(?:[aeioAEIO]|u(?!ni|s[eu])))", _article, marked)
    text, spans = _parse(marked)
    capitalised = re.sub(r"(?:^|[.?!] )[a-z]", lambda found: found[0].upper(), text)
    document = segment(Document(capitalised, id, language="en"))
    chains: dict[object, list[Mention]] = {}
    types: dict[object, str] = {}
    for span in spans:
        mention = _mention(span, document, text)
        key = span.opening["label"] or span.opening["number"]
        if not key:
            words = text[span.start : span.end]
            unique = mention.kind == "name" or span.type == "time" or words.startswith("the ")
            key = (words,) if unique else (span.start, span.end)
        chains.setdefault(key, []).append(mention)
        if span.type:
            types.setdefault(key, span.type)
    return document.with_entities(
        Entity(number, tuple(mentions), types.get(key, "person"))
        for number, (key, mentions) in enumerate(chains.items())
    )


def _article(found: re.Match[str]) -> str:
    """*An* before a vowel, unless the `a` is the letter of a type."""
    return "a " if found.string.endswith("[", 0, found.start()) else "an "


def _parse(marked: str) -> tuple[str, list[_Span]]:
    text = ""
    spans: list[_Span] = []
    stack: list[_Span] = []
    pieces = list(_PIECE.finditer(marked))
    if "".join(piece[0] for piece in pieces) != marked or marked.count("[") != marked.count("]"):
        raise ValueError(f"bad brackets: {marked}")
    for piece in pieces:
        if piece[0].startswith("["):
            span = _Span(piece, len(text))
            if stack and stack[-1].first_part is None:
                stack[-1].first_part = span
            stack.append(span)
            spans.append(span)
        elif piece[0] == "*":
            stack[-1].head = len(text)
        elif piece[0].startswith("]"):
            span = stack.pop()
            if span.opening["type"] == "&" and span.first_part:
                span.head = span.first_part.head
            elif span.head is None:
                span.head = len(text) - 1
            text += piece[0][1:]
            span.end = len(text)
        else:
            text += piece[0]
    return text, spans


def _mention(span: _Span, document: Document, text: str) -> Mention:
    words = document.words
    inside = [at for at, word in enumerate(words) if span.start <= word.start < span.end]
    if not inside or (words[inside[0]].start, words[inside[-1]].end) != (span.start, span.end):
        raise ValueError(f"{text[span.start : span.end]!r} is not whole words of {text!r}")
    head = next(at for at in inside if words[at].end > (span.head or 0))
    form = text[words[head].start : words[head].end]
    kind: Kind = "name" if form[0].isupper() else "nominal"
    if _PRONOUN.fullmatch(form):
        kind = "pronoun"
    marked_plural = span.opening["type"] == "&" or span.opening["plural"]
    plural = marked_plural or (kind != "name" and _PLURAL.fullmatch(form))
    return document.mention(inside, head, kind=kind, number="plural" if plural else "singular")
