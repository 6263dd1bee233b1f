"""A response's errors, marked on the text of its key."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from entcoref.document import Document, Entity, Mention, text_order
from entcoref.evaluation.matching import match_entities
from entcoref.evaluation.mistakes import Verdict, verdicts
from entcoref.views import labels
from entcoref.views.brackets import ZERO
from entcoref.views.figure import Figure, Mark, describe, row_of


def comparison_of(
    key: Document, response: Document, match: str, singletons: bool, zero_match: str
) -> Figure:
    """Mark every key mention as right, missed, wrongly linked or split, and add the extra ones.

    The rows are the key's entities, and then the response's.
    """
    matching = match_entities(key, response, match, singletons, zero_match)
    keys, responses = matching.key_entities, matching.response_entities
    judged, entities = verdicts(matching)

    key_row, response_row = _ranks(keys, 0), _ranks(responses, len(keys))
    rows = [row_of(keys[k], rank) for k, rank in key_row.items()]
    for r in response_row:
        facts = "response" if r in entities.stands_for else "response only"
        rows.append(row_of(responses[r], 0)._replace(label=f"r{responses[r].id}", facts=facts))
    partners = _partners(judged)

    def named(row: int) -> str:
        return f"{_quoted(rows[row].name)} ({rows[row].label})"

    marks, carry = [], _carrier(response, key)
    for number, (ours, theirs, mistake) in enumerate(judged):
        if ours and theirs:
            (k, mention), (r, found) = ours, theirs
            chain, partner = response_row[r], partners.get(number)
            if partner is not None and (other := judged[partner].key):
                verdict = (
                    f"Wrongly linked to {_quoted(other.mention.text)}, which the key has in "
                    f"{named(key_row[other.entity])}. The response has both in {rows[chain].label}"
                )
            elif mistake:
                counterpart = named(response_row[entities.counterpart[k]])
                verdict = f"Split: the response has it in {named(chain)}, not in {counterpart}"
            else:
                verdict = f"Right: in {named(chain)}"
            facts = _lines(verdict, _other_span(mention, found), describe(found))
            marks.append(Mark(mention, key_row[k], facts, mistake, chain, partner))
        elif ours:
            k, mention = ours
            marks.append(Mark(mention, key_row[k], "Missed: only the key has it", mistake))
        elif theirs:
            r, found = theirs
            chain = response_row[r]
            row = key_row[entities.stands_for[r]] if r in entities.stands_for else chain
            facts = _lines(f"Extra: only the response has it, in {named(chain)}", describe(found))
            marks.append(Mark(carry(found), row, facts, mistake, chain))

    errors = Counter(mark.row for mark in marks if mark.mistake)
    for row, count in errors.items():
        if row < len(keys):
            facts = " · ".join(filter(None, (labels.counted(count, "error"), rows[row].facts)))
            rows[row] = rows[row]._replace(facts=facts)
    return Figure(key, rows, marks, match)


def _ranks(entities: list[Entity], first: int) -> dict[int, int]:
    order = sorted(range(len(entities)), key=lambda index: -len(entities[index].mentions))
    return {index: rank for rank, index in enumerate(order, first)}


def _partners(judged: list[Verdict]) -> dict[int, int]:
    """For each wrongly linked mention, the last before it that belongs in its response entity.

    If there is none before it, the first after. Files do not say which antecedent a system chose.
    """
    shared = sorted(
        (text_order(ours.mention), number, theirs.entity, mistake == "linked")
        for number, (ours, theirs, mistake) in enumerate(judged)
        if ours and theirs
    )
    closest = {r: number for _, number, r, wrong in reversed(shared) if not wrong}
    partners = {}
    for _, number, r, wrong in shared:
        if wrong:
            partners[number] = closest[r]
        else:
            closest[r] = number
    return partners


def _quoted(text: str) -> str:
    return f"“{labels.shortened(text, labels.WIDTH // 2) or ZERO}”"


def _other_span(ours: Mention, theirs: Mention) -> str:
    if "".join(ours.text.split()) == "".join(theirs.text.split()):
        return ""
    return f"as “{labels.shortened(theirs.text, labels.WIDTH)}”"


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
