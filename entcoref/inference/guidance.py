"""The discourse and the entity memory, taking turns over a window's mentions."""

import math
from collections.abc import Sequence
from itertools import groupby

import jax
import numpy as np
from jaxtyping import PyTree

from entcoref.architectures.base import NONE, Decision
from entcoref.discourse.cast import Cast, Role, begins_speech
from entcoref.discourse.cues import Phrase
from entcoref.discourse.extents import with_whole_names
from entcoref.discourse.ledger import BATCH, LISTED, PROTECTED, Hint, Rank, Ranked
from entcoref.discourse.reader import Discourse, Outcome
from entcoref.encoder.windows import Window
from entcoref.errors import ConfigError
from entcoref.inference.engine import Engine, Found
from entcoref.inference.packing import Layout, packed
from entcoref.representation.annotation import joined
from entcoref.representation.arrays import take
from entcoref.representation.mentions import (
    CERTAIN,
    EVERY,
    KINDS,
    NEW,
    NUMBERS,
    PRONOUN,
    TYPES,
    UNKNOWN,
    Mentions,
    Prior,
    Spans,
    Traits,
)
from entcoref.streaming.table import ARTICLES
from entcoref.text.languages import base_language
from entcoref.text.lexicon.pronouns import PARTICIPANTS

NEARLY = 0.99
FEW = 64  # slots. Until a text has as many entities, the rest need not be scored


