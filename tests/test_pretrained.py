"""The bundled models, and the README's example. Their encoders come from the Hub or its cache."""

import doctest
import hashlib
import unicodedata
from pathlib import Path

import pytest
from safetensors.numpy import load_file

import entcoref
from entcoref.model.storage import load_config
from entcoref.pretrained import FOLDER as BUNDLED
from entcoref.pretrained import identify, newest
from entcoref.training.config import read_config

ROOT = Path(__file__).parents[1]
NAMES = sorted(path.parent.name for path in BUNDLED.glob("*/config.json"))


@pytest.fixture(scope="module")
def english(bundled):
    return bundled("en")


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.chains]


@pytest.mark.parametrize("page", ["README.md", "docs/how-to/chat.md"])
def test_an_example_prints_what_it_shows(english, monkeypatch, page):
    monkeypatch.setattr(entcoref, "load", lambda: english, raising=False)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
    example = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted >= 4
    assert not failed


def test_pronouns_do_not_all_join_the_first_person_named(english):
    found = english(
        "Maria met Tom at the station. He gave her a map. Later Anna came with her dog."
    )
    assert chains(found) == [["Maria", "her"], ["Tom", "He"], ["Anna", "her"]]


def test_a_name_with_a_title_is_one_mention(english):
    text = "“My dear Mr. Bennet,” said Mrs. Hurst, “Mr. Darcy is here.” Mr. Bennet did not answer."
    found = {mention.text for entity in english(text).entities for mention in entity.mentions}
    assert {"Mrs. Hurst", "Mr. Darcy", "Mr. Bennet"} <= found
    assert found.isdisjoint({"Mr.", "Mrs.", "Hurst", "Darcy", "Bennet"})


def test_how_a_text_was_saved_does_not_change_its_chains(english):
    clean = 'Renée thanked the old baker. "You saved me," she told him.'
    saved = unicodedata.normalize(
        "NFD", "Renée thanked the\r\nold\u00a0baker.  “You saved me,” she\r\ntold him.\r\n"
    )
    words = [
        [[m.words for m in e.mentions] for e in english(each).chains] for each in (clean, saved)
    ]
    assert words[0] == words[1] != []


@pytest.mark.parametrize(("line", "name"), newest().items())
def test_the_newest_model_of_a_line_has_its_recipe_its_card_and_a_pinned_encoder(line, name):
    stored, recipe = load_config(name), read_config(ROOT / "configs" / f"{line}.toml")
    assert (stored.encoder, stored.model) == (recipe.encoder, recipe.model)
    assert stored.decoding == recipe.decoding
    assert len(stored.encoder.revision) == 40
    assert f"configs/{line}.toml" in (BUNDLED / name / "README.md").read_text(encoding="utf-8")


def test_the_bundled_weights_stay_small():
    sizes = [(BUNDLED / name / "model.safetensors").stat().st_size for name in NAMES]
    assert max(sizes) <= 20e6
    assert sum(sizes) <= 70e6


@pytest.mark.parametrize("name", NAMES)
def test_the_catalogue_knows_each_models_weights(name):
    digest = hashlib.sha256()
    for _, array in sorted(load_file(BUNDLED / name / "model.safetensors").items()):
        digest.update(array.astype("f4").tobytes())
    assert identify(digest.hexdigest()) == name
