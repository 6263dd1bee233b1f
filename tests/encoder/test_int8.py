"""The encoder in 8 bits, held to the one in JAX."""

import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

import entcoref
from entcoref.encoder import int8, quantising
from entcoref.encoder.windows import Place, Windower, lay_out
from entcoref.errors import ConfigError
from entcoref.inference import encoding
from entcoref.inference.encoding import Encoded, WindowEncoder
from entcoref.inference.engine import Engine

pytest.importorskip("onnx")
TEXT = "The ferryman counted his coins twice. His sister, who kept the inn, watched him do it."


@pytest.fixture(scope="module")
def small(model_folder):
    return entcoref.load(model_folder, precision="int8")


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(encoding, "thread_limit", lambda _: 2)
    monkeypatch.setattr(encoding, "available_cores", lambda: 2)


def window_of(model, text):
    windower = Windower(model.pretrained.subwords, model.config.encoder)
    return [*windower.add(text.split()), *windower.flush()][0]


def error_of(model):
    window, exact = window_of(model, TEXT), WindowEncoder(model, "f32")
    rows = lay_out([(window, Place(0, 0), 1)], 1, window.length)
    wanted = np.arcsinh(exact.adapt(exact.weights.frozen(rows), rows))
    found = WindowEncoder(model, "int8").weights.int8(rows, model.network.marks.on_host(rows))
    return np.linalg.norm(np.arcsinh(found) - wanted) / np.linalg.norm(wanted)


def test_its_states_are_near_those_of_jax(small):
    assert 0 < error_of(small._engine.model) < 0.03


@pytest.mark.slow
def test_a_real_encoder_with_its_large_dimensions_is_too(bundled):
    assert 0 < error_of(bundled("en")._engine.model) < 0.12


def test_mapped_embeddings_are_those_that_are_read(bundled):
    pretrained = bundled("en-fast")._engine.model.pretrained
    mapped = pretrained.embeddings(mapped=True)["subwords"]
    assert not mapped.flags.writeable
    assert np.array_equal(mapped, pretrained.embeddings()["subwords"])


def test_it_finds_the_chains_of_f32(small, tiny_resolver, tales, answers):
    for tale in tales.values():
        assert answers(small(tale))[0] == answers(tiny_resolver(tale))[0] != []


def test_a_window_has_the_same_bits_in_any_company(small):
    model, encoder = small._engine.model, small._engine.encoder.weights.int8
    one, other = window_of(model, "Ada hid her notes ."), window_of(model, "Tom left .")
    marks = np.zeros((1, 64, model.pretrained.geometry.width), np.float32)
    alone = encoder(lay_out([(one, Place(0, 0), 0)], 1, 64), marks)
    shared = encoder(lay_out([(other, Place(0, 0), 0), (one, Place(0, 20), 0)], 1, 64), marks)
    assert alone.any()
    assert np.array_equal(alone[0, : one.length], shared[0, 20 : 20 + one.length])


def test_a_window_has_the_same_bits_on_any_number_of_threads(bundled, two_cores):
    model = bundled("en-fast")._engine.model
    encoder, window = WindowEncoder(model, "int8").weights.int8, window_of(model, f"{TEXT} " * 9)
    rows = lay_out([(window, Place(0, 0), 0)], 1, window.length)
    marks = model.network.marks.on_host(rows)
    assert np.array_equal(encoder(rows, marks), encoder(rows, marks, crowded=True))
    assert set(encoder._sessions) == {1, 2}


def test_the_cache_may_be_deleted_while_it_runs(bundled, two_cores, tmp_path, monkeypatch):
    monkeypatch.setenv("ENTCOREF_CACHE", str(tmp_path))
    resolver = entcoref.Resolver(Engine(bundled("en-fast")._engine.model, "int8"))
    first = resolver(TEXT)
    shutil.rmtree(tmp_path / "int8")
    assert [each.chains for each in resolver.pipe([TEXT] * 40)] == [first.chains] * 40


def test_a_stream_gives_the_mentions_of_the_whole_text(small):
    text = "Ada showed her notes to Charles. He read them twice. " * 20
    stream = small.stream()
    events = [e for at in range(0, len(text), 97) for e in stream.feed(text[at : at + 97])]
    found = sorted((e.start, e.end) for e in [*events, *stream.close()] if hasattr(e, "start"))
    assert found == sorted((m.start, m.end) for e in small(text).entities for m in e.mentions)
    assert len(found) > 40


