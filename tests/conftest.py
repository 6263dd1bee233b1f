"""A small corpus, and one tiny model that is trained on it for all the tests.

Compiling is nearly all of the cost, so tests keep to this model's shapes where they can, and
share a compilation cache with the processes that they start.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pytest

import entcoref
from entcoref.document import Document, Entity, Sentence, Syntax, Word
from entcoref.pretrained import newest

CONFIG = """\
[encoder]
name = "random"
layers = 2
trained_layers = 1
lora_rank = 4
window = 64
context = 8
random_width = 32
random_vocabulary = 4096

[model]
word_size = 48
mention_size = 32
pair_size = 32

[decoding]
slots = 32

[data]
language = "en"
style = "en_tales"
drop_rare_entities = 0
drop_speakers = 0.2

[train]
steps = 200
pieces = 4
rows = 2
mentions_per_row = 24
learning_rate = 1e-2
dropout = 0.05
log_every = 1
checkpoint_every = 20
"""

# A line is a sentence, after its speaker if it has one. `[ada` opens a mention of an entity, `[+`
# goes on with the last one that was closed, `*` marks a head, and `Ø` is an empty node.
TALES = {
    "notes": """
        [ada Ada ] showed [notes [ada her ] notes* ] to [charles Charles ] .
        [charles He ] read [notes them ] twice .
        [charles Ø ] Smiled at [ada her ] .
        [ada Ada ] thanked [charles him ] .
    """,
    "twins": """
        [both [tom Tom* ] and [mary Mary ] ] bought [boat a boat* ] .
        [both They ] painted [boat it ] .
        [mary She ] sailed [boat the boat* ] to [dover Dover ] .
        [letter A letter* ] came [+ in verse ] .
        [mary Mary ] burnt [letter the letter* ] .
    """,
    "talk": """
        Ada: [ada I ] built [engine an engine* ] .
        Charles: [charles I ] admire [ada you ] .
        Ada: [ada I ] trust [charles you ] .
        Charles: [charles I ] want [engine it ] .
    """,
    "monologue": """
        Ada: [ada I ] built [engine an engine* ] .
        Ada: [ada I ] admire [charles you ] .
        Ada: [ada I ] trust [charles you ] .
        Ada: [ada I ] want [engine it ] .
    """,
    "voyage": 6
    * """
        [ada Ada ] rowed [boat the boat* ] to [dover Dover ] .
        [charles Charles ] waited there for [ada her ] .
        [charles He ] mended [boat it ] .
        [ada She ] thanked [charles him ] .
    """,
}
# Written without heads, syntax or singletons.
PLAIN = """
    [mary Mary ] fed [horse the old horse ] at dawn .
    [horse It ] followed [mary her ] .
"""
_TYPES = {"dover": "place"} | dict.fromkeys(("notes", "boat", "letter", "engine"), "object")
_PRONOUNS = {"i", "you", "he", "him", "she", "her", "it", "they", "them", "ø"}


def _bracketed(marked, id="tale"):
    words, sentences, spans, open_spans, offset = [], [], [], [], 0
    for line in filter(None, map(str.strip, marked.splitlines())):
        speaker, _, line = line.rpartition(": ")
        first = len(words)
        for token in line.split():
            if token.startswith("["):
                open_spans.append(spans.pop() if token == "[+" else (token[1:], [], []))
            elif token == "]":
                spans.append(open_spans.pop())
            else:
                for _, members, heads in open_spans:
                    members.append(len(words))
                    heads += [len(words)] * token.endswith("*")
                words.append(_word(token.removesuffix("*"), offset, len(words)))
                offset = words[-1].end + (not words[-1].empty)
        sentences.append(Sentence(first, len(words), speaker or None))
    text = " ".join(word.text for word in words if not word.empty)
    document = Document(text, id, tuple(words), tuple(sentences))
    mentions = {}
    for label, members, heads in spans:
        mentions.setdefault(label, []).append(document.mention(members, (heads or members)[0]))
    return document.with_entities(
        Entity(number, tuple(members), _TYPES.get(label, "person"))
        for number, (label, members) in enumerate(mentions.items())
    )


def _word(text, offset, index):
    if text == "Ø":
        return Word("_", offset, offset, True, Syntax(upos="PRON", deps=((index + 1, "nsubj"),)))
    upos = "PRON" if text.lower() in _PRONOUNS else "PROPN" if text.istitle() else "NOUN"
    return Word(text, offset, offset + len(text), syntax=Syntax(upos=upos))


def pytest_configure(config):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # tests send it, and nohup would have it ignored
    folder = tempfile.mkdtemp(prefix="entcoref-tests-")
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["ENTCOREF_CACHE"] = str(Path(folder, "corpora"))
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(Path(folder, "jax")))
    os.environ["JAX_CHECK_STATIC_INDICES"] = "1"  # else an index out of bounds is clamped
    os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
    if version("jaxlib").startswith("0.10."):  # XLA aborts on a flag that it no longer knows
        quick = "--xla_cpu_use_fusion_emitters=false --xla_backend_optimization_level=1"
        os.environ.setdefault("XLA_FLAGS", quick)  # compiles in half the time


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a model, or a file's compilations, go to one of xdist's workers."""
    for item in items:
        shared = [name for name in ("trained", "bundled") if name in item.fixturenames]
        item.add_marker(pytest.mark.xdist_group((shared or [item.path.stem])[0]))


