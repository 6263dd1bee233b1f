"""Which response mention stands for which key mention, by the rules of the CorefUD scorer.

Zeros are paired first, by their dependencies; then mentions with the same words; then, unless the
match is exact, what is left. Each step is one to one, and takes the best pairing as a whole.
"""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

from entcoref.document import Document, Mention
from entcoref.errors import EntcorefWarning, ScoreError
from entcoref.evaluation.assignment import Weights, best_pairs
from entcoref.evaluation.spans import Entities, Span, overlapping, place

MATCHES = ("head", "partial", "exact")
ZERO_MATCHES = ("dependent", "linear")


@dataclass(frozen=True)
class Matching:
    """Both sides' entities, as spans and as labels. Mentions that match have the same label."""

    key_spans: Entities
    response_spans: Entities
    key: list[list[int]]
    response: list[list[int]]


def match_mentions(
    key: Document,
    response: Document,
    *,
    match: str | None = None,
    singletons: bool = True,
    zero_match: str = "dependent",
) -> list[tuple[Mention, Mention]]:
    """The (key mention, response mention) pairs that the scorer takes to be the same."""
    match = choose_match([(key, response)], match)
    found = match_entities(key, response, match, singletons, zero_match)
    keys = dict(_labelled(found.key, found.key_spans))
    responses = dict(_labelled(found.response, found.response_spans))
    return [(keys[label], responses[label]) for label in sorted(keys.keys() & responses.keys())]


def choose_match(pairs: Sequence[tuple[Document, Document]], wanted: str | None) -> str:
    """The match that was asked for, head by default, or exact if it needs heads that are absent."""
    if wanted not in (None, *MATCHES):
        raise ScoreError(f"match is {wanted!r}; it must be head, partial or exact")
    lacking = [
        side
        for index, side in enumerate(("key", "response"))
        if not _has_heads(pair[index] for pair in pairs)
    ]
    if wanted == "exact" or not lacking or (wanted == "partial" and "key" not in lacking):
        return wanted or "head"
    if wanted or "key" not in lacking:
        warnings.warn(
            f"the {lacking[0]} marks no heads, so mentions are matched exactly",
            EntcorefWarning,
            stacklevel=3,
        )
    return "exact"


def match_entities(
    key: Document, response: Document, match: str, singletons: bool, zero_match: str
) -> Matching:
    """Match the mentions of two documents of one text, after dropping singletons if asked to."""
    if zero_match not in ZERO_MATCHES:
        raise ScoreError(f"zero_match is {zero_match!r}; it must be dependent or linear")
    key_entities, response_entities = (
        [entity for entity in side if len(entity) > (0 if singletons else 1)]
        for side in place(key, response)
    )
    key_spans, key_labels = _distinct(key_entities, match)
    response_spans, response_labels = _distinct(response_entities, match)
    steps = [_by_dependencies] if zero_match == "dependent" else []
    steps += {"head": [_by_words_and_head, _by_head], "partial": [_by_words, _by_part]}.get(
        match, [_by_words]
    )
    partner: dict[int, int] = {}
    for step in steps:
        taken = set(partner.values())
        keys = [k for k in range(len(key_spans)) if k not in taken]
        responses = [r for r in range(len(response_spans)) if r not in partner]
        weights = step([key_spans[k] for k in keys], [response_spans[r] for r in responses])
        exact = step in (_by_words, _by_words_and_head)  # one to one as it stands
        pairs = weights if exact or not weights else best_pairs(weights, len(keys), len(responses))
        partner.update((responses[r], keys[k]) for k, r in pairs)
    relabelled = [[partner.get(r, -1 - r) for r in chain] for chain in response_labels]
    return Matching(key_entities, response_entities, key_labels, relabelled)


def _by_dependencies(key: Sequence[Span], response: Sequence[Span]) -> Weights:
    """Zeros with a parent in common. The same relation to it counts ten times as much."""
    children = defaultdict(list)
    for r, span in enumerate(response):
        for parent, _ in span.dependencies:
            children[parent].append(r)
    return {
        (k, r): 10 * _f1(span.dependencies, response[r].dependencies)
        + _f1(_parents(span), _parents(response[r]))
        for k, span in enumerate(key)
        for parent, _ in span.dependencies
        for r in children[parent]
    }


def _by_words(key: Sequence[Span], response: Sequence[Span]) -> Weights:
    where = {span.runs: r for r, span in enumerate(response)}
    return {(k, where[span.runs]): 1 for k, span in enumerate(key) if span.runs in where}


def _by_words_and_head(key: Sequence[Span], response: Sequence[Span]) -> Weights:
    where = {(span.runs, span.head): r for r, span in enumerate(response)}
    found = ((k, where.get((span.runs, span.head))) for k, span in enumerate(key))
    return {(k, r): 1 for k, r in found if r is not None}


def _by_head(key: Sequence[Span], response: Sequence[Span]) -> Weights:
    """Mentions with the same head, by the share of the key mention that the response covers."""
    headed = defaultdict(list)
    for r, span in enumerate(response):
        headed[span.head].append(r)
    return {
        (k, r): span.overlap(response[r]) / span.size
        for k, span in enumerate(key)
        if span.size
        for r in headed[span.head]
    }


def _by_part(key: Sequence[Span], response: Sequence[Span]) -> Weights:
    """Response mentions that lie inside a key mention and hold its head, by the share covered."""
    return {
        (k, r): response[r].size / key[k].size
        for k, r in overlapping(key, response)
        if response[r].covers(key[k].head) and key[k].overlap(response[r]) == response[r].size > 0
    }


def _distinct(entities: Entities, match: str) -> tuple[list[Span], list[list[int]]]:
    """The different spans in text order, and the entities as indices of them."""

    def identity(span: Span) -> Hashable:
        return (span.runs, span.head) if match == "head" else span.runs

    first: dict[Hashable, Span] = {}
    for entity in entities:
        for span in entity:
            first.setdefault(identity(span), span)
    spans = sorted(first.values(), key=Span.order)
    label = {identity(span): index for index, span in enumerate(spans)}
    return spans, [[label[identity(span)] for span in entity] for entity in entities]


def _labelled(labels: list[list[int]], entities: Entities) -> Iterator[tuple[int, Mention]]:
    for chain, entity in zip(labels, entities, strict=True):
        yield from zip(chain, (span.mention for span in entity), strict=True)


def _has_heads(documents: Iterable[Document]) -> bool:
    """Some mention has a head, or there is no mention that could lack one."""
    heads = [m.head for each in documents for entity in each.entities for m in entity.mentions]
    return not heads or any(head is not None for head in heads)


def _parents(span: Span) -> set[Hashable]:
    return {parent for parent, _ in span.dependencies}


def _f1(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
