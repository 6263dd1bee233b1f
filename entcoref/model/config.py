"""The settings that a model is stored with. docs/training.md describes each key."""

from dataclasses import dataclass, field

from entcoref.config import NEUTRAL, DecodingConfig, NetworkConfig
from entcoref.encoder.config import EncoderConfig
from entcoref.errors import ModelError
from entcoref.runtime.settings import suggest


@dataclass(frozen=True)
class ModelConfig:
    """A model's `config.json`."""

    encoder: EncoderConfig
    model: NetworkConfig = field(default_factory=NetworkConfig)
    decoding: DecodingConfig = field(default_factory=DecodingConfig)
    styles: tuple[str, ...] = (NEUTRAL,)
    style: str = NEUTRAL
    language: str | None = None
    # Of a model for several languages: the style that each gets, where no style is asked for.
    languages: dict[str, str] = field(default_factory=dict)

    def style_index(self, style: str | None) -> int:
        """The row of an annotation style's embedding; None is the model's default."""
        name = self.style if style is None else style
        if name not in self.styles:
            raise ModelError(f"this model has no style {name!r}; {suggest(str(name), self.styles)}")
        return self.styles.index(name)
