"""Which pretrained transformer reads the text, how much of it is trained, and how much it sees."""

from dataclasses import dataclass

from entcoref.errors import ConfigError
from entcoref.runtime.settings import setting

RANDOM = "random"


@dataclass(frozen=True)
class EncoderConfig:
    """The `[encoder]` table. docs/training.md describes each key."""

    name: str = "FacebookAI/roberta-base"
    revision: str | None = None
    layers: int = setting(8, 1)
    trained_layers: int = setting(0, 0)
    lora_rank: int = setting(16, 0)
    window: int = setting(512, 64, 8192)
    context: int = setting(48, 0)
    random_width: int = setting(64, 16)
    random_vocabulary: int = setting(8192, 16)

    def __post_init__(self) -> None:
        if self.trained_layers > self.layers:
            raise ConfigError(
                f"encoder.trained_layers is {self.trained_layers}, of only {self.layers} layers"
            )
        if self.context > self.window // 2:
            raise ConfigError("encoder.context can be at most half of encoder.window")
        if self.random_width % 16:
            raise ConfigError("encoder.random_width must be a multiple of 16")
