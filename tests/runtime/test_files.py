import errno
import os
import stat

import pytest

from entcoref.errors import FormatError
from entcoref.runtime.files import replacing


@pytest.fixture
def path(tmp_path):
    (tmp_path / "file").write_text("old")
    return tmp_path / "file"


def test_a_file_changes_only_once_it_is_whole_and_keeps_its_mode(path):
    path.chmod(0o600)
    with replacing(path) as scratch:
        scratch.write_text("new")
        assert path.read_text() == "old"
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)
    assert list(path.parent.iterdir()) == [path]


def test_an_interruption_leaves_the_old_file_and_no_other(path):
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_a_link_stays_a_link(path):
    link = path.with_name("link")
    link.symlink_to(path)
    with replacing(link) as scratch:
        scratch.write_text("new")
    assert (link.is_symlink(), path.read_text()) == (True, "new")


def test_a_named_pipe_is_written_in_place(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with replacing(tmp_path / "pipe") as scratch:
        assert scratch == tmp_path / "pipe"
    assert scratch.is_fifo()


@pytest.mark.parametrize(("name", "message"), [(".", "is a folder"), ("a/b", "does not exist")])
def test_a_place_that_cannot_hold_a_file_is_refused(tmp_path, name, message):
    with pytest.raises(FormatError, match=message), replacing(tmp_path / name):
        pass


def test_two_writers_at_once_give_one_whole_file(path):
    with replacing(path) as first, replacing(path) as second:
        first.write_text("first")
        second.write_text("second")
        assert len(list(path.parent.glob(".*.part"))) == 2
    assert (path.read_text(), list(path.parent.iterdir())) == ("first", [path])


def test_the_longest_name_can_be_written(tmp_path):
    with replacing(tmp_path / ("𝄞" * 63)) as scratch:
        scratch.write_text("new")
    assert (tmp_path / ("𝄞" * 63)).read_text() == "new"


def test_a_full_disk_names_the_file(path):
    with pytest.raises(OSError) as caught, replacing(path):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, str(path))
