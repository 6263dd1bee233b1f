"""From the spans that a reader finds to a document's mentions and entities."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from entcoref.document import Document, Entity, Kind, Mention, Number, Word, text_order
from entcoref.formats import limits
from entcoref.formats.source import Origin
from entcoref.names.naming import worded


class Span(NamedTuple):
    """A mention as a file gives it."""

    label: Hashable  # of its entity
    parts: Sequence[range]  # of word indices; several if it is discontinuous
    line: int
    head: int | None = None
    type: str | None = None
    attributes: Mapping[str, str] | None = None


def annotate(
    document: Document,
    spans: Iterable[Span],
    origin: Origin,
    members: Mapping[Hashable, Sequence[Hashable]] | None = None,
) -> Document:
    """Give a document the entities of these spans, numbered in order of first mention."""
    words = document.words
    sentence_of = [
        index for index, each in enumerate(document.sentences) for _ in range(each.first, each.stop)
    ]
    mentions: dict[Hashable, list[Mention]] = {}
    types: dict[Hashable, str] = {}
    allowance = limits.NESTING * len(words)
    is_foreign = document.language not in (None, "en")
    for span in spans:
        indices = tuple(chain.from_iterable(span.parts))
        allowance -= indices[-1] - indices[0] + 1
        if allowance < 0:
            raise origin.error(span.line, f"mentions are nested over {limits.NESTING} deep")
        start, end = extent(words, indices)
        head = span.head if span.head is not None else syntactic_head(words, indices)
        kind, number = _describe(words, indices, head)
        text, sentence = document.text[start:end], sentence_of[indices[0]]
        mention = Mention(
            start, end, text, indices, span.head, sentence, None, kind, number, span.attributes
        )
        mentions.setdefault(span.label, []).append(
            worded(mention, document) if span.parts[1:] or is_foreign else mention
        )
        if span.type:
            types.setdefault(span.label, span.type)
    for found in mentions.values():
        found.sort(key=text_order)
    labels = sorted(mentions, key=lambda label: text_order(mentions[label][0]))
    entities = {x: Entity(n, tuple(mentions[x]), types.get(x)) for n, x in enumerate(labels)}
    for label, parts in (members or {}).items():
        whole = tuple(entities[part] for part in dict.fromkeys(parts))
        entities[label] = replace(entities[label], members=whole)
    return replace(document, entities=tuple(entities.values()))


def extent(words: Sequence[Word], indices: Sequence[int]) -> tuple[int, int]:
    """The offsets of some words. An empty node at either edge adds no white space."""
    first, last = words[indices[0]], words[indices[-1]]
    if (first.empty or last.empty) and (overt := [i for i in indices if not words[i].empty]):
        first, last = words[overt[0]], words[overt[-1]]
    return first.start, last.end


def syntactic_head(words: Sequence[Word], indices: Sequence[int]) -> int:
    """The first word that depends on none of the others; without a parse, the first word."""
    if words[indices[0]].syntax is not None:
        inside = set(indices)
        for index in indices:
            word = words[index]
            syntax = word.syntax
            if syntax and not word.empty and syntax.upos != "PUNCT" and syntax.parent not in inside:
                return index
    return indices[0]


def _describe(
    words: Sequence[Word], indices: Sequence[int], head: int
) -> tuple[Kind | None, Number | None]:
    """A mention's kind and number, as far as the tags of its head tell them."""
    word = words[head]
    if word.syntax is None:
        return "zero" if word.empty else None, None
    upos, feats = word.syntax.upos, word.syntax.feats
    possessive = upos == "DET" and "Poss=Yes" in feats
    kind: Kind | None = "nominal"
    if word.empty:
        kind = "zero"
    elif upos == "PROPN":
        kind = "name"
    elif upos == "PRON" or possessive:
        kind = "pronoun"
    elif upos in ("_", "X"):
        kind = None
    for index in indices:
        syntax = words[index].syntax
        if syntax and syntax.parent == head and syntax.deprel.startswith("conj"):
            return kind, "plural"
    # French *ses* agrees with the things owned; the mention is of their owner.
    feature = "Number[psor]=" if possessive or "Number[psor]=" in feats else "Number="
    return kind, _NUMBERS.get(feats.partition(feature)[2].partition("|")[0])


_NUMBERS: dict[str, Number] = {
    "Sing": "singular",
    "Plur": "plural",
    "Dual": "plural",
    "Ptan": "plural",
}
