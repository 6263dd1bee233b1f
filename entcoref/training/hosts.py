"""The processes of one run: starting them, keeping them in step, and hearing of pre-emption."""

import itertools
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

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
    try:
        jax.distributed.initialize(coordinator, processes, process, _local_devices())
    except (ValueError, TypeError) as error:
        raise ConfigError(f"{error} Give --coordinator, --processes and --process") from None
    # Connect now: the first exchange waits only 30 s, and one process may compile for longer.
    multihost_utils.sync_global_devices("start")


def _local_devices() -> list[int] | None:
    """Under Slurm and Open MPI, JAX reads None as one GPU a process, and an empty list as all."""
    env = os.environ
    alone = env.get("OMPI_COMM_WORLD_LOCAL_SIZE") == "1"
    if "OMPI_COMM_WORLD_LOCAL_SIZE" not in env and "SLURM_NTASKS" in env:
        alone = env["SLURM_NTASKS"] == env.get("SLURM_STEP_NUM_NODES")
    return [] if alone and not env.get("JAX_LOCAL_DEVICE_IDS") else None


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
