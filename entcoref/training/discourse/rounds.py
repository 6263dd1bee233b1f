"""The rounds of fitting: roll the scan out over some of the texts, fit, and do it again."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

import jax
import numpy as np

from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights
from entcoref.config import DecodingConfig
from entcoref.runtime.threads import available_cores
from entcoref.training.discourse.fitting import fit, untrained
from entcoref.training.discourse.lessons import Described, Key
from entcoref.training.discourse.rollouts import Pairs, Question, roll_out

HIDDEN_TAGS = 0.3  # in every other excerpt
LONG, EXCERPT = 30, (8, 20)  # windows


class Text(NamedTuple):
    key: Key
    windows: Sequence[Described]
    weight: float = 1.0  # times a round's share, its chance of being read


class Round(NamedTuple):
    corrected: float  # the share of the scan's decisions that are set right
    share: float  # of the texts
    steps: int


ROUNDS = (Round(1, 0.12, 700), Round(0.4, 0.25, 800), Round(0.1, 0.35, 900), Round(0, 0.4, 1100))


class _Excerpt(NamedTuple):
    text: Text
    corrected: float
    seed: int


def train(
    linker: EntityRanker,
    decoding: DecodingConfig,
    texts: Sequence[Text],
    rounds: Sequence[Round] = ROUNDS,
    seed: int = 0,
) -> Iterator[DiscourseWeights]:
    """The weights after each round."""
    weights, rng = untrained(seed), np.random.default_rng(seed)
    gathered: list[tuple[Question, Pairs]] = []
    for number, each in enumerate(rounds):
        excerpts = [excerpt for text in texts for excerpt in _excerpts(text, each, rng)]
        read = partial(_read, jax.device_put(linker), jax.device_put(weights), decoding)
        with ThreadPoolExecutor(available_cores()) as pool:
            gathered += chain.from_iterable(pool.map(read, excerpts))
        questions, pairs = jax.tree.map(lambda *parts: np.concatenate(parts), *gathered)
        weights, losses = fit(weights, questions, pairs, each.steps, seed + number)
        shown = " ".join(f"{loss:.3f}" for loss in losses)
        logging.getLogger(__name__).info("%d choices, with losses %s", len(questions.sort), shown)
        yield weights


def _excerpts(text: Text, round: Round, rng: np.random.Generator) -> Iterator[_Excerpt]:
    """A long text is read whole or in pieces, each with an empty memory."""
    windows, count = text.windows, len(text.windows)
    size = int(rng.integers(*EXCERPT)) if count > LONG and rng.random() < 0.5 else max(count, 1)
    spans = [(at, size) for at in range(0, count, size) if rng.random() < round.share * text.weight]
    for at, size in spans:
        part = text._replace(windows=windows[at : at + size])
        yield _Excerpt(part, round.corrected, int(rng.integers(2**30)))


def _read(
    linker: EntityRanker, weights: DiscourseWeights, decoding: DecodingConfig, excerpt: _Excerpt
) -> list[tuple[Question, Pairs]]:
    text, corrected, seed = excerpt
    lessons = text.key.lessons(text.windows, HIDDEN_TAGS * (seed % 2), seed)
    return list(roll_out(linker, weights, decoding, lessons, corrected, jax.random.key(seed)))
