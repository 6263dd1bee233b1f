"""The compiled part of resolving: windows to words, and spans to decisions."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.tree_util import Partial
from jaxtyping import Array, PyTree

from entcoref.architectures.base import Decision, IncrementalArchitecture
from entcoref.config import DecodingConfig
from entcoref.encoder import int8
from entcoref.encoder.adapter import merged
from entcoref.encoder.int8 import Int8Encoder
from entcoref.encoder.modeling import States, Weights, in_precision
from entcoref.encoder.products import true_f32
from entcoref.encoder.running import (
    HALF_ROW,
    Frozen,
    FrozenLayers,
    choose_precision,
    padded_length,
    run_layers,
)
from entcoref.encoder.windows import Place, Rows, Window, lay_out, pack
from entcoref.errors import ConfigError
from entcoref.inference.memories import Memories, within
from entcoref.inference.tracing import flattened, in_traces, trace_kept
from entcoref.model.network import Network
from entcoref.model.storage import Model
from entcoref.pretrained import MODELS
from entcoref.representation.annotation import joined, placed
from entcoref.representation.arrays import Floats, Ints, take
from entcoref.representation.mentions import UNKNOWN, Mentions, Spans, Traits
from entcoref.representation.words import Words
from entcoref.runtime.backend import start_jax
from entcoref.runtime.forks import refuse_if_forked
from entcoref.runtime.threads import available_cores, thread_limit

SHORT = 64  # mentions. A text that begins with no more is worth a compilation of its own


class Encoded(NamedTuple):
    """A window that the device has been asked to encode, and where in its batch it lies."""

    window: Window
    place: Place
    batch: Future[tuple[Words, Array]]  # its words, and the detector's scores

    def scores(self) -> np.ndarray:
        """The detector's scores, a row for each word. Waits for the device."""
        scores = np.asarray(self.batch.result()[1])
        return scores[self.place.row, self.place.offset + self.window.starts]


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


class _Weights(NamedTuple):
    frozen: Frozen | None
    trained: list[Weights]
    network: Network
    int8: Int8Encoder | None = None  # in place of all layers


