import logging

import pytest

from entcoref.corpora import find_corpora
from entcoref.errors import CorpusError

ONTONOTES = "v4/data/{}/data/{}/annotations/bc/cctv/00/cctv_0001.v4_gold_conll"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["a/b/en_gum-corefud-dev.conllu", "a/c/en_gum-corefud-train.conllu"],
            {"en_gum": ("train", "dev")},
        ),
        (
            ["en_litbank-train.conll", "x/en_litbank-corefud-minidev.conllu"],
            {"en_litbank": ("train", "dev")},
        ),
        (["en_fantasy-long-dev.conll"], {"en_fantasy": ("dev",)}),
        (["mine/train.conllu", "mine/valid.conllu"], {"mine": ("train", "dev")}),
        (["Train.CONLLU", "TEST.conllu"], {"data": ("train", "test")}),
        (["my_notes_train.jsonlines"], {"my_notes": ("train",)}),
        (["train.english.jsonlines", "dev.english.v4_gold_conll"], {"english": ("train", "dev")}),
        (["mine/train/a.conll", "mine/dev/more/b.conll"], {"mine": ("train", "dev")}),
        (["mine-train-00.conllu", "mine-train-01.conllu"], {"mine": ("train",)}),
        (["mine.conll"], {"mine": ("train",)}),
        (["contest.conll"], {"contest": ("train",)}),
        (["emma.conll", "persuasion.conll"], {"data": ("train",)}),
        (
            [ONTONOTES.format("development", "english"), ONTONOTES.format("train", "chinese")],
            {"en_ontonotes": ("dev",), "zh_ontonotes": ("train",)},
        ),
        (["en_dpr.tsv", "en_wsc273.tsv", "fr_wsc.tsv"], {"en_dpr": ("train",)}),
        (
            ["a-dev.conll", "train.txt", "b-dev.key", ".old/c-dev.conll", "._d-dev.conll"],
            {"a": ("dev",)},
        ),
    ],
)
def test_a_path_gives_the_corpus_and_the_split(put, data, names, expected):
    for name in names:
        put(name)
    assert find_corpora(data) == expected


def test_a_file_without_a_split_is_not_trained_on_beside_files_with_one(put, data, caplog):
    put("en_gum-corefud-dev.conllu")
    put("held_out.conllu")
    with caplog.at_level(logging.INFO):
        assert find_corpora(data) == {"en_gum": ("dev",)}
    assert "held_out.conllu" in caplog.text


def test_a_single_file_is_a_corpus_whatever_lies_beside_it(put):
    put("other-train.conllu")
    assert find_corpora(put("mine.conll")) == {"mine": ("train",)}


def test_a_winograd_test_set_is_no_corpus_even_when_named(put):
    with pytest.raises(CorpusError, match="found no corpus file"):
        find_corpora(put("en_wsc273.tsv"))


def test_linked_folders_are_followed_once(put, data):
    put("elsewhere/a-train.conllu")
    (data / "top").mkdir()
    (data / "top/link").symlink_to(data / "elsewhere")
    (data / "top/loop").symlink_to(data / "top")
    assert find_corpora(data / "top") == {"a": ("train",)}
