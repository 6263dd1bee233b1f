import numpy as np
import pytest

from entcoref.study.costs import measured


def test_memory_is_the_peak_of_this_work_and_not_of_an_earlier_one():
    np.ones(300_000_000, np.uint8)
    _, megabytes = measured(lambda: np.ones(100_000_000, np.uint8))
    if megabytes is None:
        pytest.skip("this system cannot reset a process's peak memory")
    assert 90 < megabytes < 200
