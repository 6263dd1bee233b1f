"""How many cores a resolver may use."""

import math
import numbers
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from entcoref.errors import ConfigError

CGROUPS, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def checked_threads(threads: object) -> int | None:
    """A user's `threads`, which is None for the default."""
    if threads is None:
        return None
    if isinstance(threads, bool) or not isinstance(threads, numbers.Integral) or int(threads) < 1:
        raise ConfigError(f"threads must be a whole number, 1 or more, not {threads!r}")
    return int(threads)


def thread_limit(threads: int | None = None) -> int:
    """`threads`, or else `OMP_NUM_THREADS`, but never more than the available cores."""
    # That variable may list a number for each level of nesting.
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    wanted = threads or (int(outermost) if outermost.isdecimal() else None)
    cores = available_cores()
    return min(wanted or cores, cores)


def available_cores() -> int:
    """What the system holds this process to: its affinity mask, and its container's quota."""
    return min([visible_cores(), *map(math.ceil, _quotas())])


def visible_cores() -> int:
    """The cores that libraries count when they size their own pools of threads."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _quotas() -> Iterator[float]:
    """The CPU quota, in cores, of this process's control group and of each group above it.

    A container may be told its group's path on the host, yet see that group as the root. So
    groups that are not there are passed over.
    """
    try:
        lines = os.fsdecode(MEMBERSHIP.read_bytes()).splitlines()
    except OSError:  # only Linux has control groups
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers:  # cgroup v2
            root, files = CGROUPS, ["cpu.max"]
        elif "cpu" in controllers.split(","):
            root, files = CGROUPS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = Path(path.lstrip("/"))
        for group in own, *own.parents:
            with suppress(OSError):
                quota, period = " ".join((root / group / f).read_text() for f in files).split()
                if quota not in ("max", "-1"):
                    yield int(quota) / int(period)
