"""The model that a run starts from."""

from collections.abc import Sequence
from dataclasses import asdict

import jax
from flax import nnx

from entcoref.encoder.params import open_pretrained
from entcoref.errors import ConfigError
from entcoref.model.config import MOST_STYLES, NEUTRAL, ModelConfig
from entcoref.model.network import Network, named_arrays, with_arrays
from entcoref.model.storage import Model, load_model
from entcoref.settings import suggest
from entcoref.training.config import RunConfig


def first_model(config: RunConfig, styles: Sequence[str]) -> Model:
    """Fresh weights, or those of `train.init`. `styles` are those of the training corpora."""
    model = config.model
    if (model.architecture, model.detector) == ("entity-gru", "head") and model.options:
        raise ConfigError(f"model.options.{min(model.options)}: entity-gru has no options")
    start = None if config.train.init is None else load_model(config.train.init)
    known = tuple(dict.fromkeys([*(start.config.styles if start else [NEUTRAL]), *styles]))
    if len(known) > MOST_STYLES:
        raise ConfigError(f"a model has at most {MOST_STYLES} styles; let corpora share a style")
    style = config.data.style or (NEUTRAL if config.data.neutral else styles[0])
    if style not in known:
        raise ConfigError(f"data.style cannot be {style!r}; {suggest(style, known)}")
    pretrained = open_pretrained(config.encoder)
    language = config.data.language or (start.config.language if start else None)
    stored = ModelConfig(pretrained.config, config.model, config.decoding, known, style, language)
    if start is None:
        network = Network(config.model, pretrained, nnx.Rngs(config.seed))
        return Model(stored, pretrained, jax.device_get(network))
    return Model(stored, pretrained, _continued(start, stored))


def _continued(start: Model, config: ModelConfig) -> Network:
    """The weights of `start`, in which each new style begins as its default one."""
    for table in "encoder", "model":
        theirs, ours = (asdict(getattr(each, table)) for each in (start.config, config))
        for key in theirs.keys() - {"window", "context"}:
            if theirs[key] != ours[key]:
                raise ConfigError(f"{table}.{key} must stay {theirs[key]!r}, as in train.init")
    new, default = slice(len(start.config.styles), None), start.config.style_index(None)
    arrays = {
        name: array.at[new].set(array[default]) if name.endswith("marks.style") else array
        for name, array in named_arrays(start.network).items()
    }
    return with_arrays(start.network, arrays)
