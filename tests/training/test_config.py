from dataclasses import asdict
from pathlib import Path

import pytest

from entcoref.errors import ConfigError, EntcorefWarning
from entcoref.runtime.settings import fill
from entcoref.training.config import RunConfig, read_config

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.mark.parametrize("name", ["tiny", "en", "multilingual"])
def test_a_shipped_config_downloads_nothing_or_pins_its_encoder(name):
    encoder = read_config(CONFIGS / f"{name}.toml").encoder
    assert encoder.name == "random" or len(encoder.revision) == 40


def test_overrides_are_toml_or_else_plain_strings(config_file):
    changes = ["seed=3", "train.remat=true", "data.style=en_x", "data.corpus.en_x.weight = 2"]
    config = read_config(config_file, [*changes, 'data.corpora=["a", "b"]'])
    assert (config.seed, config.train.remat, config.train.pieces) == (3, True, 4)
    assert (config.data.style, config.data.corpora) == ("en_x", ("a", "b"))
    assert config.data.corpus["en_x"].weight == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("train.step=5", r"run\.toml: unknown key 'train\.step'; did you mean 'train\.steps'"),
        ("train.steps=0", "must be 1 or more"),
        ("train.steps", "write KEY=VALUE"),
        ("train.steps.more=1", "steps is not a table"),
        ("encoder.trained_layers=3", "of only 2 layers"),
        ("encoder.context=33", "at most half"),
        ("model.mention_size=6", "multiple of 4"),
        ("format_version=99", "format_version"),
    ],
)
def test_a_wrong_setting_is_named(config_file, change, message):
    with pytest.raises(ConfigError, match=message):
        read_config(config_file, [change])


def test_a_byte_order_mark_and_crlf_change_nothing(config_file, tmp_path):
    saved = tmp_path / "run.toml"
    saved.write_text(config_file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_config(saved) == read_config(config_file)


def test_a_missing_or_broken_file_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"run\.toml: No such file"):
        read_config(tmp_path / "run.toml")
    (tmp_path / "run.toml").write_text("seed = 1\n[train\n")
    with pytest.raises(ConfigError, match=r"run\.toml is not TOML.*line 2"):
        read_config(tmp_path / "run.toml")


def test_a_config_reads_back_as_a_checkpoint_records_it():
    config = read_config(CONFIGS / "en.toml")
    assert fill(RunConfig, asdict(config)) == config


@pytest.mark.parametrize("setting", ["decoding.doubtful_threshold=0.3", "train.false_mentions=16"])
def test_a_setting_that_was_removed_is_ignored_with_a_warning(config_file, setting):
    with pytest.warns(EntcorefWarning, match=f"{setting.partition('=')[0]} no longer exists"):
        assert read_config(config_file, [setting]) == read_config(config_file)


@pytest.mark.filterwarnings("error")
def test_a_removed_setting_that_was_off_needs_no_warning(config_file):
    assert read_config(config_file, ["train.false_mentions=0"]) == read_config(config_file)


def test_the_former_names_of_keys_are_read_as_todays(config_file):
    old = ["model.traces=['gru']", "model.novelty=false", "data.thin=0.5", "data.scheme=a"]
    config = read_config(config_file, [*old, "data.corpus.x.scheme=b", "data.corpus.x.twins=2"])
    assert (config.model.representations, config.model.discourse_new_prior) == (("gru",), False)
    assert (config.data.drop_rare_entities, config.data.style) == (0.5, "a")
    assert (config.data.corpus["x"].style, config.data.corpus["x"].counterfactuals) == ("b", 2)


@pytest.mark.parametrize("name", ["en-large", "en", "en-fast"])
def test_a_next_recipe_keeps_to_commercial_genres_and_reads_back(name):
    config, bundled = (read_config(each / f"{name}.toml") for each in (CONFIGS / "next", CONFIGS))
    assert config.data.corpus["en_gum"].genres == bundled.data.corpus["en_gum"].genres
    assert fill(RunConfig, asdict(config)) == config