class Guide:
    """One text's discourse, with the architecture's state for that text."""

    def __init__(self, engine: Engine, cast: Cast | None = None) -> None:
        config = engine.model.config
        if not engine.model.network.linker.takes_priors:
            raise ConfigError(
                f"a cast needs entity-gru or entity-mean, not {config.model.architecture}"
            )
        self._engine, self._memories = engine, engine.memories(True)
        self._pools = config.model.detector == "head"
        self.discourse = Discourse(
            None, cast, config.decoding.discourse, config.decoding.gender_penalty > 0
        )
        in_order = getattr(engine.model.network.linker, "fills_slots_in_order", False)
        self._narrow = in_order and config.decoding.slots > FEW
        self._state = self._memories.initial(1, FEW if self._narrow else None)

    @property
    def state(self) -> PyTree:
        return self._memories.widened(self._state) if self._narrow else self._state

    @state.setter
    def state(self, state: PyTree) -> None:
        """The discourse alone decides on the width, so that a resumed stream computes the same."""
        slots = jax.tree.leaves(state)[0].shape[1]  # a saved state keeps its own size
        self._narrow &= self._has_room() and slots == self._engine.model.config.decoding.slots
        self._state = self._memories.narrowed(state, self._state) if self._narrow else state

    def _has_room(self) -> bool:
        return self.discourse.state.opened + BATCH <= FEW

    @classmethod
    def if_needed(cls, engine: Engine, cast: Cast | None) -> "Guide | None":
        return cls(engine, cast) if cast or engine.model.config.decoding.discourse else None

    def turn_to(self, window: Window) -> None:
        """A model for one language reads every text as that."""
        self.discourse.language = (
            base_language(self._engine.model.config.language) or window.language
        )

    def links(self) -> dict[int, Role]:
        """The role of each entity that has one."""
        roles, entities = self.discourse.cast.roles, self.discourse.state.roles
        return {entity: roles[id] for id, entity in entities.items() if id in roles}

    def pooled(self, scores: np.ndarray) -> np.ndarray:
        """The detector's scores, with each name's chance of a head gathered on its likeliest word.

        Which word heads *Nora Holt* is a convention, and doubt about it must not lose the mention.
        """
        tokens, scores = self.discourse.state.waiting[: len(scores)], scores.copy()
        capitals = [token.capitalised for token in tokens]
        breaks = np.cumsum(
            [t.opens_sentence or not c for t, c in zip(tokens, capitals, strict=True)]
        )
        pools = self._pools and self.discourse.follows
        words = (at for at, capital in enumerate(capitals) if capital and pools)
        for _, name in groupby(words, breaks.__getitem__):
            if len(run := list(name)) > 1:
                chances = 1 / (1 + np.exp(-scores[run, 0].clip(-CERTAIN, CERTAIN)))
                whole = max(min(chances.sum(), NEARLY), chances.max())
                if chances.max() < whole:
                    scores[run[chances.argmax()], 0] = np.log(whole / (1 - whole))
        return scores

    def with_known(self, spans: Spans, window: Window) -> Spans:
        """A label of the layout or a cast's name is one mention, whatever the detector says."""
        tokens = self.discourse.state.waiting[: len(window.starts)]
        known = {(each[0], each[-1]): each[0] for each in self.discourse.labels(len(tokens))}
        heads = np.maximum(spans.head, spans.first)
        dropped = np.isin(heads, [i for first, last in known for i in range(first, last + 1)])
        dropped |= np.isin(heads, self.discourse.numerals(len(tokens)))
        for first, last, _, pinned in self.discourse.cast.appearances(tokens):
            inside = (first <= heads) & (heads <= last) & (spans.rank == 0) & (spans.zero == 0)
            if not pinned:
                if first == last and begins_speech(tokens, first) and not inside.any():
                    continue  # *Will you come?*
                dropped |= inside
                first -= first > 0 and inside.any() and tokens[first - 1].text.lower() in ARTICLES
            known.setdefault((int(first), last), UNKNOWN)
        for at in self.discourse.speakers(len(tokens)):
            if not (heads[~dropped] == at).any():
                known.setdefault((at, at), at)
        if not known:
            return take(spans, ~dropped)
        (firsts, lasts), none = np.array(list(known)).T, np.zeros(len(known), np.int32)
        sure = Spans(
            np.array([*known.values()]), firsts, lasts, none, none, none + CERTAIN, none == 0
        )
        return joined([take(spans, ~dropped), sure])

    def decide(self, window: Window, found: Found) -> tuple[Found, Outcome]:
        found = found._replace(traits=self._with_speakers(found, window))
        places = (column - window.first_word for column in (found.first, found.last, found.head))
        rows = zip(*(column.tolist() for column in (*places, *found.traits)), strict=True)
        mentions = found.mentions
        assert mentions
        chance = self._engine.model.config.decoding.mention_threshold
        sure = (mentions.logit > math.log(chance / (1 - chance))).tolist()
        phrases: Sequence[Phrase] = [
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
        if self.discourse.follows:
            tokens = self.discourse.state.waiting[: len(window.starts)]
            given = set(np.flatnonzero(mentions.logit == CERTAIN).tolist())
            whole = with_whole_names(tokens, phrases, given)
            more = [new.last - old.last for new, old in zip(whole, phrases, strict=True)]
            phrases, found = whole, found._replace(last=found.last + np.array(more, np.int32))
        found = found._replace(traits=self._with_labels(found.traits, phrases, len(window.starts)))
        outcome = self.discourse.read(len(window.starts), phrases, self.ranker(mentions))
        entity, score = np.array(outcome.entities, np.int32), np.array(outcome.scores, np.float32)
        decision = Decision(entity, np.full_like(entity, NONE), score)  # type: ignore[arg-type]
        return found._replace(decision=decision, mentions=None), outcome

    def _with_speakers(self, found: Found, window: Window) -> Traits:
        """An *I* before its verb is a pronoun, whatever the model takes it for."""
        places = np.array(self.discourse.speakers(len(window.starts))) + window.first_word
        is_speaker = np.isin(found.first, places) & (found.first == found.last) & (found.zero == 0)
        return found.traits._replace(kind=np.where(is_speaker, PRONOUN, found.traits.kind))

    def _with_labels(self, traits: Traits, phrases: Sequence[Phrase], count: int) -> Traits:
        """A sender's name is a name, however it is spelt, and their address is none."""
        labels = self.discourse.labels(count)
        kinds, tokens = np.array(traits.kind), self.discourse.state.waiting
        for each in phrases if labels else ():
            label = labels.get(range(each.first, each.last + 1))
            is_pronoun = tokens[each.head].text.lower() in PARTICIPANTS
            if label and not is_pronoun:
                kinds[each.number] = KINDS.index("name" if label.name else "nominal")
        return traits._replace(kind=kinds)

    def ranker(self, mentions: Mentions) -> Rank:
        """What the discourse calls to have some of these mentions decided."""
        rows, layout = packed(mentions), Layout.of(mentions._replace(prior=_prior([], [])))

        def rank(hints: Sequence[Hint], kept: Sequence[int]) -> list[Ranked]:
            if self._narrow and not self._has_room():
                self._state, self._narrow = self.state, False
            chosen = np.zeros((BATCH, rows.shape[1]), np.int32)
            chosen[: len(hints)] = rows[[hint.number for hint in hints]]
            whole = np.concatenate([chosen, packed(_prior(hints, kept))], 1)
            self._state, decision = self._memories.step(self._state, whole, layout)
            return list(map(Ranked, *(column[: len(hints)].tolist() for column in decision)))

        return rank


def _prior(hints: Sequence[Hint], kept: Sequence[int]) -> Prior:
    given, absorbs = np.full((2, BATCH), NONE, np.int32)
    entities = np.full((BATCH, LISTED), NONE, np.int32)
    logits = np.zeros((BATCH, LISTED), np.float32)
    for row, hint in enumerate(hints):
        if hint.given is not None:
            given[row] = NEW if hint.given < 0 else hint.given
        if hint.absorbs is not None:
            absorbs[row] = hint.absorbs
        if known := [each for each in hint.logits.items() if each[0] >= 0][:LISTED]:
            entities[row, : len(known)], logits[row, : len(known)] = zip(*known, strict=True)
    protected = np.full((BATCH, PROTECTED), NONE, np.int32)
    protected[:, : len(kept)] = kept if len(kept) <= PROTECTED else EVERY
    return Prior(given, absorbs, entities, logits, protected)
