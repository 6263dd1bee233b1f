"""A resolver among threads and processes, and in the hands of a program that gets things wrong."""

import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jax
import numpy as np
import pytest

import entcoref
from entcoref import EntcorefError, EntcorefWarning
from entcoref.model.storage import load_model, save_model

NOTE = "Ada wrote to Tom. She thanked him. He answered her."
FRENCH = "Elle a vendu son vélo à un voisin, et il est parti avec les enfants dans la montagne."


@pytest.fixture(scope="module")
def resolver(note_model):
    return entcoref.load(note_model, precision="f32")


def test_a_resolver_pickles_as_a_reference_with_its_settings(note_model, resolver):
    strict = entcoref.load(note_model, precision="f32", link_threshold=np.float32(1))
    assert strict(NOTE) != resolver(NOTE)
    for each in resolver, strict:
        assert len(pickle.dumps(each)) < 1000
        assert pickle.loads(pickle.dumps(each))(NOTE) == each(NOTE)


def test_a_pickle_does_not_open_other_weights_in_silence(note_model, tmp_path):
    folder = shutil.copytree(note_model, tmp_path / "model")
    before, model = pickle.dumps(entcoref.load(folder)), load_model(folder)
    save_model(replace(model, network=jax.tree.map(lambda a: a + 1, model.network)), folder)
    assert pickle.dumps(entcoref.load(folder)) != before  # so a cache tells them apart
    with pytest.raises(EntcorefError, match="has changed"):
        pickle.loads(before)(NOTE)


POOLS = """
import multiprocessing, sys
import datasets, entcoref, spacy

def chains(text):
    return len(resolver(text).chains)

if __name__ == "__main__":
    model, note = sys.argv[1:]
    resolver = entcoref.load(model, precision="f32")
    multiprocessing.set_start_method("fork")
    nlp = spacy.blank("en")
    nlp.add_pipe("entcoref", config={"model": model})
    print([len(doc.spans) for doc in nlp.pipe([note] * 2, n_process=2, batch_size=1)])
    rows = datasets.Dataset.from_dict({"text": [note] * 2})
    print(list(rows.map(lambda row: {"n": chains(row["text"])}, num_proc=2)["n"]))
    print(chains(note))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print([len(each.chains) for each in pool.map(resolver, [note])])
    with multiprocessing.Pool(1) as pool:
        try:
            pool.map(resolver, [note])
        except entcoref.EntcorefError as error:
            print(error)
"""


@pytest.mark.slow
def test_pools_work_and_a_fork_that_comes_too_late_says_so(note_model, tmp_path):
    (tmp_path / "pools.py").write_text(POOLS)
    command = [sys.executable, tmp_path / "pools.py", note_model, NOTE]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    *counts, refusal = done.stdout.splitlines() or [done.stderr]
    assert counts == ["[2, 2]", "[2, 2]", "2", "[2]"], done.stderr
    assert "forked from one that had already used JAX" in refusal


def test_threads_may_share_a_resolver_from_its_first_call(note_model, resolver):
    shared = entcoref.load(note_model, precision="f32")
    texts = [NOTE[: 17 * (1 + number % 3)] for number in range(24)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(shared, texts)) == list(map(resolver, texts))


def test_a_stream_refuses_a_second_thread_and_is_none_the_worse(resolver, monkeypatch):
    stream, inside, leave = resolver.stream(), threading.Event(), threading.Event()
    feed = stream._segmenter.feed
    monkeypatch.setattr(
        stream._segmenter, "feed", lambda *a, **k: (inside.set(), leave.wait(60), feed(*a, **k))[-1]
    )
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(stream.feed, NOTE)
        assert inside.wait(60)
        with pytest.raises(EntcorefError, match="another thread"):
            stream.flush()
        leave.set()
    alone = resolver.stream()
    assert first.result() + stream.close() == alone.feed(NOTE) + alone.close()


def test_a_stream_that_was_interrupted_cannot_overwrite_a_good_state(
    resolver, monkeypatch, tmp_path
):
    def interrupt(*_):
        raise KeyboardInterrupt

    stream = resolver.stream()
    stream.feed(NOTE)
    monkeypatch.setattr(resolver._engine.encoder, "encode", interrupt)
    with pytest.raises(KeyboardInterrupt):
        stream.flush()
    with pytest.raises(EntcorefError, match="was interrupted"):
        stream.save(tmp_path / "state")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda resolver: resolver.pipe(None),
        lambda resolver: resolver.pipe(b"bytes"),
        lambda resolver: resolver.pipe([NOTE], progress=3),
        lambda resolver: resolver(None),
        lambda resolver: resolver(NOTE, style=3),
        lambda resolver: resolver.stream(resume=3),
        lambda resolver: resolver.stream().save(None),
        lambda resolver: resolver.stream().feed_bytes("text"),
        lambda resolver: resolver.stream().feed_bytes(b"text", "klingon"),
        lambda resolver: entcoref.load(None),
        lambda resolver: entcoref.load(precision=16),
    ],
)
def test_a_wrong_argument_is_refused_in_our_words(resolver, mistake):
    with pytest.raises(EntcorefError):
        mistake(resolver)


@pytest.fixture(scope="module")
def english(note_model):
    model = load_model(note_model)
    model = replace(model, config=replace(model.config, language="en"))
    return entcoref.Resolver(entcoref.inference.engine.Engine(model, "f32"))


def test_another_language_is_named_once_with_the_model_that_fits(english):
    with pytest.warns(EntcorefWarning, match="'fr'.*'multilingual' fits") as said:
        found = list(english.pipe([FRENCH, NOTE, FRENCH]))
    assert [each.language for each in found] == ["fr", "en", "fr"]
    assert len(said) == 1
    stream = english.stream()
    with pytest.warns(EntcorefWarning, match="'fr'.*'multilingual' fits"):
        stream.feed(FRENCH), stream.close()
