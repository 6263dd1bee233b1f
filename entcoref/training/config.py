"""A training run's TOML file. docs/training.md describes each key."""

import tomllib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.encoder.config import EncoderConfig
from entcoref.errors import ConfigError
from entcoref.model.migrations import migrated_config
from entcoref.model.storage import load_config
from entcoref.runtime.settings import fill, setting

FORMAT_VERSION = 2
INHERITED = ("encoder", "model", "decoding")  # the tables that `train.init` supplies


@dataclass(frozen=True)
class VariationConfig:
    """A `[data.corpus.NAME.vary]` table: the share of versions that get each variation."""

    versions: int = setting(4, 1)
    names: float = setting(0.0, 0, 1)
    lower_case: float = setting(0.0, 0, 1)
    terms: float = setting(0.0, 0, 1)
    we: float = setting(0.0, 0, 1)


@dataclass(frozen=True)
class CorpusConfig:
    """A `[data.corpus.NAME]` table."""

    weight: float = setting(1.0, 0.001)
    style: str | None = None
    partial: bool = False
    swap_gender: float | None = setting(None, 0, 1)
    excerpts: float = setting(0.0, 0)
    head_words: tuple[str, ...] = ()
    counterfactuals: float = setting(0.0, 0)
    genres: tuple[str, ...] = ()
    teacher_words: int = setting(0, 0)
    non_speakers: tuple[str, ...] | None = None
    vary: VariationConfig | None = None
    singletons: bool | None = None
    piece_words: int | None = setting(None, 100)


@dataclass(frozen=True)
class DataConfig:
    """The `[data]` table."""

    corpora: tuple[str, ...] = ()
    corpus: dict[str, CorpusConfig] = field(default_factory=dict)
    dev: tuple[str, ...] | None = None
    dev_documents: int = setting(0, 0)
    lenient: bool = False
    style: str | None = None
    language: str | None = None
    templates: int = setting(0, 0)
    winogrande: str | None = None
    teacher: str | None = None
    teacher_texts: tuple[str, ...] = ()
    neutral: float = setting(0.0, 0, 1)
    swap_gender: float = setting(0.0, 0, 1)
    drop_speakers: float = setting(0.3, 0, 1)
    drop_rare_entities: float = setting(0.2, 0, 1)
    mistakes: float = setting(0.04, 0, 0.5)


@dataclass(frozen=True)
class TrainConfig:
    """The `[train]` table."""

    init: str | None = None
    steps: int = setting(3000, 1)
    rows: int = setting(4, 1)
    mentions_per_row: int = setting(128, 8)
    carry: int = setting(0, 0)
    pieces: int = setting(1, 1)
    accumulate: int = setting(1, 1)
    learning_rate: float = setting(1e-3, 0)
    encoder_learning_rate: float = setting(5e-4, 0)
    warmup: float = setting(0.05, 0, 1)
    weight_decay: float = setting(0.01, 0)
    dropout: float = setting(0.2, 0, 0.9)
    encoder_dropout: float = setting(0.1, 0, 0.9)
    average: float = setting(0.0, 0, 0.99999)
    precision: Literal["auto", "f32", "bf16"] = "auto"
    remat: bool = False
    cache_gb: float = setting(4.0, 0)
    half: bool = False
    log_every: int = setting(20, 1)
    checkpoint_every: int = setting(200, 1)
    eval_every: int = setting(1000, 1)
    cache_folder: str | None = None
    cache_precision: Literal["auto", "int8"] = "auto"


@dataclass(frozen=True)
class RunConfig:
    format_version: int = setting(FORMAT_VERSION, 1, FORMAT_VERSION)
    seed: int = setting(0, 0, 2**31 - 1)
    encoder: EncoderConfig = field(default_factory=EncoderConfig)
    model: NetworkConfig = field(default_factory=NetworkConfig)
    decoding: DecodingConfig = field(default_factory=DecodingConfig)
    data: DataConfig = field(default_factory=DataConfig)
    train: TrainConfig = field(default_factory=TrainConfig)


def read_config(path: Path, overrides: Iterable[str] = ()) -> RunConfig:
    """Read a TOML file, and apply `KEY=VALUE` overrides."""
    values = read_toml(path, overrides)
    try:
        return run_config(values)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def run_config(values: dict[str, Any]) -> RunConfig:
    """A run that starts from a model takes the tables that describe it from that model."""
    values = migrated_config(values)
    config = fill(RunConfig, values)
    if config.train.init is None:
        return config
    start = asdict(load_config(config.train.init))
    tables = {name: start[name] | values.get(name, {}) for name in INHERITED}
    return fill(RunConfig, values | tables)


def read_toml(path: Path, overrides: Iterable[str] = ()) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path} is not TOML in UTF-8: {error}") from None
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals:
            raise ConfigError(f"--set {override}: write KEY=VALUE, such as train.steps=100")
        *tables, name = key.strip().split(".")
        table = values
        for each in tables:
            table = table.setdefault(each, {})
            if not isinstance(table, dict):
                raise ConfigError(f"--set {override}: {each} is not a table")
        try:
            table[name] = tomllib.loads(f"value = {text}")["value"]
        except ValueError:
            table[name] = text  # the shell has taken a string's quotes
    return values
