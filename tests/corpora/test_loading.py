import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import datasets
import huggingface_hub
import pytest

import entcoref
from entcoref.corpora import cache as cache_module
from entcoref.corpora import features, find_corpora, load_corpus, loading, to_document
from entcoref.corpora.release import COREFUD
from entcoref.errors import CorpusError, EntcorefWarning, FormatError

SHARED = Path(__file__).parents[3] / "shared/data"
RELEASE = "CorefUD-1.4-public/data/CorefUD_English-GUM/en_gum-corefud-{}.conllu"


def texts(row):
    return [[mention.text for mention in entity.mentions] for entity in to_document(row).entities]


def ids(split):
    return [id[0] for id in split["id"]]  # CoNLL-2012 adds the part to the name


def zipped(folder):
    return Path(shutil.make_archive(str(folder), "zip", folder))


@pytest.fixture(autouse=True)
def hub(data, monkeypatch):
    """A Hub whose one dataset, someone/corefud, is the folder `data`."""
    state = SimpleNamespace(commit="1", asked=[], fetched=[])

    def dataset_info(self, repo, revision):
        state.asked.append((repo, revision))
        if repo != "someone/corefud":
            raise OSError("404 Client Error.\nRequest ID: 7")
        names = [path.relative_to(data).as_posix() for path in data.rglob("*.*")]
        return SimpleNamespace(
            sha=state.commit, siblings=[SimpleNamespace(rfilename=name) for name in names]
        )

    def hf_hub_download(repo, name, *, repo_type, revision):
        assert (repo_type, revision) == ("dataset", state.commit)
        state.fetched.append(name)
        return str(data / name)

    monkeypatch.setattr(huggingface_hub.HfApi, "dataset_info", dataset_info)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hf_hub_download)
    return state


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that were parsed."""
    names, parse = [], loading.parse

    def spy(lines, format, name, **options):
        names.append(name)
        return parse(lines, format, name, **options)

    monkeypatch.setattr(loading, "parse", spy)
    return names


@pytest.mark.parametrize("extension", ["conllu", "conll", "v4_gold_conll", "jsonlines"])
@pytest.mark.parametrize("pack", [Path, zipped])
def test_every_format_loads_as_a_typed_dataset(put, data, hub, extension, pack):
    put(f"en_mine/train.{extension}")
    corpus = entcoref.load_corpus("en_mine", data_dir=pack(data))
    assert isinstance(corpus, datasets.DatasetDict)
    assert corpus["train"].features == features()
    assert [texts(row) for row in corpus["train"]] == [[["Ada", "her"], ["her notes"]]]
    assert corpus["train"][0]["language"] == "en"
    assert not hub.asked


def test_the_downloaded_release_is_the_default(put, data, cache):
    with pytest.raises(CorpusError, match="entcoref corpus download"):
        load_corpus("en_gum")
    put(RELEASE.format("train"), "t")
    put(RELEASE.format("dev"), "d")
    cache.mkdir()
    zipped(data).rename(cache / COREFUD.filename)
    assert {name: ids(split) for name, split in load_corpus("en_gum").items()} == {
        "train": ["t"],
        "dev": ["d"],
    }


def test_conllu_wins_over_another_format_and_the_log_says_so(put, data, caplog):
    put("a/fr_x-train.jsonlines", "j")
    put("b/fr_x-corefud-train.conllu", "u")
    with caplog.at_level(logging.INFO):
        assert ids(load_corpus("fr_x", data)["train"]) == ["u"]
    assert "using b/fr_x-corefud-train.conllu and not a/fr_x-train.jsonlines" in caplog.text


def test_a_split_of_many_files_has_the_best_version_of_each(put, data):
    put("train/2.v4_auto_conll", "x")
    put("train/2.v4_gold_conll", "b")
    put("train/3.v4_auto_conll", "c")
    put("train/1.conllu", "a")
    assert ids(load_corpus("data", data)["train"]) == ["a", "b", "c"]


def test_two_releases_in_one_folder_are_not_mixed(put, data):
    put("1.3/en_gum-corefud-train.conllu")
    put("1.4/en_gum-corefud-train.conllu")
    with pytest.raises(CorpusError, match=r"both 1\.3/\S+ and 1\.4/\S+ are the train split"):
        load_corpus("en_gum", data)


@pytest.mark.parametrize("pack", [Path, zipped])
def test_a_file_is_parsed_again_only_when_it_changes(put, data, cache, parsed, pack):
    path = put("mine.conllu", "a")
    before = path.stat()
    assert [ids(load_corpus("mine", pack(data))["train"]) for _ in range(2)] == [["a"], ["a"]]
    assert len(parsed) == 1
    put("mine.conllu", "b")  # of the same size and, below, of the same date
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ids(load_corpus("mine", pack(data))["train"]) == ["b"]
    assert len(list(cache.rglob("*.arrow"))) == 1


def test_a_new_reader_does_not_use_the_old_cache(put, parsed, monkeypatch):
    path = put("mine.conllu")
    load_corpus("mine", path)
    monkeypatch.setattr(cache_module, "reader_version", lambda: "next")
    load_corpus("mine", path)
    assert len(parsed) == 2


@pytest.mark.parametrize("keep", [0, 100, -100])
def test_a_damaged_cache_is_made_again(put, cache, keep):
    path = put("mine.conllu", "a")
    load_corpus("mine", path)
    [table] = cache.rglob("*.arrow")
    table.write_bytes(table.read_bytes()[:keep])
    assert ids(load_corpus("mine", path)["train"]) == ["a"]


def test_so_is_one_with_zeroed_bytes(put, cache):
    path = put("mine.conllu", "Zebedee")
    load_corpus("mine", path)
    [table] = cache.rglob("*.arrow")
    table.write_bytes(table.read_bytes().replace(b"Zebedee", bytes(7)))
    assert load_corpus("mine", path)["train"][0]["id"] == "Zebedee"


def test_a_broken_mention_is_an_error_or_a_warning_on_every_load(put):
    path = put("mine.conll")
    path.write_text(path.read_text().replace("notes 1)", "notes -"))
    for _ in range(2):
        with pytest.warns(EntcorefWarning, match="mine.conll:4"):
            assert texts(load_corpus("mine", path, lenient=True)["train"][0]) == [["Ada", "her"]]
        with pytest.raises(FormatError, match=r"mine\.conll:4"):
            load_corpus("mine", path)


def test_a_zipped_file_saved_on_windows_loads_the_same(put, data):
    path = put("mine.conllu")
    clean = load_corpus("mine", path)["train"][0]
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_corpus("mine", zipped(data))["train"][0] == clean


def test_another_encoding_must_be_named(put):
    path = put("mine.conll")
    path.write_text(path.read_text().replace("Ada", "Zoé"), encoding="cp1252")
    with pytest.raises(FormatError, match=r"mine\.conll:2: cannot be decoded"):
        load_corpus("mine", path)
    assert texts(load_corpus("mine", path, encoding="cp1252")["train"][0])[0] == ["Zoé", "her"]


def test_a_split_without_documents_is_an_error(put):
    path = put("mine.conllu")
    path.write_text("\n")
    with pytest.raises(CorpusError, match=r"mine\.conllu: holds no document"):
        load_corpus("mine", path)


def test_only_the_corpus_asked_for_is_fetched_from_the_hub_once_a_commit(put, hub):
    put(RELEASE.format("dev"), "a")
    put("data/fr_democrat-corefud-dev.conllu")
    assert list(find_corpora("someone/corefud")) == ["en_gum", "fr_democrat"]
    for _ in range(2):
        assert ids(load_corpus("en_gum", "someone/corefud@v1")["dev"]) == ["a"]
    assert hub.fetched == [RELEASE.format("dev")]
    assert hub.asked[-1] == ("someone/corefud", "v1")
    put(RELEASE.format("dev"), "b")
    hub.commit = "2"
    assert ids(load_corpus("en_gum", "someone/corefud")["dev"]) == ["b"]


def test_an_unknown_hub_dataset_gets_one_line():
    with pytest.raises(CorpusError, match=r"^nobody/nothing: no such file .* 404 Client Error\.$"):
        find_corpora("nobody/nothing")


@pytest.mark.parametrize("name", ["data/typo", "./gone/typo", "../typo", "typo", "a/b.conllu", ""])
def test_a_mistyped_path_is_not_sent_to_the_hub(put, data, hub, monkeypatch, name):
    put("mine.conllu")
    monkeypatch.chdir(data.parent)
    with pytest.raises(CorpusError, match=r"no such file or folder$"):
        find_corpora(name)
    assert not hub.asked


def test_an_unknown_corpus_names_the_known_ones(put):
    with pytest.raises(CorpusError, match="has no corpus 'en_gun'; it has en_gum"):
        load_corpus("en_gun", put("en_gum-train.conllu"))


def test_a_zip_cut_short_is_an_error(put, data):
    put("mine.conllu")
    path = zipped(data)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(CorpusError, match=r"data\.zip: not a zip, or a damaged one"):
        load_corpus("mine", path)


def test_finding_corpora_imports_neither_datasets_nor_jax(put):
    code = (
        "import sys, entcoref.corpora as c; c.find_corpora(sys.argv[1]); "
        "print({'datasets', 'jax', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, put("a.conll")]).strip() == b"set()"


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")
def test_a_real_corpus_with_zeros_comes_through_the_cache_unchanged():
    assert find_corpora(SHARED)["en_litbank"] == ("train", "dev")
    folder = SHARED / "corefud/es_ancora"
    documents = [to_document(row) for row in load_corpus("es_ancora", folder)["dev"]]
    assert len(documents) == 22
    assert documents == list(entcoref.read(folder / "es_ancora-corefud-dev.conllu"))
