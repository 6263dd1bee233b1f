"""A response's errors, marked on the text of its key."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from entcoref.document import Document, Mention
from entcoref.evaluation.matching import match_entities
from entcoref.evaluation.mistakes import verdicts
from entcoref.views import labels
from entcoref.views.figure import Figure, Mark, describe, row_of

_WORDING = {
    None: "Right: in {0}",
    "linked": "Wrongly linked: the response puts it with {0}",
    "split": "Split: the response has it in {0}, not in {1}",
}


def comparison_of(
    key: Document, response: Document, match: str, singletons: bool, zero_match: str
) -> Figure:
    """Mark every key mention as right, missed, wrongly linked or split, and add the extra ones."""
    matching = match_entities(key, response, match, singletons, zero_match)
    keys, responses = matching.key_entities, matching.response_entities
    judged, entities = verdicts(matching)

    order = sorted(range(len(keys)), key=lambda k: -len(keys[k].mentions))
    key_row = {k: rank for rank, k in enumerate(order)}
    rows = [row_of(keys[k], rank) for rank, k in enumerate(order)]
    response_row = {r: key_row[k] for r, k in entities.stands_for.items()}
    for r, entity in enumerate(responses):
        if r not in response_row:
            response_row[r] = len(rows)
            rows.append(row_of(entity, 0)._replace(label=f"r{entity.id}", facts="response only"))
    names = [f"“{labels.name(entity, labels.WIDTH // 2)}” (r{entity.id})" for entity in responses]

    marks, carry = [], _carrier(response, key)
    for ours, theirs, mistake in judged:
        if ours and theirs:
            (k, mention), (r, found) = ours, theirs
            verdict = _WORDING[mistake].format(names[r], names[entities.counterpart.get(k, r)])
            facts = _lines(verdict, _other_span(mention, found), describe(found))
            marks.append(Mark(mention, key_row[k], facts, mistake))
        elif ours:
            k, mention = ours
            marks.append(Mark(mention, key_row[k], "Missed: only the key has it", mistake))
        elif theirs:
            r, found = theirs
            facts = _lines(f"Extra: only the response has it, in {names[r]}", describe(found))
            marks.append(Mark(carry(found), response_row[r], facts, mistake))

    errors = Counter(mark.row for mark in marks if mark.mistake)
    for row, count in errors.items():
        if row < len(keys):
            facts = " · ".join(filter(None, (labels.counted(count, "error"), rows[row].facts)))
            rows[row] = rows[row]._replace(facts=facts)
    return Figure(key, rows, marks, match)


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
