"""The pool, with processes that only play a part."""

import subprocess
import sys
from contextlib import closing

import pytest

from entcoref.study.jobs import Job, News, Workers


@pytest.fixture
def start(tmp_path, monkeypatch):
    popen = subprocess.Popen

    def begin(workers, run, code):
        command = [sys.executable, "-uc", f"import os, sys; input(); {code}"]
        monkeypatch.setattr(subprocess, "Popen", lambda _, **options: popen(command, **options))
        workers.start(run, Job(None, "model", "data", "out", 2), tmp_path / f"{run}.log")

    return begin


@pytest.mark.parametrize(
    ("end", "ending"),
    [
        ("pass", {}),
        ("sys.exit('no room')", {"error": "no room"}),
        ("sys.exit(3)", {"error": "ended with status 3"}),
        ("print(end='{'); os.kill(os.getpid(), 9)", {"error": "ended by signal 9"}),
    ],
)
def test_a_run_is_heard_to_its_end_while_another_goes_on(start, end, ending):
    with closing(Workers(2)) as workers:
        start(workers, 0, "input()")
        start(workers, 1, f"""print('{{"seconds": 0.1234567}}'); {end}""")
        assert workers.wait() == News(1, {"seconds": 0.12346}, False)
        assert workers.wait() == News(1, ending, True)
        (silent,) = workers.busy.values()
        assert silent.poll() is None
    assert silent.poll() is not None
