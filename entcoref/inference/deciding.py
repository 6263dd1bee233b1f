"""What is compiled after the encoder: from spans to mentions, and from those to decisions."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax.tree_util import Partial
from jaxtyping import Array, PyTree

from entcoref.architectures.base import Decision, IncrementalArchitecture
from entcoref.architectures.entity_ranking.following import Items
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights
from entcoref.config import DecodingConfig
from entcoref.encoder.products import true_f32
from entcoref.inference.tracing import in_traces, trace_kept
from entcoref.model.network import Network
from entcoref.representation.arrays import Floats, Ints, take
from entcoref.representation.mentions import UNKNOWN, Mentions, Spans, Traits
from entcoref.representation.words import Words

T = TypeVar("T")


@in_traces
class Found(NamedTuple):
    """A window's mentions in text order. Positions count a document's overt words."""

    candidate: Ints  # an index into the spans that were proposed
    head: Ints
    first: Ints
    last: Ints
    zero: Ints
    traits: Traits
    presence: Floats  # the probability that this is a mention
    decision: Decision | None  # from an incremental architecture
    mentions: Mentions | None  # for the architectures that decide once they have seen them all


@partial(jax.jit, static_argnames="decoding")
@trace_kept("decoding")
@true_f32()
def decide(
    network: Partial,
    state: PyTree,
    words: Words,
    rows: Array,
    spans: Spans,
    decoding: DecodingConfig,
) -> tuple[PyTree, Array, Found]:
    """With `decoding.discourse`, the mentions are only described, and left for `follow`."""
    return _in_lanes(partial(_decide_lane, network(), decoding), state, take(words, rows), spans)


@partial(jax.jit, static_argnames="decoding")
@trace_kept("decoding")
@true_f32()
def follow(
    linker: Partial,
    weights: DiscourseWeights,
    state: PyTree,
    items: Items,
    decoding: DecodingConfig,
) -> tuple[PyTree, Decision]:
    """The scan with the discourse, over a window of each lane. Without a state, the texts begin."""

    def lane(state: PyTree, items: Items) -> tuple[PyTree, Decision]:
        state = linker().initial_state(len(items.cues.sort), True) if state is None else state
        return linker().follow(state, items, weights, decoding)

    return _in_lanes(lane, state, items)


def _in_lanes(function: Callable[..., T], *arguments: PyTree) -> T:
    """One lane runs without vmap, so that its padding is skipped and not scored."""
    if len(jax.tree.leaves(arguments)[0]) > 1:
        return jax.vmap(function)(*arguments)
    return take(function(*take(arguments, 0)), None)


def _decide_lane(
    network: Network, decoding: DecodingConfig, state: PyTree, words: Words, spans: Spans
) -> tuple[PyTree, Array, Found]:
    guessed = (spans.first == UNKNOWN) & (spans.zero == 0)
    spans = _untangled(network.complete(words, spans), guessed)
    order = jnp.lexsort((-spans.last, spans.zero, spans.zero == 0, spans.first, ~spans.valid))
    spans = take(spans, order)
    mentions, traits = network.mentions(words, spans)
    decision = None
    if isinstance(network.linker, IncrementalArchitecture) and not decoding.discourse:
        state = network.linker.initial_state(len(order)) if state is None else state
        state, decision = network.linker.step(state, mentions, decoding)
    head, first, last = (words.position[place] for place in spans[:3])
    chosen = Traits(mentions.kind, traits.number.argmax(-1), traits.type.argmax(-1))
    presence = jax.nn.sigmoid(spans.logit / decoding.temperature)
    kept = None if decision else network.linker.describe(network.detector, words, spans, mentions)
    found = Found(order, head, first, last, spans.zero, chosen, presence, decision, kept)
    return state, spans.valid.sum(), found


def _untangled(spans: Spans, guessed: Array) -> Spans:
    """A guessed span that crosses a surer one shrinks to its head, and one that repeats it goes.

    Both words of *Mr. Bennet* may claim to be its head. That is one mention, and *Mr.* is none.
    """
    order = jnp.arange(len(guessed))
    surer = spans.logit > spans.logit[:, None]
    surer |= (spans.logit == spans.logit[:, None]) & (order < order[:, None])
    rivals = surer & spans.valid & (spans.zero == 0) & guessed[:, None]
    first, last = spans.first[:, None], spans.last[:, None]
    crossing = (first < spans.first) & (spans.first <= last) & (last < spans.last)
    shrinks = (rivals & (crossing | crossing.T)).any(-1)
    first, last = (jnp.where(shrinks, spans.head, end) for end in (spans.first, spans.last))
    repeats = (rivals & (first == first[:, None]) & (last == last[:, None])).any(-1)
    return spans._replace(first=first, last=last, valid=spans.valid & ~repeats)
