"""Entity ranking: each mention goes to the best entity in memory, or opens a new one.

For mention vectors x_1, x_2, ... in text order, and entities e with states h_e:

    P(e | t)   ∝ exp( s(x_t, h_e) + c(t, e) )       scorer.py, and constraints.py for c
    P(new | t) ∝ exp( s_new(x_t) )
    e_t        = argmax P(· | t)                    choice.py
    h_e        ← GRU(h_e, x_t)  for e = e_t         memory.py; a new entity starts from 0

After Wiseman and others (2016), with the bounded memory of Xia and others (2020) and Toshniwal and
others (2020). docs/architecture.md has the equations in full.
"""

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float

from entcoref.architectures.base import NONE, Decision, Gold, IncrementalArchitecture
from entcoref.architectures.entity_ranking.choice import choose, obey
from entcoref.architectures.entity_ranking.loss import ranking_loss, teacher_forced
from entcoref.architectures.entity_ranking.memory import Choice, Memory, Writer, remember
from entcoref.architectures.entity_ranking.scorer import Query, Scorer
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.representation.arrays import scan_first, take
from entcoref.representation.mentions import Mentions


class EntityRanker(IncrementalArchitecture[Memory]):
    fills_slots_in_order = takes_priors = True

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.writer = Writer(config, rngs)
        self.scorer = Scorer(config, rngs)

    def initial_state(self, slots: int) -> Memory:
        return Memory.empty(self.writer.free(slots))

    def held(self, state: Memory) -> list[int]:
        return np.asarray(state.ids)[np.asarray(state.slots.kinds).any(-1)].tolist()

    def step(
        self, state: Memory, mentions: Mentions, decoding: DecodingConfig
    ) -> tuple[Memory, Decision]:
        def rank(memory: Memory, query: Query) -> Choice:
            return choose(self.scorer.rank(query, memory), memory, query.mention, decoding)

        def decide(memory: Memory, query: Query) -> tuple[Memory, Decision]:
            choice = jax.lax.cond(query.mention.valid, lambda: rank(memory, query), Choice.skip)
            return remember(self.writer, memory, query.mention, choice)

        def guided(memory: Memory, mention: Mentions) -> tuple[Memory, Decision]:
            assert mention.prior is not None
            choice = jax.lax.cond(
                mention.prior.given == NONE,
                lambda: rank(memory, take(self.scorer.query(take(mention, None)), 0)),
                lambda: obey(memory, mention),
            )
            return remember(self.writer, memory, mention, choice)

        if mentions.prior is None:
            return jax.lax.scan(decide, state, self.scorer.query(mentions))
        none = jnp.full_like(mentions.kind, NONE)  # a guide sends a few mentions, and much padding
        undecided = Decision(none, none, jnp.zeros(len(none)))
        return scan_first(mentions.valid.sum(), guided, state, mentions, undecided)

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        logits = teacher_forced(self.writer, self.scorer, mentions, gold)
        return ranking_loss(logits, mentions, gold)
