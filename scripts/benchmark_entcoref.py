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
from entcoref.encoder.running import attention_length
from entcoref.encoder.windows import Rows
from entcoref.inference.engine import Engine

SENTENCE = "Ada Lovelace showed her notes to Babbage, and he was proud of them."


class Meter:
    """Times an engine's encoder, and counts its arithmetic and its padding."""

    def __init__(self, engine: Engine) -> None:
        self.seconds = self.operations = self.places = self.padding = 0.0
        pretrained, encode, frozen = engine.model.pretrained, engine.encode, engine.weights.frozen
        weights = sum(np.prod(shape) for shape in pretrained.shapes.values() if len(shape) == 2)

        def timed(*arguments: Any) -> Any:
            began = time.perf_counter()
            encoded = encode(*arguments)
            jax.block_until_ready([each.batch_scores for each in encoded])
            self.seconds += time.perf_counter() - began
            return encoded

        def counted(rows: Rows) -> jax.Array:
            segment = np.asarray(rows.segment)
            attention = 2 * attention_length(rows.segment) * pretrained.geometry.width
            self.operations += (
                2 * float(weights + attention) * pretrained.config.layers * segment.size
            )
            self.places += segment.size
            self.padding += int((segment == 0).sum())
            return frozen(rows)

        engine.encode, engine._weights = timed, engine.weights._replace(frozen=counted)


def resolve(model: str, texts: list[str]) -> dict[str, float]:
    resolver = entcoref.load(model)
    warm_up(resolver)
    meter = Meter(resolver._engine)
    began = time.perf_counter()
    for document in resolver.pipe(texts):
        _ = document.chains
    seconds = time.perf_counter() - began
    figures = {
        "seconds": seconds,
        "peak": peak(),
        "encoder_rate": meter.operations / meter.seconds,
        "padding": meter.padding / meter.places,
        "rest": 1 - meter.seconds / seconds,
    }
    return figures | {"sentence": statistics.median(timings(lambda: resolver(SENTENCE), 9))}


def warm_up(resolver: entcoref.Resolver) -> None:
    """Compile each length of row and of scan, which a process does once."""
    for count in 1, 3, 6, 12, 20, 40:
        live = resolver.stream()
        for _ in range(2):  # a text's first window has a scan of its own
            live.feed(f"{SENTENCE} " * count)
            live.flush()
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
