import numpy as np
import pytest

from entcoref.streaming.sharing import shared, unshared


@pytest.mark.parametrize("seed", range(5))
def test_any_bits_come_back(seed):
    draw = np.random.default_rng(seed)

    def floats(*shape):
        return draw.integers(0, 2**32, shape, np.uint32).view(np.float32)

    arrays = {
        "wide": floats(1, 5, 3, 32),
        "as wide": np.array([[0.0] * 32, [-0.0] * 32, [np.nan] * 32], np.float32),
        "another width, stored by columns": np.asfortranarray(floats(2, 16)),
        "no rows": floats(0, 20),
        "narrow": floats(4, 3),
        "whole numbers": draw.integers(0, 9, (2, 32), np.int32),
        "one number": np.array(0.5, np.float32),
    }
    back = unshared(*shared(arrays))
    assert back.keys() == arrays.keys()
    for name, array in arrays.items():
        assert (back[name].dtype, back[name].shape) == (array.dtype, array.shape)
        assert back[name].tobytes() == array.tobytes()


def test_a_vector_is_kept_once_however_many_arrays_hold_it():
    vectors = np.random.default_rng(0).normal(size=(10, 1, 256)).astype(np.float32)
    arrays, _ = shared({"traces": vectors.repeat(5, 1), "kept": vectors.repeat(4, 1)})
    indices = 10 * (5 + 4) * 4
    assert sum(array.nbytes for array in arrays.values()) == vectors.nbytes + indices
