"""Running the scan over lessons, to gather the choices that it meets and their right answers.

The scan follows its own decisions, so it learns to go on from its own mistakes, as in DAgger (Ross
and others, 2011). A slot counts as the entity of the key that most of its mentions belong to.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int, PRNGKeyArray

from entcoref.architectures.base import NONE, Choice
from entcoref.architectures.entity_ranking import following
from entcoref.architectures.entity_ranking.evidence import Evidence
from entcoref.architectures.entity_ranking.following import Items, Ranking, Thread
from entcoref.architectures.entity_ranking.memory import Memory
from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.architectures.entity_ranking.scanning import scan
from entcoref.architectures.entity_ranking.scorer import Logits
from entcoref.architectures.entity_ranking.weighing import DiscourseWeights
from entcoref.config import DecodingConfig
from entcoref.cues.items import Sort
from entcoref.inference.engine import padded_row
from entcoref.inference.follower import items_of
from entcoref.representation.arrays import take
from entcoref.representation.mentions import IMPOSSIBLE
from entcoref.training.discourse.lessons import Lesson

CANDIDATES = 12  # the slots that are kept of each choice: the right ones and the likeliest
NAME_VOTES = 6.0  # toward what a slot is, where another item has 1
SHORT, FEW = 64, 32  # the items and the slots that suffice for a short text
SLOTS = 96  # for a longer one. No feature depends on them, and fewer are quicker
SLIPS = 0.02  # how often a corrected scan opens an entity wrongly, so that merging is learnt


class Question(NamedTuple):
    """One choice among the candidates and a new entity, which is right if none of them is."""

    sort: Int[Array, "*items"]  # NONE where there is nothing to learn
    evidence: Evidence
    allowed: Bool[Array, "*items candidates"]
    right: Bool[Array, "*items candidates"]


class Pairs(NamedTuple):
    """The winner of a choice with each runner-up."""

    features: Float[Array, "*items features rivals"]
    context: Float[Array, "*items context"]
    known: Bool[Array, "*items rivals"]
    same: Bool[Array, "*items rivals"]
    stakes: Float[Array, "*items rivals"]  # how much depends on it


class Truth(NamedTuple):
    """What each slot is, by a running vote."""

    entity: Int[Array, " slots"]
    votes: Float[Array, " slots"]


def roll_out(
    linker: EntityRanker,
    weights: DiscourseWeights,
    decoding: DecodingConfig,
    lessons: Sequence[Lesson],
    corrected: float,
    key: PRNGKeyArray,
) -> Iterator[tuple[Question, Pairs]]:
    """Read one text. The share `corrected` of the decisions is replaced by the right one."""
    is_short = sum(len(each.answers) for each in lessons) <= SHORT
    state = _blank(linker, FEW if is_short else SLOTS)
    for number, (prepared, answers) in enumerate(lessons):
        size = SHORT if is_short else padded_row(len(answers))
        padded = np.pad(answers, (0, size - len(answers)))
        row = take(items_of([prepared], size), 0), padded, corrected, key, number
        state, gathered = _window(linker, weights, decoding, state, *row)
        questions, pairs = jax.tree.map(lambda array: np.asarray(array)[: len(answers)], gathered)  # noqa: B023
        yield take(questions, questions.sort != NONE), take(pairs, pairs.known.any(-1))


@partial(jax.jit, static_argnames="slots")
def _blank(linker: EntityRanker, slots: int) -> tuple[Memory, Truth]:
    return linker.initial_state(slots, True), Truth(jnp.full(slots, NONE), jnp.zeros(slots))


@partial(jax.jit, static_argnames="decoding")
def _window(
    linker: EntityRanker,
    weights: DiscourseWeights,
    decoding: DecodingConfig,
    state: tuple[Memory, Truth],
    items: Items,
    answers: Int[Array, " items"],
    corrected: float,
    key: PRNGKeyArray,
    number: int,
) -> tuple[tuple[Memory, Truth], tuple[Question, Pairs]]:
    def step(
        before: tuple[Thread, Truth], at: Array, logits: Logits
    ) -> tuple[tuple[Thread, Truth], Array, tuple[Question, Pairs]]:
        (thread, truth), (item, answer, luck) = before, take((items, answers, lucks), at)
        ranking = following.rank(logits, thread, item, weights, decoding)
        is_open = (answer != NONE) & (ranking.bounds.slot == NONE)
        question, wanted = _question(
            ranking, thread, truth, item, answer, is_open, jnp.roll(noise, at)
        )
        wanted = jnp.where(luck < SLIPS * corrected, NONE, wanted)
        best = jnp.where(is_open & (luck < corrected), wanted, following.best_of(ranking))
        rivals = following.rivals_of(ranking, thread, item.cues, best)
        ours, theirs = truth.entity[best], truth.entity[rivals.slots]
        known = rivals.possible & (ours != NONE) & (theirs != NONE)
        sizes = thread.discourse.records.often("named") + thread.discourse.records.often("spoke")
        stakes = jnp.sqrt(jnp.minimum(sizes[best], sizes[rivals.slots]).clip(1))
        pairs = Pairs(rivals.features, question.evidence.context, known, ours == theirs, stakes)
        choice = following.decide(ranking, best, thread, item, weights, decoding)
        thread, _ = following.apply(linker.writer, thread, at, item, choice)
        after = thread, _voted(truth, item, answer, choice)
        return after, choice.slot, _halved((question, pairs))

    keys = jax.random.split(jax.random.fold_in(key, number))
    noise = jax.random.gumbel(keys[0], state[1].votes.shape)
    lucks = jax.random.uniform(keys[1], answers.shape)
    start = Thread.of(state[0], items), state[1]
    shapes = jax.eval_shape(step, start, number, Logits(noise, noise[0], noise))[2]
    blank = jax.tree.map(lambda each: jnp.zeros((len(answers), *each.shape), each.dtype), shapes)
    (thread, truth), gathered = scan(
        linker.scorer, step, lambda s: s[0].memory, start, items.mentions, blank
    )
    return (thread.memory, truth), gathered


def _question(
    ranking: Ranking,
    thread: Thread,
    truth: Truth,
    item: Items,
    answer: Array,
    is_open: Array,
    noise: Array,
) -> tuple[Question, Int[Array, ""]]:
    """Also gives the right slot, or NONE. Beside the slot with its name, a scrap is neutral."""
    assert ranking.evidence
    held, records = following.held(thread.memory), thread.discourse.records
    allowed, same = ranking.link > IMPOSSIBLE, held & (truth.entity == answer)
    whole = same & (records.is_stated | (records.often("named") > 0))
    right = allowed & jnp.where(whole.any(), whole, same)
    unsettled = (truth.entity == NONE) & (ranking.link > 0)  # the key does not say what it is
    allowed &= ~unsettled & (right | ~same)
    _, kept = jax.lax.top_k(
        jnp.where(allowed, ranking.link + noise + 100 * right, IMPOSSIBLE), CANDIDATES
    )
    odds, features, context = ranking.evidence
    teaches = is_open & (item.cues.sort != Sort.PLAIN) & (right.any() | ~(same | unsettled).any())
    sort = jnp.where(teaches, item.cues.sort, NONE)
    evidence = Evidence(odds[kept], features[:, kept], context)
    wanted = jnp.where(right.any(), kept[0], NONE)
    return Question(sort, evidence, allowed[kept], right[kept]), wanted


def _voted(truth: Truth, item: Items, answer: Array, choice: Choice) -> Truth:
    def heard(ours: Truth, theirs: Truth) -> Truth:
        agree = ours.entity == theirs.entity
        votes = jnp.where(agree, ours.votes + theirs.votes, abs(ours.votes - theirs.votes))
        return Truth(jnp.where(theirs.votes > ours.votes, theirs.entity, ours.entity), votes)

    old, other = take(truth, choice.slot), take(truth, choice.absorbed)
    old = Truth(jnp.where(choice.opens, NONE, old.entity), old.votes * ~choice.opens)
    new = heard(old, other._replace(votes=other.votes * (choice.absorbed != NONE)))
    votes = jnp.where(item.cues.has("named") | item.cues.has("narrating"), NAME_VOTES, 1)
    new = heard(new, Truth(answer, votes * (answer != NONE)))
    return jax.tree.map(lambda each, one: each.at[choice.slot].set(one), truth, new)


def _halved(tree: tuple[Question, Pairs]) -> tuple[Question, Pairs]:
    return jax.tree.map(lambda a: a.astype(jnp.float16) if a.dtype == jnp.float32 else a, tree)
