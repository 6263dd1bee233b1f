"""Running the encoder: from windows to their words' vectors and the detector's scores."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.tree_util import Partial
from jaxtyping import Array, PyTree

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
from entcoref.inference.tracing import flattened, trace_kept
from entcoref.model.network import Network
from entcoref.model.storage import Model
from entcoref.pretrained import MODELS
from entcoref.representation.arrays import take
from entcoref.representation.words import Words
from entcoref.runtime.backend import start_jax
from entcoref.runtime.forks import refuse_if_forked
from entcoref.runtime.threads import available_cores, thread_limit


class Encoded(NamedTuple):
    """A window that the device has been asked to encode, and where in its batch it lies."""

    window: Window
    place: Place
    batch: Future[tuple[Words, Array]]  # its words, and the detector's scores

    def scores(self) -> np.ndarray:
        """The detector's scores, a row for each word. Waits for the device."""
        scores = np.asarray(self.batch.result()[1])
        return scores[self.place.row, self.place.offset + self.window.starts]


class _Weights(NamedTuple):
    frozen: Frozen | None
    trained: list[Weights]
    network: Network
    int8: Int8Encoder | None = None  # in place of all layers


class WindowEncoder:
    """It holds the model's weights on the device, in the precision that was asked for."""

    def __init__(
        self, model: Model, precision: str, frozen: Frozen | None = None, threads: int | None = None
    ) -> None:
        self.model, self._precision, self._given, self._threads = model, precision, frozen, threads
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
        if self._precision == "int8":
            int8.require(self.platform)
        return choose_precision(self._precision)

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
            batch.set_result(self.in_turn(read))
        return [Encoded(window, place, batch) for window, place, _ in laid]

    def in_turn(self, arrays: PyTree) -> PyTree:
        """Wait for these, unless Python may go on meanwhile."""
        return arrays if self._overlaps else jax.block_until_ready(arrays)

    def _in_jax(self, rows: Rows) -> tuple[Words, Array]:
        frozen, rows = self.weights.frozen, jax.device_put(rows)
        assert frozen
        states = self.adapt(frozen(rows), rows)
        return _read_words(self.network, states, rows, self.model.config.encoder.window)

    def _in_8_bits(self, rows: Rows, crowded: bool) -> tuple[Words, Array]:
        config, encoder = self.model.config.encoder, self.weights.int8
        assert encoder
        if config.trained_layers:
            marks = self.model.network.marks.on_host(rows)
        else:
            marks = np.zeros((*rows.ids.shape, self.model.pretrained.geometry.width), np.float32)
        return _read_words(self.network, encoder(rows, marks, crowded), rows, config.window)

    @cached_property
    def _workers(self) -> ThreadPoolExecutor:
        """ONNX Runtime keeps its caller waiting. Two callers fill each other's idle moments."""
        return ThreadPoolExecutor(2)

    def adapt(self, states: States, rows: Rows) -> States:
        """Run the layers that carry adapters."""
        trained = self.weights.trained
        if not trained:
            return states
        marked = _mark(self.network, states, rows)
        return run_layers(trained, marked, rows.segment, self.model.pretrained.geometry)

    @cached_property
    def network(self) -> Partial:
        """As jit takes it."""
        return flattened(self.weights.network, self.name)

    @property
    def name(self) -> str | None:
        """What its traces are kept under. Only a bundled model is sure to run no code but ours."""
        model = self.model
        return repr((model.config.encoder, model.config.model)) if model.source in MODELS else None


def _packed(lengths: list[int], limit: int) -> list[Place]:
    """Where all windows are short, none lies across the middle of a row: see `attention_length`."""
    if limit != 2 * HALF_ROW or max(lengths, default=0) > HALF_ROW:
        return pack(lengths, limit, [])
    halves = pack(lengths, HALF_ROW, [])
    return [Place(half // 2, half % 2 * HALF_ROW + offset) for half, offset in halves]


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
