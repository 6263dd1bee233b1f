import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from entcoref.evaluation.assignment import best_pairs, best_total


def matrices(count, side, density, values):
    random = np.random.default_rng(0)
    for _ in range(count):
        shape = random.integers(1, side, 2)
        matrix = np.where(random.random(shape) < density, random.choice(values, shape), 0.0)
        yield matrix, {cell: matrix[cell] for cell in map(tuple, np.argwhere(matrix).tolist())}


@pytest.mark.parametrize("density", [0.05, 0.3, 1.0])
@pytest.mark.parametrize("values", [[1, 2], np.linspace(0.01, 1, 97)], ids=["ties", "fractions"])
def test_the_total_is_the_optimum_that_scipy_finds(density, values):
    for matrix, weights in matrices(80, 20, density, values):
        best = matrix[linear_sum_assignment(-matrix)].sum()
        assert best_total(weights, *matrix.shape) == pytest.approx(best)


def test_ties_nearly_always_fall_as_they_do_in_scipy():
    same = 0
    for matrix, weights in matrices(500, 30, 0.04, [0.5, 1]):
        theirs = set(zip(*linear_sum_assignment(-matrix), strict=True)) & weights.keys()
        same += set(best_pairs(weights, *matrix.shape)) == theirs
    assert same >= 495


def test_the_heaviest_pair_gives_way_to_two_that_weigh_more_together():
    assert best_pairs({(0, 0): 3, (0, 1): 2, (1, 0): 2}, 2, 2) == [(0, 1), (1, 0)]


def test_nothing_is_paired_with_an_empty_side():
    assert best_pairs({}, 3, 0) == best_pairs({}, 0, 3) == []
