import importlib
import math
import random
import re
from pathlib import Path

import pytest

from entcoref import Mention
from entcoref.rewriting import chances


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    return importlib.import_module("fit_rewriting")


def test_a_fitted_chance_is_the_share_of_such_examples_that_were_right(script, monkeypatch):
    outcomes = [("near", True)] * 9 + [("near", False), ("far", True)] + [("far", False)] * 3
    choices = [script.Choice([{name: 1}], [right]) for name, right in outcomes]
    fitted = script.fit(choices, lambda _: 0)
    assert fitted == pytest.approx({"near": math.log(9), "far": -math.log(3)}, abs=0.01)
    monkeypatch.setitem(chances.weights(), "pronoun", fitted)
    assert chances.chances("pronoun", [{"near": 1}]) == pytest.approx([0.9], abs=0.01)


def test_what_a_partial_key_leaves_unmarked_is_no_mistake(script, annotated):
    response = annotated("{Ida}1 lost {her}1m key and {she}1m left.")
    key = annotated("{Ida}1 lost her key and {she}1 left.")

    def verdicts(is_complete):
        corpus = script.Corpus("news", slice(None), False, is_complete)
        return [each.right for _, each in script.edit_choices(corpus, key, response)]

    assert (verdicts(True), verdicts(False)) == ([[False], [True]], [[True]])


def test_each_pronoun_of_a_question_has_the_words_that_were_put_in_its_place(script):
    question, rewrite = "Did he sell it to them?", "Did Leo sell the boat to them?"
    pronouns = Mention(4, 6, "he"), Mention(12, 14, "it"), Mention(18, 22, "them")
    found = [script.in_place_of(each, question, rewrite) for each in pronouns]
    assert found == [{"leo"}, {"boat"}, None]


def test_a_frame_is_spelt_out_or_leaves_its_subject_unsaid(script):
    worded = importlib.import_module("search_sessions").worded
    frame = "<Is|Are> @'s price high[ for @o]?"
    assert worded(frame, "owls+") == "Are owls' price high for owls?"
    assert worded(frame, "owls+", is_spelt=False) == "Are their price high?"
    assert worded("What <is|are> #?", "owls+", "the kestrel") == "What is the kestrel?"


def test_a_session_opens_in_full_and_keeps_no_mark_of_its_frames(script):
    for seed in range(200):
        turns = script.answered(script.session(seed), ["It rained."], random.Random(seed))
        assert turns[0]["text"] == turns[0]["rewrite"]
        assert [each["speaker"] for each in turns] == ["user", "assistant"] * (len(turns) // 2)
        said = " ".join(each["text"] + each.get("rewrite", "") for each in turns)
        assert not re.search(r"[@#+<>|\[\]]|  ", said)
