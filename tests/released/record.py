"""Wrote the files in this folder, with commit 7b2d328 on PYTHONPATH. Never run it with a later one.

The tests also call it, to ask today's code the same questions.
"""

import contextlib
import hashlib
import io
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import safetensors.numpy
import surface

import entcoref
from entcoref.cli import main

HERE = Path(__file__).parent
ENGLISH = (
    "Marta Okafor repaired the lighthouse lamp before the storm. Her brother Denis held the "
    "ladder, although it shook. When the keeper came back, he thanked them and gave her a key.",
    "“You are late,” said Mrs. Hale. Mr. Hale put his umbrella by the door.\n\n"
    "“I met the vicar,” he said, “and he would not let me go.” Mrs. Hale poured the tea. "
    "It was cold.",
)
TEXTS = {
    "en": ENGLISH,
    "en-fast": ENGLISH,
    "multilingual": (
        "Hélène a vendu son vélo à un voisin. Il l'a repeint, puis il l'a offert à sa fille.",
        "Lucía compró una casa en Soria. La pintó de azul. Su hermano la visitó en mayo.",
    ),
}
BEFORE, AFTER = f"{ENGLISH[0]}\n\n", f"{ENGLISH[1]} Marta Okafor never used the key."
CUT = 51  # where in AFTER the stream was saved: inside a word, with a sentence undecided


def chains(document):
    """Each entity's mentions, singletons too, as start, end and score."""
    return [[[m.start, m.end, m.score] for m in each.mentions] for each in document.entities]


def events(stream):
    found = stream.feed(AFTER[CUT:]) + stream.close()
    return [{"event": each.event, **asdict(each)} for each in found]


def json_keys(folder):
    """The keys of what the commands print."""
    model, corpus = HERE.parent / "stored/1/run", HERE.parent / "formats/samples"
    conllu, text = corpus / "es_toy-corefud-dev.conllu", folder / "note.txt"
    text.write_text("Ada wrote to Tom. She thanked him.")
    runs = {
        "resolve": ["resolve", text, "--model", model, "--format", "json"],
        "stream": ["stream", text, "--model", model],
        "convert": ["convert", conllu, "--format", "json"],
        "convert e2e": ["convert", corpus / "talk.conll", "--format", "e2e"],
        "score": ["score", conllu, conllu, "--json"],
        "score --against": ["score", conllu, conllu, "--against", conllu, "--json"],
        "corpus list": ["corpus", "list", "--data", conllu, "--json"],
        "corpus stats": ["corpus", "stats", "--data", conllu, "--json"],
    }
    found = {}
    for name, arguments in runs.items():
        with contextlib.redirect_stdout(io.StringIO()) as output:
            assert main(list(map(str, arguments))) == 0
        try:
            printed = json.loads(output.getvalue())
        except ValueError:
            printed = list(map(json.loads, output.getvalue().splitlines()))
        found[name] = sorted(surface.keys(printed))
    return found


def toggled(arrays, weights):
    """XOR a checkpoint's arrays with the weights that it began from. Twice gives it back.

    The checkpoint has 68 MB. Its run had nothing to learn, so this leaves little but zeros.
    """
    start = {
        f"{part}.{name}": array.astype(np.float32).view(np.uint32)
        for name, array in safetensors.numpy.load_file(weights).items()
        for part in ("weights", "average")
    }
    return {
        name: (array.view(np.uint32) ^ start[name]).view(np.float32) if name in start else array
        for name, array in arrays.items()
    }


def record(folder):
    stored = {"names": surface.names(), "commands": surface.commands(), "keys": json_keys(folder)}
    stored["chains"] = {}
    for name, texts in TEXTS.items():
        resolver = entcoref.load(name, precision="f32")
        stored["chains"][name] = [chains(resolver(text)) for text in texts]
    stream = entcoref.load("en", precision="f32").stream()
    stream.feed(BEFORE), stream.flush(), stream.feed(AFTER[:CUT])
    stream.save(HERE / "en.state")
    stored["events"] = events(stream)

    run = (
        HERE / "fine-tune.toml",
        "--data",
        HERE / "en_cards-train.jsonlines",
        "--out",
        folder / "run",
    )
    assert main(["train", *map(str, run)]) == 0
    checkpoint = (folder / "run/checkpoint.safetensors").read_bytes()
    stored["checkpoint"] = hashlib.sha256(checkpoint).hexdigest()
    weights = Path(entcoref.__file__).parent / "pretrained/en/model.safetensors"
    np.savez_compressed(
        HERE / "checkpoint.npz", **toggled(safetensors.numpy.load(checkpoint), weights)
    )
    lines = [
        f" {json.dumps(part)}: "
        + (
            "{\n"
            + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in value.items())
            + "\n }"
            if isinstance(value, dict)
            else json.dumps(value)
        )
        for part, value in stored.items()
    ]
    (HERE / "release.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch))
