"""Filling frozen dataclasses from TOML or JSON, and refusing what does not fit."""

import dataclasses
import difflib
import math
import numbers
import types
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from entcoref.errors import ConfigError

T = TypeVar("T")
_NUMBERS = {int: numbers.Integral, float: numbers.Real}  # NumPy's too


def setting(default: Any, low: float, high: float = math.inf) -> Any:
    """A numeric field that must lie between `low` and `high`, both included."""
    return dataclasses.field(default=default, metadata={"range": (low, high)})


def fill(kind: type[T], values: Any, prefix: str = "") -> T:
    """Build `kind` from a table. `prefix` is the table's place, for messages."""
    if not isinstance(values, Mapping):
        raise ConfigError(f"{prefix.rstrip('.') or 'the config'} must be a table, not {values!r}")
    hints = get_type_hints(kind)
    for key in values:
        if key not in hints:
            known = [prefix + name for name in hints]
            raise ConfigError(f"unknown key {prefix + key!r}; {suggest(prefix + key, known)}")
    filled = {}
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        name = prefix + field.name
        if field.name in values:
            value = filled[field.name] = _convert(hints[field.name], values[field.name], name)
            low, high = field.metadata.get("range", (None, None))
            if None not in (low, value) and not low <= value <= high:
                wanted = f"{low} or more" if high == math.inf else f"from {low} to {high}"
                raise ConfigError(f"{name} must be {wanted}, not {value}")
            if value == math.inf:
                raise ConfigError(f"{name} must be finite")
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise ConfigError(f"{name} is missing")
    return kind(**filled)


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The second half of a message about an unknown name."""
    names = list(known)
    nearest = difflib.get_close_matches(wrong, names, n=1, cutoff=0.7)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"


def _convert(hint: Any, value: Any, name: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if dataclasses.is_dataclass(hint):
        return fill(hint, value, f"{name}.")  # type: ignore[arg-type]
    if origin is types.UnionType:  # only `X | None` occurs
        return None if value is None else _convert(arguments[0], value, name)
    if origin is Literal:
        if value not in arguments:
            raise ConfigError(f"{name} cannot be {value!r}; {suggest(str(value), arguments)}")
        return value
    if origin is tuple and isinstance(value, list | tuple):
        return tuple(_convert(arguments[0], item, name) for item in value)
    if origin is dict and isinstance(value, Mapping):
        return {key: _convert(arguments[1], item, f"{name}.{key}") for key, item in value.items()}
    if isinstance(value, _NUMBERS.get(hint, ())) and not isinstance(value, bool):
        return hint(value)
    if hint is Any or type(value) is hint:
        return value
    names = {int: "a whole number", float: "a number", bool: "true or false", str: "a string"}
    wanted = names.get(hint, "a list" if origin is tuple else "a table")
    raise ConfigError(f"{name} must be {wanted}, not {value!r}")
