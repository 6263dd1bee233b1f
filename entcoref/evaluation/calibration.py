"""Whether mentions' scores are probabilities: of those scored 0.9, are nine in ten right?"""

from collections import Counter
from collections.abc import Iterator

from entcoref.errors import ScoreError
from entcoref.evaluation.matching import Matching, choose_match, match_entities
from entcoref.evaluation.pairing import Documents, pair_documents


def mention_outcomes(key: Documents, response: Documents) -> list[tuple[float, bool]]:
    """The score of each response mention, entity by entity, and whether the mention is right.

    It must match a key mention: by head where there are heads, singletons included. The first
    mention of an entity is right if the key mention is a first one too. A later one is right if
    its key entity is that of most of the earlier matched mentions, or of the latest on a tie.
    """
    pairs = pair_documents(key, response)
    match = choose_match(pairs, None)
    return [
        outcome
        for pair in pairs
        for outcome in _outcomes(match_entities(*pair, match, True, "dependent"), pair[1].id)
    ]


def expected_calibration_error(key: Documents, response: Documents, *, bins: int = 10) -> float:
    """The gap between mean score and share right in bins of equal width, weighted by bin size."""
    if bins < 1:
        raise ScoreError(f"bins is {bins}; it must be at least 1")
    outcomes = mention_outcomes(key, response)
    if not outcomes:
        raise ScoreError("the response has no mentions, so it has no calibration")
    gaps = [0.0] * bins
    for score, right in outcomes:
        gaps[min(int(score * bins), bins - 1)] += score - right
    return sum(map(abs, gaps)) / len(outcomes)


def _outcomes(matching: Matching, document: str) -> Iterator[tuple[float, bool]]:
    home = {label: index for index, chain in enumerate(matching.key) for label in chain}
    openers = {chain[0] for chain in matching.key}
    for chain, spans in zip(matching.response, matching.response_spans, strict=True):
        votes: Counter[int | None] = Counter()
        leader = None
        for position, (label, span) in enumerate(zip(chain, spans, strict=True)):
            score = span.mention.score
            if score is None or not 0 <= score <= 1:
                raise ScoreError(
                    f"document {document!r}: the mention at character {span.mention.start} has "
                    f"the score {score}; calibration needs one from 0 to 1"
                )
            entity = home.get(label)
            yield score, entity is not None and (entity == leader if position else label in openers)
            if entity is not None:
                votes[entity] += 1
                if votes[entity] >= votes[leader]:
                    leader = entity
