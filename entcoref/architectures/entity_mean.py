"""Entity ranking, with a running mean of an entity's mentions in place of the GRU."""

from dataclasses import replace

from flax import nnx

from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.config import NetworkConfig, Representation, refuse_linker_options


class EntityMean(EntityRanker):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        refuse_linker_options(config)
        # A second mean stays if that makes one, so that the scorer is as large as the GRU's.
        kept: list[Representation] = ["mean" if n == "gru" else n for n in config.representations]
        super().__init__(replace(config, representations=tuple(kept)), rngs)
