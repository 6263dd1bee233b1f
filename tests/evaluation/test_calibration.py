import pytest

from entcoref.errors import ScoreError
from entcoref.evaluation.calibration import expected_calibration_error, mention_outcomes

TEXT = "a b c d e f g h"


def verdicts(annotated, key, response):
    scored = annotated(TEXT, *(dict.fromkeys(entity, 0.5) for entity in response))
    return [right for _, right in mention_outcomes(annotated(TEXT, *key), scored)]


def test_a_first_mention_is_right_if_it_is_first_in_the_key_too(annotated):
    assert verdicts(annotated, [[0, 1], [2]], [[0], [1], [2], [3]]) == [True, False, True, False]


def test_a_later_mention_is_judged_by_the_majority_before_it(annotated):
    found = verdicts(annotated, [[0, 1, 3], [2, 4]], [[0, 1, 2, 3, 4]])
    assert found == [True, True, False, True, False]


def test_on_a_tie_the_latest_entity_decides(annotated):
    assert verdicts(annotated, [[0], [1, 2]], [[0, 1, 2]])[-1]
    assert not verdicts(annotated, [[0, 2], [1]], [[0, 1, 2]])[-1]


def test_unmatched_mentions_are_wrong_and_have_no_vote(annotated):
    found = verdicts(annotated, [[1, 4]], [[0, 1, 2, 3, 4]])
    assert found == [False, False, False, False, True]


def test_the_error_is_the_weighted_gap_in_each_bin(annotated):
    key = annotated(TEXT, [0], [1], [2])
    response = annotated(TEXT, {0: 1.0}, {1: 0.92}, {5: 0.96}, {2: 0.25})
    expected = 3 / 4 * (0.96 - 2 / 3) + 1 / 4 * (1 - 0.25)
    assert expected_calibration_error(key, response) == pytest.approx(expected)


def test_a_response_without_scores_or_mentions_is_refused(annotated):
    key = annotated(TEXT, [0])
    with pytest.raises(ScoreError, match="score None"):
        expected_calibration_error(key, key)
    with pytest.raises(ScoreError, match="no mentions"):
        expected_calibration_error(key, annotated(TEXT))
