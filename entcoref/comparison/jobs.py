"""Starting the processes that do the runs, and hearing from them."""

import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from entcoref.comparison.config import ViewConfig
from entcoref.comparison.plan import Evaluation
from entcoref.corpora.cache import cache_folder
from entcoref.training.config import RunConfig

TRAINED = "training.json"  # in a model's folder, once its training has ended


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
    message: dict[str, Any]
    last: bool


def mentions_file(out: Path, evaluation: Evaluation) -> Path:
    return out / "mentions" / f"{evaluation.shared}.json"


class Workers:
    """The processes that are at work, each under the number of its run."""

    def __init__(self) -> None:
        self.busy: dict[int, subprocess.Popen[str]] = {}
        self._news: queue.SimpleQueue[News] = queue.SimpleQueue()

    def start(self, run: int, job: Job, log: Path) -> None:
        with log.open("ab") as errors:
            self.busy[run] = process = subprocess.Popen(
                [sys.executable, "-P", "-m", "entcoref.comparison.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=_environment(job),
                encoding="utf-8",
            )
        threading.Thread(target=self._listen, args=(run, process, job, log), daemon=True).start()

    def wait(self) -> News:
        news = self._news.get()
        if news.last:
            del self.busy[news.run]
        return news

    def close(self) -> None:
        for process in self.busy.values():
            process.kill()
            process.wait()

    def _listen(self, run: int, process: Any, job: Job, log: Path) -> None:
        with suppress(BrokenPipeError), process:  # its status says why it stopped reading
            print(json.dumps(asdict(job)), file=process.stdin, flush=True)
            for line in process.stdout:
                with suppress(ValueError):  # half a line, from a process that was killed
                    self._news.put(News(run, json.loads(line), False))
            process.wait()
        ending = {}
        if (status := process.wait()) < 0:
            ending["error"] = f"ended by signal {-status}"
        elif status:
            last_line = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            ending["error"] = last_line[:300] or f"ended with status {status}"
        self._news.put(News(run, ending, True))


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
