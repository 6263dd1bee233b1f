from dataclasses import replace

import pytest
from pytest import approx

from entcoref import Document, EntcorefWarning, Entity, Mention, score
from entcoref.errors import ScoreError
from entcoref.evaluation.matching import match_mentions
from entcoref.evaluation.scorer import macro_average
from entcoref.formats import parse

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "the old man saw Ada | he waved at her"
MAN, ADA, HE, HER = (0, 2, 2), 4, 5, 8


def raw(text, *entities):
    mentions = [tuple(Mention(a, b, text[a:b]) for a, b in entity) for entity in entities]
    return Document(text, entities=tuple(Entity(n, each) for n, each in enumerate(mentions)))


@pytest.mark.parametrize(
    ("span", "accepted"),
    [
        ((0, 2, 2), {"head", "partial", "exact"}),
        ((0, 2, 0), {"partial", "exact"}),
        ((1, 2, 2), {"head", "partial"}),
        ((1, 2, 1), {"partial"}),
        ((0, 3, 2), {"head"}),
        ((0, 1, 1), set()),
    ],
)
def test_each_match_accepts_the_spans_that_its_rule_allows(annotated, span, accepted):
    key, response = annotated(TEXT, [MAN, HE]), annotated(TEXT, [span, HE])
    for match in ("head", "partial", "exact"):
        assert score(key, response, match=match).muc.f1 == (match in accepted)


def test_mentions_with_one_head_go_to_the_spans_that_they_cover_best(annotated):
    text = "Ada Byron and Charles left"
    key = annotated(text, [(0, 3, 0)], [(0, 1, 0)])
    response = annotated(text, [(0, 2, 0)], [(0, 4, 0)])
    assert {(k.text, r.text) for k, r in match_mentions(key, response)} == {
        ("Ada Byron", "Ada Byron and"),
        ("Ada Byron and Charles", text),
    }


def test_singletons_count_only_when_asked_for(annotated):
    key, response = annotated(TEXT, [MAN, HE], [ADA]), annotated(TEXT, [MAN, HE], [HER])
    assert score(key, response).conll == 1
    assert score(key, response, singletons=True).bcub.recall == approx(2 / 3)


@pytest.mark.parametrize(("entities", "cause"), [([], "no mentions"), ([[ADA]], "only singletons")])
def test_a_key_without_chains_is_named_as_the_cause_of_a_zero(annotated, entities, cause):
    with pytest.warns(EntcorefWarning, match=cause):
        assert score(annotated(TEXT, *entities), annotated(TEXT, [ADA, HER])).conll == 0


def test_a_response_of_singletons_alone_gets_a_score(annotated):
    key, response = annotated(TEXT, [MAN, HE]), annotated(TEXT, [MAN], [HE])
    assert score(key, response).conll == 0
    assert score(key, response, singletons=True).bcub.recall == 1 / 2


def test_mention_overlap_counts_shared_words_whatever_the_entities(annotated):
    key, response = annotated(TEXT, [MAN, HE]), annotated(TEXT, [(1, 4, 4), HER])
    overlap = score(key, response).mor
    assert (overlap.recall, overlap.precision) == (2 / 4, 2 / 5)


def test_a_zero_in_another_place_matches_by_its_dependency_but_not_linearly(annotated):
    key = annotated("Ada vino | *3:nsubj canta bien", [0, 2])
    response = annotated("Ada vino | canta *2:nsubj bien", [0, 3])
    assert score(key, response).zero.f1 == score(key, response).conll == 1
    assert score(key, response, zero_match="linear").zero.f1 == 0


def test_zeros_of_one_verb_are_told_apart_by_their_relations(annotated):
    key = annotated("Ada Bob | *4:nsubj *4:obj vio", [0, 2], [1, 3])
    response = annotated("Ada Bob | *4:obj *4:nsubj vio", [0, 3], [1, 2])
    assert score(key, response).muc.f1 == 1
    assert score(key, response, zero_match="linear").muc.f1 == 0


def test_the_zero_score_charges_wrong_missed_and_extra_zeros(annotated):
    text = "Ada Bob * a * b * c * d * e"
    key, response = annotated(text, [0, 2, 4, 6]), annotated(text, [0, 2, 10], [1, 4, 8])
    zero = score(key, response).zero
    assert (zero.recall, zero.precision) == (1 / 3, 1 / 4)


