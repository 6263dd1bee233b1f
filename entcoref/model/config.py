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
    schemes: tuple[str, ...] = (NEUTRAL,)
    scheme: str = NEUTRAL
    language: str | None = None
    # Of a model for several languages: the scheme that each gets, where no style is asked for.
    languages: dict[str, str] = field(default_factory=dict)

    def scheme_index(self, scheme: str | None) -> int:
        """The row of an annotation scheme's embedding; None is the model's default."""
        name = self.scheme if scheme is None else scheme
        if name not in self.schemes:
            raise ModelError(
                f"this model has no style {name!r}; {suggest(str(name), self.schemes)}"
            )
        return self.schemes.index(name)
