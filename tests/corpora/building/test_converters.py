import gzip
import json
from pathlib import Path

import pytest

from entcoref.corpora import load_corpus, to_document
from entcoref.corpora.building import columns, novels, offsets
from entcoref.corpora.building.folder import is_ours
from entcoref.corpora.building.published import json_lines
from entcoref.evaluation.probes import novel

SHARED = Path(__file__).parents[4] / "shared/data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")


@pytest.fixture
def built(build, data):
    """The documents of a split, after building its part."""

    def documents(corpus, split, *parts):
        assert build(*parts or [corpus]) == 0
        return list(map(to_document, load_corpus(corpus, data)[split]))

    return documents


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def records(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def test_tne_keeps_its_chains_and_singletons(built):
    assert chains(built("en_tne", "dev")[0]) == [["A fox", "The fox"], ["hens"]]


def test_craft_links_no_apposition_and_drops_a_mention_with_a_gap(built):
    assert chains(built("en_craft", "dev")[0]) == [["Abc1", "it"], ["a gene"]]


def test_every_fourth_thread_is_dev_and_keeps_its_speakers(built):
    first, second = built("en_mail", "dev")
    assert (first.id, second.id, chains(first)) == ("a", "e", [["Tom", "I"]])
    assert [each.speaker for each in first.sentences] == ["Ada", "Tom"]
    assert [each.id for each in built("en_mail", "train")] == list("bcdf")


def test_a_plays_named_entities_are_not_taken_for_speakers(built):
    act = built("de_drama", "dev")[0]
    assert (act.id, chains(act), act.sentences[0].speaker) == ("Egmont_Act2", [["Nathan"]], None)


def test_litbank_has_quotations_in_both_splits_and_no_other_text(built):
    for split, count in ("train", 80), ("dev", 1):
        texts = built("en_litbank", split, "litbank", "en_litbank")
        said = [(q.text, q.speaker.name) for text in texts for q in text.quotations]
        assert said == [("“ I won ! ”", "Ada")] * count


def test_the_legal_texts_are_not_also_in_democrat(built):
    assert [each.id for each in built("fr_legal", "train")] == ["codecivildesfrancais-1"]
    assert [each.id for each in built("fr_democrat", "train")] == ["a"]


def test_stories_and_tales_are_chosen_by_number_and_title(built):
    assert {d.id.split("_")[1] for d in built("ko_novel", "dev")} == {"5", "15", "25", "35", "45"}
    long = built("en_fantasy", "dev", "fantasy")
    assert [each.id for each in long] == ["Aladdin", "Alibaba", "alice"]
    assert [each.id[:3] for each in built("en_grimm", "train", "fantasy")[:2]] == ["002", "010"]


def test_the_probe_reads_a_novels_key_with_main_names_for_aliases(build, data):
    assert build("novels") == 0
    places = novel.read(data / "novels/dev/the_awakening.json").places
    assert {("speaker", 2, "Ada"), ("you", 1, "Tom Quill")} <= set(places)


def test_raw_text_loses_what_is_not_prose(build, data):
    assert build("news", "meetings", "pride_and_prejudice") == 0
    assert records(data / "unlabelled/news.jsonl")[0]["text"] == "A fox ran.\n\nIt hid."
    assert records(data / "unlabelled/meetings.jsonl")[0]["text"] == "Marketing: Okay, we start."
    assert (data / "books/pride_and_prejudice.txt").read_bytes() == (
        b"Chapter 1\n\n\nIt is a truth universally\nacknowledged: the means of uniting them.\n"
    )


def test_questions_become_conversations_and_short_ones_are_left_out(build, data):
    assert build("canard") == 0
    (talk,) = records(data / "conversations/canard-train.jsonl")
    assert [each["text"] for each in talk["turns"][:3]] == ["Ada: Youth.", "Why?", "For fun."]
    assert (talk["id"], len(talk["turns"]), talk["turns"][-1]["rewrite"]) == ("C_1", 8, "R")


def published(name):
    return (SHARED / "published" / name).read_bytes()


def begins(ours, text):
    return len(text) > 1000 and (SHARED / ours).read_bytes().startswith(text.encode())


@needs_shared
def test_published_tne_gives_our_lines():
    articles = map(json.loads, gzip.decompress(published("tne/dev-v1.1.jsonl.gz")).splitlines())
    assert begins("json/en_tne-dev.jsonl", json_lines(map(offsets.tne_record, articles)))


@needs_shared
def test_a_published_article_of_craft_gives_our_line():
    text, knowtator = published("craft/17194222.txt").decode(), published("craft/17194222.xml")
    record = offsets.craft_record("17194222", text, knowtator)
    assert begins("json/en_craft-dev.jsonl", json_lines([record]))


@needs_shared
def test_a_published_thread_gives_our_rows():
    lines = published("mail/allen_p_1.conll").decode().splitlines()
    assert begins("conll2012/en_mail-dev.conll", "".join(columns.mail_thread("allen_p_1", lines)))


@needs_shared
def test_a_novels_published_tables_give_our_key_and_its_checksum():
    tables = (published(f"novels/{name}_info.csv").decode() for name in ("character", "quotation"))
    key = novels.novel_key(*(each.splitlines(keepends=True) for each in tables)).encode()
    ours = "novels/dev/the_awakening.json"
    assert key == (SHARED / ours).read_bytes()
    assert is_ours(ours, key) and not is_ours(ours, key + b" ")
