"""Time `entcoref entities` on made-up resolved documents, and on ten times as many.

Each document has two people, a firm and a town, drawn so that a few are very common and most are
rare. One in five goes by a surname or by initials alone.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmark_linking import word


def names(rng: random.Random, type: str, things: int) -> list[str]:
    """The full name of one of so many things, and then its short form."""
    thing = random.Random(f"{type} {int(things ** rng.random())}")
    first, last = (
        f"{thing.choice('ABDEGHKLMNOPRSTW')}{word(thing.randrange(n))}" for n in (50, 999)
    )
    if type == "person":
        return [f"{first} {last}", last]
    if type == "organization":
        return [f"{first} {last} Inc.", f"{first[0]}{last[0]}I"]
    return [last, last]


def document(rng: random.Random, id: int, things: int) -> dict[str, Any]:
    text, entities = "", []
    for number, type in enumerate(["person", "person", "organization", "place"]):
        mentions = []
        for name in names(rng, type, things)[rng.random() < 0.2 :]:
            mentions.append({"start": len(text), "end": len(text) + len(name), "kind": "name"})
            text += f"{name} was there. "
        entities.append({"id": number, "type": type, "mentions": mentions})
    return {"id": id, "text": text, "entities": entities, "format_version": 2}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--things", type=int, nargs="+", default=[1_000, 1_000_000], help="a type")
    arguments = parser.parse_args()

    print("| Things of a type | Documents | Rows | Processor time, s | Peak memory, MiB |")
    print("|---|---|---|---|---|")
    for things in arguments.things:
        for count in arguments.documents:
            with tempfile.TemporaryDirectory() as folder:
                chains, rows = Path(folder, "chains.jsonl"), Path(folder, "rows.jsonl")
                rng = random.Random(0)
                with chains.open("w") as file:
                    file.writelines(
                        json.dumps(document(rng, n, things)) + "\n" for n in range(count)
                    )
                command = [
                    sys.executable,
                    "-m",
                    "entcoref",
                    "entities",
                    str(chains),
                    "-o",
                    str(rows),
                ]
                with subprocess.Popen(command) as process:
                    _, status, usage = os.wait4(process.pid, 0)
                if status:
                    raise SystemExit("entcoref entities failed")
                with rows.open() as file:
                    found = sum(1 for _ in file)
            seconds, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
            print(
                f"| {things:,} | {count:,} | {found:,} | {seconds:.1f} | {memory:,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
