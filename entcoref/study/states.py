"""The frozen layers' output, computed once for all the processes of a comparison."""

import hashlib
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import numpy as np

from entcoref.encoder.modeling import States
from entcoref.encoder.params import Pretrained
from entcoref.encoder.running import CachedLayers, choose_precision
from entcoref.encoder.windows import Rows
from entcoref.files import replacing
from entcoref.study.plan import digest


class StoredLayers:
    """Frozen layers that keep each window's states in a file of its own."""

    def __init__(self, pretrained: Pretrained, folder: Path) -> None:
        self._pretrained = pretrained
        self._folder = folder / digest(asdict(pretrained.config), choose_precision("auto"))
        self._folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, rows: Rows) -> States:
        rows = Rows(*map(np.asarray, rows))
        states = np.zeros((*rows.ids.shape, self._pretrained.geometry.width), np.float32)
        for segment in np.unique(rows.segment[rows.segment > 0]):
            places = rows.segment == segment
            states[places] = self._window(Rows(*(column[places][None] for column in rows)))
        return states  # type: ignore[return-value]

    def _window(self, alone: Rows) -> np.ndarray:
        path = self._folder / f"{hashlib.sha256(alone.ids.tobytes()).hexdigest()[:32]}.npy"
        if not path.exists():
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, np.asarray(self._layers(alone)[0], np.float16))
        return np.load(path)

    @cached_property
    def _layers(self) -> CachedLayers:
        """A run that finds every window stored never loads the encoder."""
        return CachedLayers(self._pretrained, capacity=0)
