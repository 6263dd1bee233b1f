"""Bringing weights of an older format version to today's."""

import numpy as np

from entcoref.architectures.entity_ranking.scorer import COUNTS, SPELLING
from entcoref.config import NetworkConfig


def migrated(
    arrays: dict[str, np.ndarray], config: NetworkConfig, version: int
) -> dict[str, np.ndarray]:
    """In version 1 the pair architectures counted each spelling six times.

    One, two and three matches were 3/4, 1 and 1 to the feature that is now 1/8, 2/8 and 3/8. Half
    of the feature before it, and twice the new one, make 3/4, 1 and 5/4.
    """
    name = "linker.pairs.scorer.pair.kernel"
    if version > 1 or name not in arrays or not config.lexicon:
        return arrays
    kernel = arrays[name].copy()
    found, counted, _ = np.split(kernel[-SPELLING:], [COUNTS, 2 * COUNTS])
    found += counted / 2
    counted *= 2
    return arrays | {name: kernel}
