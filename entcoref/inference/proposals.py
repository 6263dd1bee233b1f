"""Which spans of a window go to the linker, when the model has to find them."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from entcoref.document import Word
from entcoref.model.storage import Model
from entcoref.representation.annotation import joined
from entcoref.representation.mentions import UNKNOWN, Spans


def propose(
    model: Model,
    scores: np.ndarray,
    *,
    add_zeros: bool,
    empties: Sequence[tuple[int, int]] = (),
    words: Mapping[int, Word] | None = None,
) -> Spans:
    """Overt mentions, those of the `empties` (word, which there) that refer, and new zeros."""
    detector, decoding = model.network.detector, model.config.decoding
    chance = decoding.mention_threshold
    threshold = math.log(chance / (1 - chance))
    parts = [detector.choose(scores, threshold, words)]
    anchors, numbers = np.array(empties, np.int32).reshape(-1, 2).T
    parts.append(_zeros(anchors, numbers, detector.zeros(scores, given=True), threshold))
    if add_zeros:
        free = np.delete(np.arange(len(scores)), anchors)
        parts.append(_zeros(free, np.ones_like(free), detector.zeros(scores, False), threshold))
    return joined(parts)


def _zeros(anchors: np.ndarray, numbers: np.ndarray, logits: np.ndarray, threshold: float) -> Spans:
    kept = logits[anchors] > threshold
    at = anchors[kept]
    unknown = np.full_like(at, UNKNOWN)
    return Spans(at, at, unknown, numbers[kept], np.zeros_like(at), logits[at], at >= 0)
