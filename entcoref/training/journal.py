"""A run's metrics, as JSON Lines and for TensorBoard."""

import json
from collections.abc import Mapping
from pathlib import Path

from entcoref.files import replacing


class Journal:
    """Goes on from `step`. What a killed run wrote after its last checkpoint is dropped."""

    def __init__(self, out: Path, step: int) -> None:
        from tensorboardX import SummaryWriter

        self._path = out / "metrics.jsonl"
        lines = self._path.read_text().splitlines(keepends=True) if self._path.exists() else []
        kept = [line for line in lines if line.endswith("\n") and json.loads(line)["step"] <= step]
        with replacing(self._path) as scratch:
            scratch.write_text("".join(kept))
        self._board = SummaryWriter(str(out / "tensorboard"), purge_step=step + 1)

    def write(self, step: int, metrics: Mapping[str, float]) -> None:
        with self._path.open("a") as file:
            file.write(json.dumps({"step": step, **metrics}) + "\n")
        for name, value in metrics.items():
            self._board.add_scalar(name, value, step)

    def close(self) -> None:
        self._board.close()