class Engine:
    """Reads windows in `lanes`: a lane is one document's place in a batch of states."""

    def __init__(
        self, model: Model, precision: str, frozen: Frozen | None = None, threads: int | None = None
    ) -> None:
        self.model, self._precision, self._given, self._threads = model, precision, frozen, threads
        if model.config.decoding.discourse and not model.network.linker.takes_priors:
            raise ConfigError("decoding.discourse needs entity-gru or entity-mean")
        self._weights: _Weights | None = None
        self._latest: Future[tuple[Words, Array]] | None = None  # to be encoded in 8 bits
        self._starting = threading.Lock()

    @property
    def weights(self) -> "_Weights":
        """The device is started for the first text and no sooner, so that a process can fork."""
        refuse_if_forked()
        with self._starting:
            self._weights = self._weights or self._start()
            return self._weights

    @cached_property
    def platform(self) -> str:
        """`cpu`, `gpu` or `tpu`. To find out, JAX is started."""
        start_jax(self._threads)
        return jax.default_backend()

    @cached_property
    def _overlaps(self) -> bool:
        """Whether Python goes on while the encoder and JAX compute.

        On a CPU, each would add its threads to the others'. So they take turns wherever our limit
        on threads is lower than the one that the system enforces.
        """
        return self.platform != "cpu" or thread_limit(self._threads) == available_cores()

    def _start(self) -> "_Weights":
        in_8_bits = self.precision == "int8"  # first, since that starts JAX within the limit
        pretrained, network = self.model.pretrained, jax.device_put(self.model.network)
        config = pretrained.config
        first = config.layers - config.trained_layers

        def layers(start: int, precision: str) -> Iterator[Weights]:
            for index in range(start, config.layers):
                layer = pretrained.layer(index)
                if index >= first:
                    layer = _merge(layer, network.adapter.stacked(), index - first, precision)
                yield layer

        if in_8_bits:
            fingerprint, threads = self.model.fingerprint, thread_limit(self._threads)
            whole = Int8Encoder(pretrained, lambda: layers(0, "f32"), fingerprint, threads)
            return _Weights(None, [], network, whole)
        frozen = self._given or FrozenLayers(pretrained, self.precision)
        return _Weights(frozen, list(layers(first, self.precision)), network)

    @cached_property
    def precision(self) -> str:
        """`auto` is int8 only for the bundled models that are known to lose little by it."""
        known, possible = MODELS.get(self.model.source or ""), int8.is_available(self.platform)
        if self._precision == "auto" and known and known.int8 and not self._given:
            return "int8" if possible else choose_precision("auto")
        if self._precision == "int8" and not possible:
            raise ConfigError("int8 is for a CPU, and needs the packages onnx and onnxruntime")
        return choose_precision(self._precision)

    def initial_state(self, lanes: int) -> PyTree:
        """Each lane's state before the first word, or None if the architecture has no state."""
        if not isinstance(self.model.network.linker, IncrementalArchitecture):
            return None
        return self.memories(False).initial(lanes)

    def memories(self, guided: bool) -> Memories:
        return self._guided_memories if guided else self._memories

    @cached_property
    def _memories(self) -> Memories:
        return Memories(self.weights.network.linker, self._name, self._decodings[False])

    @cached_property
    def _guided_memories(self) -> Memories:
        """A guide waits for each few mentions of one text, and a CPU answers such calls soonest."""
        linker, host = self.weights.network.linker, None
        if self.platform != "cpu":
            with suppress(RuntimeError):  # JAX_PLATFORMS may leave it out
                host = jax.local_devices(backend="cpu")[0]
        return Memories(linker, self._name, self._decodings[True], host)

    def encode(self, windows: Sequence[Window], styles: Sequence[int], lanes: int) -> list[Encoded]:
        """Start encoding windows of different documents, and return without waiting.

        With one lane, short windows share rows. With more, each has a row of one batch.
        """
        limit = self.model.config.encoder.window
        if lanes > 1:
            places = [Place(row, 0) for row in range(len(windows))]
            return self._encode(list(zip(windows, places, styles, strict=True)), lanes)
        order = sorted(range(len(windows)), key=lambda i: -windows[i].length)
        rows: dict[int, dict[int, tuple[Window, Place, int]]] = {}
        for i, place in zip(order, _packed([windows[i].length for i in order], limit), strict=True):
            rows.setdefault(place.row, {})[i] = windows[i], Place(0, place.offset), styles[i]
        encoded: dict[int, Encoded] = {}
        for row in sorted(rows.values(), key=min):  # as they will be wanted
            encoded.update(zip(row, self._encode(list(row.values()), 1), strict=True))
        return [encoded[i] for i in range(len(windows))]

    def _encode(self, laid: Sequence[tuple[Window, Place, int]], count: int) -> list[Encoded]:
        limit = self.model.config.encoder.window
        weights = self.weights
        length = padded_length(max(place.offset + each.length for each, place, _ in laid), limit)
        rows = lay_out(laid, count, length)
        if weights.int8 and self._overlaps:
            crowded = bool(self._latest and not self._latest.done())
            self._latest = batch = self._workers.submit(self._in_8_bits, rows, crowded)
        else:
            batch = Future()
            read = self._in_8_bits(rows, False) if weights.int8 else self._in_jax(rows)
            batch.set_result(self._in_turn(read))
        return [Encoded(window, place, batch) for window, place, _ in laid]

    def _in_turn(self, arrays: PyTree) -> PyTree:
        return arrays if self._overlaps else jax.block_until_ready(arrays)

    def _in_jax(self, rows: Rows) -> tuple[Words, Array]:
        frozen, rows = self.weights.frozen, jax.device_put(rows)
        assert frozen
        states = self.adapt(frozen(rows), rows)
        return _read_words(self._network, states, rows, self.model.config.encoder.window)

    def _in_8_bits(self, rows: Rows, crowded: bool) -> tuple[Words, Array]:
        config, encoder = self.model.config.encoder, self.weights.int8
        assert encoder
        if config.trained_layers:
            marks = self.model.network.marks.on_host(rows)
        else:
            marks = np.zeros((*rows.ids.shape, self.model.pretrained.geometry.width), np.float32)
        return _read_words(self._network, encoder(rows, marks, crowded), rows, config.window)

    @cached_property
    def _workers(self) -> ThreadPoolExecutor:
        """ONNX Runtime keeps its caller waiting. Two callers fill each other's idle moments."""
        return ThreadPoolExecutor(2)

    def adapt(self, states: States, rows: Rows) -> States:
        """Run the layers that carry adapters."""
        trained = self.weights.trained
        if not trained:
            return states
        marked = _mark(self._network, states, rows)
        return run_layers(trained, marked, rows.segment, self.model.pretrained.geometry)

    def decide(
        self,
        state: PyTree,
        lanes: Sequence[tuple[Encoded, Spans] | None],
        last: bool = False,
        guided: bool = False,
    ) -> tuple[PyTree, Iterator[Found | None]]:
        """Give the proposed spans of each lane's window to entities. None is an idle lane.

        Only the iterator waits for the device. After the `last` window no state is kept.
        `guided` mentions are only described, and left for `Memories.step`.
        """
        busy = [lane for lane in lanes if lane]
        size = padded_count(max(len(spans.head) for _, spans in busy))
        rows = np.array([lane[0].place.row if lane else 0 for lane in lanes], np.int32)
        padded = [
            joined([placed(lane[1], lane[0].window, lane[0].place.offset)] if lane else [], size)
            for lane in lanes
        ]
        spans = Spans(*map(np.stack, zip(*padded, strict=True)))
        network, decoding = self.weights.network, self._decodings[guided]
        # The first few mentions can fill only as many slots, so the rest need not be scored.
        short = state is not None and getattr(network.linker, "fills_slots_in_order", False)
        short = short and size <= min(SHORT, jax.tree.leaves(state)[0].shape[1])
        short = short and busy[0][0].window.first_word == 0
        words, _ = busy[0][0].batch.result()
        after, *result = self._in_turn(
            _decide(self._network, None if short else state, words, rows, spans, decoding)
        )

        def collect() -> Iterator[Found | None]:
            counts, found = jax.tree.map(np.asarray, result)
            for i, lane in enumerate(lanes):
                yield take(found, (i, slice(counts[i]))) if lane else None

        return None if last else within(state, after) if short else after, collect()

    @cached_property
    def _decodings(self) -> dict[bool, DecodingConfig]:
        """Without and with a guide. `link_threshold` is left to `Withholding`."""
        decoding = self.model.config.decoding
        return {way: replace(decoding, discourse=way, link_threshold=0.0) for way in (False, True)}

    @cached_property
    def _network(self) -> Partial:
        return flattened(self.weights.network, self._name)

    @property
    def _name(self) -> str | None:
        """Only a bundled model is sure to run no code but ours."""
        model = self.model
        return repr((model.config.encoder, model.config.model)) if model.source in MODELS else None


