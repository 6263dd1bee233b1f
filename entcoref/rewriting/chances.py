"""The small learnt models of rewriting, each a weight for every named feature.

scripts/fit_rewriting.py writes weights.json. Run it again when a feature here or the default
coreference model changes.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

Features = Mapping[str, float]
Model = Literal["pronoun", "noun", "question", "topic"]


@cache
def weights() -> dict[Model, dict[str, float]]:
    return json.loads((files(__package__) / "weights.json").read_text(encoding="utf-8"))


def chances(model: Model, options: Sequence[Features]) -> list[float]:
    """The chance that each option is the right one: a softmax, in which *none of them* scores 0."""
    known = weights()[model]
    scores = [sum(known.get(name, 0) * value for name, value in each.items()) for each in options]
    top = max([0.0, *scores])
    odds = [math.exp(score - top) for score in scores]
    total = math.exp(-top) + sum(odds)
    return [each / total for each in odds]


def log_odds(score: float) -> float:
    """A mention's score as a feature: 0 at a half, and 1 at 0.99."""
    score = min(max(score, 0.01), 0.998)
    return math.log(score / (1 - score)) / math.log(99)
