"""Everything that is trained, and so all that a model's file holds."""

from collections.abc import Mapping

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, PyTree

from entcoref.architectures.base import Architecture
from entcoref.config import NetworkConfig
from entcoref.detectors.base import Detector
from entcoref.encoder.adapter import Adapter
from entcoref.encoder.params import Pretrained
from entcoref.model.registry import ARCHITECTURES, DETECTORS, find
from entcoref.representation.mentions import UNKNOWN, MentionReader, Spans
from entcoref.representation.words import Marks, WordReader, Words

IN_ENCODER = "adapter.", "marks."
# Files keep the names that they were released with.
_STORED_NAMES = {
    "scorer.discourse_new.": "scorer.novelty.",
    "slots.representations": "slots.traces",
}


class Network(nnx.Module):
    def __init__(self, config: NetworkConfig, pretrained: Pretrained, rngs: nnx.Rngs) -> None:
        encoder, width = pretrained.config, pretrained.geometry.width
        if encoder.trained_layers:
            self.marks = Marks(width)  # added below the first trained layer
            self.adapter = Adapter(
                pretrained.shapes, encoder.trained_layers, encoder.lora_rank, rngs
            )
        self.words = WordReader(width, config.word_size, rngs)
        self.mentions = MentionReader(config, rngs)
        detector = find(config.detector, DETECTORS, Detector, "model.detector")
        linker = find(config.architecture, ARCHITECTURES, Architecture, "model.architecture")
        self.detector: Detector = (linker.own_detector or detector)(config, rngs)
        self.linker: Architecture = linker(config, rngs)

    def complete(self, words: Words, spans: Spans) -> Spans:
        """Find the ends of the spans that have only a head, and the heads of those without."""
        spans = self.detector.complete(words, spans)
        likely = spans._replace(valid=spans.valid & (spans.logit > 0))  # the others hide no head
        found = self.mentions.head_logits(words, likely).argmax(-1)
        return spans._replace(head=jnp.where(spans.head == UNKNOWN, found, spans.head))


def named_arrays(tree: PyTree) -> dict[str, Array]:
    """The arrays of a network, or of any tree, under names such as `words.project.kernel`."""
    return {_name(path): array for path, array in jax.tree.leaves_with_path(tree)}


def encoder_arrays(network: Network) -> dict[str, Array]:
    """Those of a network's arrays that change the encoder's output."""
    return {name: a for name, a in named_arrays(network).items() if name.startswith(IN_ENCODER)}


def with_arrays(tree: PyTree, arrays: Mapping[str, Array | np.ndarray]) -> PyTree:
    """A tree of the same shape that holds `arrays`. The inverse of `named_arrays`."""
    return jax.tree.map_with_path(lambda path, _: arrays[_name(path)], tree)


def _name(path: jax.tree_util.KeyPath) -> str:
    # How Flax wraps a parameter's array is no part of our format.
    name = jax.tree_util.keystr(path, simple=True, separator=".")
    for ours, stored in _STORED_NAMES.items():
        name = name.replace(ours, stored)
    return name.removesuffix(".value")
