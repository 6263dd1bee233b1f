"""Files that were stored with `en` find its weights once `en` is another model."""

import shutil
from dataclasses import replace

import jax
import pytest
from flax import nnx

import entcoref
from entcoref import EntcorefWarning, pretrained
from entcoref.cli import main
from entcoref.model.archive import read_archive, write_archive
from entcoref.model.network import Network
from entcoref.model.storage import load_model, save_model
from entcoref.training.config import read_config
from entcoref.training.loop import Run


@pytest.fixture(scope="module")
def shelf(note_model, tmp_path_factory):
    """Two tiny models of different shapes."""
    folder, old = tmp_path_factory.mktemp("bundled"), load_model(note_model)
    shutil.copytree(note_model, folder / "en-1")
    config = replace(old.config, model=replace(old.config.model, pair_size=4))
    outline = jax.eval_shape(lambda: Network(config.model, old.pretrained, nnx.Rngs(0)))
    network = jax.tree.map(lambda each: jax.numpy.zeros(each.shape), outline)
    save_model(replace(old, config=config, network=network), folder / "en-2")
    prints = {name: load_model(folder / name).fingerprint for name in ("en-1", "en-2")}
    return folder, {name: pretrained.Bundled("en", "en", "CC0", prints[name]) for name in prints}


@pytest.fixture
def release(shelf, monkeypatch):
    """Makes the package bundle the first `count` of them."""
    monkeypatch.setattr(pretrained, "FOLDER", shelf[0])
    return lambda count: monkeypatch.setattr(
        pretrained, "MODELS", dict([*shelf[1].items()][:count])
    )


def test_a_state_finds_its_weights_and_says_so_once(release, note_model):
    release(2)
    resolver = entcoref.load(precision="f32")
    with pytest.warns(EntcorefWarning, match="made with en-1") as said:
        streams = [resolver.stream(resume=note_model.parent / "stream.state") for _ in range(2)]
    assert len(said) == 1
    events = streams[1].feed("ered her.") + streams[1].close()
    assert [(each.text, each.entity) for each in events] == [("He", 1), ("her", 0)]


def test_a_state_of_a_newer_model_names_it(release, tmp_path):
    release(2)
    entcoref.load().stream().save(tmp_path / "state")
    with pytest.raises(entcoref.EntcorefError, match="resume it with en-2"):
        entcoref.load("en-1").stream(resume=tmp_path / "state")


@pytest.mark.parametrize("written", ["en", "en-1"])  # by the first release, and by later ones
def test_a_checkpoint_finds_the_model_that_it_began_with(release, note_model, tmp_path, written):
    (tmp_path / "run.toml").write_text('[train]\ninit = "en"')
    data, file = (
        str(note_model.parent / "en_note-train.jsonlines"),
        tmp_path / "checkpoint.safetensors",
    )
    release(1)
    first = Run(read_config(tmp_path / "run.toml"), data, tmp_path)
    first._save()
    arrays, record = read_archive(file, "checkpoint", 99, entcoref.EntcorefError)
    assert record["config"]["train"]["init"] == "en-1"
    record["config"]["train"]["init"] = written
    write_archive(file, "checkpoint", record["format_version"], arrays, record)
    release(2)
    config = read_config(tmp_path / "run.toml", ["decoding.slots=9"])
    with pytest.warns(EntcorefWarning, match="began with en-1"):
        resumed = Run(config, data, tmp_path)
    assert resumed.config == replace(first.config, decoding=replace(first.config.decoding, slots=9))
    assert Run(config, data, tmp_path / "new").config.train.init == "en-2"


def test_the_list_of_models_says_which_is_the_newest(release, capsys):
    release(2)
    assert main(["models"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    assert rows == [["en-1", "0.1", "MB", "en", "CC0"], ["en-2", "en", "0.1", "MB", "en", "CC0"]]