@pytest.mark.parametrize("inputs", [63, 64])
def test_no_two_neighbouring_weights_can_overflow_16_bits(inputs):
    kernel = np.random.default_rng(0).uniform(-1, 1, (50, inputs)).astype(np.float32)
    values, scale, _ = quantising._kernel(kernel, None)
    pairs = np.add.reduceat(values.astype(int), np.arange(0, inputs, 2))
    assert 255 * np.abs(pairs).max() < 2**15
    assert np.abs(values.T * scale[:, None] - kernel).max() < 1 / 126


def test_an_abandoned_pipe_leaves_no_work_behind(small, monkeypatch):
    encoder = small._engine.encoder
    begun, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda *a: begun.extend(r := encode(*a)) or r)
    held = threading.Event()
    monkeypatch.setattr(encoder, "_overlaps", True)
    monkeypatch.setattr(encoder, "_in_8_bits", lambda *_: held.wait())
    monkeypatch.setattr(Encoded, "scores", lambda _: 1 / 0)
    try:
        with pytest.raises(ZeroDivisionError):
            list(small.pipe(["Ada hid her notes. " * 10] * 9))
        assert sum(each.batch.cancelled() for each in begun) >= 7
    finally:
        held.set()


def test_only_a_model_that_is_known_to_bear_it_gets_it_unasked(bundled, small):
    resolvers = [*map(bundled, ("en", "en-fast", "en-1")), small]
    chosen = [WindowEncoder(each._engine.model, "auto").precision == "int8" for each in resolvers]
    assert chosen == [True, True, False, False]


def test_without_the_runtime_auto_uses_jax_and_int8_is_refused(bundled, monkeypatch):
    monkeypatch.setattr(int8, "find_spec", lambda name: None)
    model = bundled("en")._engine.model
    assert WindowEncoder(model, "auto").precision in ("f32", "bf16")
    with pytest.raises(ConfigError, match="onnxruntime"):
        _ = WindowEncoder(model, "int8").weights


def test_the_graph_is_kept_and_a_damaged_one_is_made_again(bundled, tmp_path, monkeypatch):
    monkeypatch.setenv("ENTCOREF_CACHE", str(tmp_path))
    model = bundled("en-fast")._engine.model
    first = entcoref.Resolver(Engine(model, "int8"))(TEXT)
    (kept,) = (tmp_path / "int8").iterdir()
    with monkeypatch.context() as patch:
        patch.delattr(int8.Int8Encoder, "_graph")
        assert entcoref.Resolver(Engine(model, "int8"))(TEXT).entities == first.entities
    whole = kept.read_bytes()
    for damaged in whole[:1000], whole[:3_000_000] + bytes(4096) + whole[3_004_096:]:
        kept.write_bytes(damaged)
        assert entcoref.Resolver(Engine(model, "int8"))(TEXT).entities == first.entities
        assert kept.read_bytes() == whole
    monkeypatch.setenv("ENTCOREF_CACHE", str(kept))  # where no folder can be made
    assert entcoref.Resolver(Engine(model, "int8"))(TEXT).entities == first.entities


def test_an_encoder_in_a_folder_is_known_by_its_bytes_and_not_its_time(
    small, tmp_path, monkeypatch
):
    file, encoder = tmp_path / "model.safetensors", small._engine.encoder.weights.int8
    config = replace(encoder._pretrained.config, name=str(tmp_path))
    monkeypatch.setattr(
        encoder, "_pretrained", replace(encoder._pretrained, config=config, file=file)
    )
    paths = []
    for content, time in (b"weights", 1000.25), (b"weights", 0), (b"Weights", 0):
        file.write_bytes(content)
        os.utime(file, (time, time))
        paths.append(encoder._cached("fingerprint"))
    assert paths[0] == paths[1] != paths[2]


def test_the_runtimes_telemetry_is_off_before_it_is_imported():
    """The import is refused, so that a failing test reports nothing either."""
    code = """if True:
        import os, sys
        from entcoref.encoder import int8
        sys.modules["onnxruntime"] = None
        try:
            int8._session(b"", 1)
        except ImportError:
            print(os.environ["ORT_DISABLE_TELEMETRY"])
    """
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.stdout.split() == [b"1"]
