"""Running the encoder when nothing in it is being trained."""

import hashlib
import io
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jaxtyping import Array

from entcoref.encoder import int8, modeling
from entcoref.encoder.modeling import Geometry, Layer, States, Weights, fused_attention
from entcoref.encoder.params import Pretrained
from entcoref.encoder.windows import Rows
from entcoref.errors import ConfigError
from entcoref.runtime import caches
from entcoref.runtime.files import replacing
from entcoref.runtime.settings import suggest

PRECISIONS = ("auto", "f32", "bf16", "int8")
HALF_ROW = 256  # subwords. Attention over two such halves costs half of that over their row
SHORT_ROW = 64  # subwords. Alone, such a row takes less time to compute than the weights to read

# From a batch to the states below the first trained layer.
Frozen = Callable[[Rows], States]


def choose_precision(precision: str) -> str:
    """Turn `auto` into the precision in which JAX multiplies matrices fastest on this machine."""
    if precision not in PRECISIONS:
        raise ConfigError(f"precision cannot be {precision!r}; {suggest(precision, PRECISIONS)}")
    if precision != "auto":
        return precision
    if jax.default_backend() != "cpu":
        return "bf16"
    processor = Path("/proc/cpuinfo")
    return "bf16" if processor.exists() and "avx512_bf16" in processor.read_text() else "f32"


def padded_length(length: int, window: int) -> int:
    """The few row lengths that are ever compiled."""
    lengths = (32, 64, 128, 256, 384) if jax.default_backend() == "cpu" else (128,)
    return next((each for each in lengths if length <= each < window), window)


class FrozenLayers:
    """The embeddings and the layers that training leaves as they are."""

    def __init__(self, pretrained: Pretrained, precision: str) -> None:
        config = pretrained.config
        self._geometry = pretrained.geometry
        self._embeddings = jax.device_put(pretrained.embeddings())
        self._layers = [
            modeling.in_precision(jax.device_put(pretrained.layer(index)), precision)
            for index in range(config.layers - config.trained_layers)
        ]

    def __call__(self, rows: Rows) -> States:
        states = embed(self._embeddings, rows.ids, rows.positions, self._geometry)
        return run_layers(self._layers, states, rows.segment, self._geometry)


class CachedLayers:
    """Frozen layers that compute each window once, while `capacity` bytes of memory last.

    With a `folder`, each window is kept in a file of its own instead, for other processes too.
    A window has a row to itself, in a batch whose shape its own length decides, so its states do
    not depend on the company it was first met in.
    `above` adds the adapted layers, where a run leaves those as they are too.
    """

    def __init__(
        self,
        pretrained: Pretrained,
        capacity: float,
        folder: Path | None = None,
        above: Callable[[States, Rows], States] | None = None,
        precision: str = "auto",
    ) -> None:
        if precision == "int8":
            int8.require(jax.default_backend())
        self._pretrained, self._above, self._precision = pretrained, above, precision
        self._capacity, self._folder = capacity, folder
        self._states: dict[str, np.ndarray] = {}

    def __call__(self, rows: Rows) -> States:
        states = np.zeros((*rows.ids.shape, self._pretrained.geometry.width), np.float32)
        segments = np.asarray(rows.segment)
        missing: dict[int, list[tuple[np.ndarray, Rows]]] = {}
        for segment in np.unique(segments[segments > 0]):
            places = segments == segment
            window = Rows(*(np.asarray(each)[places] for each in rows))
            if (known := self._recall(window)) is not None:
                states[places] = known
            else:
                length = padded_length(len(window.ids), self._pretrained.config.window)
                missing.setdefault(length, []).append((places, window))
        for length, waiting in missing.items():
            count = HALF_ROW // length if length <= SHORT_ROW else 1
            for first in range(0, len(waiting), count):
                some = waiting[first : first + count]
                computed = self._compute([window for _, window in some], count, length)
                for (places, window), row in zip(some, computed, strict=False):
                    states[places] = self._store(window, row[: len(window.ids)].copy())
        return states  # type: ignore[return-value]

    def _key(self, window: Rows) -> str:
        marks = [window.case, window.style] if self._above else []
        return hashlib.sha256(np.stack([window.ids, *marks]).tobytes()).hexdigest()[:32]

    def _recall(self, window: Rows) -> np.ndarray | None:
        if self._folder:
            stored = caches.recall(self._folder / f"{self._key(window)}.npy")
            return None if stored is None else np.load(io.BytesIO(stored))
        return self._states.get(self._key(window))

    def _store(self, window: Rows, states: np.ndarray) -> np.ndarray:
        if self._folder:
            np.save(content := io.BytesIO(), states)
            with replacing(self._folder / f"{self._key(window)}.npy") as scratch:
                scratch.write_bytes(caches.sealed(content.getvalue()))
        elif states.nbytes <= self._capacity:
            self._states[self._key(window)] = states
            self._capacity -= states.nbytes
        return states

    def _compute(self, windows: Sequence[Rows], count: int, length: int) -> np.ndarray:
        table = np.zeros((len(Rows._fields), count, length), np.int32)
        for row, window in enumerate(windows):
            table[:, row, : len(window.ids)] = window
        rows = Rows(*table)
        rows = rows._replace(segment=np.sign(rows.segment))
        states = self._frozen(rows)
        states = self._above(states, rows) if self._above else states
        return np.asarray(states).astype(np.float16)

    @cached_property
    def _frozen(self) -> Callable[[Rows], Any]:
        """A run that finds every window stored never loads the encoder."""
        if self._precision == "int8":
            return int8.frozen_layers(self._pretrained)
        return FrozenLayers(self._pretrained, choose_precision(self._precision))


