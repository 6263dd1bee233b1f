import json
import tomllib
from pathlib import Path

import pytest

from entcoref.cli import main
from entcoref.corpora import find_corpora, load_corpus, to_document
from entcoref.corpora.building.parts import PARTS

CONFIGS = Path(__file__).parents[3] / "configs"


def test_the_folder_has_all_that_the_recipes_name(build, data):
    assert build() == 0
    corpora = find_corpora(data)
    for path in CONFIGS.glob("*.toml"):
        recipe = tomllib.loads(path.read_text(encoding="utf-8")).get("data", {})
        for name in recipe.get("corpora", ()):
            assert "train" in corpora.get(name, ()), f"{path.name}: {name}"
        for name in recipe.get("teacher_texts", ()):
            assert (data / name).exists(), f"{path.name}: {name}"
    for name in corpora:
        for split in load_corpus(name, data).values():
            assert to_document(split[0]).entities, name
    assert corpora["de_potsdam"] == corpora["en_fantasy"] == ("dev",)


@pytest.mark.slow
def test_a_model_trains_on_every_corpus_of_the_folder(build, data, config_file, tmp_path, capsys):
    assert build() == 0
    changes = "train.steps=2", "train.pieces=1", 'data.style="en_gum"', "data.dev=[]"
    command = ["train", str(config_file), "--data", str(data), "--out", str(tmp_path / "run")]
    assert main([*command, *(f"--set={each}" for each in changes)]) == 0
    assert "en_tne: 1 documents, 9 words" in capsys.readouterr().err
    last = (tmp_path / "run/metrics.jsonl").read_text().splitlines()[-1]
    assert json.loads(last)["step"] == 2


def test_a_second_run_asks_for_nothing(build, mirror, capsys):
    assert build("en_gum", "es_ancora", "en_mail") == 0
    assert build("en_gum", "es_ancora", "en_mail") == 0
    assert mirror.asked == [mirror.file("en_gum").name, mirror.file("en_mail").name]
    report = f"en_mail: 0 of 2 files as ours, from commit {PARTS['en_mail'].download.commit}\n"
    assert f"{report}  differs: conll2012/en_mail-dev.conll\n" in capsys.readouterr().out


def test_a_missing_source_is_asked_for_once_and_stops_no_other(build, mirror, data, capsys):
    mirror.file("en_gum").unlink()
    mirror.file("gap").unlink()
    assert build("en_gum", "es_ancora", "gap", "en_mail") == 1
    errors = capsys.readouterr().err
    assert "3 of 4 parts were not built" in errors and "same download as en_gum" in errors
    assert "gap: http://127.0.0.1" in errors and "save that file as" in errors
    assert len(mirror.asked) == 3 and list(find_corpora(data)) == ["en_mail"]


@pytest.mark.parametrize("cause", ["is not a zip", "holds the commit 123, and not d86b"])
def test_a_wrong_download_is_refused_and_not_kept(build, mirror, stand_ins, capsys, cause):
    mirror.publish("en_mail", "<html>" if "zip" in cause else stand_ins["en_mail"], "123")
    assert build("en_mail") == 1
    assert cause in capsys.readouterr().err
    mirror.publish("en_mail", stand_ins["en_mail"])
    assert build("en_mail") == 0


@pytest.mark.parametrize(
    ("dev", "cause"),
    [({}, "has no dev-v1.1.jsonl.gz"), ({"dev-v1.1.jsonl.gz": "{}"}, "not laid out as expected")],
)
def test_a_source_of_another_layout_writes_nothing(
    build, mirror, stand_ins, data, capsys, dev, cause
):
    train = "data/train-v1.1.jsonl.gz"
    mirror.publish("en_tne", {train: stand_ins["en_tne"][train], **dev})
    assert build("en_tne") == 1
    assert cause in capsys.readouterr().err and not any(data.iterdir())


def test_a_file_of_the_users_is_never_replaced(build, put, data, capsys):
    before = (mine := put("conll2012/en_mail-train.conll")).read_bytes()
    assert build("en_mail") == 1
    assert "exists, with other content" in capsys.readouterr().err
    assert list(mine.parent.iterdir()) == [mine] and mine.read_bytes() == before


def test_an_unknown_part_names_the_known_ones(build, mirror, capsys):
    assert build("gap", "tne") == 1
    assert "en_tne" in capsys.readouterr().err and not mirror.asked
