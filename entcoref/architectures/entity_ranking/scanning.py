"""The loop of the scan. It reads a row in blocks, so that the memory is read once for each."""

from collections.abc import Callable
from typing import TypeVar

import jax
import jax.numpy as jnp
from jaxtyping import Array, Int

from entcoref.architectures.entity_ranking.memory import Memory
from entcoref.architectures.entity_ranking.scorer import Logits, Products, Scorer
from entcoref.representation.arrays import take
from entcoref.representation.mentions import Mentions

BLOCK = 16
R = TypeVar("R")
S = TypeVar("S")


def scan(
    scorer: Scorer,
    step: Callable[[S, Int[Array, ""], Logits], tuple[S, Int[Array, ""], R]],
    memory_of: Callable[[S], Memory],
    state: S,
    mentions: Mentions,
    results: R,
) -> tuple[S, R]:
    """Call `step` with each place up to the last valid one, and its logits against the memory.

    It gives the next state, the slot that it has written, and that place's part of `results`.
    """
    count = jnp.where(mentions.valid, jnp.arange(1, len(mentions.valid) + 1), 0).max()

    def block(number: Array, before: tuple[S, R]) -> tuple[S, R]:
        first = number * BLOCK
        query = scorer.query(take(mentions, jnp.minimum(first + jnp.arange(BLOCK), count - 1)))

        def one(at: Array, before: tuple[S, Products, R]) -> tuple[S, Products, R]:
            state, products, results = before
            logits = scorer.rank(*take((query, products), at), memory_of(state))
            state, slot, result = step(state, first + at, logits)
            renewed = scorer.products(query, take(memory_of(state).slots, slot[None]))
            products = jax.tree.map(
                lambda old, new: old.at[..., slot].set(new[..., 0]), products, renewed
            )
            results = jax.tree.map(lambda each, new: each.at[first + at].set(new), results, result)
            return state, products, results

        start = before[0], scorer.products(query, memory_of(before[0]).slots), before[1]
        state, _, results = jax.lax.fori_loop(0, jnp.minimum(count - first, BLOCK), one, start)
        return state, results

    return jax.lax.fori_loop(0, -(-count // BLOCK), block, (state, results))
