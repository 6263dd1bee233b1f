"""Bringing configs and weights of an older format version to today's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from entcoref.architectures.entity_ranking.scorer import COUNTS, SPELLING
from entcoref.config import NetworkConfig
from entcoref.errors import warn

# The former names of keys, by their table. "" is the top of a model's `config.json`.
_RENAMED_KEYS = {
    "": {"schemes": "styles", "scheme": "style"},
    "model": {"traces": "representations", "novelty": "discourse_new_prior"},
    "data": {"scheme": "style", "thin": "drop_rare_entities"},
    "data.corpus.NAME": {"scheme": "style", "twins": "counterfactuals"},
}
# Settings that no longer exist, by their table. Each was off when it was 0 or null.
_REMOVED_KEYS = {"decoding": ["doubtful_threshold"], "train": ["false_mentions"]}


def migrated_config(values: Any, table: str = "") -> Any:
    """A model's or a run's config with today's keys. Of a key and its old name, the later wins."""
    if not isinstance(values, Mapping):
        return values
    renamed, removed = _RENAMED_KEYS.get(table, {}), _REMOVED_KEYS.get(table, [])
    for key in filter(values.get, removed):
        warn(f"{table}.{key} no longer exists, so its value of {values[key]} is ignored")
    return {
        renamed.get(key, key): migrated_config(
            value, "data.corpus.NAME" if table == "data.corpus" else f"{table}.{key}".lstrip(".")
        )
        for key, value in values.items()
        if key not in removed
    }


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
