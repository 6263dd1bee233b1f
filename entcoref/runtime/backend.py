"""Starting JAX within a limit on threads, and looking after its cache of compiled code.

JAX has no public way to do either, so this is where its private names are used.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jax
from jax._src import compilation_cache, xla_bridge

from entcoref.errors import warn
from entcoref.runtime.caches import report_damage
from entcoref.runtime.files import cache_folder
from entcoref.runtime.threads import thread_limit, visible_cores

# XLA sizes its pool of threads by the first of these that is set when its CPU client is made.
_POOL_SIZE = ("PJRT_NPROC", "NPROC")
_starting = threading.Lock()
_pool_size: int | None = None  # if it was we who started JAX
_read_compilation = compilation_cache.get_executable_and_time


def start_jax(threads: int | None = None) -> None:
    """Start JAX's devices with a pool of at most `threads`, unless they are running already."""
    global _pool_size
    with _starting:
        _mend_compilations()
        limit, chosen = thread_limit(threads), _chosen_pool_size()
        if not xla_bridge.backends_are_initialized():
            _pool_size = limit if threads or not chosen else chosen
            with _environment(dict.fromkeys(_POOL_SIZE, str(_pool_size))):
                jax.devices()
        elif threads and (size := _pool_size or chosen or visible_cores()) > limit:
            warn(
                f"JAX was started with {size} threads, and keeps them in spite of "
                f"threads={threads}; resolve a text with this resolver before any other use of JAX"
            )


def keep_compilations() -> None:
    """Turn on JAX's persistent cache. The setting is global, so only our own commands do this."""
    if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
        folder = cache_folder() / "jax" / sys.implementation.cache_tag  # Pythons compress unalike
        jax.config.update("jax_compilation_cache_dir", str(folder))
        # XLA's own caches would put the folder's path in every key, so that it could not be moved.
        jax.config.update("jax_persistent_cache_enable_xla_caches", "none")
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    _mend_compilations()


def compilations_folder() -> Path | None:
    """The folder of JAX's persistent cache, if that is on, and on this machine."""
    config: Any = jax.config
    folder = config.jax_enable_compilation_cache and config.jax_compilation_cache_dir
    return Path(folder) if folder and "://" not in folder else None


def _mend_compilations() -> None:
    """JAX writes an entry in place, and never replaces one, so a kill can spoil it for good."""
    compilation_cache.get_executable_and_time = _read_or_remove


def _read_or_remove(cache_key: str, *arguments: Any, **keywords: Any) -> Any:
    try:
        return _read_compilation(cache_key, *arguments, **keywords)
    except Exception:  # of whichever decompressor JAX chose, or of XLA
        folder = compilations_folder()
        if folder is None or not (entry := folder / f"{cache_key}-cache").is_file():
            raise
        entry.unlink(missing_ok=True)
        report_damage(entry)
        return None, None  # a miss, after which JAX compiles and writes


def _chosen_pool_size() -> int | None:
    values = (os.environ.get(name, "") for name in _POOL_SIZE)
    return next((int(value) for value in values if value.isdecimal()), None)


@contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)