def _packed(lengths: list[int], limit: int) -> list[Place]:
    """Where all windows are short, none lies across the middle of a row: see `attention_length`."""
    if limit != 2 * HALF_ROW or max(lengths, default=0) > HALF_ROW:
        return pack(lengths, limit, [])
    halves = pack(lengths, HALF_ROW, [])
    return [Place(half // 2, half % 2 * HALF_ROW + offset) for half, offset in halves]


def padded_count(count: int) -> int:
    """The few lengths of scan that are ever compiled."""
    smallest = (16, SHORT, 160) if jax.default_backend() == "cpu" else ()
    return next(
        (each for each in smallest if count <= each), max(256, 1 << (count - 1).bit_length())
    )


@partial(jax.jit, static_argnames="precision")
def _merge(weights: Weights, changes: Weights, index: int, precision: str) -> Weights:
    return in_precision(merged(weights, take(changes, index)), precision)


@jax.jit
@true_f32()
def _mark(network: Partial, states: States, rows: Rows) -> States:
    return states + network().marks(rows)


@partial(jax.jit, static_argnames="length")
@trace_kept("length")
@true_f32()
def _read_words(flat: Partial, states: States, rows: Rows, length: int) -> tuple[Words, Array]:
    """Words are padded to one length, so that `_decide` need not be compiled for each."""
    network = flat()
    words = network.words(states, rows)

    def widen(array: Array) -> Array:
        return jnp.pad(array, [(0, 0), (0, length - array.shape[1])] + [(0, 0)] * (array.ndim - 2))

    return jax.tree.map(widen, words), jax.vmap(network.detector.scores)(words)


@partial(jax.jit, static_argnames="decoding")
@trace_kept("decoding")
@true_f32()
def _decide(
    network: Partial,
    state: PyTree,
    words: Words,
    rows: Array,
    spans: Spans,
    decoding: DecodingConfig,
) -> tuple[PyTree, Array, Found]:
    lanes = state, take(words, rows), spans
    decide = partial(_decide_lane, network(), decoding)
    if len(rows) > 1:
        return jax.vmap(decide)(*lanes)
    return take(decide(*take(lanes, 0)), None)  # without vmap, padding is skipped and not scored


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
