"""Running the whole encoder in 8 bits on a CPU, through ONNX Runtime."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jax
import numpy as np

from entcoref.encoder.modeling import Embeddings, Weights
from entcoref.encoder.params import Pretrained
from entcoref.encoder.quantising import quantised
from entcoref.encoder.windows import Rows
from entcoref.errors import ModelError
from entcoref.files import cache_folder, replacing

GRAPH_VERSION = 1  # of the cached files: raise it with any change to the graph or its numbers
SAMPLE, COMMON = 128, 5000  # subwords that set the smoothing, drawn from the vocabulary's first


def is_available() -> bool:
    return jax.default_backend() == "cpu" and all(map(find_spec, ("onnx", "onnxruntime")))


class Int8Encoder:
    """`layers` gives each layer's merged weights, and is not called if their graph is cached."""

    def __init__(
        self, pretrained: Pretrained, layers: Callable[[], Iterable[Weights]], fingerprint: str
    ) -> None:
        self._pretrained, self._embeddings = pretrained, pretrained.embeddings()
        path = self._cached(fingerprint)
        if path and os.path.exists(path):
            try:
                self._session = _session(str(path))
            except Exception as error:  # the runtime's errors have no common class
                raise ModelError(f"{path} cannot be read ({error}); delete it") from None
            return
        graph = self._graph(layers())
        if path:
            with suppress(OSError):  # a container's home may be read-only
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as scratch:
                    scratch.write_bytes(graph)
        self._session = _session(graph)

    def __call__(self, rows: Rows, marks: np.ndarray) -> np.ndarray:
        """Each window is read alone, so that its states are the same bits in any company."""
        states, tables = np.zeros_like(marks), self._embeddings
        for segment in np.unique(rows.segment[rows.segment > 0]):
            at = rows.segment == segment
            embedded = tables["subwords"][rows.ids[at]] + tables["positions"][rows.positions[at]]
            inputs = {"embedded": embedded[None], "marks": marks[at][None]}
            states[at] = self._session.run(None, inputs)[0][0]
        return states

    def _cached(self, fingerprint: str) -> Path | None:
        if self._pretrained.file is None:
            return None
        file = self._pretrained.file.stat()
        key = GRAPH_VERSION, self._pretrained.config, file.st_size, file.st_mtime, fingerprint
        return cache_folder() / f"int8/{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.onnx"

    def _graph(self, layers: Iterable[Weights]) -> bytes:
        from entcoref.encoder.graph import encoder_graph  # onnx is slow to import

        config, geometry = self._pretrained.config, self._pretrained.geometry
        subwords, length = self._pretrained.subwords, min(SAMPLE, config.window)
        common = self._embeddings["subwords"][:COMMON]
        ids = np.random.RandomState(0).randint(len(common), size=length)
        ids[[0, -1]] = subwords.opening, subwords.closing
        places = np.arange(length)[None]
        drawn = self._embeddings | {"subwords": self._embeddings["subwords"][ids]}
        sample = Embeddings(drawn, geometry)(places, places)  # type: ignore[arg-type]
        frozen = config.layers - config.trained_layers
        return encoder_graph(drawn, quantised(layers, sample, geometry), frozen, geometry)


def _session(graph: str | bytes) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports its use to its makers
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Left alone, it takes all of a machine's cores, and spins on them while the rest of us work.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    options.intra_op_num_threads = cores
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for each length
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
