"""From a Hugging Face checkpoint's names and layout to ours."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from entcoref.encoder.config import RANDOM, EncoderConfig
from entcoref.encoder.hub import damaged, fetch
from entcoref.encoder.modeling import Geometry
from entcoref.encoder.subwords import Subwords
from entcoref.errors import ModelError

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_DENSE = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "gather": ("attention.output.dense",),
    "expand": ("intermediate.dense",),
    "contract": ("output.dense",),
}
_NORMS = {"attention_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}


@dataclass(frozen=True)
class Pretrained:
    """An encoder as it was published. Weights are read on request, a layer at a time."""

    config: EncoderConfig  # with its revision pinned
    geometry: Geometry
    inner: int
    subwords: Subwords
    file: Path | None = None  # None for the random encoder
    first_position: int = 0

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each of a layer's weights."""
        width, inner = self.geometry.width, self.inner
        kernels = (3 * width, width), (width, width), (inner, width), (width, inner)
        shapes: dict[str, tuple[int, ...]] = {}
        for name, shape in zip(_DENSE, kernels, strict=True):
            shapes |= {f"{name}_kernel": shape, f"{name}_bias": shape[:1]}
        return shapes | {
            f"{name}_{part}": (width,) for name in _NORMS for part in ("scale", "bias")
        }

    def embeddings(self, mapped: bool = False) -> dict[str, Any]:
        """The weights of `Embeddings`. If `mapped`, a subword's row is read when it is used."""
        width, window = self.geometry.width, self.config.window
        if self.file is None:
            tables = {"subwords": (self.config.random_vocabulary, width)}
            tables["positions"] = (window, width)
            return _random(tables | {"norm_scale": (width,), "norm_bias": (width,)}, seed=0)
        positions = self._tensor("embeddings.position_embeddings.weight")[self.first_position :]
        only_type = self._tensor("embeddings.token_type_embeddings.weight")[0]
        return {
            "subwords": self._tensor("embeddings.word_embeddings.weight", mapped),
            "positions": positions[:window] + only_type,
            "norm_scale": self._tensor("embeddings.LayerNorm.weight"),
            "norm_bias": self._tensor("embeddings.LayerNorm.bias"),
        }

    def layer(self, index: int) -> dict[str, Any]:
        """The weights of one `Layer`."""
        if self.file is None:
            return _random(self.shapes, seed=index + 1)
        prefix, weights = f"encoder.layer.{index}.", {}
        for ours, theirs in _DENSE.items():
            for part, suffix in ("kernel", "weight"), ("bias", "bias"):
                blocks = [self._tensor(f"{prefix}{name}.{suffix}") for name in theirs]
                weights[f"{ours}_{part}"] = np.concatenate(blocks) if blocks[1:] else blocks[0]
        for ours, name in _NORMS.items():
            weights[f"{ours}_scale"] = self._tensor(f"{prefix}{name}.weight")
            weights[f"{ours}_bias"] = self._tensor(f"{prefix}{name}.bias")
        return weights

    def _tensor(self, name: str, mapped: bool = False) -> np.ndarray:
        # The first BERT checkpoints call a norm's weight and bias gamma and beta.
        older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        names = {prefix + each for prefix in ("", "bert.", "roberta.") for each in (name, older)}
        try:
            # Opened for each tensor, so that the pages read do not stay in memory beside our copy.
            with safe_open(str(self.file), framework="numpy") as file:
                for found in names.intersection(file.keys()):
                    if mapped and file.get_slice(found).get_dtype() == "F32":
                        return _mapped(Path(str(self.file)), found)
                    return file.get_tensor(found).astype(np.float32, copy=False)
        except SafetensorError as error:
            raise damaged(Path(str(self.file)), error) from None
        raise ModelError(f"{self.file} has no tensor {name}")


def _mapped(path: Path, name: str) -> np.ndarray:
    """A safetensors file is the length of its header, that header in JSON, and the numbers."""
    with path.open("rb") as file:
        entry = json.loads(file.read(int.from_bytes(file.read(8), "little")))[name]
        offset = file.tell() + entry["data_offsets"][0]
    return np.asarray(np.memmap(path, "<f4", "r", offset, tuple(entry["shape"])))


def open_pretrained(config: EncoderConfig) -> Pretrained:
    """Find the encoder in a folder, in the Hub's cache or on the Hub."""
    if config.name == RANDOM:
        width = config.random_width
        geometry = Geometry(width, heads=width // 64 if width % 64 == 0 else 2, epsilon=1e-5)
        return Pretrained(config, geometry, 4 * width, Subwords.hashed(config.random_vocabulary))
    folder = Path(config.name)
    if folder.is_dir():
        config = replace(config, name=str(folder.resolve()))
    else:
        folder = fetch(config.name, config.revision, _FILES)
        config = replace(config, revision=folder.name)
    for name in _FILES:
        if not (folder / name).is_file():
            raise ModelError(f"the encoder {config.name} has no {name}")
    try:
        theirs = json.loads((folder / "config.json").read_bytes())
        family = theirs["model_type"]
        if family not in ("bert", "roberta", "xlm-roberta") or theirs["hidden_act"] != "gelu":
            raise ModelError(f"{config.name} is a {family}; use a BERT, RoBERTa or XLM-R with GELU")
        if theirs.get("position_embedding_type", "absolute") != "absolute":
            raise ModelError(f"{config.name} has relative positions; use a BERT, RoBERTa or XLM-R")
        first = 0 if family == "bert" else theirs["pad_token_id"] + 1
        layers, positions = theirs["num_hidden_layers"], theirs["max_position_embeddings"] - first
        geometry = Geometry(
            theirs["hidden_size"], theirs["num_attention_heads"], theirs["layer_norm_eps"]
        )
        inner = theirs["intermediate_size"]
    except ValueError as error:
        raise damaged(folder / "config.json", error) from None
    except (KeyError, TypeError) as error:
        raise ModelError(f"{folder / 'config.json'} is no encoder's config: {error!r}") from None
    if config.layers > layers or config.window > positions:
        raise ModelError(
            f"{config.name} has {layers} layers and {positions} positions, but encoder.layers is "
            f"{config.layers} and encoder.window is {config.window}"
        )
    subwords = Subwords.from_file(folder / "tokenizer.json")
    return Pretrained(config, geometry, inner, subwords, folder / "model.safetensors", first)


def _random(shapes: dict[str, tuple[int, ...]], seed: int) -> dict[str, Any]:
    """Saved models rely on these numbers, and NumPy promises never to change `RandomState`'s."""
    rng = np.random.RandomState(seed)
    weights = {}
    for name, shape in shapes.items():
        if len(shape) == 2:
            spread = 0.005 if name == "positions" else 0.02
            weights[name] = rng.normal(0, spread, shape).astype(np.float32)
        else:
            weights[name] = np.full(shape, name.endswith("scale"), np.float32)
    return weights
