"""Wrote the stream states in this folder, in releases that followed speakers by rules.

With commit ea9e346 on PYTHONPATH it wrote format version 2, and with commit 8a33473 version 3.
Never run it with a later one. The tests import its texts.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import entcoref

HERE = Path(__file__).parent
SLOTS = 3
CAST = [{"id": "ivy", "names": ["Ivy Lund"], "gender": "feminine"}, {"id": "rex", "names": ["Rex"]}]
GUESTS = "Hilda", "Peter", "Olga", "Sven", "Greta"
ROUND = "".join(f"{name}: I wrote.\n" for name in GUESTS)

# A stream was flushed after each of its texts but the last.
STREAMS = {
    "evicted": [
        "Ada wrote to Hugo. She thanked Hugo.\n\n",
        "She thanked Ivy Lund. He answered Rex.\n\n" + 6 * ROUND,
        "",
    ],
    "quotation": ['Ada wrote to Tom.\n\nIvy Lund said, "I thanked him.', " I answ"],
    "narrator": ["I wrote to Tom. He answered her. She thanked Rex. Ada wrote.", " I answ"],
}
TURN = "I thanked him. " * 20  # of which the first window takes only a part


def load():
    return entcoref.load(HERE.parent / "2/run", precision="f32", slots=SLOTS)


def record(version):
    resolver, recorded = load(), {}

    def store(name, stream, events):
        (HERE / f"{name}-{version}.dumps").write_bytes(stream.dumps())
        mentions = [(each.text, each.entity) for each in events if each.event == "mention"]
        recorded[name] = {"entities": list(map(asdict, stream.entities)), "mentions": mentions}

    for name, (*decided, waiting) in STREAMS.items():
        stream = resolver.stream(cast=CAST)
        events = [each for text in decided for each in stream.feed(text) + stream.flush()]
        store(name, stream, events + stream.feed(waiting))
    stream = resolver.stream()
    store("turn", stream, stream.feed(TURN, "Hilda") + stream.feed("Ada wrote.\n\nTom left.\n\nHe"))
    (HERE / f"recorded-{version}.json").write_text(json.dumps(recorded) + "\n")


if __name__ == "__main__":
    record(int(sys.argv[1]))
