"""What commit 7b2d328 gave its users, and every later release must. See record.py for the files."""

import hashlib
import json
import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy

import entcoref
from entcoref.cli import main

HERE = Path(__file__).parent
RELEASE = json.loads((HERE / "release.json").read_text())
surface = sys.modules["surface"] = SimpleNamespace(**runpy.run_path(HERE / "surface.py"))
record = SimpleNamespace(**runpy.run_path(HERE / "record.py"))
del sys.modules["surface"]


def assert_takes_the_same_calls(old, new):
    """A parameter may be added if it has a default, and a default may be added."""
    named = {name: (kind, default) for name, kind, default in new}
    for position, (name, kind, default) in enumerate(old):
        assert named[name][0] == kind
        assert default in (None, named[name][1])
        assert not kind.startswith("POSITIONAL") or new[position][0] == name
    for name in named.keys() - {each[0] for each in old}:
        assert named[name][1] is not None or named[name][0].startswith("VAR_")


@pytest.fixture(scope="module")
def names():
    return surface.names()


@pytest.mark.parametrize("name", RELEASE["names"])
def test_a_public_name_keeps_its_path_its_members_and_its_signature(names, name):
    for member, parameters in RELEASE["names"][name].items():
        assert member in names[name]
        if parameters is not None:
            assert_takes_the_same_calls(parameters, names[name][member])


@pytest.mark.parametrize("command", RELEASE["commands"])
def test_a_command_keeps_its_flags(command):
    then, now = RELEASE["commands"][command], surface.commands()[command]
    for flag, old in then.items():
        assert (now[flag]["nargs"], now[flag]["default"]) == (old["nargs"], old["default"])
        assert now[flag]["required"] <= old["required"]
        assert now[flag]["choices"] is None or set(now[flag]["choices"]) >= set(old["choices"])
    assert not any(now[flag]["required"] for flag in now.keys() - then.keys())


def test_the_commands_keep_their_json_keys(tmp_path):
    now = record.json_keys(tmp_path)
    for command, keys in RELEASE["keys"].items():
        assert keys
        assert set(keys) - set(now[command]) == set(), command


@pytest.mark.parametrize(
    "line", ["en", "en-fast", pytest.param("multilingual", marks=pytest.mark.slow)]
)
def test_a_released_model_gives_the_chains_that_it_gave(bundled, line):
    resolver = bundled(f"{line}-1")
    for text, then in zip(record.TEXTS[line], RELEASE["chains"][line], strict=True):
        now = record.chains(resolver(text))
        assert [len(chain) for chain in now] == [len(chain) for chain in then]
        np.testing.assert_allclose(np.concatenate(now), np.concatenate(then), atol=2e-3)


def test_a_state_saved_by_en_goes_on_with_the_events_that_it_gave(bundled):
    events = record.events(bundled("en").stream(resume=HERE / "en.state"))
    assert len(events) == len(RELEASE["events"]) > 10
    for now, then in zip(events, RELEASE["events"], strict=True):
        assert {key: now[key] for key in then} == pytest.approx(then, abs=2e-3)


@pytest.mark.slow
def test_a_checkpoint_of_a_run_from_en_resumes(bundled, tmp_path):
    weights = Path(entcoref.__file__).parent / "pretrained/en-1/model.safetensors"
    stored = safetensors.numpy.save(record.toggled(dict(np.load(HERE / "checkpoint.npz")), weights))
    assert hashlib.sha256(stored).hexdigest() == RELEASE["checkpoint"]
    (tmp_path / "checkpoint.safetensors").write_bytes(stored)
    text, released = record.ENGLISH[0], bundled("en-1")
    run = [shutil.copy(HERE / "fine-tune.toml", tmp_path), "--out", tmp_path]
    run += ["--data", HERE / "en_cards-train.jsonlines", "--set", "train.steps=3"]
    assert main(["train", *map(str, run)]) == 0
    (line,) = map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines())
    assert line["step"] == 3
    resumed = entcoref.load(tmp_path, precision="f32")
    assert record.chains(resumed(text)) == record.chains(released(text))
