"""How far the discourse's layers may change the odds of the model's own scorer.

The layers are fitted mostly on books. The scorer knows better what a description or a pronoun means
in a short text, and whether a new name is that of something described.
"""

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from entcoref.architectures.entity_ranking.constraints import SETTLED
from entcoref.architectures.entity_ranking.discourse import Discourse, Record
from entcoref.architectures.entity_ranking.evidence import clashes, fits_of, staleness
from entcoref.cues.items import Cues, Sort
from entcoref.names.people import Fit

LONG = 512  # mentions in memory: more than a training text has
LEAST_SAY = 0.4  # on *he* and *she*
_MOST = {Sort.OTHER: 0.0, Sort.DESCRIPTION: 1.5, Sort.THIRD: 4.0}  # logits that may be added
_FREE = 99.0


def restrained(
    change: Float[Array, " slots"], sizes: Float[Array, " slots"], discourse: Discourse, cues: Cues
) -> Float[Array, " slots"]:
    """They have their full say on a long text, after a long gap, and on a clash of gender."""
    records, voices = discourse
    is_addressed = jnp.arange(len(sizes)) == voices.addressees[cues.voice]
    say = jnp.maximum(staleness(records, cues.now), (sizes.sum() / LONG - 1).clip(0, 1))
    say = jnp.where((sizes == 0) | clashes(records, cues) | cues.has("told"), 1, say)
    say = jnp.where(cues.sort == Sort.THIRD, jnp.maximum(say, is_addressed).clip(LEAST_SAY), say)
    say = jnp.where(jnp.isin(cues.sort, np.array([*_MOST])), say, 1)

    # Nothing but a name that fits draws a name to a thing, a group or one who has another name.
    fits = fits_of(records, cues)
    fitting = ((fits != Fit.UNRELATED) & (fits != Fit.CONFLICT)).any(0)
    is_other = (records.often("named") > 0) | (2 * records.often("person") < sizes)
    most = jnp.array([_MOST.get(each, _FREE) for each in Sort])[cues.sort]
    most = jnp.where((cues.sort == Sort.NAME) & is_other & ~fitting, 0, most)
    return say * jnp.minimum(change, most)


def conflict(records: Record, cues: Cues) -> Float[Array, " slots"]:
    """What `name_penalty` counts: doublings of how much oftener its names conflict than not."""
    signs = jnp.where(fits_of(records, cues) == Fit.CONFLICT, 1, -1)
    return jnp.log2(1 + (signs * records.forms.counts.T).sum(0).clip(0, SETTLED))
