"""Damage the sample files at random, and look for tracebacks.

    python scripts/fuzz_readers.py --runs 20000 --seed 1

A damaged file must be refused with an `EntcorefError`, or else be written in each format to a file
that can be read again.
"""

import argparse
import io
import json
import random
import sys
import traceback
import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from entcoref import Document, EntcorefError, formats

SAMPLES = Path(__file__).parents[1] / "tests" / "formats" / "samples"
FORMATS = ("conllu", "conll2012", "e2e", "json")
PIECES = [
    *(bytes([byte]) for byte in b'()[]{}|-_.:,=#"\\/01 \t\r\n\0\xff'),
    *(text.encode() for text in ("\n\n", "²", "٣", "\u2028", "\xa0", "\ufeff", "9" * 5000)),
    *(b"Entity=(e1", b"[2/2]", b"1-2", b"1.1", b"\n# newdoc\n", b"\n#end document\n"),
    *(b"=?", b"?=", b"<", b"@", b";", b"*", b"\nFrom a\n", b"<![", b"&#"),
]
VALUES = [None, True, -1, 0, 1, 5, 10**30, 0.5, "", " ", "a\tb", "\ud800", "\0", [], [[]], {}]


def damage_bytes(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.randint(1, 3)):
        if rng.random() < 0.3:
            lines = data.split(b"\n")
            at = rng.randrange(len(lines))
            lines[at : at + rng.randint(0, 1)] = rng.sample(lines, rng.randint(0, 1))
            data = b"\n".join(lines)
        else:
            at = rng.randint(0, len(data))
            data = data[:at] + rng.choice([b"", *PIECES]) + data[at + rng.choice([0, 1, 5]) :]
    return data


def damage_value(value: Any, rng: random.Random) -> Any:
    """Replace one part of a JSON value. Damaged bytes would seldom get past the parser."""
    if not value or not isinstance(value, list | dict) or rng.random() < 0.1:
        return rng.choice(VALUES)
    key: Any = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = damage_value(value[key], rng)
    return value


def read(data: bytes, format: str, lenient: bool = False) -> list[Document]:
    return list(formats.read(io.BytesIO(data), format, lenient=lenient))


def written(documents: list[Document], format: str) -> bytes:
    stream = io.StringIO()
    formats.dump(documents, stream, format)
    return stream.getvalue().encode()


def attempt(data: bytes, format: str, lenient: bool) -> str:
    try:
        documents = read(data, format, lenient)
    except EntcorefError:
        return "refused"
    changed = [replace(document, entities=document.entities[1:]) for document in documents]
    for target in FORMATS:
        read(written(documents, target), target)
    if format in FORMATS:
        read(written(changed, format), format)
    return "read"


def fuzz(runs: int, seed: int) -> Counter[str]:
    rng = random.Random(seed)
    outcomes: Counter[str] = Counter()
    samples = [
        (p.read_bytes(), formats.required_format(str(p), "")) for p in sorted(SAMPLES.iterdir())
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        samples.append((written(read(*samples[0]), "json"), "json"))
        samples.append(("Zoë hid her notes.\n\nThey burned.\n".encode(), "text"))
        samples.append(
            (b"---\na: b\n---\nAda[^1]\n\n[^1]: *She*\n\n<p>x<pre>\n\n</pre>", "markdown")
        )
        samples.append((b'id\ttext\n1\t"Ada\n2\tleft"\n3\tBo ran.\n', "csv"))
        for _ in range(runs):
            data, format = rng.choice(samples)
            if format in ("json", "e2e") and rng.random() < 0.7:
                data = json.dumps(damage_value(json.loads(data.splitlines()[0]), rng)).encode()
            else:
                data = damage_bytes(data, rng)
            try:
                outcomes[attempt(data, format, lenient=rng.random() < 0.5)] += 1
            except Exception:
                outcomes["crashed"] += 1
                print(f"{format}: {data!r}\n{traceback.format_exc()}", file=sys.stderr)
    return outcomes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Look for tracebacks in the readers.")
    parser.add_argument("--runs", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    result = fuzz(arguments.runs, arguments.seed)
    print(", ".join(f"{result[name]} {name}" for name in ("read", "refused", "crashed")))
    sys.exit(1 if result["crashed"] else 0)
