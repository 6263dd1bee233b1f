"""The discourse and the entity memory, taking turns over a window's mentions."""

import math
from collections.abc import Sequence

import numpy as np
from jaxtyping import PyTree

from entcoref.architectures.antecedents import padded
from entcoref.architectures.base import NONE, Decision
from entcoref.discourse.cues import Phrase
from entcoref.discourse.ledger import BATCH, LISTED, PROTECTED, Hint, Ranked
from entcoref.discourse.reader import Discourse, Outcome
from entcoref.encoder.windows import Window
from entcoref.inference.engine import Engine, Found
from entcoref.representation.annotation import joined
from entcoref.representation.arrays import take
from entcoref.representation.mentions import (
    CERTAIN,
    KINDS,
    NEW,
    NUMBERS,
    TYPES,
    Mentions,
    Prior,
    Spans,
)

FEW = 8  # most calls have no more mentions, and padding is not free


class Guide:
    """One text's discourse, with the architecture's state for that text."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.discourse = Discourse()
        self.state: PyTree = engine.initial_state(1)

    def with_labels(self, spans: Spans, window: Window) -> Spans:
        """The label of a turn is one mention, whatever the detector makes of it."""
        labels = self.discourse.labels(len(window.starts))
        if not labels:
            return spans
        first, last = np.array([(label[0], label[-1]) for label in labels]).T
        inside = np.isin(np.maximum(spans.head, spans.first), np.concatenate(labels))
        none = np.zeros_like(first)
        sure = Spans(first, first, last, none, none, none + CERTAIN, none == 0)
        return joined([take(spans, ~inside), sure])

    def decide(self, window: Window, found: Found) -> tuple[Found, Outcome]:
        places = (column - window.first_word for column in (found.first, found.last, found.head))
        rows = zip(*(column.tolist() for column in (*places, *found.traits)), strict=True)
        assert found.mentions
        chance = self._engine.model.config.decoding.mention_threshold
        sure = (found.mentions.logit > math.log(chance / (1 - chance))).tolist()
        phrases = [
            Phrase(
                i,
                first,
                max(first, last),
                head,
                KINDS[kind],
                NUMBERS[number] == "plural",
                TYPES[type] == "person",
                sure[i],
            )
            for i, (first, last, head, kind, number, type) in enumerate(rows)
        ]

        def rank(hints: Sequence[Hint], kept: Sequence[int]) -> list[Ranked]:
            assert found.mentions
            return self._rank(found.mentions, hints, kept)

        outcome = self.discourse.read(len(window.starts), phrases, rank)
        entity, score = np.array(outcome.entities, np.int32), np.array(outcome.scores, np.float32)
        decision = Decision(entity, np.full_like(entity, NONE), score)  # type: ignore[arg-type]
        return found._replace(decision=decision, mentions=None), outcome

    def _rank(self, mentions: Mentions, hints: Sequence[Hint], kept: Sequence[int]) -> list[Ranked]:
        size = FEW if len(hints) <= FEW else BATCH
        given, absorbs = np.full((2, size), NONE, np.int32)
        entities = np.full((size, LISTED), NONE, np.int32)
        logits = np.zeros((size, LISTED), np.float32)
        least = self._engine.model.config.decoding.link_threshold
        for row, hint in enumerate(hints):
            if hint.given is not None:
                given[row] = NEW if hint.given < 0 or hint.score < least else hint.given
            absorbs[row] = NONE if hint.absorbs is None else hint.absorbs
            known = [each for each in hint.logits.items() if each[0] >= 0][:LISTED]
            for column, pair in enumerate(known):
                entities[row, column], logits[row, column] = pair
        protected = np.full((size, PROTECTED), NONE, np.int32)
        protected[:, : len(kept)] = kept
        chosen = padded(take(mentions, np.array([hint.number for hint in hints])), size)
        prior = Prior(given, absorbs, entities, logits, protected)
        self.state, decision = self._engine.step(self.state, chosen._replace(prior=prior))
        columns = (column[: len(hints)].tolist() for column in decision)
        return list(map(Ranked, *columns))
