"""Passing a network to jit quickly, and keeping what was traced for the next process.

JAX's persistent cache spares a new process the compiler, but not the tracing, which takes longer
than all that is left. So a bundled model's traces are kept beside that cache, as StableHLO.
"""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import flax
import jax
from jax.tree_util import Partial
from jaxtyping import Array, PyTree, PyTreeDef

from entcoref.architectures.base import Decision
from entcoref.architectures.entity_ranking.discourse import Discourse, Record, Tally, Voices
from entcoref.architectures.entity_ranking.memory import Kept, Memory, Slot
from entcoref.representation.mentions import Mentions, Traits
from entcoref.representation.names import Name
from entcoref.representation.words import Words
from entcoref.runtime import caches
from entcoref.runtime.backend import compilations_folder

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T", bound=type)
PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, eq=False)
class _Assembler:
    outline: PyTreeDef
    name: str | None

    def __call__(self, arrays: list[Array]) -> PyTree:
        return jax.tree.unflatten(self.outline, arrays)


_assembler = cache(_Assembler)


def flattened(module: PyTree, name: str | None) -> Partial:
    """A call gives the module back. A module is slow to take apart, and jit does so each time.

    The `name` must settle all of the module's code. Without one, no trace is kept.
    """
    arrays, outline = jax.tree.flatten(module)
    return Partial(_assembler(outline, name), arrays)


def in_traces(kind: T) -> T:
    """Let a kept trace return this named tuple."""
    jax.export.register_namedtuple_serialization(kind, serialized_name=f"entcoref.{kind.__name__}")
    return kind


for _kind in (
    Decision,
    Discourse,
    Kept,
    Memory,
    Mentions,
    Name,
    Record,
    Slot,
    Tally,
    Traits,
    Voices,
    Words,
):
    in_traces(_kind)


def trace_kept(*static: str) -> Callable[[F], F]:
    """For a function under jit whose first argument is `flattened`. Name the static ones."""

    def decorate(function: Any) -> Any:
        @wraps(function)
        def replay(*arguments: Any) -> Any:
            name, folder = arguments[0].func.name, compilations_folder()
            if not (name and folder):
                return function(*arguments)
            traced = inspect.signature(function).bind(*arguments).arguments
            fixed = {key: traced.pop(key) for key in static}
            arrays, outline = jax.tree.flatten(traced)
            shapes = [(path, jax.typeof(a)) for path, a in jax.tree.leaves_with_path(traced)]
            key = repr((_code(), _platform(), function.__name__, name, fixed, shapes))
            path = folder / f"trace-{hashlib.sha256(key.encode()).hexdigest()[:32]}"

            def flat(*arrays: Array) -> Any:
                return function(**jax.tree.unflatten(outline, arrays), **fixed)

            return _trace(path, flat, arrays).call(*arrays)

        return replay

    return decorate


def _platform() -> str:
    """What is being traced for, under `jax.default_device` too."""
    config: Any = jax.config
    device = config.jax_default_device
    on_cpu = getattr(device, "platform", device) == "cpu"
    return "cpu" if on_cpu else jax.export.default_export_platform()


def _trace(path: Path, function: Callable[..., Any], arrays: Sequence[Array]) -> Any:
    """A new trace is deserialized too, so that the next process finds its compilation."""
    stored = caches.recall(path)
    if stored is None:
        shapes = (jax.ShapeDtypeStruct(each.shape, each.dtype) for each in arrays)
        exported = jax.export.export(jax.jit(function), platforms=[_platform()])(*shapes)
        stored = bytes(exported.serialize())
        caches.keep(path, stored)
    return jax.export.deserialize(bytearray(stored))


@cache
def _code() -> str:
    """Changes whenever the code that is traced does."""
    digest = hashlib.sha256(f"{jax.__version__} {flax.__version__}".encode())
    for path in sorted(PACKAGE.rglob("*.py")) + sorted(PACKAGE.glob("text/lexicon/*.toml")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
