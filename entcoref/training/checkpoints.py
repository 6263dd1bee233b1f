"""A run's checkpoint: one file, which is replaced whole, and says nothing of the devices."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from entcoref import pretrained
from entcoref.errors import TrainingError, warn
from entcoref.model.archive import read_archive, write_large_archive
from entcoref.model.migrations import migrated, migrated_config
from entcoref.model.network import named_arrays, with_arrays
from entcoref.model.storage import load_config
from entcoref.runtime.settings import fill
from entcoref.training.batches import Cursor
from entcoref.training.config import INHERITED, RunConfig
from entcoref.training.step import Progress

FILE, KIND, FORMAT_VERSION = "checkpoint.safetensors", "checkpoint", 2

# What may differ when a run is resumed. With any other change it would be another run.
_FREE = (
    "format_version",
    *("decoding.", "data.dev", "train.steps", "train.pieces", "train.accumulate"),
    *("train.learning_rate", "train.encoder_learning_rate", "train.precision", "train.remat"),
    *("train.cache_gb", "train.half", "train.log_every", "train.checkpoint_every"),
    *("train.eval_every", "train.rows", "train.mentions_per_row", "train.cache_folder"),
    "train.cache_precision",
)


def save_checkpoint(
    out: Path, config: RunConfig, corpora: dict[str, int], progress: Progress, cursor: Cursor
) -> None:
    record = {"config": asdict(config), "corpora": corpora, "cursor": asdict(cursor)}
    write_large_archive(out / FILE, KIND, FORMAT_VERSION, named_arrays(progress), record)


def load_checkpoint(
    out: Path, config: RunConfig, corpora: dict[str, int], start: Progress
) -> tuple[Progress, Cursor]:
    """Where the run in `out` stands. `corpora` gives each one's number of words."""
    if not (out / FILE).exists():
        return start, Cursor()
    arrays, record = read_archive(out / FILE, KIND, FORMAT_VERSION, TrainingError)
    then = _flat({**asdict(_stored(record)), "words of": record["corpora"]})
    now = _flat({**asdict(config), "words of": corpora})
    for key in sorted(then.keys() | now.keys()):
        if then.get(key) != now.get(key) and not key.startswith(_FREE):
            raise TrainingError(
                f"{out} holds a run with {key.replace('of.', 'of ')} = {then.get(key)}, not "
                f"{now.get(key)}; choose another --out, or start from it with train.init"
            )
    progress, version = with_arrays(start, arrays), record["format_version"]
    weights, average = (
        migrated(a, config.model, version) for a in (progress.weights, progress.average)
    )
    return progress._replace(weights=weights, average=average), Cursor(**record["cursor"])


def as_begun(config: RunConfig, out: Path) -> RunConfig:
    """`config` with numbered names for bundled models: for a resumed run, those it began with."""
    newest = _numbered(config, pretrained.newest())
    if newest == config or not (out / FILE).exists():
        return newest
    then = _stored(read_archive(out / FILE, KIND, FORMAT_VERSION, TrainingError)[1])
    begun = {
        pretrained.MODELS[name].line: name
        for name in (then.train.init, then.data.teacher)
        if name in pretrained.MODELS
    }
    pinned = _numbered(config, pretrained.newest() | begun)
    if pinned != newest:
        warn(f"{out} began with {' and '.join(begun.values())}, so it goes on with that")
    if pinned.train.init == newest.train.init:
        return pinned
    # What the config has only inherited from the newer model gives way to what the run had.
    values, inherited = asdict(pinned), asdict(load_config(str(newest.train.init)))
    for table in INHERITED:
        for key, value in asdict(getattr(then, table)).items():
            if values[table][key] == inherited[table][key]:
                values[table][key] = value
    return fill(RunConfig, values)


def _stored(record: dict[str, Any]) -> RunConfig:
    """Only the first release wrote the name of a line, and so meant that line's first model."""
    firsts = {line: f"{line}-1" for line in pretrained.newest()}
    return _numbered(fill(RunConfig, migrated_config(record["config"])), firsts)


def _numbered(config: RunConfig, names: dict[str, str]) -> RunConfig:
    init, teacher = (
        name and names.get(name, name) for name in (config.train.init, config.data.teacher)
    )
    return replace(
        config, train=replace(config.train, init=init), data=replace(config.data, teacher=teacher)
    )


def _flat(table: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = json.dumps(value)
    return flat
