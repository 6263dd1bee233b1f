"""What an architecture must do. docs/extending.md shows how to add one."""

from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Bool, Float, Int

from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.detectors.base import Coverage, Detector
from entcoref.document import Document, Mention
from entcoref.representation.mentions import Mentions, Spans
from entcoref.representation.words import Words

NONE = -1
State = TypeVar("State")


class Gold(NamedTuple):
    """The right answers for a batch's mentions, which come from one or more documents."""

    document: Int[Array, " mentions"]
    entity: Int[Array, " mentions"]
    scored: Bool[Array, " mentions"]  # false where all antecedents lie before the batch
    # The decisions that an entity model is told it made, with simulated mistakes among them:
    previous: Int[Array, " mentions"]  # the mention that went to the same slot last, or -1
    slot_entity: Int[Array, " mentions"]  # the entity that this slot was opened for
    genre: Int[Array, " mentions"] | None = None  # `key_of` the document's genre, or 0
    counterfactual: Int[Array, " mentions"] | None = None  # itself in the other gender, or -1
    real: Bool[Array, " mentions"] | None = None  # false for a mistake of the detector's

    def earlier(self, mentions: Mentions) -> Bool[Array, "mentions mentions"]:
        """For each mention, those before it in its document."""
        order = np.tri(len(self.entity), k=-1, dtype=bool)
        return order & (self.document == self.document[:, None]) & mentions.valid


class Architecture(nnx.Module):
    """Decides which mentions belong together."""

    # Whether training should simulate mistakes in `Gold.previous`.
    incremental: ClassVar[bool] = False
    # For an architecture that finds its own mentions: this takes the place of `model.detector`.
    own_detector: ClassVar[type[Detector] | None] = None

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        pass

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        """The sum of the losses of the mentions that are `valid` and `scored`. Runs under jit."""
        raise NotImplementedError

    def joint_loss(
        self,
        detector: Detector,
        words: Words,
        spans: Spans,
        coverage: Coverage,
        mentions: Mentions,
        gold: Gold,
    ) -> Float[Array, ""]:
        """What training calls. Override it to learn from more than the gold mentions."""
        return self.loss(mentions, gold)

    def learn(self, documents: Iterable[Document], seed: int) -> dict[str, np.ndarray]:
        """New values for those of its parameters that are fitted without a gradient, by name."""
        return {}

    def describe(
        self, detector: Detector, words: Words, spans: Spans, mentions: Mentions
    ) -> Mentions:
        """What `cluster` is to be given of a window's mentions. Runs under jit."""
        return mentions

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        """An entity number and a probability for each mention of a whole document, in text order.

        `mentions` holds NumPy arrays without padding; `found` is the same mentions as text.
        The entity number -1 drops a mention.
        """
        raise NotImplementedError


class Decision(NamedTuple):
    """Entity ids count up from 0, and one that was absorbed or forgotten is never used again."""

    entity: Int[Array, "*mentions"]  # NONE drops the mention
    absorbed: Int[Array, "*mentions"]  # an entity that is merged into `entity`, or NONE
    score: Float[Array, "*mentions"]  # the probability of this decision


class Choice(NamedTuple):
    """A decision in terms of a memory's slots."""

    slot: Int[Array, ""]  # NONE for padding
    opens: Bool[Array, ""]  # a new entity, in place of whatever was there
    absorbed: Int[Array, ""]  # a slot that turns out to hold the same entity, or NONE
    score: Float[Array, ""]

    @classmethod
    def skip(cls) -> "Choice":
        return cls(jnp.int32(NONE), jnp.bool(False), jnp.int32(NONE), jnp.float32(0))


class IncrementalArchitecture(Architecture, Generic[State]):
    """Decides as it reads, so it can stream, be saved and resume. It needs no `cluster`.

    A `State` is any tree of arrays whose shapes never change.
    """

    incremental = True
    # Whether a state for few slots is the beginning of one for more. Short texts are then quicker.
    fills_slots_in_order: ClassVar[bool] = False

    def initial_state(self, slots: int) -> State:
        """The state before the first word, with room for `decoding.slots` entities."""
        raise NotImplementedError

    def held(self, state: State) -> Collection[int] | None:
        """The entities in memory. With None, a stream takes those that were mentioned last."""
        return None

    def step(
        self, state: State, mentions: Mentions, decoding: DecodingConfig
    ) -> tuple[State, Decision]:
        """Decide on a window's mentions, in text order and padded. Runs under jit."""
        raise NotImplementedError
