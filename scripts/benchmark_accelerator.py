"""Resolving and a training step on a GPU or TPU, and whether its chains agree with the CPU's.

    python scripts/benchmark_accelerator.py                  # needs no download and no corpus
    python scripts/benchmark_accelerator.py --model en --book BOOK.txt

Without --model it makes a model of the size of `en` with random weights, and sets its threshold so
that it finds as many mentions a word as GUM has.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import jax
import numpy as np

import entcoref
from entcoref.cli.model_options import keep_compilations
from entcoref.encoder.windows import windows_of
from entcoref.inference.engine import Engine
from entcoref.model.network import named_arrays, with_arrays
from entcoref.model.storage import Model, load_model, save_model
from entcoref.segmentation.segmenter import segment
from entcoref.training.batches import Cursor, Sampler
from entcoref.training.config import CorpusConfig, RunConfig, read_config
from entcoref.training.losses import Tower
from entcoref.training.setup import first_model
from entcoref.training.sources import Source
from entcoref.training.step import Progress, train_step

ROOT = Path(__file__).resolve().parents[1]
MENTIONS_A_WORD = 0.28


def random_model(config: RunConfig, sample: str) -> Model:
    encoder = replace(
        config.encoder, name="random", revision=None, random_width=768, random_vocabulary=50265
    )
    model = first_model(replace(config, encoder=encoder), ["en_gum"])
    window = next(
        windows_of(segment(entcoref.Document(sample)), model.pretrained.subwords, encoder)
    )
    scores = Engine(model, "f32").encode([window], [1], 1)[0].scores()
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


def rate(resolver: entcoref.Resolver, texts: list[str]) -> str:
    list(resolver.pipe(texts))  # compiles
    began = time.perf_counter()
    list(resolver.pipe(texts))
    return (
        f"{sum(len(text.split()) for text in texts) / (time.perf_counter() - began):,.0f} words/s"
    )


def training_step(config: RunConfig, model: Model, documents: list[entcoref.Document]) -> float:
    source = Source("en_gum", CorpusConfig(), documents.__getitem__, len(documents), 1, True)
    sampler = Sampler(config, [source], model.pretrained, model.config.schemes, True, Cursor())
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


def agreement(model: str, documents: list[entcoref.Document], scratch: Path) -> float:
    """The CoNLL F1 of these documents' chains, with those that a CPU finds in f32 as the key."""
    ours, theirs = scratch / "ours.jsonl", scratch / "theirs.jsonl"
    entcoref.write(documents, ours)
    command = [
        "-m",
        "entcoref",
        "resolve",
        ours,
        "-o",
        theirs,
        "--model",
        model,
        "--precision",
        "f32",
    ]
    subprocess.run(
        [sys.executable, *command], check=True, env=os.environ | {"JAX_PLATFORMS": "cpu"}
    )
    return entcoref.score(entcoref.read(theirs), entcoref.read(ours)).conll


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--model")
    parser.add_argument("--book", type=Path)
    parser.add_argument("--documents", type=int, default=256)
    arguments = parser.parse_args()
    keep_compilations()
    say = partial(print, flush=True)
    say(f"{jax.devices()[0].device_kind}, jax {jax.__version__}")
    config, texts = (
        read_config(ROOT / "configs" / "en.toml"),
        texts_of(arguments.book, arguments.documents),
    )
    with tempfile.TemporaryDirectory() as scratch:
        name = arguments.model or f"{scratch}/random"
        if not arguments.model:
            save_model(random_model(config, texts[0]), Path(name))
        resolver = entcoref.load(name)
        say(f"{len(texts)} documents of 1,000 words, raw text to chains: {rate(resolver, texts)}")
        say(
            f"One document of {len(texts[:20])},000 words: {rate(resolver, [' '.join(texts[:20])])}"
        )
        documents = list(resolver.pipe(texts[:16]))
        agreed = agreement(name, documents[:4], Path(scratch))
        say(f"Agreement with the CPU, CoNLL F1: {100 * agreed:.1f}")
        model = load_model(name)
        seconds = training_step(replace(config, encoder=model.config.encoder), model, documents)
        say(f"A training step on {config.train.rows} rows: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
