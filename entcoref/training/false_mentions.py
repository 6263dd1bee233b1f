"""The detector's own mistakes, put among the gold mentions for the linker to refuse."""

import jax
import jax.numpy as jnp

from entcoref.architectures.base import NONE, Gold
from entcoref.representation.arrays import take
from entcoref.representation.mentions import Mentions, Spans
from entcoref.representation.words import Words


def interleaved(
    words: Words, spans: Spans, mentions: Mentions, gold: Gold, wrong: Spans, false: Mentions
) -> tuple[Mentions, Gold]:
    """Both in text order. `mentions` and `gold` may begin with carried ones, which have no span."""
    count, carried = len(gold.entity), len(gold.entity) - len(spans.head)
    theirs, ours = words.segment[spans.first], words.segment[wrong.first, None]
    beside = (theirs == ours) & spans.valid
    before = (spans.valid & (theirs < ours)) | (beside & (spans.first < wrong.first[:, None]))
    neighbour = take(gold, carried + beside.argmax(-1))
    alone, none = NONE - 1 - jnp.arange(len(beside)), jnp.full(len(beside), NONE)
    labels = neighbour._replace(
        entity=alone, slot_entity=alone, scored=none < 0, previous=none, counterfactual=none
    )
    false = false._replace(valid=false.valid & beside.any(-1))
    both = jax.tree.map(lambda *two: jnp.concatenate(two), (mentions, gold), (false, labels))
    order = jnp.argsort(jnp.append(jnp.arange(count), carried + before.sum(-1) - 0.5))
    mentions, gold = take(both, order)
    moved = jnp.append(jnp.argsort(order), NONE)  # so that NONE stays NONE
    return mentions, gold._replace(
        previous=moved[gold.previous], counterfactual=moved[gold.counterfactual], real=order < count
    )
