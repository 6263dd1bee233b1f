"""Time `entcoref score`, start-up included, on a corpus and on one very long document.

    python scripts/benchmark_scorer.py [KEY RESPONSE] [--mentions 50000]

The long documents are made up. One response has a resolver's usual faults; the other links mentions
at random, so that CEAF must pair all the entities at once.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_document(path: Path, mentions: list[tuple[int, bool]]) -> None:
    """Give each mention, an entity and whether it is two words long, a sentence of three words."""
    lines = ["# newdoc id = long", "# global.Entity = eid-etype-head-other"]
    for entity, long in mentions:
        marks = [f"Entity=(e{entity}--1", f"Entity=e{entity})", "_"]
        if not long:
            marks[:2] = f"Entity=(e{entity}--1)", "_"
        lines += [f"{n}\tword\t_\t_\t_\t_\t0\t_\t_\t{mark}" for n, mark in enumerate(marks, 1)]
        lines.append("")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def long_documents(folder: Path, size: int) -> dict[str, tuple[Path, Path]]:
    chance = random.Random(0)
    # As in a novel: a few people have half of the mentions, and the other entities are brief.
    key = [
        (chance.randrange(20) if chance.random() < 0.5 else 20 + n // 8, chance.random() < 0.5)
        for n in range(size)
    ]
    faulty = [
        (
            key[max(0, n - chance.randrange(30))][0] if chance.random() < 0.2 else entity,
            long != (chance.random() < 0.2),
        )
        for n, (entity, long) in enumerate(key)
    ]
    shuffled = [(chance.randrange(1 + size // 8), chance.random() < 0.5) for _ in key]
    for name, mentions in {"key": key, "faulty": faulty, "random": shuffled}.items():
        write_document(folder / f"{name}.conllu", mentions)
    return {
        f"{size:,} mentions, {name} response": (folder / "key.conllu", folder / f"{name}.conllu")
        for name in ("faulty", "random")
    }


def seconds(key: Path, response: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "entcoref", "score", key, response]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, metavar="KEY RESPONSE")
    parser.add_argument("--mentions", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if len(arguments.files) not in (0, 2):
        parser.error("give a key and a response, or neither")
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, {arguments.runs} runs each")
    with tempfile.TemporaryDirectory() as folder:
        cases = {arguments.files[0].name: arguments.files} if arguments.files else {}
        for name, files in (cases | long_documents(Path(folder), arguments.mentions)).items():
            times = [seconds(*files) for _ in range(arguments.runs)]
            print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"peak memory of any run: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")


if __name__ == "__main__":
    main()
