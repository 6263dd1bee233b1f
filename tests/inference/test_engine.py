"""What is compiled, how often, and for which devices."""

import jax
import numpy as np
import pytest

from entcoref import Resolver
from entcoref.encoder import running
from entcoref.inference import deciding, encoding, engine, states
from entcoref.representation.mentions import Spans

HEADS = [(encoding, "_read_words"), (deciding, "decide")]
COMPILED = [(running, "embed"), (running, "_layer"), *HEADS]


@pytest.mark.slow
def test_new_texts_compile_nothing_new(tiny_resolver):
    compiled = []

    def note(event, *_, **__):
        if event == "/jax/core/compile/backend_compile_duration":
            compiled.append(event)

    sentence = "Charles waited there for her. "
    stream = tiny_resolver.stream()
    for count in 1, 1, 6, 10:  # a short row, and a full one with few and with many mentions
        tiny_resolver(sentence * count)
        stream.feed(sentence * count)
        stream.flush()
    jax.monitoring.register_event_duration_secs_listener(note)
    try:
        list(tiny_resolver.pipe(sentence * count + "Ada left." for count in range(25)))
        stream = tiny_resolver.stream()
        for count in range(25):
            stream.feed(sentence * count)
            stream.flush()
        assert compiled == []
        jax.jit(lambda x: x + 1)(1)
        assert len(compiled) == 1
    finally:
        jax.monitoring.unregister_event_duration_listener(note)


def test_attending_within_half_rows_changes_nothing(tiny_resolver, assert_same, monkeypatch):
    texts = [f"{name} hid her notes. She left." for name in ("Ada", "Mary", "Grace")] * 4
    expected = [tiny_resolver(text) for text in texts]
    half = tiny_resolver._engine.model.config.encoder.window // 2
    lengths, layer = [], running._layer

    def noting(weights, states, segments, geometry, length):
        lengths.append((segments.size, length))
        return layer(weights, states, segments, geometry, length)

    for module in running, encoding:
        monkeypatch.setattr(module, "HALF_ROW", half)
    monkeypatch.setattr(running, "_layer", noting)
    assert_same(list(tiny_resolver.pipe(texts)), expected)
    assert (2 * half, half) in lengths


@pytest.mark.slow
def test_leaving_out_the_slots_that_a_text_cannot_fill_changes_nothing(
    tiny_resolver, tales, assert_same, monkeypatch
):
    texts, memories = [tales["notes"], tales["voyage"]], []
    monkeypatch.setattr(engine, "padded_count", lambda count: max(count, 24))
    within = states.within
    monkeypatch.setattr(states, "within", lambda *two: memories.append(two) or within(*two))
    quick = list(tiny_resolver.pipe(texts))
    monkeypatch.setattr(engine, "SHORT", 0)
    assert_same(quick, tiny_resolver.pipe(texts))
    ((whole, part),) = memories  # only the longer text needs its memory again
    assert part.ids.size < whole.ids.size


def test_a_full_window_has_only_a_few_shapes():
    assert len({running.padded_length(length, 512) for length in range(1, 513)}) <= 6
    assert len({engine.padded_count(count) for count in range(3 * 512)}) <= 7
    assert len({engine.padded_row(count) for count in range(2 * 512)}) == 2
    for padded in engine.padded_count, engine.padded_row:
        assert all(padded(count) >= count for count in range(9 * 512))


@pytest.mark.parametrize("lanes", [1, 4])
@pytest.mark.slow
def test_the_encoder_and_the_decoder_lower_for_tpu_and_cuda(
    tiny_resolver, tales, monkeypatch, lanes
):
    modules = {}

    def exporting(name, function):
        def call(*arguments):
            if name not in modules:
                exported = jax.export.export(function, platforms=["tpu", "cuda"])(*arguments)
                modules[name] = exported.mlir_module()
            return function(*arguments)

        return call

    for module, name in COMPILED:
        monkeypatch.setattr(module, name, exporting(name, getattr(module, name)))
    list(Resolver(tiny_resolver._engine, lanes).pipe([tales["notes"], tales["talk"]]))
    assert len(modules) == len(COMPILED)
    assert "stablehlo.while" in modules["decide"]  # the scan, and no loop in Python
    assert not any("callback" in module for module in modules.values())


@pytest.mark.parametrize(
    ("guessed", "expected"),
    [
        ([(1, 0, 3), (2, 2, 3)], [(0, 3), (2, 3)]),  # nested
        ([(1, 0, 2), (3, 2, 4)], [(0, 2), (3, 3)]),  # crossing
        ([(1, 0, 2), (2, 0, 2)], [(0, 2)]),  # equal, with two heads
        ([(1, 0, 2), (1, 0, 2)], [(0, 2)]),  # equal, with one
    ],
)
def test_a_span_gives_way_to_a_surer_one(guessed, expected):
    zero, true = np.zeros(2, int), np.ones(2, bool)
    spans = Spans(*np.array(guessed).T, zero, zero, np.array([2.0, 1.0]), true)
    found = jax.device_get(jax.jit(deciding._untangled)(spans, true))
    assert list(zip(found.first[found.valid], found.last[found.valid], strict=True)) == expected


def test_on_an_accelerator_the_heads_multiply_in_true_f32(tiny_resolver, monkeypatch):
    calls = {}
    for module, name in HEADS:
        compiled = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, f=compiled: calls.update({f: a}) or f(*a))
    tiny_resolver("Ada left.")
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    assert len(calls) == 2
    for compiled, (*arrays, static) in calls.items():
        anew = jax.jit(lambda *a, f=compiled.__wrapped__, last=static: f(*a, last))
        module = jax.export.export(anew, platforms=["cuda"])(*arrays).mlir_module()
        products = [line for line in module.splitlines() if "stablehlo.dot_general" in line]
        assert {"[HIGHEST, HIGHEST]" in line for line in products} == {True}
