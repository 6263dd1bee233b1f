import jax
import numpy as np
import pytest
from flax import nnx

from entcoref.architectures.entity_ranking.memory import Writer
from entcoref.architectures.entity_ranking.scorer import _spelling
from entcoref.architectures.pairs import PairScorer
from entcoref.config import NetworkConfig
from entcoref.model.migrations import migrated

CONFIG = NetworkConfig(mention_size=8, pair_size=8, representations=("mean",))
LIVE = np.ones((12, 12), bool)
spelling = jax.jit(_spelling)


@pytest.fixture(scope="module")
def mentions(random_mentions):
    return random_mentions(12, 8)


@pytest.fixture(scope="module")
def slots(mentions):
    return jax.jit(lambda: PairScorer(CONFIG, nnx.Rngs(0))._slots(mentions))()


def test_an_antecedent_is_spelt_as_an_entity_of_one_mention_is(mentions, slots):
    def entities():
        writer = Writer(CONFIG, nnx.Rngs(0))
        return jax.vmap(writer)(writer.free(12), mentions)

    expected = spelling(mentions, jax.jit(entities)(), LIVE)
    assert expected.any()
    np.testing.assert_array_equal(spelling(mentions, slots, LIVE), expected)


def test_weights_that_learnt_on_sixfold_counts_keep_their_scores(mentions, slots):
    sixfold = slots._replace(keys=slots.keys.repeat(6, -1), counts=slots.counts.repeat(6, -1))
    then, now = (np.asarray(spelling(mentions, each, LIVE)).T for each in (sixfold, slots))
    stored = {"linker.pairs.scorer.pair.kernel": np.random.default_rng(0).normal(size=(28, 3))}
    (old,), (new,) = stored.values(), migrated(stored, CONFIG, 1).values()
    exact = (now[..., 11:22] < 3 / 8).all(-1)  # all but a word that stands thrice in one mention
    assert exact.mean() > 0.9
    np.testing.assert_allclose((now @ new)[exact], (then @ old)[exact], atol=1e-5)
    assert migrated(stored, CONFIG, 2) is stored
