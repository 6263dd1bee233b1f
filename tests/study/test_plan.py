from pathlib import Path

import pytest

from entcoref.errors import ConfigError, EntcorefWarning
from entcoref.study.config import read_study
from entcoref.study.plan import plan

ROOT = Path(__file__).parents[2]
STUDY = """
systems = ["entity-gru", "small", "mention-ranking", "spans", "e2e"]
seeds = [0, 1]
lengths = [8, 1000]
[compare.system]
small = { decoding.slots = 8, seeds = [1] }
spans = { model.detector = "span", seeds = [0] }
"""


@pytest.fixture
def planned(tmp_path, lay_out):
    def make(compare=STUDY, *overrides, **corpus):
        config, data = lay_out(tmp_path, compare, **corpus)
        found = plan(read_study(config, overrides), data)
        return {(run.system, run.config.seed): run for run in found.runs}

    return make


def keys(runs):
    return {
        (*name, each.mentions): each.key
        for name, run in runs.items()
        for each in run.evaluations
        if not each.cut
    }


def changed(before, after):
    return {cell for cell, key in keys(before).items() if keys(after)[cell] != key}


def test_a_variant_keeps_the_shared_settings_that_it_does_not_override(planned):
    config = planned()["spans", 0].config
    assert (config.model.architecture, config.model.detector) == ("entity-gru", "span")
    assert (config.model.word_size, config.train.steps, config.data.dev) == (8, 2, ())


def test_only_a_decoding_variant_shares_its_weights(planned):
    runs = planned()
    assert runs["small", 1].model == runs["entity-gru", 1].model
    assert len({run.model for run in runs.values()}) == len(runs) - 1


def test_detector_variants_and_e2e_find_their_own_mentions_beside_the_first_system(planned):
    settings = {}
    for system, _, mentions in keys(planned()):
        settings.setdefault(system, set()).add(mentions)
    assert settings == {
        "entity-gru": {"gold", "shared", "own"},
        "small": {"gold", "shared"},
        "mention-ranking": {"gold", "shared"},
        "spans": {"own"},
        "e2e": {"own"},
    }


def test_a_change_to_one_system_touches_no_other(planned):
    after = planned(STUDY, "compare.system.small.decoding.slots=4", "train.log_every=7")
    assert changed(planned(), after) == {("small", 1, "gold"), ("small", 1, "shared")}


def test_another_shared_detector_changes_only_the_scores_on_its_mentions(planned):
    before = planned()
    after = planned(STUDY, "compare.mentions_from=mention-ranking")
    assert changed(before, after) == {cell for cell in keys(before) if cell[2] == "shared"}


def test_changed_dev_texts_are_scored_again_without_training_again(planned):
    before, after = planned(), planned(dev=(3, 7))
    assert changed(before, after) == set(keys(before))
    assert [run.model for run in before.values()] == [run.model for run in after.values()]


@pytest.mark.parametrize(
    ("setting", "size"),
    [("documents=1", (1, 12)), ("first_words=8", (2, 16)), ("pieces=12", (3, 36))],
)
def test_a_view_cuts_its_corpus(tmp_path, lay_out, setting, size):
    config, data = lay_out(tmp_path, STUDY)  # documents of 12 and 24 words
    found = plan(read_study(config, [f"compare.corpus.en_toy.{setting}"]), data).outline["corpora"]
    assert (found["en_toy"]["count"], found["en_toy"]["words"]) == size


def test_lengths_beyond_the_longest_text_are_left_out(planned):
    assert [each.view.pieces for each in planned()["small", 1].evaluations if each.cut] == [8]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("compare.systems=['entity-gur']", "did you mean 'entity-gru'"),
        ("compare.systems=[]", "compare.systems is empty"),
        ("compare.seeds=[1, 1]", "compare.seeds has 1 twice"),
        ("compare.sedes=[1]", "did you mean 'compare.seeds'"),
        ("compare.mentions=['shared']", "compare.mentions cannot be 'shared'"),
        ("compare.mentions_from=other", "must be one of compare.systems"),
        ("compare.lengths=[0]", "each 1 or more"),
        ("compare.system.small.train.stesp=3", "system 'small': unknown key 'train.stesp'"),
        ("compare.system.small.seed=3", "write seeds"),
        ("compare.corpora=['en_tyo']", "no dev split of 'en_tyo'"),
        ("compare.corpus.en_toy.style=en_tyo", "style cannot be 'en_tyo'"),
        ("seed=3", "seed has no effect"),
    ],
)
def test_a_mistake_is_named_before_anything_is_trained(planned, override, message):
    with pytest.raises(ConfigError, match=message):
        planned(STUDY, override)


def test_a_table_that_no_list_names_gets_a_warning(planned):
    with pytest.warns(EntcorefWarning, match="compare.system.smal$"):
        planned(STUDY, "compare.system.smal.seeds=[2]")


def test_the_study_has_three_seeds_of_its_main_systems_and_one_of_the_rest():
    study = read_study(ROOT / "experiments/architectures/config.toml")
    assert [len(system.runs) for system in study.systems] == [3] * 5 + [1] * 8
    assert len(read_study(ROOT / "configs/compare-tiny.toml").systems) > 1
