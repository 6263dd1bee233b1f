"""Wrote the files in this folder, with commit ea9e346 on PYTHONPATH. Never run it with a later one.

The tests import its texts, and `toggled`.
"""

import hashlib
import json
import lzma
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import safetensors.numpy

import entcoref
from entcoref.cli import main

HERE = Path(__file__).parent
WEIGHTS = Path(entcoref.__file__).parent / "pretrained/en-2/model.safetensors"

# What a stream was fed and flushed, what it was fed before it was saved, and the rest.
STREAMS = {
    "dialogue": (
        'Hilda Marsh found Peter Lund in the barn.\n\n"I have sold the mare," said Hilda.\n\n'
        '"You promised her to me," said Peter. "I paid for the hay.',
        ' I built the stall."\n\n"I know, and I am sor',
        'ry," said Hilda. "I will pay you back."',
    ),
    "transcript": (
        "Hilda: I sold the mare.\nPeter: I paid for the hay.\n",
        "Hilda: I know that.\nPeter: I built the st",
        "all.\nHilda: I will pay you back.",
    ),
}
CAST = [
    {"id": "hilda", "names": ["Hilda Marsh", "Hilda"], "gender": "feminine"},
    {"id": "vet", "names": ["Dr. Amsel"], "gender": "masculine"},
]
TURNS = [
    ("Hilda", "I called Dr. Amsel about the mare."),
    ("Peter", "I am glad. What did he tell you?"),
    ("Hilda", "He will come today, so I am staying at home."),
]


def toggled(arrays):
    """XOR arrays with those of `en-2` that they began as. Twice gives them back.

    A short run changes few bits, so this leaves little but zeros, which pack small.
    """
    start = safetensors.numpy.load_file(WEIGHTS)

    def toggle(name, array):
        begun = start.get(name.removeprefix("weights.").removeprefix("average."))
        if begun is None:
            return array
        bits = f"u{array.itemsize}"
        return (array.view(bits) ^ begun.astype(array.dtype).view(bits)).view(array.dtype)

    return {name: toggle(name, array) for name, array in arrays.items()}


def pack(source, name):
    data = source.read_bytes()
    difference = safetensors.numpy.save(toggled(safetensors.numpy.load(data)))
    (HERE / name).write_bytes(lzma.compress(difference))
    return hashlib.sha256(data).hexdigest()


def train(name, out):
    data = HERE / f"en_{name}-train.jsonlines"
    assert main(["train", str(HERE / f"{name}.toml"), "--data", str(data), "--out", str(out)]) == 0
    return out


def record(scratch):
    resolver, stored = entcoref.load("en", precision="f32"), {}
    for name, (decided, waiting, _) in STREAMS.items():
        stream = resolver.stream()
        stream.feed(decided), stream.flush(), stream.feed(waiting)
        stream.save(scratch / name)
        (HERE / f"{name}.state.xz").write_bytes(lzma.compress((scratch / name).read_bytes()))
        stored[name] = list(map(asdict, stream.entities))

    stream = resolver.stream(cast=CAST)
    for speaker, text in TURNS[:-1]:
        stream.turn(text, speaker)
    (HERE / "conversation.dumps").write_bytes(stream.dumps())
    stored["conversation"] = list(map(asdict, stream.entities))

    stored["checkpoint"] = pack(
        train("cards", scratch / "a") / "checkpoint.safetensors", "cards.xz"
    )
    tuned = train("tuned", scratch / "b")
    stored["tuned"] = pack(tuned / "model.safetensors", "tuned.xz")
    shutil.copy(tuned / "config.json", HERE / "tuned.json")
    document = entcoref.load(tuned, precision="f32")("".join(STREAMS["dialogue"]))
    entcoref.write(document, HERE / "tuned-output.jsonl")
    (HERE / "recorded.json").write_text(json.dumps(stored) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder))
