"""The bundled models. A numbered name, which is its folder's, means those weights for good."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Bundled(NamedTuple):
    line: str  # the name that stands for the newest model of this kind
    languages: str
    licence: str
    fingerprint: str  # how `Model.fingerprint` begins
    int8: bool = False  # whether `auto` may run it in 8 bits; docs/speed.md has what that costs


# The oldest of each line comes first.
MODELS = {
    "en-1": Bundled("en", "en", "CC BY-NC-SA 4.0", "bc34817df6b60219"),
    "en-2": Bundled("en", "en", "CC BY-SA 4.0", "9ab9e1adfea1d39a", int8=True),
    "en-large-2": Bundled("en-large", "en", "CC BY-SA 4.0", "0e0d3f94b65fd18c", int8=True),
    "en-fast-1": Bundled("en-fast", "en", "CC BY-NC-SA 4.0", "5aaf7cdd8c65f757"),
    "en-fast-2": Bundled("en-fast", "en", "CC BY-SA 4.0", "adacb7c91f79636f", int8=True),
    "multilingual-1": Bundled("multilingual", "en es fr ko", "CC BY-NC-SA 4.0", "1dc8ec3b80f771c9"),
    "multilingual-2": Bundled(
        "multilingual", "en es fr ko nl no", "CC BY-SA 4.0", "4ef353022dc8dc4b"
    ),
    "multilingual-3": Bundled(
        "multilingual", "en es fr de ko nl no", "CC BY-SA 4.0", "8cfad28262d43ab9", int8=True
    ),
}


def newest() -> dict[str, str]:
    """The numbered name that each line's name stands for."""
    return {model.line: name for name, model in MODELS.items()}


def identify(fingerprint: str) -> str | None:
    """The bundled model that has these weights."""
    return next((name for name, m in MODELS.items() if fingerprint.startswith(m.fingerprint)), None)


def is_older(one: str, other: str) -> bool:
    """Whether both are numbered names of one line, and `other` came later."""
    line = [name for name, model in MODELS.items() if model.line == one.rpartition("-")[0]]
    return one in line and other in line[line.index(one) + 1 :]
