"""The settings that a model is stored with. docs/training.md describes each key."""

from dataclasses import dataclass, field
from typing import Any, Literal

from entcoref.encoder.config import EncoderConfig
from entcoref.errors import ConfigError, ModelError
from entcoref.settings import setting, suggest

NEUTRAL = "neutral"
MOST_STYLES = 64

Trace = Literal["gru", "mean", "last", "noun", "name"]


@dataclass(frozen=True)
class NetworkConfig:
    """The `[model]` table: what is trained on top of the encoder."""

    architecture: str = "entity-gru"
    detector: str = "head"
    word_size: int = setting(384, 4)
    mention_size: int = setting(256, 4)
    pair_size: int = setting(64, 4)
    traces: tuple[Trace, ...] = ("gru", "mean", "last", "noun", "name")
    lexicon: bool = True
    novelty: bool = True
    options: dict[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.mention_size % 4:
            raise ConfigError("model.mention_size must be a multiple of 4")
        if not self.traces:
            raise ConfigError("model.traces needs at least one trace")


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


@dataclass(frozen=True)
class ModelConfig:
    """A model's `config.json`."""

    encoder: EncoderConfig
    model: NetworkConfig = NetworkConfig()
    decoding: DecodingConfig = DecodingConfig()
    styles: tuple[str, ...] = (NEUTRAL,)
    style: str = NEUTRAL
    language: str | None = None

    def style_index(self, style: str | None) -> int:
        """The row of a style's embedding; None is the model's default."""
        name = self.style if style is None else style
        if name not in self.styles:
            raise ModelError(f"this model has no style {name!r}; {suggest(str(name), self.styles)}")
        return self.styles.index(name)
