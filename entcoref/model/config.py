"""The settings that a model is stored with. docs/training.md describes each key."""

from dataclasses import dataclass

from entcoref.config import NEUTRAL, DecodingConfig, NetworkConfig
from entcoref.encoder.config import EncoderConfig
from entcoref.errors import ModelError
from entcoref.settings import suggest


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
