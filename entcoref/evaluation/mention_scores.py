"""The two scores that look at the mentions themselves (Žabokrtský and others 2022)."""

from entcoref.evaluation.assignment import best_total
from entcoref.evaluation.matching import Matching
from entcoref.evaluation.metrics import Score
from entcoref.evaluation.spans import overlapping


def mention_overlap(matching: Matching) -> Score:
    """The words that mentions share under their best one-to-one pairing, whatever the entities."""
    key = [span for entity in matching.key_spans for span in entity]
    response = [span for entity in matching.response_spans for span in entity]
    overlaps = {
        (k, r): shared
        for k, r in overlapping(key, response)
        if (shared := key[k].overlap(response[r]))
    }
    total = best_total(overlaps, len(key), len(response))
    return Score(total, sum(span.size for span in key), total, sum(span.size for span in response))


def zero_score(matching: Matching) -> Score:
    """The anaphoric zeros whose response entity has an earlier mention of their key entity."""
    home = {label: index for index, chain in enumerate(matching.response) for label in chain}
    openers = {chain[0] for chain in matching.response}
    anaphors: set[int] = set()
    right = wrong = missed = 0
    for labels, spans in zip(matching.key, matching.key_spans, strict=True):
        # For this score alone, the official scorer prefers a zero in the same place to the one
        # that was matched by its dependencies.
        chain = [matching.same_place.get(label, label) for label in labels]
        earlier = {home.get(chain[0])}
        for label, span in zip(chain[1:], spans[1:], strict=True):
            if span.zero:
                anaphors.add(label)
                if label not in home or label in openers:
                    missed += 1
                elif home[label] in earlier:
                    right += 1
                else:
                    wrong += 1
            earlier.add(home.get(label))
    extra = sum(
        span.zero and label not in anaphors
        for chain, spans in zip(matching.response, matching.response_spans, strict=True)
        for label, span in zip(chain[1:], spans[1:], strict=True)
    )
    return Score(right, right + wrong + missed, right, right + wrong + extra)
