"""A model on its device: it encodes windows, and takes the texts' states forward through them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import jax
import numpy as np
from jax.tree_util import Partial
from jaxtyping import PyTree

from entcoref.architectures.base import Decision, IncrementalArchitecture
from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights
from entcoref.config import DecodingConfig
from entcoref.encoder.running import Frozen
from entcoref.errors import ConfigError
from entcoref.inference import deciding, states
from entcoref.inference.deciding import Found
from entcoref.inference.encoding import Encoded, WindowEncoder
from entcoref.inference.follower import Prepared, items_of
from entcoref.inference.tracing import flattened
from entcoref.model.storage import Model
from entcoref.representation.annotation import joined, placed
from entcoref.representation.arrays import take
from entcoref.representation.mentions import Spans

SHORT = 64  # mentions. A text that begins with no more is worth a compilation of its own


class Engine:
    """Reads windows in `lanes`: a lane is one document's place in a batch of states."""

    def __init__(
        self, model: Model, precision: str, frozen: Frozen | None = None, threads: int | None = None
    ) -> None:
        if model.config.decoding.discourse and not isinstance(model.network.linker, EntityRanker):
            raise ConfigError("decoding.discourse needs entity-gru or entity-mean")
        self.model, self.encoder = model, WindowEncoder(model, precision, frozen, threads)

    def initial_state(self, lanes: int, follows: bool = False) -> PyTree:
        """Each lane's state before the first word, or None if the architecture has no state.

        A state that `follows` has room for the discourse, or for a cast.
        """
        if not isinstance(self.model.network.linker, IncrementalArchitecture):
            return None
        return states.initial(self._linker, self._decoding.slots, lanes, follows)

    def decide(
        self, state: PyTree, lanes: Sequence[tuple[Encoded, Spans] | None], last: bool = False
    ) -> tuple[PyTree, Iterator[Found | None]]:
        """Give the proposed spans of each lane's window to entities. None is an idle lane.

        Only the iterator waits for the device. After the `last` window no state is kept.
        """
        busy = [lane for lane in lanes if lane]
        size = padded_count(max(len(spans.head) for _, spans in busy))
        short = self._is_short(state, size, busy[0][0].window.first_word)
        after, found = self._found(None if short else state, lanes, size, follows=False)
        return None if last else states.within(state, after) if short else after, found

    def describe(self, lanes: Sequence[tuple[Encoded, Spans] | None]) -> Iterator[Found | None]:
        """The mentions alone, which `follow` decides on once the text's cues have been added."""
        size = padded_count(max(len(lane[1].head) for lane in lanes if lane))
        return self._found(None, lanes, size, follows=True)[1]

    def follow(
        self, state: PyTree, lanes: Sequence[Prepared | None], last: bool = False
    ) -> tuple[PyTree, Iterator[Decision]]:
        """`decide`, with the discourse or a cast: one call for a window of every lane."""
        busy = [lane for lane in lanes if lane]
        count = max(len(lane.laid.items) for lane in busy)
        short = count <= SHORT and self._is_short(state, SHORT, busy[0].first_word)
        items = items_of(lanes, SHORT if short else padded_row(count))
        arguments = self._linker, self._discourse, None if short else state, items, self._decoding
        after, decided = self.encoder.in_turn(deciding.follow(*arguments))

        def collect() -> Iterator[Decision]:
            decisions = jax.tree.map(np.asarray, decided)
            for i, lane in enumerate(lanes):
                yield take(decisions, (i, slice(len(lane.laid.items) if lane else 0)))

        return None if last else states.within(state, after) if short else after, collect()

    def _is_short(self, state: PyTree, size: int, first_word: int) -> bool:
        """The first few mentions can fill only as many slots, so the rest need not be scored."""
        in_order = getattr(self.model.network.linker, "fills_slots_in_order", False)
        fits = state is not None and size <= min(SHORT, jax.tree.leaves(state)[0].shape[1])
        return in_order and fits and first_word == 0

    def _found(
        self, state: PyTree, lanes: Sequence[tuple[Encoded, Spans] | None], size: int, follows: bool
    ) -> tuple[PyTree, Iterator[Found | None]]:
        rows = np.array([lane[0].place.row if lane else 0 for lane in lanes], np.int32)
        padded = [
            joined([placed(lane[1], lane[0].window, lane[0].place.offset)] if lane else [], size)
            for lane in lanes
        ]
        spans = Spans(*map(np.stack, zip(*padded, strict=True)))
        words, _ = next(filter(None, lanes))[0].batch.result()
        decoding = replace(self._decoding, discourse=follows)
        after, *result = self.encoder.in_turn(
            deciding.decide(self.encoder.network, state, words, rows, spans, decoding)
        )

        def collect() -> Iterator[Found | None]:
            counts, found = jax.tree.map(np.asarray, result)
            for i, lane in enumerate(lanes):
                yield take(found, (i, slice(counts[i]))) if lane else None

        return after, collect()

    @cached_property
    def _decoding(self) -> DecodingConfig:
        """`link_threshold` is left to `Withholding`, and needs no compilation of its own."""
        return replace(self.model.config.decoding, link_threshold=0.0)

    @cached_property
    def _linker(self) -> Partial:
        return flattened(self.encoder.weights.network.linker, self.encoder.name)

    @cached_property
    def _discourse(self) -> DiscourseWeights:
        return jax.device_put(self.model.discourse)


def padded_row(count: int) -> int:
    """The scan stops at a row's last item, so one long shape serves nearly all."""
    return 256 if count <= 256 else max(1024, 1 << (count - 1).bit_length())


def padded_count(count: int) -> int:
    """The few lengths of scan that are ever compiled."""
    smallest = (16, SHORT, 160) if jax.default_backend() == "cpu" else ()
    return next(
        (each for each in smallest if count <= each), max(256, 1 << (count - 1).bit_length())
    )
