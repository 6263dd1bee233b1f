"""Which response mention stands for which key mention, by the rules of the CorefUD scorer.

Zeros are paired first, by their dependencies; then mentions with the same words; then, unless the
match is exact, what is left. Each step is one to one, and takes the best pairing as a whole.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.errors import ScoreError, warn
from entcoref.evaluation.assignment import Weights, best_pairs
from entcoref.evaluation.spans import Entities, Span, overlapping, place

MATCHES = ("head", "partial", "exact")
ZERO_MATCHES = ("dependent", "linear")
RELATION_WEIGHT = 10  # of a zero's parent and relation together, against its parent alone


class Member(NamedTuple):
    entity: int  # an index among its side's entities
    mention: Mention


@dataclass(frozen=True)
class Matching:
    """Both sides' entities, as spans and as labels. Mentions that match have the same label."""

    key_spans: Entities
    response_spans: Entities
    key: list[list[int]]
    response: list[list[int]]
    same_place: dict[int, int]  # a key label to that of the response mention of the same words
    repeats: int  # mentions whose span was marked before

    @property
    def key_entities(self) -> list[Entity]:
        """The entities as they are scored, without repeats: a mention for each label of `key`."""
        return _entities(self.key_spans)

    @property
    def response_entities(self) -> list[Entity]:
        """The same for `response`."""
        return _entities(self.response_spans)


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
    keys = dict(members(found.key, found.key_spans))
    responses = dict(members(found.response, found.response_spans))
    return [(keys[n].mention, responses[n].mention) for n in sorted(keys.keys() & responses.keys())]


def members(chains: list[list[int]], entities: Entities) -> Iterator[tuple[int, Member]]:
    """Each mention of one side of a `Matching`, with its label."""
    for index, (chain, spans) in enumerate(zip(chains, entities, strict=True)):
        yield from zip(chain, (Member(index, span.mention) for span in spans), strict=True)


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
        warn(f"the {lacking[0]} marks no heads, so mentions are matched exactly")
    return "exact"


def match_entities(
    key: Document, response: Document, match: str, singletons: bool, zero_match: str
) -> Matching:
    """Match the mentions of two documents of one text, after dropping singletons if asked to."""
    if zero_match not in ZERO_MATCHES:
        raise ScoreError(f"zero_match is {zero_match!r}; it must be dependent or linear")
    # Only a word that was read from CoNLL-U has an id.
    shared = bool(key.words) and key.words[0].id is not None
    ours, theirs = (_side(each, match, singletons, shared) for each in place(key, response))
    partner: dict[int, int] = {}  # from response label to key label

    def pair_the_rest(weigh: Callable[[Sequence[Span], Sequence[Span]], Weights]) -> None:
        taken = set(partner.values())
        keys = [k for k in range(len(ours.spans)) if k not in taken]
        responses = [r for r in range(len(theirs.spans)) if r not in partner]
        if weights := weigh([ours.spans[k] for k in keys], [theirs.spans[r] for r in responses]):
            pairs = best_pairs(weights, len(keys), len(responses))
            partner.update((responses[r], keys[k]) for k, r in pairs)

    if zero_match == "dependent":
        pair_the_rest(_by_dependencies)
    same = {k: theirs.labels[each] for each, k in ours.labels.items() if each in theirs.labels}
    taken = set(partner.values())
    partner |= {r: k for k, r in same.items() if k not in taken and r not in partner}
    if match != "exact":
        pair_the_rest(_by_head if match == "head" else _by_part)

    def relabel(r: int) -> int:
        return partner.get(r, -1 - r)

    return Matching(
        key_spans=ours.entities,
        response_spans=theirs.entities,
        key=ours.chains,
        response=[list(map(relabel, chain)) for chain in theirs.chains],
        same_place={k: relabel(r) for k, r in same.items()},
        repeats=ours.repeats + theirs.repeats,
    )


class _Side(NamedTuple):
    entities: Entities
    chains: list[list[int]]  # the entities as labels
    spans: list[Span]  # by label, which follows the text
    labels: dict[Hashable, int]
    repeats: int


def _side(entities: Entities, match: str, singletons: bool, shared: bool) -> _Side:
    """Label a side's mentions. A span counts once in an entity, and in several only if `shared`."""
    kept: list[dict[Hashable, Span]] = []
    seen: set[Hashable] = set()
    for entity in _in_opening_order(entities) if shared else entities:
        own: dict[Hashable, Span] = {
            (span.runs, span.head) if match == "head" else span.runs: span for span in entity
        }
        new = {each: span for each, span in own.items() if shared or each not in seen}
        seen.update(own)
        if len(new) > (0 if singletons else 1):
            kept.append(new)
    distinct = {each: span for entity in kept for each, span in entity.items()}
    order = sorted(distinct, key=lambda each: distinct[each].order())
    labels = {each: label for label, each in enumerate(order)}
    return _Side(
        entities=[list(entity.values()) for entity in kept],
        chains=[[labels[each] for each in entity] for entity in kept],
        spans=[distinct[each] for each in order],
        labels=labels,
        repeats=sum(map(len, entities)) - len(seen),
    )


def _in_opening_order(entities: Entities) -> Entities:
    """Readers list entities that begin with one span as their brackets close, inner one first."""

    def opening(index: int) -> tuple[int, int, int, int]:
        start, stop, size = entities[index][0].order()
        return start, -size, stop, -index if size > 1 else index

    present = (index for index, entity in enumerate(entities) if entity)
    return [entities[index] for index in sorted(present, key=opening)]


def _by_dependencies(key: Sequence[Span], response: Sequence[Span]) -> Weights:
    """Zeros with a parent in common. The weights are the official scorer's."""
    children = defaultdict(list)
    for r, span in enumerate(response):
        for parent, _ in span.dependencies:
            children[parent].append(r)
    return {
        (k, r): RELATION_WEIGHT * _f1(span.dependencies, response[r].dependencies)
        + _f1(_parents(span), _parents(response[r]))
        for k, span in enumerate(key)
        for parent, _ in span.dependencies
        for r in children[parent]
    }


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


def _entities(entities: Entities) -> list[Entity]:
    return [replace(each[0].entity, mentions=tuple(s.mention for s in each)) for each in entities]


def _has_heads(documents: Iterable[Document]) -> bool:
    """Some mention has a head, or there is no mention that could lack one."""
    heads = [m.head for each in documents for entity in each.entities for m in entity.mentions]
    return not heads or any(head is not None for head in heads)


def _parents(span: Span) -> set[Hashable]:
    return {parent for parent, _ in span.dependencies}


def _f1(one: Set[Hashable], other: Set[Hashable]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
