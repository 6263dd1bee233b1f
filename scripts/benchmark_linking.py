"""Time a knowledge base of made-up people, a few of whose surnames are very common."""

import argparse
import json
import random
import resource
import tempfile
import time
from pathlib import Path

from entcoref import Document, Entity
from entcoref.linking import KnowledgeBase


def word(number: int) -> str:
    return "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number))


def person(rng: random.Random) -> tuple[str, str, str]:
    """A first name, a surname and a description. The commonest surname is one in twenty."""
    first, last = word(rng.randrange(5_000)), word(int(1_000_000 ** rng.random()))
    description = " ".join(word(rng.randrange(1_000)) for _ in range(6))
    return f"A{first}", f"O{last}", description


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--entities", type=int, default=1_000, help="in the linked document")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path, rng = Path(folder, "kb.jsonl"), random.Random(0)
        with path.open("w") as file:
            for id in range(arguments.entries):
                first, last, description = person(rng)
                row = {"id": id, "names": [f"{first} {last}"], "description": description}
                print(json.dumps(row), file=file)
        began = time.perf_counter()
        kb = KnowledgeBase.read(path)
        print(f"read {len(kb):,} entries in {time.perf_counter() - began:.1f} s")

    rng = random.Random(0)
    people = [person(rng) for _ in range(arguments.entities)]
    document = Document.from_words([first, last, *about.split()] for first, last, about in people)
    for label, skip in (("whole names", 0), ("surnames alone", 1)):
        spans = (range(each.first + skip, each.first + 2) for each in document.sentences)
        entities = [Entity(n, (document.mention(s),), "person") for n, s in enumerate(spans)]
        began = time.perf_counter()
        kb.link(document.with_entities(entities))
        print(f"linked {len(entities):,} {label} in {time.perf_counter() - began:.1f} s")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB")


if __name__ == "__main__":
    main()
