"""The floor: mentions that are spelt alike are one entity. Only the detector is trained."""

from collections.abc import Sequence
from dataclasses import dataclass

import jax.numpy as jnp
from flax import nnx
from jaxtyping import Array, Float

from entcoref.architectures.base import Architecture, Gold
from entcoref.config import DecodingConfig, NetworkConfig, linker_options
from entcoref.document import Document, Mention
from entcoref.representation.mentions import Mentions


@dataclass(frozen=True)
class Options:
    pronouns: bool = True


class StringMatch(Architecture):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.options = linker_options(Options, config)

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        return jnp.zeros(())

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        first: dict[str, int] = {}
        labels = []
        for index, mention in enumerate(found):
            string = " ".join(mention.text.casefold().split())
            matches = string and (self.options.pronouns or mention.kind != "pronoun")
            labels.append(first.setdefault(string, index) if matches else index)
        return labels, [mention.score or 0.0 for mention in found]
