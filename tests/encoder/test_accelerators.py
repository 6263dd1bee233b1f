"""What the encoder asks of a GPU or a TPU, read from the program that is lowered for it."""

import re
from types import SimpleNamespace

import jax
import numpy as np
import pytest
from jax._src.cudnn import fused_attention_stablehlo as cudnn

from entcoref.encoder import running
from entcoref.encoder.adapter import merged
from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.modeling import Geometry, Layer, fused_attention, in_precision
from entcoref.encoder.params import open_pretrained


@pytest.fixture(autouse=True)
def accelerator(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")


def products(function, *arguments):
    exported = jax.export.export(jax.jit(function), platforms=["cuda", "tpu"])(*arguments)
    return re.findall(r"stablehlo\.dot_general.*", exported.mlir_module())


@pytest.mark.parametrize("precision", ["f32", "bf16"])
def test_f32_products_and_their_gradients_are_not_rounded(precision):
    pretrained = open_pretrained(EncoderConfig("random"))

    def total(weights, states):
        layer = Layer(in_precision(weights, precision), pretrained.geometry)
        return layer(states, np.ones((1, 8))).sum()

    found = products(jax.grad(total, (0, 1)), pretrained.layer(0), np.ones((1, 8, 64), np.float32))
    assert len(found) == 2 * 6 * 3  # on two platforms, six products, each with two gradients
    assert {"[HIGHEST, HIGHEST]" in each for each in found} == {precision == "f32"}
    assert jax.config.jax_default_matmul_precision is None


def test_loras_factors_are_multiplied_out_in_f32():
    square = np.eye(2, dtype=np.float32)
    changes = {"kernel_up": square, "kernel_down": square}
    found = products(lambda *each: merged(*each), {"kernel": square}, changes)
    assert ["[HIGHEST, HIGHEST]" in each for each in found] == [True, True]


@pytest.mark.parametrize(
    ("generation", "version", "head", "length", "fused"),
    [
        ("8.0", 91000, 64, 128, True),
        ("7.5", 91000, 64, 128, False),
        ("8.0", 91000, 26, 128, False),  # TinyBERT's
        ("8.0", 91000, 192, 128, False),
        ("9.0", 91000, 192, 128, True),
        ("9.0", 91000, 264, 128, False),
        ("9.0", 91000, 64, 511, False),
        ("9.0", None, 64, 128, False),
        ("10.3", 91000, 64, 128, False),
        ("10.3", 91100, 64, 128, True),
    ],
)
def test_cudnns_attention_is_chosen_only_where_jax_takes_it(
    monkeypatch, generation, version, head, length, fused
):
    gpu = SimpleNamespace(device_kind="NVIDIA", compute_capability=generation)
    backend = SimpleNamespace(platform_version="cuda")
    bridge = SimpleNamespace(get_backend=lambda: backend, local_devices=lambda backend: [gpu])
    monkeypatch.setattr(jax, "local_devices", lambda: [gpu])
    monkeypatch.setattr(cudnn, "xla_bridge", bridge)
    versions = version and SimpleNamespace(cudnn_get_version=lambda: version)
    monkeypatch.setattr(cudnn, "cuda_versions", versions)
    # A function of its own, or JAX would remember the trace that it made for another GPU.
    monkeypatch.setattr(running, "fused_attention", lambda *each: fused_attention(*each))
    assert running._has_fused_attention(Geometry(2 * head, 2, 1e-5), length) == fused
