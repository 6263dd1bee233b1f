"""What a mention detector must do."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from flax import nnx
from jaxtyping import Array, Bool, Float, Int

from entcoref.config import NetworkConfig
from entcoref.document import Word
from entcoref.representation.mentions import Spans
from entcoref.representation.words import Words


class Coverage(NamedTuple):
    """How far a batch's annotation can be trusted, at each place of its `Words`.

    Where it is not complete, a detector must not learn from the marked mentions either: with
    nothing to set against them, it would take every word of such a text for a mention.
    """

    complete: Bool[Array, " places"]  # here, what is not marked is no mention
    empty: Int[Array, " places"]  # an empty node stands here: 1 a mention, 0 not; -1 there is none


class Detector(nnx.Module):
    """Finds mentions in three steps: score on the device, choose on the host, and complete."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        pass

    def scores(self, words: Words) -> Float[Array, "places channels"]:
        """Whatever `choose` needs to know of each word."""
        raise NotImplementedError

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        """The mentions of a window, from a row of `scores` a word, as indices of those rows.

        `words` are the same words under their indices in the document. A stream has none.
        """
        raise NotImplementedError

    def zeros(self, scores: np.ndarray, given: bool) -> np.ndarray:
        """The logit of a zero mention before each word: a `given` empty node, or a new one."""
        return np.full(len(scores), -np.inf, np.float32)

    def complete(self, words: Words, spans: Spans) -> Spans:
        """Fill in the ends that `choose` left UNKNOWN."""
        return spans

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        """The summed loss of finding exactly `spans`. Runs under jit."""
        raise NotImplementedError
