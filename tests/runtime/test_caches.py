"""A damaged cache is made again, and a prepared one is found wherever it is copied."""

import os
import random
import shutil
import subprocess
import sys

import pytest

from entcoref.cli import main
from entcoref.runtime import caches

NOTE = "Ada wrote to Tom. She thanked him. He answered her."


@pytest.mark.parametrize("size", [0, 1, 1000, (1 << 20) + 3])
def test_what_was_kept_is_recalled(tmp_path, size):
    path, content = tmp_path / "new/file", random.Random(size).randbytes(size)
    assert (caches.recall(path), caches.is_whole(path)) == (None, False)
    assert caches.keep(path, content)
    assert (caches.recall(path), caches.is_whole(path)) == (content, True)


def test_a_file_that_is_cut_or_zeroed_from_any_byte_on_is_not(tmp_path):
    path, whole = tmp_path / "file", caches.sealed(b"the states of a window")
    for at in range(len(whole)):
        for rest in b"", bytes(len(whole) - at), b"\0" + whole[at + 1 :]:
            path.write_bytes(whole[:at] + rest)
            assert (caches.recall(path), caches.is_whole(path)) == (None, False)


def command(cache, *arguments):
    environment = os.environ | {"ENTCOREF_CACHE": str(cache), "HF_HUB_OFFLINE": "1"}
    del environment["JAX_COMPILATION_CACHE_DIR"]
    words = [sys.executable, "-m", "entcoref", *map(str, arguments)]
    return subprocess.run(
        words, input=NOTE, env=environment, capture_output=True, text=True, check=True
    )


def contents(cache):
    return {path: path.read_bytes() for path in cache.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def built(tmp_path_factory, note_model):
    cache = tmp_path_factory.mktemp("built")
    command(cache, "models", "--download", note_model)
    return cache


@pytest.fixture
def cache(built, tmp_path):
    """As in an image: at another path, and with no file's time kept."""
    return shutil.copytree(built, tmp_path / "image", copy_function=shutil.copyfile)


@pytest.mark.slow
def test_after_a_download_nothing_is_left_to_compile(cache, note_model):
    before = contents(cache)
    for name, *options in ["resolve", "-", "--threads", 1], ["stream"]:
        done = command(cache, name, *options, "--model", note_model)
        assert "Ada" in done.stdout
    assert contents(cache) == before != {}


@pytest.mark.slow
def test_a_half_written_compilation_is_made_again_once(cache, note_model):
    for path in cache.rglob("jit__read_words*"):
        os.truncate(path, path.stat().st_size // 2)
    first, second = (command(cache, "resolve", "-", "--model", note_model) for _ in range(2))
    assert "is damaged, and is being made again" in first.stderr
    assert "Error reading" not in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_a_download_that_could_keep_nothing_fails(note_model, tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ENTCOREF_CACHE", str(tmp_path / "file/cache"))
    assert main(["models", "--download", str(note_model)]) == 1
    assert "file/cache cannot be written" in capsys.readouterr().err


def test_a_wrong_name_is_told_before_any_model_is_prepared(note_model, capsys):
    assert main(["models", "--download", str(note_model), "klingon"]) == 1
    assert capsys.readouterr().err.startswith("entcoref: unknown model 'klingon'")
