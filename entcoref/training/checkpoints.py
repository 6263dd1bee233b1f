"""A run's checkpoint: one file, which is replaced whole, and holds no trace of the devices."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from entcoref.errors import TrainingError
from entcoref.model.archive import read_archive, write_archive
from entcoref.model.network import named_arrays, with_arrays
from entcoref.settings import fill
from entcoref.training.batches import Cursor
from entcoref.training.config import RunConfig
from entcoref.training.step import Progress

FILE, KIND, FORMAT_VERSION = "checkpoint.safetensors", "checkpoint", 1

# What may differ when a run is resumed. With any other change it would be another run.
_FREE = (
    *("decoding.", "data.dev", "train.steps", "train.pieces", "train.accumulate"),
    *("train.learning_rate", "train.encoder_learning_rate", "train.precision", "train.remat"),
    *("train.cache_gb", "train.half", "train.log_every", "train.checkpoint_every"),
    *("train.eval_every", "train.rows", "train.mentions_per_row"),
)


def save_checkpoint(
    out: Path, config: RunConfig, corpora: dict[str, int], progress: Progress, cursor: Cursor
) -> None:
    record = {"config": asdict(config), "corpora": corpora, "cursor": asdict(cursor)}
    write_archive(out / FILE, KIND, FORMAT_VERSION, named_arrays(progress), record)


def load_checkpoint(
    out: Path, config: RunConfig, corpora: dict[str, int], start: Progress
) -> tuple[Progress, Cursor]:
    """Where the run in `out` stands. `corpora` gives each one's number of words."""
    if not (out / FILE).exists():
        return start, Cursor()
    arrays, record = read_archive(out / FILE, KIND, FORMAT_VERSION, TrainingError)
    then = _flat({**asdict(fill(RunConfig, record["config"])), "words of": record["corpora"]})
    now = _flat({**asdict(config), "words of": corpora})
    for key in sorted(then.keys() | now.keys()):
        if then.get(key) != now.get(key) and not key.startswith(_FREE):
            raise TrainingError(
                f"{out} holds a run with {key.replace('of.', 'of ')} = {then.get(key)}, not "
                f"{now.get(key)}; choose another --out, or start from it with train.init"
            )
    return with_arrays(start, arrays), Cursor(**record["cursor"])


def _flat(table: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = json.dumps(value)
    return flat
