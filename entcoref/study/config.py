"""A comparison's TOML file: a training config and a `[compare]` table. See docs/comparing.md."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from entcoref.architectures.base import Architecture
from entcoref.detectors.base import Detector
from entcoref.errors import ConfigError, warn
from entcoref.model.registry import ARCHITECTURES, DETECTORS, find
from entcoref.runtime.settings import fill, setting, suggest
from entcoref.training.config import RunConfig, read_toml, run_config

Given = Literal["gold", "predicted"]


@dataclass(frozen=True)
class ViewConfig:
    """A `[compare.corpus.NAME]` table: the documents to score, and how they are cut."""

    source: str | None = None
    split: Literal["train", "dev", "test"] = "dev"
    style: str | None = None
    documents: int = setting(0, 0)
    first_words: int = setting(0, 0)
    main_entities: int = setting(0, 0)
    pieces: int = setting(0, 0)
    mentions: tuple[Given, ...] | None = None


@dataclass(frozen=True)
class CompareConfig:
    """The `[compare]` table."""

    systems: tuple[str, ...]
    system: dict[str, dict[str, Any]] = field(default_factory=dict)
    seeds: tuple[int, ...] | None = None
    corpora: tuple[str, ...] | None = None
    corpus: dict[str, ViewConfig] = field(default_factory=dict)
    mentions: tuple[Given, ...] = ("gold", "predicted")
    first_words: int = setting(0, 0)
    mentions_from: str | None = None
    lengths: tuple[int, ...] = (500, 1000, 2000, 4000, 8000, 16000, 32000)
    jobs: int = setting(1, 1)

    def __post_init__(self) -> None:
        for key in "systems", "seeds", "corpora", "mentions":
            _check_list(getattr(self, key), f"compare.{key}")
        if any(words < 1 for words in self.lengths):
            raise ConfigError("compare.lengths are numbers of words, each 1 or more")
        if self.mentions_from not in (None, *self.systems):
            hint = suggest(str(self.mentions_from), self.systems)
            raise ConfigError(f"compare.mentions_from must be one of compare.systems; {hint}")


@dataclass(frozen=True)
class System:
    """One line of the report, with a run for each seed."""

    name: str
    overrides: dict[str, Any]
    runs: tuple[RunConfig, ...]
    own_mentions: bool
    end_to_end: bool  # its architecture has no separate detector


@dataclass(frozen=True)
class _Extras:
    """The keys of a `[compare.system.NAME]` table that are not overrides."""

    seeds: tuple[int, ...] | None = None
    own_mentions: bool | None = None


@dataclass(frozen=True)
class Study:
    base: RunConfig
    compare: CompareConfig
    systems: tuple[System, ...]


def read_study(path: Path, overrides: Iterable[str] = ()) -> Study:
    """Read a TOML file, and apply `KEY=VALUE` overrides."""
    values = read_toml(path, overrides)
    try:
        compare = fill(CompareConfig, values.pop("compare", {}), "compare.")
        base = run_config(values)
        if "seed" in values and compare.seeds:
            raise ConfigError("seed has no effect beside compare.seeds; set compare.seeds=[...]")
        seeds = compare.seeds or (base.seed,)
        systems = tuple(_system(name, compare, values, base, seeds) for name in compare.systems)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None
    unlisted = [f"compare.system.{name}" for name in compare.system if name not in compare.systems]
    if compare.corpora:
        unlisted += [f"compare.corpus.{n}" for n in compare.corpus if n not in compare.corpora]
    if unlisted:
        warn(f"{path}: not listed, and so left out: {', '.join(unlisted)}")
    return Study(base, compare, systems)


def _system(
    name: str,
    compare: CompareConfig,
    values: dict[str, Any],
    base: RunConfig,
    seeds: tuple[int, ...],
) -> System:
    overrides = dict(compare.system.get(name, {}))
    own_keys = {key: overrides.pop(key) for key in ("seeds", "own_mentions") if key in overrides}
    if name in ARCHITECTURES or ":" in name or name not in compare.system:
        values = _merged(values, {"model": {"architecture": name}})
    try:
        extras = fill(_Extras, own_keys)
        _check_list(extras.seeds, "seeds")
        if "seed" in overrides:
            raise ConfigError("write seeds = [...], not seed")
        values = _merged(values, overrides)
        runs = [run_config(values | {"seed": seed}) for seed in extras.seeds or seeds]
        model = runs[0].model
        linker = find(model.architecture, ARCHITECTURES, Architecture, "model.architecture")
        find(model.detector, DETECTORS, Detector, "model.detector")
    except ConfigError as error:
        raise ConfigError(f"system {name!r}: {error}") from None
    own, end_to_end = extras.own_mentions, linker.own_detector is not None
    if own is None:
        own = (
            end_to_end
            or model.detector != base.model.detector
            or runs[0].decoding.mention_threshold != base.decoding.mention_threshold
        )
    # No run is scored while it trains.
    runs = [replace(run, data=replace(run.data, dev=(), dev_documents=0)) for run in runs]
    return System(name, overrides, tuple(runs), own, end_to_end)


def _merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(below)
    for key, value in above.items():
        tables = isinstance(value, Mapping) and isinstance(below.get(key), Mapping)
        merged[key] = _merged(below[key], value) if tables else value
    return merged


def _check_list(items: tuple[object, ...] | None, key: str) -> None:
    if items is not None and not items:
        raise ConfigError(f"{key} is empty")
    if items and len(set(items)) < len(items):
        raise ConfigError(f"{key} has {max(items, key=items.count)!r} twice")
