"""Traces that are kept for the next process."""

from functools import partial

import jax
import numpy as np
import pytest

import entcoref
from entcoref.inference import tracing
from entcoref.inference.tracing import flattened, trace_kept


@pytest.fixture
def folder(tmp_path):
    before = jax.config.jax_compilation_cache_dir
    jax.jit(lambda: 0)()  # JAX settles its own cache's folder at the first compilation
    jax.config.update("jax_compilation_cache_dir", str(tmp_path / "jax"))
    yield tmp_path / "jax"
    jax.config.update("jax_compilation_cache_dir", before)


def as_a_new_process(name="model", size=2, power=2):
    """The result, and whether it had to be traced."""
    traced = []

    @partial(jax.jit, static_argnames="power")
    @trace_kept("power")
    def scaled(module, values, power):
        traced.append(True)
        return module()["scale"] * values**power

    module = flattened({"scale": np.float32(3)}, name)
    return scaled(module, np.full(size, 2, np.float32), power).tolist(), bool(traced)


def test_a_function_is_traced_once(folder):
    assert as_a_new_process() == ([12, 12], True)
    assert as_a_new_process() == ([12, 12], False)


def test_another_model_shape_setting_or_code_is_traced_anew(folder, monkeypatch):
    as_a_new_process()
    assert as_a_new_process(name="other") == ([12, 12], True)
    assert as_a_new_process(size=1) == ([12], True)
    assert as_a_new_process(power=3) == ([24, 24], True)
    monkeypatch.setattr(tracing, "_code", lambda: "the next release")
    assert as_a_new_process() == ([12, 12], True)


def test_nothing_is_kept_of_a_model_that_may_run_a_users_code(folder, tiny_resolver):
    assert tiny_resolver._engine.encoder.name is None
    assert as_a_new_process(name=None) == as_a_new_process(name=None) == ([12, 12], True)
    assert not folder.exists()


def test_a_folder_that_cannot_be_made_does_no_harm(folder):
    folder.touch()
    assert as_a_new_process() == as_a_new_process() == ([12, 12], True)


def test_a_damaged_trace_is_made_again(folder):
    as_a_new_process()
    (kept,) = folder.iterdir()
    whole = kept.read_bytes()
    for damaged in whole[:100], whole[:-200] + bytes(100) + whole[-100:]:
        kept.write_bytes(damaged)
        assert as_a_new_process() == ([12, 12], True)
        assert as_a_new_process() == ([12, 12], False)


@pytest.mark.slow
def test_a_bundled_model_gives_the_same_with_and_without(bundled, folder, monkeypatch):
    bundled("en-fast")
    text = '"I lost my key," said Nora to Tom. He looked for it under her chair.'
    tracing._assembler.cache_clear()  # so that jit has not met this model
    with_traces = entcoref.load("en-fast")(text)
    assert len(list(folder.glob("trace-*"))) >= 3
    plain = entcoref.load("en-fast")
    monkeypatch.setattr(type(plain._engine.encoder), "name", None)
    assert plain(text).to_dict() == with_traces.to_dict()
