import re
from dataclasses import asdict, dataclass, field
from typing import Literal

import pytest

from entcoref.errors import ConfigError
from entcoref.runtime.settings import fill, setting


@dataclass(frozen=True)
class Inner:
    steps: int = setting(1, 1)
    rate: float = setting(0.5, 0, 1)
    scale: float = setting(1.0, 0)


@dataclass(frozen=True)
class Outer:
    name: str
    inner: Inner = Inner()
    mode: Literal["quick", "exact"] = "quick"
    tags: tuple[str, ...] | None = None
    tables: dict[str, Inner] = field(default_factory=dict)


def test_tables_lists_and_whole_numbers_take_their_declared_types():
    found = fill(Outer, {"name": "a", "tags": ["x"], "tables": {"t": {"rate": 1}}})
    assert found == Outer("a", tags=("x",), tables={"t": Inner(rate=1.0)})
    assert type(found.tables["t"].rate) is float
    assert fill(Outer, asdict(found)) == found


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"inner": {"step": 1}}, "unknown key 'inner.step'; did you mean 'inner.steps'?"),
        ({"zzz": 1}, "choose from name, inner"),
        ({"inner": 3}, "inner must be a table"),
        ({"inner": {"steps": 0}}, "inner.steps must be 1 or more"),
        ({"inner": {"steps": True}}, "inner.steps must be a whole number"),
        ({"inner": {"steps": 1.5}}, "inner.steps must be a whole number"),
        ({"inner": {"rate": float("nan")}}, "inner.rate must be from 0 to 1"),
        ({"inner": {"scale": float("inf")}}, "inner.scale must be finite"),
        ({"tables": {"t": {"rate": 2}}}, "tables.t.rate must be from 0 to 1"),
        ({"mode": "quik"}, "did you mean 'quick'?"),
        ({"tags": "x"}, "tags must be a list"),
        ({"tags": [1]}, "tags must be a string"),
    ],
)
def test_what_does_not_fit_is_named_with_its_place(values, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        fill(Outer, {"name": "a"} | values)


def test_a_key_without_a_default_is_needed():
    with pytest.raises(ConfigError, match="name is missing"):
        fill(Outer, {})
