"""From the encoder's subword states to one vector a word."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from entcoref.config import MOST_STYLES
from entcoref.encoder.modeling import States, dropout
from entcoref.encoder.subwords import CAPITALISED, CASES, UPPER
from entcoref.encoder.windows import Rows
from entcoref.representation.arrays import look_up

# Adam moves all weights alike, and an embedding must keep up with a whole row of a kernel.
EMBEDDING_GAIN = 8


class Words(NamedTuple):
    """A word stands in the place of its first subword. The other places have `key` 0."""

    vector: Float[Array, "*places size"]
    key: Int[Array, "*places"]
    position: Int[Array, "*places"]
    sentence: Int[Array, "*places"]
    speaker: Int[Array, "*places"]
    segment: Int[Array, "*places"]
    capital: Bool[Array, "*places"]

    def beside(self, places: Int[Array, " mentions"]) -> Bool[Array, "mentions places"]:
        """The words of the same sentence as each of these."""
        same = (self.segment == self.segment[places, None]) & (self.key != 0)
        return same & (self.sentence == self.sentence[places, None])


class Marks(nnx.Module):
    """Learnt vectors for a word's letter case and for the corpus whose conventions are wanted."""

    def __init__(self, size: int) -> None:
        self.case = nnx.Param(jnp.zeros((CASES, size)))
        self.style = nnx.Param(jnp.zeros((MOST_STYLES, size)))

    def __call__(self, rows: Rows) -> States:
        return look_up(self.case[...], rows.case) + look_up(self.style[...], rows.style)

    def on_host(self, rows: Rows) -> np.ndarray:
        return np.asarray(self.case[...])[rows.case] + np.asarray(self.style[...])[rows.style]


class WordReader(nnx.Module):
    """A word is its first and last subword, projected."""

    def __init__(self, width: int, size: int, rngs: nnx.Rngs) -> None:
        self.project = nnx.Linear(2 * width, size, rngs=rngs)
        self.marks = Marks(size)

    def __call__(
        self, states: States, rows: Rows, key: PRNGKeyArray | None = None, rate: float = 0.0
    ) -> Words:
        before, after = (None, None) if key is None else jax.random.split(key)
        # A few of RoBERTa's dimensions are thirty times the rest, and would drown them.
        states = dropout(jnp.arcsinh(states), before, rate)
        last = jax.vmap(lambda row, ahead: row[jnp.arange(len(row)) + ahead])(states, rows.last)
        hidden = self.project(jnp.concatenate([states, last], -1)) + EMBEDDING_GAIN * self.marks(
            rows
        )
        vector = dropout(jax.nn.gelu(hidden), after, rate)
        capital = (rows.case == CAPITALISED) | (rows.case == UPPER)
        return Words(
            vector, rows.key, rows.word, rows.sentence, rows.speaker, rows.segment, capital
        )
