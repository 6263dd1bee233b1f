"""The record of a model's training texts, and the scores that leave them out."""

import json
import os
import random
import shutil
import subprocess
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

import entcoref
from entcoref.errors import ModelError
from entcoref.model.storage import load_model, load_record, save_model
from entcoref.model.trained_on import RECORD, TrainedOn, hashes_of, read_record, write_record
from entcoref.pretrained import MODELS
from entcoref.training.config import read_config
from entcoref.training.recording import training_record
from entcoref.training.sources import open_sources

ROOT = Path(__file__).parents[2]
SYLLABLES = ["ka", "lé", "mi", "no", "pu", "ré", "sa", "ti", "vo", "du", "bel", "cor", "fan"]


def prose(seed, words=600):
    rng = random.Random(seed)
    made = ("".join(rng.choices(SYLLABLES, k=rng.randint(1, 3))) for _ in range(words))
    return "".join(word + rng.choice([" ", " ", " ", ", ", ". ", "’"]) for word in made)


@pytest.mark.parametrize("words", [8, 600])
def test_a_text_is_known_however_it_is_tokenised_or_saved(words):
    text = prose(0, words)
    record = TrainedOn.of("tales", [text])
    tokenised = text.replace(",", " ,").replace(".", " .\r\n").replace("’", " ' ")
    for variant in text, tokenised, text.upper(), unicodedata.normalize("NFD", text):
        assert record.share_seen(variant) == 1
    assert {record.share_seen(prose(seed, words)) for seed in range(1, 50)} == {0}
    assert record.share_seen("...") == 0


def test_a_text_is_known_in_part_and_when_cut_otherwise():
    first, second = prose(0), prose(1)
    assert TrainedOn.of("tales", [first + second]).share_seen(second[700:2000]) == 1
    assert 0.35 < TrainedOn.of("tales", [first]).share_seen(first + second) < 0.65
    assert TrainedOn.of("tales", [first]).share_seen(first.replace(" du ", " de le ")) > 0.5


def test_a_record_takes_under_a_byte_for_four_words(tmp_path):
    write_record(TrainedOn.of("tales", [prose(0, 20_000)]), tmp_path)
    assert (tmp_path / RECORD).stat().st_size < 5000


def test_the_hashes_are_those_that_stored_records_hold():
    assert hashes_of("1234-56789.") == {0xCBF43926}  # CRC-32's published check value
    assert sorted(hashes_of("Ada rowed the boat to Dover. " * 20)) == [2020126014]


def test_of_a_corpus_that_could_not_be_hashed_only_what_was_held_out_is_unseen():
    record = TrainedOn(held_out={"tales": hashes_of(prose(0))}) | TrainedOn.of("news", [prose(2)])
    shares = [
        record.share_seen(prose(seed), corpus)
        for seed, corpus in [(0, "tales"), (1, "tales"), (1, "news")]
    ]
    assert shares == [0, 1, 0]


def test_a_model_is_saved_with_its_record_and_no_other_change(note_model, tmp_path):
    model = load_model(note_model)
    assert model.trained_on is None
    record = TrainedOn(("tales",), hashes_of(prose(0)), ("old",), {"news": hashes_of(prose(1))})
    save_model(replace(model, trained_on=record), tmp_path)
    again = load_model(tmp_path)
    assert (again.trained_on, again.fingerprint) == (record, model.fingerprint)
    save_model(model, tmp_path)
    assert load_record(tmp_path) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format_version": 1, "hash', "is damaged"),
        ("[]", "is damaged"),
        (json.dumps({"format_version": 1, "corpora": [], "hashes": "AAA="}), "is damaged"),
        ('{"format_version": 2}', "upgrade entcoref"),
    ],
)
def test_a_record_that_cannot_be_read_is_named(tmp_path, content, message):
    (tmp_path / RECORD).write_text(content)
    with pytest.raises(ModelError, match=f"{RECORD}.*{message}"):
        read_record(tmp_path)


def test_a_run_inherits_from_its_start_and_its_teacher(
    config_file, corpus_folder, tales, note_model, tmp_path
):
    start = shutil.copytree(note_model, tmp_path / "start")
    write_record(TrainedOn.of("earlier", [prose(0)]), start)
    config = read_config(config_file, ["data.corpus.en_tales.excerpts=0.5"])
    sources = open_sources(config.data, str(corpus_folder))
    data = replace(config.data, teacher=str(note_model), teacher_texts=("raw.txt",))
    config = replace(config, data=data, train=replace(config.train, init=str(start)))
    record = training_record(config, sources)
    assert record.corpora == ("earlier", "en_plain", "en_tales")
    assert record.unrecorded == (str(note_model),)
    texts = tales["notes"].text, tales["voyage"].text, prose(0), prose(1)
    assert [record.share_seen(text) for text in texts] == [1, 1, 1, 0]


@pytest.mark.parametrize("name", MODELS)
def test_a_bundled_model_has_a_whole_record(name):
    record = load_record(name)
    assert "en_gum" in record.corpora
    assert len(record.hashes) > 5000
    assert not record.unrecorded


@pytest.mark.slow
def test_the_scores_of_a_card_leave_out_what_was_trained_on(note_model, tales, tmp_path):
    def evaluated(*names):
        dev = [replace(tales[name], id=f"renamed-{n}") for n, name in enumerate(names)]
        entcoref.write(dev, tmp_path / "data/en_gum-dev.conllu")
        options = "--data", tmp_path / "data", "--model", model, "--only", "curve"
        command = [sys.executable, ROOT / "scripts/evaluate.py", *options]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    (tmp_path / "data").mkdir()
    model = shutil.copytree(note_model, tmp_path / "model")
    clean = evaluated("notes")
    assert "has no record of its training texts" in clean.stderr
    write_record(TrainedOn.of("en_tales", [tales["voyage"].text]), model)
    mixed = evaluated("voyage", "notes")
    assert "en_gum: left out 1 of 2 documents, which the model was trained on" in mixed.stderr
    assert mixed.stdout == clean.stdout != ""


def test_training_leaves_its_record_beside_the_model(model_folder, tales):
    record = load_record(model_folder)
    assert [record.share_seen(text) for text in (tales["voyage"].text, prose(0))] == [1, 0]
