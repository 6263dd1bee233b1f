from itertools import product

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax import nnx

from entcoref.config import NetworkConfig
from entcoref.detectors.base import Coverage
from entcoref.detectors.head import HeadDetector
from entcoref.detectors.parse import ParseDetector
from entcoref.detectors.span import SpanDetector, best_spans
from entcoref.detectors.tagging import CLOSES, OPENS, TaggingDetector, balanced_tags
from entcoref.document import Syntax, Word
from entcoref.errors import ConfigError
from entcoref.representation.mentions import UNKNOWN, Spans
from entcoref.representation.words import Words


def ends(spans):
    return list(zip(spans.first.tolist(), spans.last.tolist(), strict=True))


def test_spans_count_words_and_stay_in_their_sentence():
    config = NetworkConfig(word_size=4, mention_size=4, options={"detector": {"width": 2}})
    key, sentence = np.array([0, 1, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1, 1])
    words = Words(None, key, None, sentence, None, np.ones(6), None)
    last, fits = map(np.asarray, SpanDetector(config, nnx.Rngs(0)).ends(words))
    found = zip(np.nonzero(fits)[0], last[fits], strict=True)
    assert list(found) == [(1, 1), (1, 3), (3, 3), (4, 4), (4, 5), (5, 5)]


@pytest.mark.parametrize("seed", range(10))
def test_a_span_is_kept_unless_it_crosses_a_better_one(seed):
    scores = np.random.default_rng(seed).normal(size=(12, 5))
    scores[np.add.outer(np.arange(12), np.arange(5)) >= 12] = -9
    expected = []
    for first, width in sorted(map(tuple, np.argwhere(scores > 0)), key=lambda at: -scores[at]):
        last = first + width
        if not any(a < first <= b < last or first < a <= last < b for a, b in expected):
            expected.append((first, last))
    assert ends(best_spans(scores, 0, 99)) == expected
    assert ends(best_spans(scores, 0, 3)) == expected[:3]


@pytest.mark.parametrize("seed", range(3))
def test_the_tags_are_the_best_whose_brackets_match_in_each_sentence(seed):
    logits = np.random.default_rng(seed).normal(size=(3, OPENS * CLOSES))

    def balanced(tags):
        first, second, third = (tag // CLOSES - tag % CLOSES for tag in tags)
        return first >= 0 and first + second == 0 and third == 0

    possible = filter(balanced, product(range(OPENS * CLOSES), repeat=3))
    best = max(possible, key=lambda tags: logits[[0, 1, 2], tags].sum())
    assert balanced_tags(logits, np.array([False, True, True])) == list(best)


def test_a_subtree_leaves_out_what_belongs_to_the_clause():
    rows = """It PRON 4 expl; was AUX 4 cop; Ada PROPN 4 nmod:poss; 's PART 2 case;
        gift NOUN -1 root; to ADP 6 case; Tom PROPN 4 nmod; and CCONJ 8 cc; Mary PROPN 6 conj;
        . PUNCT 4 punct"""
    words = {
        index: Word(text, 0, 0, syntax=Syntax(upos=tag, parent=int(parent), deprel=relation))
        for index, (text, tag, parent, relation) in enumerate(map(str.split, rows.split(";")))
    }
    spans = ParseDetector(NetworkConfig(), nnx.Rngs(0)).choose(np.zeros((10, 1)), 0, words)
    assert ends(spans) == [(2, 3), (2, 8), (6, 6), (6, 8), (8, 8)]
    assert spans.head.tolist() == [2, 4, 6, 6, 8]


def test_a_detector_without_options_refuses_one():
    with pytest.raises(ConfigError, match="parse has no options"):
        ParseDetector(NetworkConfig(detector="parse", options={"detector": {"width": 2}}), None)


@pytest.mark.parametrize("kind", [HeadDetector, SpanDetector, TaggingDetector])
def test_a_partly_marked_text_does_not_teach_that_its_words_are_mentions(kind):
    detector = kind(NetworkConfig(word_size=4, mention_size=4), nnx.Rngs(0))
    one, zero = jnp.ones(1, int), jnp.zeros(1, int)
    words = Words(jnp.ones((1, 4)), one, zero, zero, zero, one, one > 0)
    spans = Spans(zero, zero, zero, zero, zero, one, one > 0)
    loss = jax.jit(lambda complete: detector.loss(words, spans, Coverage(complete, one * UNKNOWN)))
    assert loss(one > 0) > 0 == loss(one < 0)
