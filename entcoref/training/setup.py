"""The model that a run starts from."""

from collections import UserDict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

import jax
import jax.numpy as jnp
from flax import nnx

from entcoref.architectures.base import Architecture
from entcoref.config import MOST_STYLES, NEUTRAL, NetworkConfig
from entcoref.encoder.params import Pretrained, open_pretrained
from entcoref.errors import ConfigError, warn
from entcoref.model.config import ModelConfig
from entcoref.model.network import Network, named_arrays, with_arrays
from entcoref.model.registry import ARCHITECTURES, find
from entcoref.model.storage import Model, load_model
from entcoref.runtime.settings import suggest
from entcoref.text.languages import base_language
from entcoref.training.config import RunConfig


def first_model(
    config: RunConfig, styles: Sequence[str], languages: Sequence[str | None] = ()
) -> Model:
    """Fresh weights, or those of `train.init`. The lists have an item for each corpus."""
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
    _warn_of_unread_options(model, pretrained)
    linker = find(model.architecture, ARCHITECTURES, Architecture, "model.architecture")
    if config.train.carry and linker.own_detector:
        raise ConfigError(f"{model.architecture} does not take train.carry")
    if config.train.carry and config.train.pieces > 1:
        raise ConfigError(
            "train.carry reads pieces one after another: use train.accumulate, not pieces"
        )
    language = config.data.language or (start.config.language if start else None)
    suited: dict[str, str] = {}  # the style of each language's first corpus
    for tag, each in zip(languages, styles, strict=False):
        if code := base_language(tag):
            suited.setdefault(code, each)
    if len(suited) < 2 or language or config.data.style:
        suited = {}
    tables = pretrained.config, config.model, config.decoding
    stored = ModelConfig(*tables, known, style, language, suited)
    if start is None:
        network = Network(config.model, pretrained, nnx.Rngs(config.seed))
        return Model(stored, pretrained, jax.device_get(network))
    return Model(stored, pretrained, _continued(start, stored, pretrained))


class _Watched(UserDict[str, Any]):
    """A table that knows which of its keys were read."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.data = {
            k: _Watched(v) if k == "detector" and isinstance(v, dict) else v
            for k, v in table.items()
        }
        self.read: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        self.read.add(key)
        return self.data[key]

    def unread(self, prefix: str) -> Iterator[str]:
        for key, value in self.data.items():
            if isinstance(value, _Watched):
                yield from value.unread(f"{prefix}{key}.")
            elif key not in self.read:
                yield prefix + key


def _warn_of_unread_options(config: NetworkConfig, pretrained: Pretrained) -> None:
    """Anyone's architecture may have options, so only building it shows which it knows."""
    if not config.options:
        return
    options: Any = _Watched(config.options)
    jax.eval_shape(lambda: bool(Network(replace(config, options=options), pretrained, nnx.Rngs(0))))
    for key in options.unread("model.options."):
        warn(f"{key} is unknown: neither {config.architecture} nor its detector reads it")


def _continued(start: Model, config: ModelConfig, pretrained: Pretrained) -> Network:
    """The weights of `start`, in which each new style begins as its default one."""
    for table in "encoder", "model":
        theirs, ours = (asdict(getattr(each, table)) for each in (start.config, config))
        for key in theirs.keys() - {"window", "context", "kept_mentions"}:
            if theirs[key] != ours[key]:
                raise ConfigError(f"{table}.{key} must stay {theirs[key]!r}, as in train.init")
    new, default = slice(len(start.config.styles), None), start.config.style_index(None)
    arrays = {
        name: jnp.asarray(array).at[new].set(array[default])
        if name.endswith("marks.style")
        else array
        for name, array in named_arrays(start.network).items()
    }
    outline = jax.eval_shape(lambda: Network(config.model, pretrained, nnx.Rngs(0)))
    added = {
        name: jnp.zeros(a.shape) for name, a in named_arrays(outline).items() if name not in arrays
    }
    return with_arrays(outline, arrays | added)
