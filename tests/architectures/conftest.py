"""A tiny corpus with a parse, and models that are trained on it once."""

from dataclasses import replace
from functools import cache

import jax
import numpy as np
import pytest

import entcoref
from entcoref.document import Syntax
from entcoref.representation.mentions import KEYS, Mentions
from entcoref.training.config import run_config
from entcoref.training.loop import Run

# Each sentence, and for each of its words the number of its parent and its relation to that.
STORIES = {
    "notes": [
        ("[a Ada ] showed [n [a her ] notes* ] .", "2nsubj 0root 4nmod:poss 2obj 2punct"),
        ("[c Charles ] read [n them ] .", "2nsubj 0root 2obj 2punct"),
        ("[c He ] wrote to [a Ada ] .", "2nsubj 0root 4case 2obl 2punct"),
        ("[a She ] thanked [c him ] .", "2nsubj 0root 2obj 2punct"),
    ],
    "boat": [
        ("[t Tom ] bought [b a boat* ] .", "2nsubj 0root 4det 2obj 2punct"),
        ("[m Mary ] painted [b it ] .", "2nsubj 0root 2obj 2punct"),
        (
            "[m She ] rowed [b the boat* ] to [d Dover ] .",
            "2nsubj 0root 4det 2obj 6case 2obl 2punct",
        ),
        ("[t Tom ] followed [m her ] .", "2nsubj 0root 2obj 2punct"),
    ],
}
FEMININE, MASCULINE = "Gender=Fem|Number=Sing|Person=3", "Gender=Masc|Number=Sing|Person=3"
MORPHOLOGY = {
    **dict.fromkeys(("She", "her"), ("PRON", FEMININE)),
    **dict.fromkeys(("He", "him"), ("PRON", MASCULINE)),
    **dict.fromkeys(("Ada", "Charles", "Tom", "Mary", "Dover"), ("PROPN", "Number=Sing")),
    "it": ("PRON", "Gender=Neut|Number=Sing|Person=3"),
    "them": ("PRON", "Number=Plur|Person=3"),
    "notes": ("NOUN", "Number=Plur"),
    "boat": ("NOUN", "Number=Sing"),
    "a": ("DET", "Definite=Ind"),
    "the": ("DET", "Definite=Def"),
    "to": ("ADP", "_"),
    ".": ("PUNCT", "_"),
}


@pytest.fixture(scope="module", autouse=True)
def compile_quickly():
    """These models are so small that optimising their code takes longer than it saves."""
    before = jax.config.read("jax_disable_most_optimizations")
    jax.config.update("jax_disable_most_optimizations", True)
    yield
    jax.config.update("jax_disable_most_optimizations", before)
    jax.clear_caches()  # unoptimised code rounds differently, and later tests compare exact weights


@pytest.fixture(scope="session")
def stories(bracketed):
    documents = []
    for name, lines in STORIES.items():
        document = bracketed("\n".join(line for line, _ in lines), name)
        words = []
        for sentence, (_, arcs) in zip(document.sentences, lines, strict=True):
            for arc in arcs.split():
                word = document.words[len(words)]
                parent = None if arc[0] == "0" else sentence.first + int(arc[0]) - 1
                tag, feats = MORPHOLOGY.get(word.text, ("VERB", "_"))
                words.append(word._replace(syntax=Syntax(word.text, tag, feats, parent, arc[1:])))
        documents.append(replace(document, words=tuple(words), genre="fiction"))
    return documents


@pytest.fixture(scope="session")
def story_folder(tmp_path_factory, stories):
    folder = tmp_path_factory.mktemp("stories")
    entcoref.write(stories, folder / "en_stories-train.conllu")
    return folder


@pytest.fixture(scope="session")
def start_run(tmp_path_factory, story_folder):
    def start(architecture, detector="head", data=story_folder, steps=120, **options):
        sizes = {"word_size": 48, "mention_size": 32, "pair_size": 32, "representations": ["gru"]}
        chosen = {"architecture": architecture, "detector": detector, "options": options}
        config = {
            "encoder": {"name": "random", "layers": 1, "window": 64, "context": 8},
            "model": sizes | chosen,
            "data": {"drop_rare_entities": 0},
            "train": {"steps": steps, "rows": 1, "mentions_per_row": 24, "learning_rate": 1e-2}
            | {"dropout": 0.05, "half": True},
        }
        return Run(run_config(config), str(data), tmp_path_factory.mktemp("model"))

    return start


@pytest.fixture(scope="session")
def saved(start_run):
    """Trains a model, and gives its folder."""

    @cache
    def train(*arguments, **options):
        run = start_run(*arguments, **options)
        run.train()
        return run.out

    return train


@pytest.fixture(scope="session")
def chains():
    return lambda document: {frozenset(m.words for m in e.mentions) for e in document.entities}


@pytest.fixture(scope="session")
def random_mentions():
    def make(count, size):
        rng, start = np.random.default_rng(0), 3 * np.arange(count, dtype=np.int32)
        kind, speaker = rng.integers(3, size=(2, count), dtype=np.int32)
        keys = rng.integers(5, size=(count, KEYS), dtype=np.int32)
        vector = rng.normal(size=(count, size)).astype(np.float32)
        logit = np.full(count, 30, np.float32)
        place = start, start + 1, start // 9, speaker
        return Mentions(vector, kind, *place, keys, logit, logit > 0, None)

    return make
