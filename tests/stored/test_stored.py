"""What users stored with a release opens in every later one.

Each numbered folder was written by the release with that format version. Never write one again:
when a format changes, add a migration and a new folder.
"""

import json
import shutil
from pathlib import Path

import pytest

import entcoref
from entcoref.training.config import read_config
from entcoref.training.loop import Run

FOLDERS = sorted(Path(__file__).parent.glob("[0-9]*"))
CHAINS = [["Ada", "She", "her"], ["Tom", "him", "He"]]  # what the model was trained on

pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.chains]


def scores(document):
    return [mention.score for entity in document.entities for mention in entity.mentions]


def test_a_stored_model_gives_the_output_that_was_stored(folder):
    """The discourse has its own weights, which a release may change, and so its scores."""
    (stored,) = entcoref.read(folder / "output.jsonl")
    found = entcoref.load(folder / "run", precision="f32")(stored.text)
    alone = entcoref.load(folder / "run", precision="f32", discourse=False)(stored.text)
    assert chains(found) == chains(alone) == chains(stored) == CHAINS
    assert scores(alone) == pytest.approx(scores(stored), abs=2e-4)


def test_a_stored_stream_goes_on_with_its_entities_and_its_half_word(folder):
    """It was fed the first two sentences, flushed, and fed "He answ"."""
    resolver = entcoref.load(folder / "run", precision="f32")
    for state in folder / "stream.state", *map(Path.read_bytes, folder.glob("*.dumps")):
        stream = resolver.stream(resume=state)
        assert stream.fed == len("Ada wrote to Tom. She thanked him. He answ")
        events = stream.feed("ered her.") + stream.close()
        assert [(each.text, each.start, each.entity) for each in events] == [
            ("He", 35, 1),
            ("her", 47, 0),
        ]
        assert events[1].link == (None if folder.name == "1" else "ada")  # its cast


@pytest.mark.slow
def test_a_stored_config_resumes_its_stored_checkpoint(folder, tmp_path):
    out = shutil.copytree(folder / "run", tmp_path / "run")
    config = read_config(folder / "config.toml", ["train.steps=151"])
    Run(config, str(folder / "en_note-train.jsonlines"), out).train()
    (line,) = map(json.loads, (out / "metrics.jsonl").read_text().splitlines())
    assert line["step"] == 151
    assert line["loss"] < 1  # a new run starts above 30
