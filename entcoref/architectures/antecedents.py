"""Choosing among earlier mentions: the decision, and entities from the links."""

from collections.abc import Iterable
from typing import Any, TypeVar

import jax
import numpy as np
from scipy.special import expit, softmax

from entcoref.config import DecodingConfig
from entcoref.representation.mentions import Mentions

T = TypeVar("T")

# One mention's candidate antecedents, and their logits against a dummy whose logit is 0.
Candidates = tuple[np.ndarray, np.ndarray]


def link_to_best(
    rows: Iterable[Candidates], decoding: DecodingConfig
) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's entity, named by its first mention, and the probability of that entity."""
    labels, scores = np.zeros(0, int), []
    for index, (candidates, logits) in enumerate(rows):
        if index == len(labels):
            labels = np.append(labels, np.arange(index, 2 * index + 1))
        chances = softmax(np.append(logits, 0) / decoding.temperature)
        score = chances[-1]
        if len(logits) and logits.max() > 0:
            entity = labels[candidates[logits.argmax()]]
            chance = chances[:-1][labels[candidates] == entity].sum()
            if chance >= decoding.link_threshold:
                labels[index], score = entity, chance
        scores.append(score)
    return labels[: len(scores)], np.array(scores)


def presence(mentions: Mentions, decoding: DecodingConfig) -> np.ndarray:
    """The detector's probability that each of these is a mention at all."""
    return expit(np.asarray(mentions.logit) / decoding.temperature)


def padded(tree: T, size: int) -> T:
    """Every array filled up with zeros to `size` rows."""

    def pad(array: Any) -> np.ndarray:
        return np.pad(array, [(0, size - len(array))] + [(0, 0)] * (array.ndim - 1))

    return jax.tree.map(pad, tree)


def block_size() -> int:
    """How many mentions are decided on in one call. An accelerator wants few, large calls."""
    return 128 if jax.default_backend() == "cpu" else 512


def document_size(count: int) -> int:
    """The few numbers of mentions that a whole document is padded to."""
    size = 4 * block_size()
    while size < count:
        size *= 4
    return size
