"""What a run costs, and on which machine."""

import ctypes
import gc
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from statistics import median

import jax
import numpy as np

from entcoref import __version__
from entcoref.document import Document
from entcoref.encoder.modeling import States
from entcoref.encoder.running import Frozen
from entcoref.encoder.windows import Rows
from entcoref.evaluation.length import pieces
from entcoref.inference.engine import Engine
from entcoref.inference.resolver import Resolver
from entcoref.model.storage import Model
from entcoref.study.corpora import unlinked

REPEATS = 3
_LIBRARIES = ("jax", "jaxlib", "flax", "optax", "numpy")


def environment(jobs: int) -> dict[str, object]:
    """`jobs` is how many processes may have shared this machine."""
    device = jax.devices()[0].device_kind
    if jax.default_backend() == "cpu":
        device = _field("/proc/cpuinfo", "model name") or platform.machine()
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    versions = {"entcoref": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES}
    return {"device": device, "cores": cores, "jobs": jobs, "versions": versions}


def peak_memory() -> dict[str, float | None]:
    """The most that this process has held, in megabytes, where the system tells."""
    host = None
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        host = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)
    device = (jax.devices()[0].memory_stats() or {}).get("peak_bytes_in_use")
    return {"peak_mb": host, "device_peak_mb": device and round(device / 1e6)}


def against_length(
    model: Model, frozen: Frozen, text: Document, lengths: list[int], gold: bool, style: str | None
) -> Iterator[dict[str, float | None]]:
    """The cost of everything above the frozen layers, on prefixes of a text and on all of it."""
    remembered: dict[bytes, States] = {}

    def from_memory(rows: Rows) -> States:
        key = np.asarray(rows.ids).tobytes()
        if key not in remembered:
            remembered[key] = jax.device_put(frozen(rows))
        return remembered[key]

    resolver = Resolver(Engine(model, "f32", from_memory))
    for prefix in map(unlinked, [*(next(pieces(text, words)) for words in lengths), text]):

        def link(prefix: Document = prefix) -> None:
            resolver(prefix, gold_mentions=gold, style=style)

        link()  # compiles each shape, and encodes each window
        seconds, growth = zip(*(measured(link) for _ in range(REPEATS)), strict=True)
        yield {
            "words": len(prefix.words),
            "seconds": median(seconds),
            "mb": None if None in growth else median(growth),
        }


def measured(work: Callable[[], object]) -> tuple[float, float | None]:
    """Seconds, and by how many megabytes resident memory rose at its peak (on Linux with glibc)."""
    gc.collect()
    before = None
    with suppress(OSError, AttributeError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)  # or the work would fit into what the warm-up has freed
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before = _field("/proc/self/status", "VmRSS")
    began = time.perf_counter()
    work()
    seconds = time.perf_counter() - began
    if not (before and (peak := _field("/proc/self/status", "VmHWM"))):
        return seconds, None
    return seconds, max(int(peak.split()[0]) - int(before.split()[0]), 0) * 1024 / 1e6


def _field(file: str, name: str) -> str | None:
    path = Path(file)
    found = re.search(rf"^{name}\s*:\s*(.+)", path.read_text(), re.M) if path.exists() else None
    return found[1] if found else None
