"""A run's metrics, as JSON Lines and for TensorBoard."""

import json
from collections.abc import Mapping
from pathlib import Path

from entcoref.runtime.files import replacing


class Journal:
    """Goes on from `step`. What a killed run wrote after its last checkpoint is dropped."""

    def __init__(self, out: Path, step: int) -> None:
        from tensorboardX import SummaryWriter

        self._path = out / "metrics.jsonl"
        lines = self._path.read_text().splitlines(keepends=True) if self._path.exists() else []
        rows = (json.loads(line) for line in lines if line.endswith("\n"))
        self._rows = {row["step"]: row for row in rows if row["step"] <= step}
        self._rewrite()
        self._board = SummaryWriter(str(out / "tensorboard"), purge_step=step + 1)

    def names(self, step: int) -> set[str]:
        """The metrics that have been written for a step."""
        return set(self._rows.get(step, ()))

    def write(self, step: int, metrics: Mapping[str, float]) -> None:
        """A step has one line, which later metrics of that step join."""
        known = step in self._rows
        self._rows.setdefault(step, {"step": step}).update(metrics)
        if known:
            self._rewrite()
        else:
            with self._path.open("a") as file:
                file.write(json.dumps(self._rows[step]) + "\n")
        for name, value in metrics.items():
            self._board.add_scalar(name, value, step)
        self._board.flush()

    def close(self) -> None:
        self._board.close()

    def _rewrite(self) -> None:
        with replacing(self._path) as scratch:
            scratch.write_text("".join(json.dumps(row) + "\n" for row in self._rows.values()))
