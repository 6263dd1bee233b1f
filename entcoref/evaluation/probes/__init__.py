"""Challenge sets, which ask which of two candidates a pronoun refers to, and whole novels."""

import os
from collections.abc import Callable
from typing import Any

from entcoref.errors import ConfigError
from entcoref.evaluation.probes import gap, novel, winobias, winogender, winograd
from entcoref.evaluation.probes.questions import Pipeline, ask
from entcoref.evaluation.probes.report import Estimate, Report

__all__ = ["Estimate", "Report", "probe"]

_SETS = {"gap": gap, "winobias": winobias, "winogender": winogender, "winograd": winograd}


def probe(name: str, path: str | os.PathLike[str], resolver: Pipeline, **options: Any) -> Report:
    """Run the set `name` at `path`. The options are `encoding` and, for WinoBias, `split`."""
    return prepare(name, path, **options)(resolver)


def prepare(
    name: str, path: str | os.PathLike[str], **options: Any
) -> Callable[[Pipeline], Report]:
    """Read a set now, so that a bad file is reported before a model is loaded, and run it later."""
    if name == "novel":
        key = novel.read(path, **options)
        return lambda resolver: novel.measure(key, next(iter(resolver.pipe([key.document]))))
    if name not in _SETS:
        raise ConfigError(f"there is no probe {name!r}: choose from {', '.join(_SETS)}, novel")
    questions = _SETS[name].read(path, **options)
    return lambda resolver: _SETS[name].measure(ask(resolver, questions))
