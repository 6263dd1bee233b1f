"""Our entity ranker, with a running mean of an entity's mentions in place of the GRU."""

from dataclasses import replace

from flax import nnx

from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.config import NetworkConfig, Trace, refuse_linker_options


class EntityMean(EntityRanker):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        refuse_linker_options(config)
        # A second mean stays if that makes one, so that the scorer is as large as the GRU's.
        traces: list[Trace] = ["mean" if name == "gru" else name for name in config.traces]
        super().__init__(replace(config, traces=tuple(traces)), rngs)
