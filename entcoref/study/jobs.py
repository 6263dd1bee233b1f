"""Starting the processes that do the runs, and hearing from them."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from entcoref.runtime.files import cache_folder
from entcoref.study.config import ViewConfig
from entcoref.study.plan import Evaluation
from entcoref.training.config import RunConfig

TRAINED = "training.json"  # in a model's folder, once its training has ended
PLACES = 5  # kept of a measurement, which is more than any of them can claim
ERROR_LENGTH = 300  # characters kept of the last line of a log

Message = dict[str, Any]  # what a process has found: some keys of its row in results.json


@dataclass(frozen=True)
class Timing:
    """Time and memory on prefixes of the longest text in `view`."""

    view: ViewConfig
    words: tuple[int, ...]
    gold: bool
    key: str


@dataclass(frozen=True)
class Job:
    """Train a model if need be, share its mentions and score it; or else only time it."""

    config: RunConfig
    model: str
    data: str
    out: str
    jobs: int
    detect: tuple[Evaluation, ...] = ()
    evaluations: tuple[Evaluation, ...] = ()
    timing: Timing | None = None


class News(NamedTuple):
    run: int
    message: Message
    last: bool = False


def mentions_file(out: Path, evaluation: Evaluation) -> Path:
    return out / "mentions" / f"{evaluation.shared}.json"


class Workers:
    """The processes that are at work, each under the number of its run.

    A ProcessPoolExecutor would fail every run when the system kills one for its memory, and cannot
    give each its own environment and log. So a pool of threads waits for plain subprocesses.
    """

    def __init__(self, jobs: int) -> None:
        self.busy: dict[int, subprocess.Popen[str]] = {}
        self._pool = ThreadPoolExecutor(jobs)
        self._awaited: dict[Future[News], Iterator[News]] = {}

    def start(self, run: int, job: Job, log: Path) -> None:
        with log.open("ab") as errors:
            self.busy[run] = process = subprocess.Popen(
                [sys.executable, "-P", "-m", "entcoref.study.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=_environment(job),
                encoding="utf-8",
            )
        source = _news(run, process, job, log)
        self._awaited[self._pool.submit(next, source)] = source

    def wait(self) -> News:
        future = next(as_completed(self._awaited))
        news, source = future.result(), self._awaited.pop(future)
        if news.last:
            del self.busy[news.run]
        else:
            self._awaited[self._pool.submit(next, source)] = source
        return news

    def close(self) -> None:
        for process in self.busy.values():
            process.kill()
            process.wait()
        self._pool.shutdown()


def _news(run: int, process: subprocess.Popen[str], job: Job, log: Path) -> Iterator[News]:
    with suppress(BrokenPipeError), process:  # its status says why it stopped reading
        print(json.dumps(asdict(job)), file=process.stdin, flush=True)
        for line in process.stdout or ():
            with suppress(ValueError):  # half a line, from a process that was killed
                yield News(run, json.loads(line, parse_float=lambda x: round(float(x), PLACES)))
        process.wait()
    ending = {}
    if (status := process.wait()) < 0:
        ending["error"] = f"ended by signal {-status}"
    elif status:
        last_line = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        ending["error"] = last_line[:ERROR_LENGTH] or f"ended with status {status}"
    yield News(run, ending, last=True)


def _environment(job: Job) -> dict[str, str]:
    defaults = {
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        "JAX_COMPILATION_CACHE_DIR": str(cache_folder() / "jax"),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
        "JAX_TRACEBACK_FILTERING": "off",  # so that a log's last line is the error
        "OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // job.jobs)),
    }
    # An architecture from outside the package must be found where this process found it.
    fixed = {"PYTHONPATH": os.pathsep.join(sys.path)}
    if job.timing:
        fixed["JAX_PLATFORMS"] = "cpu"  # there one figure covers all memory, and can be reset
    return defaults | dict(os.environ) | fixed
