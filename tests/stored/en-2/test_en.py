"""What users stored with `en-2` at commit ea9e346 opens in every later release. See record.py.

Later decisions may differ from that release's, so these ask only what any reader would answer.
"""

import hashlib
import json
import lzma
import runpy
import shutil
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest
import safetensors.numpy

import entcoref
from entcoref.cli import main

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "recorded.json").read_text())
record = SimpleNamespace(**runpy.run_path(HERE / "record.py"))


def unpacked(name, digest):
    difference = safetensors.numpy.load(lzma.decompress((HERE / name).read_bytes()))
    data = safetensors.numpy.save(record.toggled(difference))
    assert hashlib.sha256(data).hexdigest() == digest
    return data


def resumed(resolver, name, state):
    stream = resolver.stream(resume=state)
    assert list(map(asdict, stream.entities)) == RECORDED[name]
    return stream


def who_says_i(events, name):
    given = {each["id"]: each["name"] for each in RECORDED[name]}
    said = (each for each in events if each.event == "mention" and each.text == "I")
    return [given[each.entity].split()[0] for each in said]


@pytest.mark.parametrize(
    ("name", "speakers"),
    [
        ("dialogue", ["Peter", "Hilda", "Hilda", "Hilda"]),
        ("transcript", ["Hilda", "Peter", "Hilda"]),
    ],
)
def test_a_stream_that_was_cut_off_inside_a_speech_keeps_its_speakers(bundled, name, speakers):
    state = lzma.decompress((HERE / f"{name}.state.xz").read_bytes())
    stream = resumed(bundled("en-2"), name, state)
    assert who_says_i(stream.feed(record.STREAMS[name][2]) + stream.close(), name) == speakers


def test_a_conversation_keeps_its_cast(bundled):
    stream = resumed(bundled("en-2"), "conversation", HERE / "conversation.dumps")
    speaker, text = record.TURNS[-1]
    links = {each.text: each.link for each in stream.turn(text, speaker).events}
    assert (links["He"], links["I"]) == ("vet", "hilda")


@pytest.mark.slow
def test_a_model_that_was_tuned_from_en_still_follows_speakers(bundled, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(unpacked("tuned.xz", RECORDED["tuned"]))
    shutil.copy(HERE / "tuned.json", tmp_path / "config.json")
    (stored,) = entcoref.read(HERE / "tuned-output.jsonl")
    for document in stored, entcoref.load(tmp_path, precision="f32")(stored.text):
        speakers = [each.speaker.name.split()[0] for each in document.quotations]
        assert speakers == ["Hilda", "Peter", "Peter", "Hilda", "Hilda"]


@pytest.mark.slow
def test_a_checkpoint_of_a_run_from_en_resumes(bundled, tmp_path):
    (tmp_path / "checkpoint.safetensors").write_bytes(unpacked("cards.xz", RECORDED["checkpoint"]))
    run = [HERE / "cards.toml", "--out", tmp_path, "--data", HERE / "en_cards-train.jsonlines"]
    assert main(["train", *map(str, run), "--set", "train.steps=3"]) == 0
    (line,) = map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines())
    assert line["step"] == 3
