"""The losses and the decoders, on worked examples and against each other."""

from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax import nnx

from entcoref.architectures import e2e, mention_pair
from entcoref.architectures.antecedents import block_size, link_to_best
from entcoref.architectures.cluster_merging import clusters_of
from entcoref.architectures.features import classifier as features
from entcoref.architectures.losses import ranking_losses
from entcoref.architectures.pairs import PairScorer
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.document import text_order
from entcoref.representation.words import Words

SMALL = NetworkConfig(word_size=48, mention_size=32, pair_size=32, representations=("gru",))


def test_the_ranking_loss_sums_over_all_right_antecedents():
    logits = jnp.log(jnp.array([[1.0, 2, 4], [1, 2, 4]]))
    right = jnp.array([[True, False, True], [False, False, False]])
    assert np.exp(-ranking_losses(logits, right)) == pytest.approx([5 / 8, 1 / 8], abs=1e-5)


def test_a_score_is_the_probability_of_the_whole_entity():
    rows = [(np.arange(len(odds)), np.log(odds)) for odds in ([], [3], [0.5, 0.5], [3, 2, 2])]
    labels, scores = link_to_best(rows, DecodingConfig())
    assert labels.tolist() == [0, 0, 2, 0]
    assert scores == pytest.approx([1, 3 / 4, 1 / 2, 5 / 8])
    assert link_to_best(rows, DecodingConfig(link_threshold=0.7))[0].tolist() == [0, 0, 2, 3]


def test_tiles_give_the_logits_that_training_sees(random_mentions):
    count = 2 * block_size() + 5
    scorer, mentions = PairScorer(SMALL, nnx.Rngs(0)), random_mentions(count, 32)
    earlier = np.tri(count, k=-1, dtype=bool)
    whole = np.asarray(jax.jit(PairScorer.__call__)(scorer, mentions, mentions, earlier))
    assert np.concatenate(list(scorer.rows(mentions))) == pytest.approx(whole[earlier], abs=1e-3)


@pytest.mark.parametrize(
    ("first_mentions", "extra"), [(False, []), (True, [(1, 0), (3, 0), (3, 1), (3, 2)])]
)
def test_pairs_run_back_to_the_closest_antecedent(first_mentions, extra):
    earlier, entity = np.tri(5, k=-1, dtype=bool), jnp.array([0, 1, 0, 2, 0])
    shown, positive = mention_pair.training_pairs(earlier, entity, first_mentions)
    assert set(map(tuple, np.argwhere(shown))) == {(2, 0), (2, 1), (4, 2), (4, 3), *extra}
    assert np.argwhere(positive).tolist() == [[2, 0], [4, 2]]


def test_the_three_decodings_can_each_choose_another_entity():
    # The last mention is closest to 3, likeliest with 2, and gains most with 0 and 1 together.
    rows = [np.array(row) for row in ([], [0.99], [0, 0], [0, 0, 0], [0.8, 0.8, 0.7, 0.6])]
    assert mention_pair.link(rows, 0.5, closest=True)[0] == [0, 0, 2, 3, 3]
    assert mention_pair.partition(rows, 0.5)[0] == [0, 0, 2, 3, 0]
    rows[-1][2] = 0.9
    assert mention_pair.link(rows, 0.5, closest=False)[0] == [0, 0, 2, 3, 2]
    assert mention_pair.partition(rows, 0.5)[0] == [0, 0, 2, 3, 0]


def test_clusters_follow_the_rankers_links():
    best, logits = jnp.array([0, 0, 0, 1, 2, 0]), jnp.array([-1.0, -1, 1, 1, 1, 1])
    below, above = clusters_of(best[:, None], logits[:, None], 3)
    assert below.tolist() == [[0, 2, 4], [1, 3, 3], [2, 4, 4], [3, 3, 3], [4, 4, 4], [5, 5, 5]]
    assert above.tolist() == [[0, 0, 0], [1, 1, 1], [2, 0, 0], [3, 1, 1], [4, 2, 0], [5, 4, 0]]


def test_pruning_by_distance_keeps_the_nearest_and_genre_changes_their_scores(random_mentions):
    config = replace(SMALL, options={"pruning": "distance", "antecedents": 3})
    linker, spans = e2e.EndToEnd(config, nnx.Rngs(0)), random_mentions(9, 32)
    spans = spans._replace(keys=spans.keys[:, : e2e.SPELLINGS])
    linker.genre[...] = linker.genre[...].at[7].set(1.0)
    links, one, last = jax.jit(e2e.EndToEnd.links), np.zeros(9, int), np.array([8])
    candidates, logits = links(linker, spans, one, one, last)
    assert candidates.tolist() == [[7, 6, 5]]
    assert (links(linker, spans, one, one + 7, last)[1] != logits).all()


def test_the_lstm_reads_both_ways_but_only_the_words_of_one_sentence():
    pruner = e2e.SpanPruner(replace(SMALL, options={"lstm": True}), nnx.Rngs(0))
    key, sentence = np.array([1, 1, 0, 1, 1]), np.array([0, 0, 0, 0, 1])

    def changed_by(place):
        vector = np.ones((2, 5, 48), np.float32)
        vector[1, place] = -1
        read = jax.jit(e2e.SpanPruner.in_context)
        old, new = (read(pruner, Words(each, key, key, sentence, key, key, key)) for each in vector)
        return np.flatnonzero((old.vector != new.vector).any(-1) & (key != 0)).tolist()

    assert [changed_by(place) for place in (1, 2, 4)] == [[0, 1, 3], [], [4]]


@pytest.mark.parametrize("classifier", ["svm", "forest"])
@pytest.mark.slow
def test_the_other_classifiers_learn_by_heart_too(stories, classifier):
    pytest.importorskip("sklearn")
    config = replace(SMALL, options={"classifier": classifier, "c": 100})
    linker = features.FeatureClassifier(config, nnx.Rngs(0))
    for name, array in linker.learn(stories, 0).items():
        getattr(linker, name)[...] = jnp.asarray(array)
    found = sorted((m for each in stories[0].entities for m in each.mentions), key=text_order)
    labels, _ = linker.cluster(None, found, stories[0], DecodingConfig())
    assert labels == [0, 1, 0, 3, 1, 3, 0, 0, 3]


def test_a_stored_forest_predicts_what_scikit_learn_does():
    ensemble = pytest.importorskip("sklearn.ensemble")
    rows = np.random.default_rng(0).integers(127, size=(6000, 8), dtype=np.uint8)
    model = ensemble.RandomForestClassifier(3, max_leaf_nodes=features.LEAVES, random_state=0)
    model.fit(rows[100:], rows[100:].sum(-1) % 2)
    stored = features.forest_arrays(model).astype(np.float16).astype(np.float32)
    expected = model.predict_proba(rows[:100])[:, 1]
    assert features.forest_chances(stored, rows[:100]) == pytest.approx(expected, abs=1e-3)
