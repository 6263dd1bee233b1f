"""The processes of one run: starting them, keeping them in step, and hearing of pre-emption."""

import itertools
import os
import re
import signal
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import jax
from jax._src.distributed import global_state  # JAX has no public barrier with a time limit of ours
from jax.experimental import multihost_utils

from entcoref.errors import ConfigError, TrainingError

TERMINATED = 128 + signal.SIGTERM  # the exit status, as a shell gives it
_WEEK = 7 * 24 * 3600 * 1000  # ms. A dead process is found by JAX's heartbeats, not by this limit
_meetings = itertools.count()
# Not the run's own steps: a notice that comes before the first step makes JAX wait for step 1.
_steps = itertools.count(1)


def connect(coordinator: str | None, processes: int | None, process: int | None) -> None:
    """Join the other processes. What is None is read from the cluster's environment."""
    env, method = os.environ, None
    coordinator = coordinator or env.get("JAX_COORDINATOR_ADDRESS")
    # JAX reads Open MPI 4's variables itself. Under 5 it has to be told all, or to ask mpi4py.
    if "OMPI_COMM_WORLD_SIZE" in env and "OMPI_MCA_orte_hnp_uri" not in env:
        processes = int(env["OMPI_COMM_WORLD_SIZE"]) if processes is None else processes
        process = int(env["OMPI_COMM_WORLD_RANK"]) if process is None else process
        if not coordinator and find_spec("mpi4py"):
            method = "mpi4py"
        elif not coordinator:
            coordinator = _beside_mpirun(process)
    try:
        jax.distributed.initialize(coordinator, processes, process, _local_devices(), method)
    except (ValueError, TypeError, RuntimeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ConfigError(f"{cause}. Give --coordinator, --processes and --process") from None
    # Connect now: the first exchange waits only 30 s, and one process may compile for longer.
    multihost_utils.sync_global_devices("start")


def _beside_mpirun(process: int) -> str:
    """An address for process 0 that all can work out: on the host where Open MPI 5 was started.

    Its jobs are named like `prterun-HOST-PID@1`. The port is in the range that JAX chooses from.
    """
    env = os.environ
    job = re.fullmatch(r"\w+-(?P<host>.+)-\d+@\d+", env.get("PMIX_NAMESPACE", ""))
    if not job or (process == 0 and env.get("PMIX_HOSTNAME", job["host"]) != job["host"]):
        raise ConfigError(
            "Open MPI does not say where process 0 is. Run mpirun on that process's host, "
            "or give --coordinator HOST:PORT, or install mpi4py"
        )
    port = env.get("JAX_COORDINATOR_PORT") or 2**16 - 1 - zlib.crc32(job[0].encode()) % 2**12
    return f"{job['host']}:{port}"


def _local_devices() -> list[int] | None:
    """The GPUs of this process. JAX reads an empty list as all, and None as its own choice."""
    env = os.environ
    if env.get("JAX_LOCAL_DEVICE_IDS"):
        return None
    if "OMPI_COMM_WORLD_LOCAL_RANK" in env:
        alone = env.get("OMPI_COMM_WORLD_LOCAL_SIZE") == "1"
        return [] if alone else [int(env["OMPI_COMM_WORLD_LOCAL_RANK"])]
    alone = "SLURM_NTASKS" in env and env["SLURM_NTASKS"] == env.get("SLURM_STEP_NUM_NODES")
    return [] if alone else None


@contextmanager
def together() -> Iterator[None]:
    """No process leaves this block before all have ended it, and if one fails in it, all do.

    Waiting in a step's exchange, or in JAX's barrier at exit, would end in a time-out instead.
    """
    client = global_state.client
    if client is None:
        yield
        return
    name = f"entcoref/{next(_meetings)}"
    try:
        yield
    except BaseException as error:
        process = jax.process_index()
        cause = f"process {process} stopped: {str(error) or type(error).__name__}"
        client.key_value_set(f"{name}/{process}", cause.encode(errors="replace").decode())
        raise
    finally:
        client.wait_at_barrier(name, _WEEK)
    if failures := client.key_value_dir_get(name):
        raise TrainingError(min(failures)[1])


class Preemption:
    """Puts off SIGTERM until the run has asked for it, and so has had the chance to save."""

    def __init__(self) -> None:
        self._heard = self._saved = False
        # Among several processes JAX has its own handler, which ours must not replace.
        main = threading.current_thread() is threading.main_thread()
        self._listens = main and not jax.distributed.is_initialized()
        self._before = signal.signal(signal.SIGTERM, self._hear) if self._listens else None

    def due(self) -> bool:
        """Ask after every step. All processes get True at the same one, whichever was signalled."""
        return self._heard or multihost_utils.reached_preemption_sync_point(next(_steps))

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """For work that follows a checkpoint, which a process on its own need not finish."""
        self._saved = True
        try:
            if self._heard:
                raise SystemExit(TERMINATED)
            yield
        finally:
            self._saved = False

    def close(self) -> None:
        if self._listens:
            signal.signal(signal.SIGTERM, self._before or signal.SIG_DFL)

    def _hear(self, *_: object) -> None:
        self._heard = True
        if self._saved:
            raise SystemExit(TERMINATED)
