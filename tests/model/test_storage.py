import json
import shutil
from dataclasses import replace

import huggingface_hub.constants
import jax
import numpy as np
import pytest
import safetensors.numpy

import entcoref
from entcoref.errors import ModelError
from entcoref.inference.engine import Engine
from entcoref.model.discourse import bundled_discourse
from entcoref.model.storage import load_model, save_model


@pytest.fixture
def folder(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "model")


@pytest.fixture
def hub_cache(tmp_path, monkeypatch):
    """An empty cache, and no network."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    return tmp_path / "hub"


def change_config(folder, change):
    stored = json.loads((folder / "config.json").read_text())
    change(stored)
    (folder / "config.json").write_text(json.dumps(stored))


def test_a_saved_model_gives_the_same_answers(trained, tiny_resolver, tales):
    unsaved = entcoref.Resolver(Engine(trained[0], "f32"))
    assert list(tiny_resolver.pipe(tales.values())) == list(unsaved.pipe(tales.values()))


def test_half_precision_halves_the_file_and_keeps_the_chains(
    trained, model_folder, tiny_resolver, tales, answers, tmp_path
):
    save_model(trained[0], tmp_path, half=True)
    sizes = [(each / "model.safetensors").stat().st_size for each in (tmp_path, model_folder)]
    assert sizes[0] < 0.55 * sizes[1]
    found = entcoref.load(tmp_path, precision="f32")(tales["voyage"])
    assert answers(found)[0] == answers(tiny_resolver(tales["voyage"]))[0]


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        entcoref.load(folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"it has no {name}"):
        entcoref.load(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: stored.pop("format_version"), "not an entcoref model's config"),
        (lambda stored: stored.update(format_version=99), "version 99.*upgrade entcoref"),
        (lambda stored: stored.pop("encoder"), "config.json: encoder is missing"),
        (lambda stored: stored["model"].update(word_size="big"), "must be a whole number"),
        (lambda stored: stored["model"].update(word_size=8), "does not fit config.json"),
        (lambda stored: stored["model"].update(architecture="os:getcwd"), "not a subclass"),
    ],
)
def test_a_wrong_config_is_refused_with_the_reason(folder, change, message):
    change_config(folder, change)
    with pytest.raises(ModelError, match=message):
        entcoref.load(folder)


def test_weights_that_are_not_finite_are_refused(folder):
    stored = safetensors.numpy.load_file(folder / "model.safetensors")
    stored["words.project.bias"] = stored["words.project.bias"] * np.nan
    safetensors.numpy.save_file(stored, folder / "model.safetensors")
    with pytest.raises(ModelError, match=r"words\.project\.bias is not finite"):
        entcoref.load(folder)


def test_an_unknown_model_is_named_with_the_choices(hub_cache):
    with pytest.raises(ModelError, match=r"unknown model 'klingon': use .*a model's folder"):
        entcoref.load("klingon")
    with pytest.raises(ModelError, match="no folder someone/model, and cannot download"):
        entcoref.load("someone/model")


def test_a_first_run_without_a_network_names_the_encoder(folder, hub_cache):
    change_config(folder, lambda stored: stored["encoder"].update(name="someone/encoder"))
    with pytest.raises(ModelError, match=r"cannot download someone/encoder.*network"):
        entcoref.load(folder)


def test_a_model_is_found_by_its_hub_id(model_folder, hub_cache):
    repository, commit = hub_cache / "models--someone--model", "a" * 40
    shutil.copytree(model_folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    assert entcoref.load("someone/model").styles == ("neutral", "en_plain", "en_tales")


def test_a_revision_chooses_among_a_models_snapshots(model_folder, hub_cache):
    repository = hub_cache / "models--someone--model"
    (repository / "refs").mkdir(parents=True)
    for reference, commit, slots in ("main", "a" * 40, 5), ("v1", "b" * 40, 7):
        snapshot = shutil.copytree(model_folder, repository / "snapshots" / commit)
        change_config(snapshot, lambda stored, slots=slots: stored["decoding"].update(slots=slots))
        (repository / "refs" / reference).write_text(commit)
    names = "someone/model", "someone/model@v1", "someone/model@" + "b" * 40
    models = [load_model(name) for name in names]
    assert [each.config.decoding.slots for each in models] == [5, 7, 7]
    assert models[1].source == names[2]


def test_a_model_from_the_hub_cannot_name_a_module_to_import(model_folder, hub_cache):
    repository, commit = hub_cache / "models--someone--model", "a" * 40
    snapshot = shutil.copytree(model_folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    config = snapshot / "config.json"
    config.write_text(config.read_text().replace("entity-gru", "their_module:Linker"))
    with pytest.raises(ModelError, match="would import their_module:Linker"):
        entcoref.load("someone/model")


def test_a_models_own_discourse_is_saved_with_it_and_leaves_with_it(note_model, tmp_path):
    model, own = load_model(note_model), jax.tree.map(np.negative, bundled_discourse())
    assert model.discourse is bundled_discourse()
    save_model(replace(model, own_discourse=own), tmp_path)
    jax.tree.map(np.testing.assert_array_equal, entcoref.load(tmp_path)._engine._discourse, own)
    save_model(model, tmp_path)
    assert load_model(tmp_path).discourse is bundled_discourse()


def test_a_cut_discourse_is_named(note_model, tmp_path):
    save_model(replace(load_model(note_model), own_discourse=bundled_discourse()), tmp_path)
    path = tmp_path / "discourse.safetensors"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ModelError, match=r"discourse\.safetensors is damaged"):
        entcoref.load(tmp_path)
