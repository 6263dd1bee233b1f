"""JAX's threads do not survive a fork, so a child of a process that has used JAX would hang."""

import os
import sys

from entcoref.errors import ModelError

_stranded = False


def refuse_if_forked() -> None:
    if _stranded:
        raise ModelError(
            "this process was forked from one that had already used JAX, and cannot compute. Fork "
            "before the first text is resolved, or call multiprocessing.set_start_method('spawn') "
            "first (for datasets, multiprocess.set_start_method)"
        )


def _note_fork() -> None:
    global _stranded
    # JAX has no public way to ask whether it has started, short of starting it.
    bridge = sys.modules.get("jax._src.xla_bridge")
    _stranded = bool(bridge and bridge._backends)


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_note_fork)
