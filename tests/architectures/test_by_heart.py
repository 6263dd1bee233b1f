"""Every architecture and detector trains, is saved and loaded, and resolves like the main one."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import entcoref
from entcoref.errors import ConfigError, ModelError, NeedsParse, TrainingError

FEATURES = {"steps": 1, "c": 100}
# Compiling is most of the cost, so each run tries an architecture and a detector together.
LEARNERS = [
    ("entity-mean", "tagging", {}),
    ("mention-ranking", "span", {}),
    ("mention-pair", "head", {}),
    ("cluster-merging", "parse", {}),
    ("e2e", "head", {"spans_per_word": 0.8, "antecedents": 16}),
    ("features", "parse", FEATURES),
]

GUIDE = Path(__file__).parents[2] / "docs" / "extending.md"


def texts(document):
    return [[mention.text for mention in entity.mentions] for entity in document.chains]


@pytest.mark.parametrize(("architecture", "detector", "options"), LEARNERS)
@pytest.mark.slow
def test_a_tiny_set_is_learnt_by_heart(saved, stories, chains, architecture, detector, options):
    resolver = entcoref.load(saved(architecture, detector, **options), precision="f32")
    for gold_mentions in False, True:
        found = list(resolver.pipe(stories, gold_mentions=gold_mentions))
        assert list(map(chains, found)) == list(map(chains, stories))
        assert all(0 <= m.score <= 1 for d in found for e in d.entities for m in e.mentions)
    assert resolver("").entities == ()


@pytest.mark.parametrize("decoding", ["closest-first", "global"])
@pytest.mark.slow
def test_one_pair_classifier_serves_every_decoding(saved, stories, chains, tmp_path, decoding):
    folder = shutil.copytree(saved("mention-pair", "head"), tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config["model"]["options"] = {"decoding": decoding}
    (folder / "config.json").write_text(json.dumps(config))
    found = entcoref.load(folder, precision="f32").pipe(stories)
    for ours, theirs in zip(map(chains, found), map(chains, stories), strict=True):
        # Only pairs up to the closest antecedent are trained, and global decoding weighs the rest
        # too. So it must keep every chain together, but may join two.
        assert all(any(chain <= each for each in ours) for chain in theirs)
        assert ours == theirs or decoding == "global"
        assert len(ours) > 1


def test_string_match_links_what_is_spelt_alike(saved, stories):
    resolver = entcoref.load(saved("string-match", "parse", steps=1), precision="f32")
    assert list(map(texts, resolver.pipe(stories))) == [[["Ada", "Ada"]], [["Tom", "Tom"]]]


@pytest.mark.slow
def test_the_guides_architecture_works_from_outside(saved, stories, chains, tmp_path, monkeypatch):
    example = GUIDE.read_text(encoding="utf-8").split("```python\n# bilinear.py")[1].split("```")[0]
    (tmp_path / "bilinear.py").write_text(example)
    monkeypatch.syspath_prepend(tmp_path)
    resolver = entcoref.load(saved("bilinear:Bilinear", "parse"), precision="f32")
    assert chains(resolver(stories[0])) == chains(stories[0])


@pytest.mark.slow
def test_entity_mean_streams_and_has_no_gru(saved, stories):
    folder = saved("entity-mean", "tagging")
    assert b"gru" not in (folder / "model.safetensors").read_bytes()[:8000]
    stream = entcoref.load(folder, precision="f32").stream()
    events = [*stream.feed(stories[0].text), *stream.close()]
    assert [each.text for each in events if each.entity == 0] == ["Ada", "her", "Ada", "She"]


def test_a_model_of_pairs_refuses_to_stream(saved):
    with pytest.raises(ModelError, match="mention-pair needs the whole text"):
        entcoref.load(saved("mention-pair", "head")).stream()


def test_features_predicts_without_scikit_learn(saved, start_run, stories, chains, monkeypatch):
    folder = saved("features", "parse", **FEATURES)
    for name in ["sklearn", *(name for name in sys.modules if name.startswith("sklearn."))]:
        monkeypatch.setitem(sys.modules, name, None)
    assert chains(entcoref.load(folder, precision="f32")(stories[0])) == chains(stories[0])
    with pytest.raises(TrainingError, match=r"entcoref\[features\]"):
        start_run("features").train()


def test_what_reads_a_parse_says_so_when_there_is_none(saved, start_run, stories, tmp_path):
    resolver = entcoref.load(saved("features", "parse", **FEATURES), precision="f32")
    with pytest.raises(NeedsParse, match="the parse detector"):
        resolver("Ada smiled.")
    entcoref.write(stories, tmp_path / "en_bare-train.jsonlines")
    with pytest.raises(NeedsParse, match="`features`"):
        resolver(next(entcoref.read(tmp_path / "en_bare-train.jsonlines")), gold_mentions=True)
    with pytest.raises(NeedsParse, match="`features`"):
        start_run("features", data=tmp_path).train()


@pytest.mark.parametrize(
    ("architecture", "detector", "options", "message"),
    [
        ("mention-pair", "head", {"decoding": "best"}, "model.options.decoding cannot be 'best'"),
        ("e2e", "head", {"lstn": True}, "did you mean 'model.options.lstm'"),
        ("mention-ranking", "head", {"lstm": True}, "mention-ranking has no options"),
    ],
)
def test_a_wrong_option_is_refused(start_run, architecture, detector, options, message):
    with pytest.raises(ConfigError, match=message):
        start_run(architecture, detector, **options)