def test_a_span_repeated_in_one_entity_counts_once(annotated):
    key, response = annotated(TEXT, [MAN, HE]), annotated(TEXT, [MAN, MAN, HE])
    with pytest.warns(EntcorefWarning, match="repeat another's span: 1, .* 'story'"):
        assert score(key, response).conll == 1


def test_in_conllu_a_span_of_two_entities_is_in_both_and_belongs_to_the_later():
    def read(*marks):
        rows = [f"{n}\tw\t_\t_\t_\t_\t0\t_\t_\tEntity={m}" for n, m in enumerate(marks, 1)]
        return list(parse(["# global.Entity = eid-etype-head", *rows], "conllu", "a"))

    key = read("(e1--1", "e1)", "(e1--1)", "(e2--1)")
    response = read("(e1--1(e2--1", "e2)e1)", "(e1--1)", "(e2--1)")
    with pytest.warns(EntcorefWarning):
        links = score(key, response).muc
    assert (links.recall, links.precision) == (0, 1 / 2)


def test_a_corpus_adds_counts_and_corpora_are_averaged(annotated):
    keys = [annotated(TEXT, [0, 1, 2, 3], id="a"), annotated(TEXT, [0, 1], id="b")]
    responses = [annotated(TEXT, id="b"), keys[0]]
    scores = score(iter(keys), iter(responses))
    assert [(each.id, each.conll) for each in scores.documents] == [("a", 1), ("b", 0)]
    assert scores.muc.recall == 3 / 4
    assert macro_average(scores.documents)["muc"]["recall"] == 1 / 2


def test_without_heads_the_match_is_exact_and_only_a_surprise_is_announced(annotated):
    headless, headed = annotated(TEXT, [(0, 2, None), (5, 5, None)]), annotated(TEXT, [MAN, HE])
    assert score(headless, headed).match == "exact"
    assert score(headed, headless, match="partial").match == "partial"
    assert score(headed, annotated(TEXT)).match == "head"
    with pytest.warns(EntcorefWarning, match="the response marks no heads"):
        assert score(headed, headless).match == "exact"
    with pytest.warns(EntcorefWarning, match="the key marks no heads"):
        assert score(headless, headed, match="head").match == "exact"


def test_documents_without_words_are_scored_by_characters_whatever_the_spacing(annotated):
    response = raw("the old\r\nman saw Ada\n\nhe waved at her", [(0, 12), (22, 24)])
    assert score(annotated(TEXT, [MAN, HE]), response, match="exact").conll == 1
    shorter = raw(response.text, [(4, 12), (22, 24)])
    assert score(response, shorter).muc.f1 == 0
    assert score(annotated(TEXT, [MAN, HE]), shorter, match="partial").conll == 1


def test_texts_that_differ_are_refused_with_the_place():
    with pytest.raises(ScoreError, match=r"character 8 of the key, which has 'her\.'"):
        score(raw("Ada hid her."), raw("Ada hid it."))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("a b | d e", "5 in the key, 4 in the response; .* sentence 2, word 1, 'c' in the key"),
        ("a b | c", "response ends before document 'story', sentence 2, word 2"),
        ("a b | c d e f", "key ends before document 'story', sentence 2, word 4"),
    ],
)
def test_another_number_of_words_is_refused_with_the_place(annotated, other, message):
    with pytest.raises(ScoreError, match=message):
        score(annotated("a b | c d e"), annotated(other))


def test_a_word_that_is_only_spelt_differently_gets_a_warning(annotated):
    with pytest.warns(EntcorefWarning, match=r"1 word is spelt differently.*word 2, '\(' in"):
        assert score(annotated("a ( c", [0, 2]), annotated("a -LRB- c", [0, 2])).conll == 1


def test_a_missing_document_is_named(annotated):
    one = annotated(TEXT)
    with pytest.raises(ScoreError, match="the response lacks 'sequel'"):
        score([one, replace(one, id="sequel")], [one])


@pytest.mark.parametrize("setting", [{"match": "heads"}, {"zero_match": "none"}])
def test_an_unknown_setting_is_refused(annotated, setting):
    with pytest.raises(ScoreError, match="must be"):
        score(annotated(TEXT), annotated(TEXT), **setting)


def test_paths_in_place_of_documents_are_refused_with_the_remedy():
    with pytest.raises(ScoreError, match=r"entcoref\.read"):
        score("key.conllu", "response.conllu")
