"""What the tests' shared model has learnt from its corpus."""

import json

import jax
import numpy as np
import pytest

import entcoref
from entcoref.model.network import named_arrays


def chains(document):
    return {frozenset(m.words for m in entity.mentions) for entity in document.entities}


@pytest.mark.slow
def test_a_tiny_set_is_learnt_by_heart(tiny_resolver, tales):
    key = list(tales.values())
    assert entcoref.score(key, list(tiny_resolver.pipe(key)), singletons=True).conll == 1


@pytest.mark.parametrize("name", ["notes", "talk", "voyage"])
def test_spans_and_types_are_learnt_too(tiny_resolver, tales, name):
    found = tiny_resolver(tales[name])
    assert chains(found) == chains(tales[name])
    assert [each.type for each in found.entities] == [each.type for each in tales[name].entities]


def test_kinds_are_learnt(tiny_resolver, tales):
    kinds = {m.text: m.kind for e in tiny_resolver(tales["notes"]).entities for m in e.mentions}
    expected = {"Ada": "name", "her notes": "nominal", "them": "pronoun", "": "zero"}
    assert kinds.items() >= expected.items()


def test_two_mentions_can_share_a_head(tiny_resolver, tales):
    mentions = [m for entity in tiny_resolver(tales["twins"]).entities for m in entity.mentions]
    assert [m.text for m in mentions if m.head == 0] == ["Tom and Mary", "Tom"]


def test_a_corpus_without_heads_is_learnt(tiny_resolver, corpus_folder):
    (key,) = entcoref.read(corpus_folder / "en_plain-train.jsonlines")
    assert chains(tiny_resolver(key, style="en_plain")) == chains(key)


def test_every_trainable_parameter_moves(new_run, tmp_path):
    """By a gradient and not by weight decay, so it is Adam's momentum that must not be zero."""
    run = new_run(tmp_path)
    before, steps = named_arrays(run.model.network), run._steps()

    def unmoved():
        next(steps)
        progress = jax.device_get(run._progress)
        assert progress.weights.keys() == before.keys()
        return {
            name
            for name, weight in progress.weights.items()
            if not progress.momentum[name].any() or np.array_equal(weight, before[name])
        }

    # LoRA's up matrices start at zero, and until they move no gradient reaches the down ones.
    assert unmoved() == {name for name in before if name.endswith("_down")} != set()
    assert unmoved() == set()


def test_the_loss_and_the_dev_score_are_in_the_journal(model_folder):
    rows = list(map(json.loads, (model_folder / "metrics.jsonl").read_text().splitlines()))
    assert [row["step"] for row in rows] == list(range(1, 201))
    assert rows[-1]["loss"] < rows[0]["loss"] / 10
    assert rows[-1]["dev/en_tales"] == 1
    (events,) = (model_folder / "tensorboard").iterdir()
    assert b"dev/en_tales" in events.read_bytes()
