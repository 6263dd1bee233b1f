"""The `[model]` and `[decoding]` tables. docs/training.md describes each key."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from entcoref.errors import ConfigError
from entcoref.runtime.settings import fill, setting

NEUTRAL = "neutral"
MOST_STYLES = 64

T = TypeVar("T")
Representation = Literal["gru", "mean", "last", "noun", "name"]


@dataclass(frozen=True)
class NetworkConfig:
    """The `[model]` table: what is trained on top of the encoder."""

    architecture: str = "entity-gru"
    detector: str = "head"
    word_size: int = setting(384, 4)
    mention_size: int = setting(256, 4)
    pair_size: int = setting(64, 4)
    representations: tuple[Representation, ...] = ("gru", "mean", "last", "noun", "name")
    lexicon: bool = True
    discourse_new_prior: bool = True
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    kept_mentions: bool = False

    def __post_init__(self) -> None:
        if self.mention_size % 4:
            raise ConfigError("model.mention_size must be a multiple of 4")
        if not self.representations:
            raise ConfigError("model.representations needs at least one")


@dataclass(frozen=True)
class DecodingConfig:
    """The `[decoding]` table: what can change without training again."""

    slots: int = setting(512, 2, 65536)
    mention_threshold: float = setting(0.5, 0.01, 0.99)
    link_threshold: float = setting(0.0, 0, 1)
    merge_threshold: float = setting(0.9, 0, 1)
    name_penalty: float = setting(4.0, 0)
    name_bonus: float = setting(1.0, 0)
    gender_penalty: float = setting(1.5, 0)
    gender_bonus: float = setting(2.0, 0)
    temperature: float = setting(1.0, 0.01)
    discourse: bool = False


# `[model.options]` belongs to the architecture, and its table `detector` to the detector.


def linker_options(kind: type[T], config: NetworkConfig) -> T:
    return fill(kind, _own(config), "model.options.")


def detector_options(kind: type[T], config: NetworkConfig) -> T:
    return fill(kind, config.options.get("detector", {}), "model.options.detector.")


def refuse_linker_options(config: NetworkConfig) -> None:
    if given := _own(config):
        raise ConfigError(f"model.options.{min(given)}: {config.architecture} has no options")


def refuse_detector_options(config: NetworkConfig) -> None:
    if config.options.get("detector"):
        raise ConfigError(f"model.options.detector: {config.detector} has no options")


def _own(config: NetworkConfig) -> dict[str, Any]:
    return {key: config.options[key] for key in config.options if key != "detector"}