def states_folder(
    root: Path, pretrained: Pretrained, adapter: Weights | None = None, precision: str = "auto"
) -> Path:
    """Where below `root` the frozen layers' output is kept, or with `adapter` all layers'."""
    config = pretrained.config
    frozen = config.name, config.revision, config.layers - config.trained_layers
    digest = hashlib.sha256(repr((*frozen, config.random_width, config.random_vocabulary)).encode())
    for _, array in sorted((adapter or {}).items()):
        digest.update(np.asarray(array).tobytes())
    folder = root / (digest.hexdigest()[:16] + "-int8" * (precision == "int8"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run_layers(
    layers: Sequence[Weights], states: States, segments: Array, geometry: Geometry
) -> States:
    """One layer is compiled and called for all: no weight is copied, and start-up stays short."""
    length = attention_length(segments)
    for weights in layers:
        states = _layer(weights, states, segments, geometry, length)
    return states


def attention_length(segments: Array) -> int:
    """How many subwords attend together: a row's, or half as many if no window spans its middle."""
    if segments.shape != (1, 2 * HALF_ROW):
        return segments.shape[1]
    before, after = np.asarray(segments)[0, HALF_ROW - 1 : HALF_ROW + 1]
    return HALF_ROW if before != after else 2 * HALF_ROW


@partial(jax.jit, static_argnames="geometry")
def embed(weights: Weights, ids: Array, positions: Array, geometry: Geometry) -> States:
    return modeling.Embeddings(weights, geometry)(ids, positions)


@partial(jax.jit, static_argnames=("geometry", "length"))
def _layer(
    weights: Weights, states: States, segments: Array, geometry: Geometry, length: int
) -> States:
    fused = weights["attend_kernel"].dtype == "bfloat16" and _has_fused_attention(geometry, length)
    folded = states.reshape(-1, length, geometry.width), segments.reshape(-1, length)
    return Layer(weights, geometry, fused=fused)(*folded).reshape(states.shape)


def _has_fused_attention(geometry: Geometry, length: int) -> bool:
    """cuDNN has it from NVIDIA's Ampere generation on, for some sizes of head."""
    device = jax.local_devices()[0]
    if "NVIDIA" not in device.device_kind or float(device.compute_capability) < 8:
        return False
    if length % 2:  # with a mask, JAX refuses an odd length in training; we never risk one
        return False
    shape = 1, length, geometry.heads, geometry.width // geometry.heads
    part = jax.ShapeDtypeStruct(shape, "bfloat16")
    visible = jax.ShapeDtypeStruct((1, 1, length, length), bool)
    try:  # tracing runs JAX's own checks of the sizes, the GPU and cuDNN's version
        jax.eval_shape(fused_attention, part, part, part, visible)
    except RuntimeError:  # which includes NotImplementedError
        return False
    return True
