import subprocess
import sys

import pytest

from entcoref.errors import StreamError
from entcoref.runtime.locks import exclusive

HOLDER = """
import pathlib, sys
from entcoref.runtime.locks import exclusive
with exclusive(pathlib.Path(sys.argv[1]), "", Exception):
    print("held", flush=True)
    input()
"""


def test_another_process_is_refused_until_the_holder_is_killed(tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path / "lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(StreamError, match=r"book\.state is in use by another run"):
            take(tmp_path / "lock")
        holder.kill()
    take(tmp_path / "lock")


def test_the_lock_keeps_out_its_own_process_and_is_freed_by_an_error(tmp_path):
    with pytest.raises(StreamError, match="in use"), exclusive(tmp_path / "lock", "", StreamError):
        take(tmp_path / "lock")
    take(tmp_path / "lock")


def test_a_missing_folder_is_named_and_not_made(tmp_path):
    with pytest.raises(StreamError, match=r"book\.state: its folder does not exist"):
        take(tmp_path / "absent" / "lock")
    assert not list(tmp_path.iterdir())


def take(path):
    with exclusive(path, "book.state", StreamError):
        assert path.exists()
