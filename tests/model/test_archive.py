import tracemalloc

import numpy as np
import pytest

from entcoref.errors import StreamError
from entcoref.model.archive import read_archive, write_archive, write_large_archive

ARRAYS = {"table": np.arange(6, dtype=np.float32).reshape(2, 3).T, "count": np.int32(7)}


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "file", "state", 1, ARRAYS, {"text": "Zoë \ud800"})
    return tmp_path / "file"


def test_arrays_and_the_record_come_back(path):
    arrays, record = read_archive(path, "state", 1, StreamError)
    assert arrays["table"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (arrays["count"].shape, arrays["count"], record["text"]) == ((), 7, "Zoë \ud800")


def test_a_change_to_any_byte_and_a_cut_at_any_length_are_noticed(path):
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            with pytest.raises(StreamError, match="is damaged"):
                read_archive(path, "state", 1, StreamError)


def test_an_older_version_is_read(path):
    assert read_archive(path, "state", 2, StreamError)[1]["format_version"] == 1


def test_another_kind_or_version_is_refused(path):
    with pytest.raises(StreamError, match="is a state, not a checkpoint"):
        read_archive(path, "checkpoint", 1, StreamError)
    write_archive(path, "state", 2, {}, {})
    with pytest.raises(StreamError, match="format version 2, and this release reads 1"):
        read_archive(path, "state", 1, StreamError)


def test_a_large_archive_is_the_same_file_and_copies_one_array_at_most(tmp_path):
    arrays = ARRAYS | {str(i): np.full(100_000, i, np.float32) for i in range(10)}
    plain, large = tmp_path / "plain", tmp_path / "large"
    write_archive(plain, "state", 1, arrays, {})
    tracemalloc.start()
    write_large_archive(large, "state", 1, arrays, {})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * arrays["0"].nbytes
    assert (large.read_bytes(), large.stat().st_mode) == (plain.read_bytes(), plain.stat().st_mode)
