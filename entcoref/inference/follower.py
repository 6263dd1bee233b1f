"""One text's side of the discourse: its cues on the way into the scan, its ids on the way out."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np

from entcoref.architectures.base import NONE, Decision
from entcoref.architectures.entity_ranking.following import Items
from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.cues.cast import Cast, Role
from entcoref.cues.context import Context
from entcoref.cues.items import NOTHING, Cues
from entcoref.cues.reader import Laid, close, lay_out
from entcoref.document import Word
from entcoref.encoder.windows import Window
from entcoref.errors import ConfigError
from entcoref.inference.deciding import Found
from entcoref.inference.identities import Identities, Outcome, Spoken
from entcoref.inference.known import phrases_of, pooled, with_known
from entcoref.model.storage import Model
from entcoref.representation.mentions import Spans
from entcoref.text.languages import base_language
from entcoref.text.layout.passages import Label, Passage


class Prepared(NamedTuple):
    """A window that is ready for the scan."""

    found: Found
    laid: Laid
    first_word: int


def prepare(
    context: Context, found: Found, first: int, count: int, cast: Cast, language: str
) -> Prepared:
    """The row of a window of `count` words, which begins at the word `first`."""
    found, phrases = phrases_of(found, context.waiting[:count], first, language)
    return Prepared(found, lay_out(context, first, count, phrases, cast, language), first)


def items_of(lanes: Sequence[Prepared | None], size: int) -> Items:
    """Each lane's row, padded to `size`. None is an idle lane."""
    like = next(filter(None, lanes)).found.mentions
    mentions = jax.tree.map(lambda a: np.zeros((len(lanes), size, *a.shape[1:]), a.dtype), like)
    for number, lane in enumerate(lanes):
        if lane:
            rows = np.array([item.mention for item in lane.laid.items], int)
            filled = np.flatnonzero(rows != NOTHING)
            for row, own in zip(
                *map(jax.tree.leaves, (mentions, lane.found.mentions)), strict=True
            ):
                row[number, filled] = own[rows[filled]]
            mentions.valid[number, : len(rows)] = True
    cues = [Cues.of(lane.laid.items if lane else [], size) for lane in lanes]
    return Items(mentions, Cues(*map(np.stack, zip(*cues, strict=True))))


class Follower:
    def __init__(self, model: Model, cast: Cast | None = None) -> None:
        self._config = model.config
        if not isinstance(model.network.linker, EntityRanker):
            name = model.config.model.architecture
            raise ConfigError(f"a cast needs entity-gru or entity-mean, not {name}")
        self.cast, self.context, self.identities = cast or Cast(), Context(), Identities()
        self.language = ""  # of the latest window; empty where only the cast is applied

    @classmethod
    def if_needed(cls, model: Model, cast: Cast | None) -> "Follower | None":
        return cls(model, cast) if cast or model.config.decoding.discourse else None

    def add(
        self,
        words: Sequence[Word],
        new_paragraph: bool,
        speaker: str | None,
        passage: Passage | None = None,
        labels: Sequence[Label] = (),
    ) -> None:
        """Take a sentence, with what the layout says of it, before its window is read."""
        if words:
            read = self.context.tokeniser.read
            self.context.waiting += read(words, new_paragraph, speaker, passage, labels)

    def turn_to(self, window: Window) -> None:
        """A model for one language reads every text as that."""
        if self._config.decoding.discourse:
            self.language = base_language(self._config.language) or window.language or "en"

    def pooled(self, scores: np.ndarray) -> np.ndarray:
        if self.language != "en" or self._config.model.detector != "head":
            return scores
        return pooled(scores, self.context.waiting[: len(scores)])

    def with_known(self, spans: Spans, window: Window) -> Spans:
        tokens = self.context.waiting[: len(window.starts)]
        return with_known(spans, tokens, self.cast, self.language)

    def prepare(self, found: Found, first: int, count: int) -> Prepared:
        return prepare(self.context, found, first, count, self.cast, self.language)

    def conclude(self, prepared: Prepared, decision: Decision) -> tuple[Found, Outcome]:
        """The scan's `decision` on each item, as one on each mention."""
        outcome = self.identities.read(prepared.laid, decision)
        entity, score = np.array(outcome.entities, np.int32), np.array(outcome.scores, np.float32)
        decision = Decision(entity, np.full_like(entity, NONE), score)  # type: ignore[arg-type]
        return prepared.found._replace(decision=decision, mentions=None), outcome

    def finish(self) -> list[Spoken]:
        """The quotations that the text has left open."""
        return self.identities.spoken(close(self.context))

    def links(self) -> dict[int, Role]:
        """The role of each entity that has one."""
        roles, entities = self.cast.roles, self.identities.roles
        return {entity: roles[id] for id, entity in entities.items() if id in roles}
