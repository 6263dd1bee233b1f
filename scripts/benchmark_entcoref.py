"""entcoref's side of scripts/benchmark.py: one measurement in a process of its own.

benchmark_entcoref.py resolve MODEL TEXTS.json
benchmark_entcoref.py stream MODEL TEXTS.json
benchmark_entcoref.py accuracy MODEL KEY PRECISION
benchmark_entcoref.py product
"""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from data_folder import documents

import entcoref
from entcoref.cli.model_options import keep_compilations
from entcoref.inference.engine import Engine

SENTENCE = "Ada Lovelace showed her notes to Babbage, and he was proud of them."


class Meter:
    """Notes what an engine encodes, so as to time that alone: in use it overlaps the other work."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._encode = engine, engine.encoder.encode
        self._calls: list[tuple[Any, ...]] = []
        engine.encoder.encode = lambda *call: self._calls.append(call) or self._encode(*call)

    def seconds(self) -> float:
        began, waiting = time.perf_counter(), []
        for call in self._calls:
            earlier, waiting = waiting, self._encode(*call)
            jax.block_until_ready([each.batch.result() for each in earlier])
        jax.block_until_ready([each.batch.result() for each in waiting])
        return time.perf_counter() - began

    def operations(self) -> float:
        """The arithmetic that the windows need, without any padding."""
        pretrained = self._engine.model.pretrained
        weights = sum(np.prod(shape) for shape in pretrained.shapes.values() if len(shape) == 2)
        lengths = np.array([window.length for call in self._calls for window in call[0]])
        each = weights + 2 * lengths * pretrained.geometry.width
        return 2 * float(lengths @ each) * pretrained.config.layers


def resolve(model: str, texts: list[str]) -> dict[str, Any]:
    resolver = entcoref.load(model)
    warm_up(resolver)
    meter = Meter(resolver._engine)
    began = time.perf_counter()
    for document in resolver.pipe(texts):
        _ = document.chains
    seconds, most, encoding = time.perf_counter() - began, peak(), meter.seconds()
    figures = {
        "seconds": seconds,
        "peak": most,
        "precision": resolver._engine.encoder.precision,
        "encoder_rate": meter.operations() / encoding,
        "rest": max(1 - encoding / seconds, 0),
    }
    return figures | {"sentence": statistics.median(timings(lambda: resolver(SENTENCE), 9))}


def warm_up(resolver: entcoref.Resolver) -> None:
    """Compile each length of row and of scan, which a process does once."""
    resolver.warm_up()
    list(resolver.pipe([f"{SENTENCE} " * 3] * 10))  # short texts that fill both halves of a row


def stream(model: str, texts: list[str]) -> dict[str, float]:
    resolver = entcoref.load(model)
    warm_up(resolver)
    live, (text,) = resolver.stream(), texts
    began = time.perf_counter()
    for start in range(0, len(text), 2048):
        live.feed(text[start : start + 2048])
    live.close()
    return {"seconds": time.perf_counter() - began, "peak": peak()}


def accuracy(model: str, data: str, precision: str) -> dict[str, float]:
    resolver, key = entcoref.load(model, precision=precision), documents(Path(data), "en_gum")
    warm_up(resolver)
    began = time.perf_counter()
    response = list(resolver.pipe(key))
    rate = sum(len(document.words) for document in key) / (time.perf_counter() - began)
    return {"rate": rate, "conll": 100 * entcoref.score(key, response).conll}


def product() -> dict[str, float]:
    """The best rate of one large matrix product, in operations a second."""
    rates = {}
    for name, given, summed in [
        ("f32", "f4", "f4"),
        ("bf16", jnp.bfloat16, "f4"),
        ("int8", "i1", "i4"),
    ]:
        left, right = jnp.ones((2048, 768), given), jnp.ones((768, 3072), given)
        multiply = jax.jit(lambda a, b, summed=summed: jnp.dot(a, b, preferred_element_type=summed))
        best = min(timings(lambda: multiply(left, right).block_until_ready(), 10))  # noqa: B023
        rates[name] = 2 * 2048 * 768 * 3072 / best
    return rates


def timings(work: Callable[[], object], count: int) -> list[float]:
    seconds = []
    for _ in range(count):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return seconds


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


if __name__ == "__main__":
    keep_compilations()
    if sys.argv[1] == "product":
        print(json.dumps(product()))
    elif sys.argv[1] == "accuracy":
        print(json.dumps(accuracy(*sys.argv[2:])))
    else:
        job = {"resolve": resolve, "stream": stream}[sys.argv[1]]
        print(json.dumps(job(sys.argv[2], json.loads(Path(sys.argv[3]).read_text()))))
