"""Running the whole encoder in 8 bits on a CPU, through ONNX Runtime."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from entcoref.encoder.modeling import Embeddings, Weights
from entcoref.encoder.params import Pretrained
from entcoref.encoder.quantising import quantised
from entcoref.encoder.windows import Rows
from entcoref.errors import ConfigError
from entcoref.runtime import caches
from entcoref.runtime.files import cache_folder
from entcoref.runtime.telemetry import silence_onnx_runtime

GRAPH_VERSION = 3  # of the cached files: raise it with any change to the graph or its numbers
SAMPLE, COMMON = 128, 5000  # subwords that set the smoothing, drawn from the vocabulary's first


def is_available(platform: str) -> bool:
    return platform == "cpu" and all(map(find_spec, ("onnx", "onnxruntime")))


def require(platform: str) -> None:
    if not is_available(platform):
        raise ConfigError("int8 is for a CPU, and needs the packages onnx and onnxruntime")


class Int8Encoder:
    """Runs on `threads` cores.

    `layers` gives each layer's merged weights, and is not called if their graph is cached.
    It may stop below the first trained layer.
    """

    def __init__(
        self,
        pretrained: Pretrained,
        layers: Callable[[], Iterable[Weights]],
        fingerprint: str,
        threads: int,
    ) -> None:
        self._pretrained, self._embeddings = pretrained, pretrained.embeddings(mapped=True)
        self._threads, self._starting = threads, threading.Lock()
        path = self._cached(fingerprint)
        self._source: Path | bytes
        if path and caches.is_whole(path):
            self._source = path
        else:
            graph = self._graph(layers())
            self._source = path if path and caches.keep(path, graph) else graph
        self._sessions = {threads: _session(self._source, threads)}

    def __call__(self, rows: Rows, marks: np.ndarray, crowded: bool = False) -> np.ndarray:
        """Each window is read alone, so that its states are the same bits in any company.

        When `crowded`, another call runs beside this one, and each does better to leave it a core.
        """
        session = self._session(max(self._threads - crowded, 1))
        states, tables = np.zeros_like(marks), self._embeddings
        for segment in np.unique(rows.segment[rows.segment > 0]):
            at = rows.segment == segment
            embedded = tables["subwords"][rows.ids[at]] + tables["positions"][rows.positions[at]]
            inputs = {"embedded": embedded[None], "marks": marks[at][None]}
            states[at] = session.run(None, inputs)[0][0]
        return states

    def _session(self, threads: int) -> Any:
        with self._starting:
            if threads not in self._sessions:
                if isinstance(self._source, Path) and not self._source.exists():
                    return self._sessions[self._threads]  # the cache has been deleted
                self._sessions[threads] = _session(self._source, threads)
            return self._sessions[threads]

    def _cached(self, fingerprint: str) -> Path | None:
        """No file's time is in the key, since building or copying an image changes those."""
        config, file = self._pretrained.config, self._pretrained.file
        if file is None:
            return None
        # On the Hub, the commit in `config` settles the weights. In a folder they may be replaced.
        content = caches.checksum(file, file.stat().st_size) if Path(config.name).is_dir() else None
        key = GRAPH_VERSION, config, self._pretrained.geometry, content, fingerprint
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


def frozen_layers(pretrained: Pretrained) -> Callable[[Rows], np.ndarray]:
    """The layers that training leaves alone, on one core: the others are for the trained ones."""
    frozen = range(pretrained.config.layers - pretrained.config.trained_layers)
    encoder = Int8Encoder(pretrained, lambda: map(pretrained.layer, frozen), "frozen", threads=1)
    width = pretrained.geometry.width
    return lambda rows: encoder(rows, np.zeros((*rows.ids.shape, width), np.float32))


def _session(graph: Path | bytes, threads: int) -> Any:
    silence_onnx_runtime()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Left alone, it takes all of a machine's cores, and spins on them while the rest of us work.
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for each length
    # The graph is fused already. The runtime would fuse its norms into one six times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
