"""JAX clamps an index that is out of bounds, so only a check shows one."""

import jax
import numpy as np
import pytest
from flax import nnx
from jax.experimental import checkify

from entcoref.architectures.base import Architecture, Gold
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.model.registry import ARCHITECTURES, find
from entcoref.representation.names import Name
from entcoref.training.history import simulate

pytestmark = pytest.mark.slow


def checked(function, *arguments):
    error, _ = jax.jit(checkify.checkify(function, checkify.index_checks))(*arguments)
    return error.get()


def test_the_check_can_fail():
    assert "out-of-bounds" in checked(lambda array, index: array[index], np.zeros(2), np.array([2]))


@pytest.mark.parametrize(
    "name", ["entity-gru", "mention-ranking", "mention-pair", "cluster-merging"]
)
def test_an_architecture_indexes_within_bounds(name, random_mentions):
    rng, order = np.random.default_rng(0), np.arange(12)
    mentions = random_mentions(12, 8)._replace(name=Name.none(12), valid=order < 10)
    entity = rng.integers(3, size=12)
    gold = Gold(order // 6, entity, order >= 0, *simulate(entity, order, 0.2, rng))
    config = NetworkConfig(mention_size=8, pair_size=8)

    def run(mentions, gold):
        linker = find(name, ARCHITECTURES, Architecture, "")(config, nnx.Rngs(0))
        decoding = DecodingConfig(merge_threshold=0)
        decided = linker.incremental and linker.step(linker.initial_state(3), mentions, decoding)
        return linker.loss(mentions, gold), decided

    assert checked(run, mentions, gold) is None
