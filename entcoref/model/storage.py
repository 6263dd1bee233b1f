"""A model on disk: its config, its weights and what it was trained on. Nothing is unpickled."""

import hashlib
import json
import os
import re
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import jax
import numpy as np
import safetensors.numpy
from flax import nnx
from safetensors import SafetensorError

from entcoref import pretrained as bundled
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights
from entcoref.encoder.hub import damaged, fetch
from entcoref.encoder.params import Pretrained, open_pretrained
from entcoref.errors import ConfigError, ModelError, warn
from entcoref.model.config import ModelConfig
from entcoref.model.discourse import DISCOURSE, bundled_discourse, read_discourse, write_discourse
from entcoref.model.migrations import migrated, migrated_config
from entcoref.model.network import Network, named_arrays, with_arrays
from entcoref.model.trained_on import RECORD, TrainedOn, read_record, write_record
from entcoref.runtime.files import replacing
from entcoref.runtime.settings import fill

FORMAT_VERSION = 2
CONFIG, WEIGHTS = "config.json", "model.safetensors"


@dataclass(frozen=True)
class Model:
    config: ModelConfig
    pretrained: Pretrained
    network: Network
    source: str | None = None  # a name that opens these weights again, from any folder
    trained_on: TrainedOn | None = None  # for a model on the Hub, see `load_record`
    own_discourse: DiscourseWeights | None = None  # those that were fitted over this model

    @property
    def discourse(self) -> DiscourseWeights:
        """A model without weights of its own for the discourse has the bundled ones."""
        return self.own_discourse or bundled_discourse()

    @cached_property
    def fingerprint(self) -> str:
        """Tells apart two models whose memories mean different things."""
        digest = hashlib.sha256()
        for _, array in sorted(named_arrays(self.network).items()):
            digest.update(np.asarray(array).tobytes())
        return digest.hexdigest()


def save_model(model: Model, folder: Path, *, half: bool = False) -> None:
    """Write a model. With `half` its weights take 16 bits each."""
    arrays = {name: np.asarray(array) for name, array in named_arrays(model.network).items()}
    if half:
        arrays = {
            name: array.astype(np.float16) if array.dtype == np.float32 else array
            for name, array in arrays.items()
        }
    folder.mkdir(parents=True, exist_ok=True)
    write_record(model.trained_on, folder)
    write_discourse(model.own_discourse, folder / DISCOURSE)
    with replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(safetensors.numpy.save(arrays))
    with replacing(folder / CONFIG) as scratch:
        stored = {"format_version": FORMAT_VERSION, **asdict(model.config)}
        scratch.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def load_model(name: str | os.PathLike[str]) -> Model:
    """Open a bundled model, a model's folder, or a model on the Hub. It starts no device."""
    folder, source = _locate(name)
    config, version = _read_config(folder / CONFIG)
    try:
        pretrained = open_pretrained(config.encoder)
        outline = jax.eval_shape(lambda: Network(config.model, pretrained, nnx.Rngs(0)))
    except ConfigError as error:
        raise ModelError(f"{folder / CONFIG}: {error}") from None
    try:
        stored = safetensors.numpy.load((folder / WEIGHTS).read_bytes())
    except SafetensorError as error:
        raise damaged(folder / WEIGHTS, error) from None
    wanted = named_arrays(outline)
    for key in sorted(wanted.keys() | stored.keys()):
        if key not in wanted or key not in stored or wanted[key].shape != stored[key].shape:
            raise ModelError(f"{folder / WEIGHTS} does not fit {CONFIG}: they differ on {key}")
        stored[key] = stored[key].astype(wanted[key].dtype)
        if not np.isfinite(stored[key]).all():
            raise damaged(folder / WEIGHTS, f"{key} is not finite")
    config = replace(config, encoder=pretrained.config)
    network = with_arrays(outline, migrated(stored, config.model, version))
    own = read_discourse(folder / DISCOURSE) if (folder / DISCOURSE).is_file() else None
    return Model(config, pretrained, network, source, read_record(folder), own)


def load_record(name: str | os.PathLike[str]) -> TrainedOn | None:
    """What a model was trained on, if it says.

    From the Hub the record is fetched here and not by `load_model`, which could not tell offline
    whether a model has one.
    """
    folder, source = _locate(name)
    if source not in bundled.MODELS and not Path(source).is_dir():
        from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

        try:
            fetch(source.partition("@")[0], folder.name, [RECORD])
        except ModelError as error:
            cause = error.__cause__  # the Hub's own answer that there is no such file is both
            if not (isinstance(cause, EntryNotFoundError) and isinstance(cause, HfHubHTTPError)):
                warn(f"it is not known what {name} was trained on: {error}")
    return read_record(folder)


def load_config(name: str | os.PathLike[str]) -> ModelConfig:
    """A model's settings, without its weights."""
    return _read_config(_locate(name)[0] / CONFIG)[0]


def _locate(name: str | os.PathLike[str]) -> tuple[Path, str]:
    """A model's folder, and its `Model.source`."""
    if not isinstance(name, str | os.PathLike):
        raise ModelError(f"a model is named by a string or a path, not {name!r}")
    known = bundled.newest() | {each: each for each in bundled.MODELS}
    folder = bundled.FOLDER / known[name] if name in known else Path(name)
    if folder.is_dir():
        for file in CONFIG, WEIGHTS:
            if not (folder / file).is_file():
                raise ModelError(f"{folder} is not a model folder: it has no {file}")
        return folder, known[name] if name in known else str(folder.resolve())
    choices = f"use {', '.join(bundled.newest())}, a model's folder or a Hub id"
    hub_id = isinstance(name, str) and re.fullmatch(r"(\w[\w.-]*/[\w.-]+)(?:@(\S+))?", name)
    if not hub_id or folder.parent.is_dir():
        raise ModelError(f"unknown model {str(name)!r}: {choices}")
    try:
        folder = fetch(hub_id[1], hub_id[2], (CONFIG, WEIGHTS), [DISCOURSE])
    except ModelError as error:
        raise ModelError(f"there is no folder {name}, and {error}") from None
    network = _read_config(folder / CONFIG)[0].model
    for part in network.architecture, network.detector:
        if ":" in part:
            raise ModelError(f"{name} would import {part}; if you trust it, load it from {folder}")
    return folder, f"{hub_id[1]}@{folder.name}"


def _read_config(path: Path) -> tuple[ModelConfig, int]:
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise damaged(path, error) from None
    version = stored.pop("format_version", None) if isinstance(stored, dict) else None
    if version is None:
        raise ModelError(f"{path} is not an entcoref model's config: it has no format_version")
    if version not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"{path} has format version {version}, and this release reads {FORMAT_VERSION}; "
            "upgrade entcoref"
        )
    try:
        return fill(ModelConfig, migrated_config(stored)), version
    except ConfigError as error:
        raise ModelError(f"{path}: {error}") from None
