"""Entity ranking: each mention goes to the best entity in memory, or opens a new one.

For mention vectors x_1, x_2, ... in text order, and entities e with states h_e:

    P(e | t)   ∝ exp( s(x_t, h_e) + c(t, e) )       scorer.py, and constraints.py for c
    P(new | t) ∝ exp( s_new(x_t) )
    e_t        = argmax P(· | t)                    choice.py
    h_e        ← GRU(h_e, x_t)  for e = e_t         memory.py; a new entity starts from 0

After Wiseman and others (2016), with the bounded memory of Xia and others (2020) and Toshniwal and
others (2020). docs/architecture.md has the equations in full.
"""

import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float

from entcoref.architectures.base import NONE, Choice, Decision, Gold, IncrementalArchitecture
from entcoref.architectures.entity_ranking import following
from entcoref.architectures.entity_ranking.choice import choose
from entcoref.architectures.entity_ranking.discourse import Discourse
from entcoref.architectures.entity_ranking.following import Items, Thread
from entcoref.architectures.entity_ranking.loss import ranking_loss, teacher_forced
from entcoref.architectures.entity_ranking.memory import Memory, Writer, remember
from entcoref.architectures.entity_ranking.scanning import scan
from entcoref.architectures.entity_ranking.scorer import Logits, Scorer
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.representation.arrays import select, take
from entcoref.representation.mentions import Mentions


class EntityRanker(IncrementalArchitecture[Memory]):
    fills_slots_in_order = True

    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.writer = Writer(config, rngs)
        self.scorer = Scorer(config, rngs)

    def initial_state(self, slots: int, follows: bool = False) -> Memory:
        memory = Memory.empty(self.writer.free(slots))
        return memory._replace(discourse=Discourse.empty(slots)) if follows else memory

    def held(self, state: Memory) -> list[int]:
        taken = following.held(state) if state.discourse else state.slots.kinds.any(-1)
        return np.asarray(state.ids)[np.asarray(taken)].tolist()

    def step(
        self, state: Memory, mentions: Mentions, decoding: DecodingConfig
    ) -> tuple[Memory, Decision]:
        def decide(memory: Memory, at: Array, logits: Logits) -> tuple[Memory, Array, Decision]:
            mention = take(mentions, at)
            choice = select(mention.valid, choose(logits, memory, mention, decoding), Choice.skip())
            memory, decision = remember(self.writer, memory, mention, choice)
            return memory, choice.slot, decision

        return scan(
            self.scorer, decide, lambda memory: memory, state, mentions, _undecided(mentions)
        )

    def follow(
        self, state: Memory, items: Items, weights: DiscourseWeights, decoding: DecodingConfig
    ) -> tuple[Memory, Decision]:
        """`step` with the discourse: the same scan, over a window's mentions and queries."""

        def decide(thread: Thread, at: Array, logits: Logits) -> tuple[Thread, Array, Decision]:
            item = take(items, at)
            ranking = following.rank(logits, thread, item, weights, decoding)
            best = following.best_of(ranking)
            choice = following.decide(ranking, best, thread, item, weights, decoding)
            thread, decision = following.apply(self.writer, thread, at, item, choice)
            return thread, choice.slot, decision

        mentions, start = items.mentions, Thread.of(state, items)
        end, decisions = scan(
            self.scorer, decide, lambda t: t.memory, start, mentions, _undecided(mentions)
        )
        return end.memory, decisions

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        logits = teacher_forced(self.writer, self.scorer, mentions, gold)
        return ranking_loss(logits, mentions, gold)


def _undecided(mentions: Mentions) -> Decision:
    none = jnp.full_like(mentions.kind, NONE)
    return Decision(none, none, jnp.zeros(len(none)))
