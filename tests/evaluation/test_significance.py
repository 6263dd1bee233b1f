import json
import random

import numpy as np
import pytest
from pytest import approx
from scipy.stats import bootstrap

from entcoref import EntcorefWarning, score
from entcoref.errors import ScoreError
from entcoref.evaluation.scorer import total
from entcoref.evaluation.significance import document_counts, paired_bootstrap

TEXT = "a b c d e f g h"


@pytest.fixture
def system(annotated):
    """Scores of a system that puts each mention in the wrong entity with some probability."""

    def run(error, seed=0, documents=20):
        chance = random.Random(seed)
        keys, responses = [], []
        for name in map(str, range(documents)):
            side = [(word % 2) ^ (chance.random() < error) for word in range(8)]
            keys.append(annotated(TEXT, range(0, 8, 2), range(1, 8, 2), id=name))
            chains = ([word for word in range(8) if side[word] == each] for each in (0, 1))
            responses.append(annotated(TEXT, *chains, id=name))
        return score(keys, responses)

    return run


def test_a_clearly_better_system_is_found_better_from_stored_counts(system):
    good, bad = system(0.05), system(0.5)
    stored = json.loads(json.dumps([document_counts(good), document_counts(bad)]))
    result = paired_bootstrap(*stored)
    assert result.difference == approx(good.conll - bad.conll)
    assert 0 < result.low < result.difference < result.high
    assert result.p_value < 0.001
    assert result == paired_bootstrap(*stored)


def test_a_system_does_not_differ_from_itself(system):
    counts = document_counts(system(0.3))
    result = paired_bootstrap(counts, counts)
    assert (result.low, result.high, result.p_value) == (0, 0, 1)


def test_the_interval_is_the_one_that_scipy_finds(system):
    one, other = system(0.2, seed=1), system(0.25, seed=2)

    def difference(drawn):
        a, b = (total([scores.documents[n] for n in drawn]).conll for scores in (one, other))
        return a - b

    theirs = bootstrap((np.arange(20),), difference, n_resamples=1500, method="percentile", rng=0)
    ours = paired_bootstrap(document_counts(one), document_counts(other))
    assert (ours.low, ours.high) == approx(tuple(theirs.confidence_interval), abs=0.01)
    below = np.mean(theirs.bootstrap_distribution <= 0)
    assert ours.p_value == approx(2 * min(below, 1 - below), abs=0.05)


def test_runs_and_corpora_are_averaged(system):
    a, b, small, perfect = system(0.1), system(0.4), system(0.3, documents=5), system(0)
    runs = [document_counts(a), document_counts(b)]
    result = paired_bootstrap(runs, document_counts(perfect), samples=10)
    assert result.difference == approx((a.conll + b.conll) / 2 - 1)
    result = paired_bootstrap(document_counts(a, small), document_counts(b, small), samples=10)
    assert result.difference == approx((a.conll - b.conll) / 2)


def test_three_documents_cannot_make_a_difference_significant(system):
    counts = [document_counts(system(error, documents=3)) for error in (0, 0.5)]
    with pytest.warns(EntcorefWarning, match="only 3 documents"):
        assert paired_bootstrap(*counts).p_value == 1 / 4


def test_counts_that_cannot_be_compared_are_refused(system):
    counts, single = document_counts(system(0)), document_counts(system(0, documents=1))
    with pytest.raises(ScoreError, match="same documents"):
        paired_bootstrap(counts, single)
    with pytest.raises(ScoreError, match="at least two"):
        paired_bootstrap(single, single)
    with pytest.raises(ScoreError, match="format version 2"):
        paired_bootstrap(counts, counts | {"format_version": 2})
