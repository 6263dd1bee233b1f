"""The settings for large runs, and compiling for accelerators."""

import json
import re
import shutil
from dataclasses import replace
from itertools import islice

import jax
import numpy as np
import pytest

from entcoref.training import loop
from entcoref.training.step import train_step


def journal(folder, first, count):
    lines = (folder / "metrics.jsonl").read_text().splitlines()[first - 1 :][:count]
    return list(map(json.loads, lines))


@pytest.mark.slow
def test_accumulating_and_rematerialising_without_a_cache_give_the_same_losses(
    new_run, trained, model_folder, tmp_path
):
    changes = "train.pieces=2", "train.accumulate=2", "train.remat=true", "train.cache_gb=0"
    run = new_run(shutil.copytree(trained[2][20], tmp_path / "run"), *changes)
    steps = jax.device_get(list(islice(run._steps(), 3)))
    for found, expected in zip(steps, journal(model_folder, 21, 3), strict=True):
        # The cache rounds the frozen layers' states to 16 bits.
        assert found == pytest.approx({name: expected[name] for name in found}, rel=0.02)


@pytest.mark.slow
def test_full_fine_tuning_in_bf16_learns_and_moves_every_layer(new_run, tmp_path):
    changes = "encoder.trained_layers=2", "encoder.lora_rank=0", "train.precision=bf16"
    run = new_run(tmp_path, *changes, "train.pieces=1", "train.average=0.9")
    losses = [float(metrics["loss"]) for metrics in islice(run._steps(), 30)]
    assert np.mean(losses[-5:]) < np.mean(losses[:5]) / 2
    progress = jax.device_get(run._progress)
    for name, shape in run.model.pretrained.shapes.items():
        change, average = (each[f"adapter.changes.{name}"] for each in (progress[1], progress[4]))
        assert (change.shape, change.dtype) == ((2, *shape), np.float32)
        assert change[0].any()
        assert change[1].any()
        assert 0 < np.linalg.norm(average) < np.linalg.norm(change)  # it lags behind, from zero


def test_the_step_is_compiled_once_for_all_batches(new_run, tmp_path):
    steps = new_run(tmp_path)._steps()
    before = train_step._cache_size()
    for _ in islice(steps, 30):
        assert train_step._cache_size() <= before + 1


@pytest.mark.parametrize("precision", ["bf16", "f32"])
@pytest.mark.slow
def test_the_step_lowers_for_tpu_and_cuda(new_run, tmp_path, monkeypatch, precision):
    def export(*arguments, train, **settings):
        monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
        lower = jax.export.export(train_step, platforms=["tpu", "cuda"])
        # With its own number of steps, so that no trace made for the CPU is used again.
        train = replace(train, precision=precision, steps=7)
        return None, lower(*arguments, train=train, **settings)

    monkeypatch.setattr(loop, "train_step", export)
    exported = next(new_run(tmp_path, "train.cache_gb=0")._steps())
    assert exported.platforms == ("tpu", "cuda")
    assert ("bf16" in exported.mlir_module()) == (precision == "bf16")
    products = re.findall(r"stablehlo\.(?:dot_general|convolution).*", exported.mlir_module())
    assert {"HIGHEST" in each for each in products} == {precision == "f32"}
    assert "callback" not in exported.mlir_module()
