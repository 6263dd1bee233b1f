"""Resolving and a training step on a GPU or TPU, and whether its chains agree with the CPU's.

    python scripts/benchmark_accelerator.py                  # needs no download and no corpus
    python scripts/benchmark_accelerator.py --model en --book BOOK.txt --workers 16

Without --model it makes a model of the size of `en` with random weights, and sets its threshold so
that it finds as many mentions a word as GUM has. Half of the documents are a warm-up.
"""

import argparse
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Barrier

import jax
import numpy as np

import entcoref
from entcoref.cli.model_options import keep_compilations
from entcoref.encoder.windows import windows_of
from entcoref.inference.engine import Engine
from entcoref.model.network import named_arrays, with_arrays
from entcoref.model.storage import Model, load_model, save_model
from entcoref.text.segmenter import segment
from entcoref.training.batches import Cursor, Sampler
from entcoref.training.config import CorpusConfig, RunConfig, read_config
from entcoref.training.losses import Tower
from entcoref.training.setup import first_model
from entcoref.training.sources import Source
from entcoref.training.step import Progress, train_step

ROOT = Path(__file__).resolve().parents[1]
MENTIONS_A_WORD = 0.28
PARTS = "documents", "workers", "book", "sentence", "agreement", "training"


def random_model(config: RunConfig, sample: str) -> Model:
    encoder = replace(
        config.encoder, name="random", revision=None, random_width=768, random_vocabulary=50265
    )
    model = first_model(replace(config, encoder=encoder), ["en_gum"])
    window = next(
        windows_of(segment(entcoref.Document(sample)), model.pretrained.subwords, encoder)
    )
    scores = Engine(model, "f32").encoder.encode([window], [1], 1)[0].scores()
    arrays = named_arrays(model.network)
    shift = [-np.quantile(scores[:, 0], 1 - MENTIONS_A_WORD), -30, -30, -30]
    arrays["detector.head.bias"] = arrays["detector.head.bias"] + np.array(shift, np.float32)
    return replace(model, network=with_arrays(model.network, arrays))


def texts_of(book: Path | None, count: int) -> list[str]:
    """Documents of 1,000 words: stretches of the book, or the example story's lines shuffled."""
    if book:
        words = book.read_text().split()
    else:
        lines = (ROOT / "examples" / "story.txt").read_text().split(". ")
        words = ". ".join(random.Random(0).choices(lines, k=count * 200)).split()
    return [" ".join(words[i : i + 1000]) for i in range(0, len(words), 1000)][:count]


def timed(
    name: str, discourse: bool, texts: list[str], start: Barrier | None = None
) -> tuple[float, float, int]:
    """When the second half of the texts began and ended, and how many words it has."""
    keep_compilations()
    resolver, half = entcoref.load(name, discourse=discourse), len(texts) // 2
    list(resolver.pipe(texts[:half]))
    if start:
        start.wait(600)
    began = time.time()
    list(resolver.pipe(texts[half:]))
    return began, time.time(), sum(len(text.split()) for text in texts[half:])


def rate(name: str, discourse: bool, texts: list[str], workers: int = 1) -> str:
    """From raw text to documents. Workers share the device, and each reads all the texts."""
    if workers == 1:
        runs = [timed(name, discourse, texts)]
    else:
        context = multiprocessing.get_context("spawn")
        with context.Manager() as manager, ProcessPoolExecutor(workers, context) as pool:
            job = timed, name, discourse, texts, manager.Barrier(workers)
            runs = [each.result() for each in [pool.submit(*job) for _ in range(workers)]]
    began, ended, words = zip(*runs, strict=True)
    return f"{sum(words) / (max(ended) - min(began)):,.0f} words/s"


def latency(resolver: entcoref.Resolver, text: str) -> float:
    seconds = []
    for sentence in text.split(". "):
        began = time.perf_counter()
        resolver(sentence)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def training_step(config: RunConfig, model: Model, documents: list[entcoref.Document]) -> float:
    source = Source("en_gum", CorpusConfig(), documents.__getitem__, len(documents), 1, True)
    sampler = Sampler(config, [source], model.pretrained, model.config.styles, True, Cursor())
    batches = [jax.tree.map(lambda array: array[None, None], sampler.piece()) for _ in range(21)]
    step = partial(
        train_step,
        structure=jax.tree.structure(model.network),
        geometry=model.pretrained.geometry,
        train=replace(config.train, precision="bf16"),
    )
    progress, tower = jax.device_put(
        (Progress.start(model.network, config.train.carry), Tower.of(model.pretrained, False))
    )
    progress, _ = jax.block_until_ready(step(progress, tower, batches.pop(), 0))
    began = time.perf_counter()
    for batch in batches:
        progress, _ = step(progress, tower, batch, 0)
    jax.block_until_ready(progress)
    return (time.perf_counter() - began) / len(batches)


def agreement(name: str, texts: list[str], scratch: Path) -> str:
    """The CoNLL F1 of the chains in each precision, with those of a CPU in f32 as the key."""
    raw, theirs = scratch / "raw.jsonl", scratch / "theirs.jsonl"
    raw.write_text(
        "".join(json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts))
    )
    options = "--model", name, "--precision", "f32"
    on_cpu = os.environ | {"JAX_PLATFORMS": "cpu"}
    command = [sys.executable, "-m", "entcoref", "resolve", raw, "-o", theirs, *options]
    subprocess.run(command, check=True, env=on_cpu)
    key, figures = list(entcoref.read(theirs)), []
    for precision in "f32", "bf16":
        ours = entcoref.load(name, precision=precision).pipe(entcoref.read(raw))
        figures.append(f"{100 * entcoref.score(key, ours).conll:.1f} in {precision}")
    return ", ".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--model")
    parser.add_argument("--book", type=Path)
    parser.add_argument("--documents", type=int, default=256)
    parser.add_argument("--workers", type=int, default=4, help="processes that share the device")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or the first process takes it all
    keep_compilations()
    say, only = partial(print, flush=True), arguments.only
    say(f"{jax.devices()[0].device_kind}, {os.cpu_count()} cores, jax {jax.__version__}")
    config = read_config(ROOT / "configs" / "en.toml")
    texts = texts_of(arguments.book, arguments.documents)
    with tempfile.TemporaryDirectory() as scratch:
        name = arguments.model or f"{scratch}/random"
        if not arguments.model:
            save_model(random_model(config, texts[0]), Path(name))
        for discourse in True, False:
            way = f"Documents of 1,000 words, discourse={discourse}"
            if "documents" in only:
                say(f"{way}: {rate(name, discourse, texts)}")
            if "workers" in only:
                workers = arguments.workers
                say(f"{way}, {workers} processes: {rate(name, discourse, texts, workers)}")
        if "book" in only:
            books = [" ".join(texts[:20]), " ".join(texts[20:40])]
            say(f"One document of 20,000 words: {rate(name, True, books)}")
        if "sentence" in only:
            say(f"One sentence: {1000 * latency(entcoref.load(name), texts[0]):.1f} ms")
        if "agreement" in only:
            say(f"Agreement with the CPU, CoNLL F1: {agreement(name, texts[:16], Path(scratch))}")
        if "training" in only:
            model, documents = load_model(name), list(entcoref.load(name).pipe(texts[:16]))
            seconds = training_step(replace(config, encoder=model.config.encoder), model, documents)
            say(f"A training step on {config.train.rows} rows: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