@pytest.fixture(scope="session")
def bracketed():
    """Makes a document from the notation of TALES."""
    return _bracketed


@pytest.fixture(scope="session")
def tales():
    return {name: _bracketed(marked, name) for name, marked in TALES.items()}


@pytest.fixture(scope="session")
def corpus_folder(tmp_path_factory, tales):
    folder = tmp_path_factory.mktemp("corpora")
    entcoref.write(tales.values(), folder / "en_tales-train.conllu")
    entcoref.write(tales["notes"], folder / "en_tales-dev.conllu")
    entcoref.write(_bracketed(PLAIN, "horse"), folder / "en_plain-train.jsonlines")
    return folder


@pytest.fixture(scope="session")
def config_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "run.toml"
    path.write_text(CONFIG)
    return path


@pytest.fixture(scope="session")
def new_run(config_file, corpus_folder):
    """Makes a training run in a folder, with `KEY=VALUE` changes to CONFIG."""
    from entcoref.training.config import read_config
    from entcoref.training.loop import Run

    return lambda out, *changes: Run(read_config(config_file, changes), str(corpus_folder), out)


@pytest.fixture(scope="session")
def trained(tmp_path_factory, new_run):
    """The model as training returned it, its folder, and that folder at each checkpoint."""
    from entcoref.training import checkpoints

    folder, earlier = tmp_path_factory.mktemp("model"), {}
    save = checkpoints.save_checkpoint

    def save_and_copy(*arguments):
        save(*arguments)
        step = int(arguments[3].step)
        earlier[step] = shutil.copytree(folder, tmp_path_factory.mktemp("step") / str(step))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoints, "save_checkpoint", save_and_copy)
        return new_run(folder).train(), folder, earlier


@pytest.fixture(scope="session")
def model_folder(trained):
    return trained[1]


@pytest.fixture(scope="session")
def tiny_resolver(model_folder):
    return entcoref.load(model_folder, precision="f32")


@pytest.fixture(scope="session")
def note_model():
    """A ready model that knows one text: "Ada wrote to Tom. She thanked him. He answered her." """
    return Path(__file__).parent / "stored/1/run"


@pytest.fixture(scope="session")
def bundled():
    """Loads a bundled model once, in f32. Its encoder comes from the Hub or its cache."""

    @cache
    def load(name):
        try:
            return entcoref.load(name, precision="f32")
        except entcoref.EntcorefError as error:
            if "Hugging Face Hub" not in str(error) or os.environ.get("CI"):
                raise
            pytest.skip(str(error))

    return lambda name: load(newest().get(name, name))


@pytest.fixture(scope="session")
def answers():
    """What a document says: each entity's spans, and then all the scores, which may be rounded."""

    def of(document):
        spans = [[(m.start, m.end) for m in entity.mentions] for entity in document.entities]
        scores = [m.score for entity in document.entities for m in entity.mentions]
        return spans, scores

    return of


@pytest.fixture(scope="session")
def assert_same(answers):
    def check(documents, expected):
        for found, wanted in zip(map(answers, documents), map(answers, expected), strict=True):
            assert found[0] == wanted[0]
            assert found[1] == pytest.approx(wanted[1], abs=2e-3)

    return check


@pytest.fixture(scope="session")
def without_heads():
    def strip(document):
        return document.with_entities(
            replace(entity, mentions=tuple(replace(m, head=None) for m in entity.mentions))
            for entity in document.entities
        )

    return strip


@pytest.fixture
def start():
    """Starts `entcoref` with these arguments in a process that will not outlive the test."""
    processes = []

    def popen(*arguments, **environment):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "entcoref", *map(str, arguments)]
        processes.append(subprocess.Popen(command, env=os.environ | environment, **pipes))
        return processes[-1]

    yield popen
    for process in processes:
        with process:
            process.kill()
