"""What an architecture and a mention detector must do. docs/extending.md shows how to add one."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

import numpy as np
from flax import nnx
from jaxtyping import Array, Bool, Float, Int

from entcoref.document import Document, Mention, Word
from entcoref.errors import ConfigError
from entcoref.model.config import DecodingConfig, NetworkConfig
from entcoref.model.mentions import Mentions, Spans
from entcoref.model.words import Words
from entcoref.settings import suggest

ARCHITECTURES = {
    "entity-gru": "entcoref.model.ranking:EntityRanker",
    "entity-mean": "entcoref.baselines.entity_mean:EntityMean",
    "mention-ranking": "entcoref.baselines.mention_ranking:MentionRanker",
    "mention-pair": "entcoref.baselines.mention_pair:MentionPair",
    "cluster-merging": "entcoref.baselines.cluster_merging:ClusterMerger",
    "e2e": "entcoref.baselines.e2e:EndToEnd",
    "features": "entcoref.baselines.features:FeatureClassifier",
    "string-match": "entcoref.baselines.string_match:StringMatch",
}
DETECTORS = {
    "head": "entcoref.model.detection:HeadDetector",
    "span": "entcoref.baselines.span:SpanDetector",
    "tagging": "entcoref.baselines.tagging:TaggingDetector",
    "parse": "entcoref.baselines.parse:ParseDetector",
}


class Gold(NamedTuple):
    """The right answers for a batch's mentions, which come from one or more documents."""

    document: Int[Array, " mentions"]
    entity: Int[Array, " mentions"]
    scored: Bool[Array, " mentions"]  # false where all antecedents lie before the batch
    # The decisions that an entity model is told it made, with simulated mistakes among them:
    previous: Int[Array, " mentions"]  # the mention that went to the same slot last, or -1
    owner: Int[Array, " mentions"]  # the entity that this slot was opened for
    genre: Int[Array, " mentions"] | None = None  # `key_of` the document's genre, or 0
    twin: Int[Array, " mentions"] | None = None  # the same mention in the other gender, or -1

    def earlier(self, mentions: Mentions) -> Bool[Array, "mentions mentions"]:
        """For each mention, those before it in its document."""
        order = np.tri(len(self.entity), k=-1, dtype=bool)
        return order & (self.document == self.document[:, None]) & mentions.valid


class Coverage(NamedTuple):
    """How far a batch's annotation can be trusted, at each place of its `Words`.

    Where it is not complete, a detector must not learn from the marked mentions either: with
    nothing to set against them, it would take every word of such a text for a mention.
    """

    complete: Bool[Array, " places"]  # here, what is not marked is no mention
    empty: Int[Array, " places"]  # an empty node stands here: 1 a mention, 0 not; -1 there is none


class Architecture(nnx.Module):
    """Decides which mentions belong together."""

    # Whether training should simulate mistakes in `Gold.previous`.
    incremental: ClassVar[bool] = False
    # For an architecture that finds its own mentions: this takes the place of `model.detector`.
    own_detector: ClassVar["type[Detector] | None"] = None

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        pass

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        """The sum of the losses of the mentions that are `valid` and `scored`. Runs under jit."""
        raise NotImplementedError

    def joint_loss(
        self,
        detector: "Detector",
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
        self, detector: "Detector", words: Words, spans: Spans, mentions: Mentions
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


class Detector(nnx.Module):
    """Finds mentions in three steps: score on the device, choose on the host, and complete."""

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        pass

    def scores(self, words: Words) -> Float[Array, "places channels"]:
        """Whatever `choose` needs to know of each word."""
        raise NotImplementedError

    def choose(
        self, scores: np.ndarray, threshold: float, words: Mapping[int, Word] | None = None
    ) -> Spans:
        """The mentions of a window, from a row of `scores` a word, as indices of those rows.

        `words` are the same words under their indices in the document. A stream has none.
        """
        raise NotImplementedError

    def zeros(self, scores: np.ndarray, given: bool) -> np.ndarray:
        """The logit of a zero mention before each word: a `given` empty node, or a new one."""
        return np.full(len(scores), -np.inf, np.float32)

    def complete(self, words: Words, spans: Spans) -> Spans:
        """Fill in the ends that `choose` left UNKNOWN."""
        return spans

    def loss(self, words: Words, spans: Spans, coverage: Coverage) -> Float[Array, ""]:
        """The summed loss of finding exactly `spans`. Runs under jit."""
        raise NotImplementedError


def find(name: str, known: dict[str, str], base: type, key: str) -> Any:
    """The class with this name: one of ours, or `module:Class` from outside the package."""
    if name not in known and ":" not in name:
        raise ConfigError(f"{key} cannot be {name!r}; {suggest(name, known)}")
    module, _, attribute = known.get(name, name).partition(":")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise ConfigError(f"{key} {name!r} cannot be imported: {error}") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise ConfigError(f"{key} {name!r} is not a subclass of {base.__name__}")
    return found
