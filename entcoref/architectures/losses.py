"""The loss that ranking architectures share."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from entcoref.representation.mentions import IMPOSSIBLE


def ranking_losses(
    logits: Float[Array, "mentions candidates"], right: Bool[Array, "mentions candidates"]
) -> Float[Array, " mentions"]:
    """Minus the log of the probability of all right antecedents, or of the dummy if none is."""
    logits = jnp.column_stack([logits, jnp.zeros(len(logits))])
    wanted = jnp.column_stack([right, ~right.any(-1)])
    all_right = jax.nn.logsumexp(jnp.where(wanted, logits, IMPOSSIBLE), -1)
    return jax.nn.logsumexp(logits, -1) - all_right
