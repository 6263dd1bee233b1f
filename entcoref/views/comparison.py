"""A response's errors, marked on the text of its key.

Each response entity stands for the key entity with which it shares the most mentions. Of those that
stand for one key entity, the one that shares the most is its counterpart. A mention that both sides
have is then right if it is in the counterpart, split if it is in another that stands for its key
entity, and wrongly linked if it is in one that stands for a different key entity.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.evaluation.matching import match_entities
from entcoref.views import labels
from entcoref.views.figure import Figure, Mark, describe, row_of


class _Member(NamedTuple):
    entity: int  # an index among its side's entities
    mention: Mention


def comparison_of(
    key: Document, response: Document, match: str, singletons: bool, zero_match: str
) -> Figure:
    """Mark every key mention as right, missed, wrongly linked or split, and add the extra ones."""
    matching = match_entities(key, response, match, singletons, zero_match)
    keys, responses = matching.key_entities, matching.response_entities
    unclaimed = defaultdict(list)
    for label, member in _members(responses, matching.response):
        unclaimed[label].append(member)
    pairs = [
        (member, unclaimed[label].pop(0) if unclaimed[label] else None)
        for label, member in _members(keys, matching.key)
    ]

    shared = Counter((ours.entity, theirs.entity) for ours, theirs in pairs if theirs)
    stands_for: dict[int, int] = {}
    counterpart: dict[int, int] = {}
    for (k, r), _ in shared.most_common():
        if stands_for.setdefault(r, k) == k:
            counterpart.setdefault(k, r)

    order = sorted(range(len(keys)), key=lambda k: -len(keys[k].mentions))
    key_row = {k: rank for rank, k in enumerate(order)}
    rows = [row_of(keys[k], rank) for rank, k in enumerate(order)]
    response_row = {r: key_row[k] for r, k in stands_for.items()}
    for r, entity in enumerate(responses):
        if r not in stands_for:
            response_row[r] = len(rows)
            rows.append(row_of(entity, 0)._replace(label=f"r{entity.id}", facts="response only"))
    names = [f"“{labels.name(entity, 60)}” (r{entity.id})" for entity in responses]

    marks = []
    for (k, mention), theirs in pairs:
        if theirs is None:
            marks.append(Mark(mention, key_row[k], "Missed: only the key has it", "missed"))
            continue
        r, found = theirs
        if stands_for[r] != k:
            mistake, verdict = "linked", f"Wrongly linked: the response puts it with {names[r]}"
        elif counterpart[k] != r:
            mistake = "split"
            verdict = f"Split: the response has it in {names[r]}, not in {names[counterpart[k]]}"
        else:
            mistake, verdict = None, f"Right: in {names[r]}"
        facts = _lines(verdict, _other_span(mention, found), describe(found))
        marks.append(Mark(mention, key_row[k], facts, mistake))
    carry = _carrier(response, key)
    for members in unclaimed.values():
        for r, found in members:
            facts = _lines(f"Extra: only the response has it, in {names[r]}", describe(found))
            marks.append(Mark(carry(found), response_row[r], facts, "extra"))

    errors = Counter(mark.row for mark in marks if mark.mistake)
    for row, count in errors.items():
        if row < len(keys):
            facts = " · ".join(filter(None, (labels.counted(count, "error"), rows[row].facts)))
            rows[row] = rows[row]._replace(facts=facts)
    return Figure(key, rows, marks, match)


def _members(entities: list[Entity], chains: list[list[int]]) -> Iterator[tuple[int, _Member]]:
    """Each mention with the label that the scorer gave it."""
    for index, (entity, chain) in enumerate(zip(entities, chains, strict=True)):
        for mention, label in zip(entity.mentions, chain, strict=True):
            yield label, _Member(index, mention)


def _other_span(ours: Mention, theirs: Mention) -> str:
    if "".join(ours.text.split()) == "".join(theirs.text.split()):
        return ""
    return f"as “{labels.shortened(theirs.text, 120)}”"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _carrier(source: Document, target: Document) -> Callable[[Mention], Mention]:
    """What moves a mention to a text that may have other spacing, and other empty nodes."""
    by_words = bool(source.words and target.words)
    here, there = (
        [index for index, word in enumerate(side.words) if not word.empty]
        if by_words
        else [offset for offset, character in enumerate(side.text) if not character.isspace()]
        for side in (source, target)
    )

    def carry(mention: Mention) -> Mention:
        if by_words:
            full = [index for index in mention.words if not source.words[index].empty]
            if full:
                return target.mention(there[bisect_left(here, index)] for index in full)
            later = bisect_left(here, mention.words[0])
            start = end = (
                target.words[there[later]].start if later < len(there) else len(target.text)
            )
        else:
            first, stop = bisect_left(here, mention.start), bisect_left(here, mention.end)
            start = there[first] if first < len(there) else len(target.text)
            end = there[stop - 1] + 1 if stop > first else start
        return replace(mention, start=start, end=end, words=(), head=None)

    return carry
