"""An entity-based incremental coreference resolver. The names in `__all__` are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from entcoref.document import Document, Entity, Mention, Quotation, Sentence, Word
from entcoref.errors import EntcorefError, EntcorefWarning
from entcoref.runtime import forks  # noqa: F401  (it must see every fork)

if TYPE_CHECKING:
    from entcoref.corpora import load_corpus
    from entcoref.evaluation.scorer import score
    from entcoref.formats import read, write
    from entcoref.inference.resolver import Resolver, load
    from entcoref.inference.stream import Stream

__version__ = "0.4.0"

__all__ = [
    "Document",
    "EntcorefError",
    "EntcorefWarning",
    "Entity",
    "Mention",
    "Quotation",
    "Resolver",
    "Sentence",
    "Stream",
    "Word",
    "load",
    "load_corpus",
    "read",
    "score",
    "write",
]

# Imported on first use, so that reading and scoring never wait for JAX.
_HOMES = {
    "Resolver": "inference.resolver",
    "Stream": "inference.stream",
    "load": "inference.resolver",
    "load_corpus": "corpora",
    "read": "formats",
    "score": "evaluation.scorer",
    "write": "formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'entcoref' has no attribute {name!r}")
    return getattr(import_module(f"entcoref.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
