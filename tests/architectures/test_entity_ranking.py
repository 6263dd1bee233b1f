import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax import nnx

from entcoref.architectures.base import NONE, Choice, Gold
from entcoref.architectures.entity_ranking import following
from entcoref.architectures.entity_ranking.choice import choose
from entcoref.architectures.entity_ranking.discourse import Discourse
from entcoref.architectures.entity_ranking.loss import teacher_forced
from entcoref.architectures.entity_ranking.memory import remember, slot_to_evict
from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.cues.items import Cues, Item, Sort, Voice
from entcoref.encoder.subwords import key_of
from entcoref.representation.arrays import take
from entcoref.representation.mentions import (
    IMPOSSIBLE,
    KEYS,
    NAME,
    NOMINAL,
    PRONOUN,
    PRONOUN_KEY,
    Mentions,
)
from entcoref.representation.names import Name
from entcoref.training.history import simulate

COUNT, SIZE = 40, 8


@pytest.fixture(scope="module")
def ranker():
    config = NetworkConfig(mention_size=SIZE, pair_size=SIZE, kept_mentions=True)
    outline = jax.eval_shape(lambda: EntityRanker(config, nnx.Rngs(0)))
    rng = np.random.default_rng(0)
    return jax.tree.map(lambda each: rng.normal(0, 0.3, each.shape).astype("f4"), outline)


def random_mentions(seed):
    rng = np.random.default_rng(seed)
    start = np.cumsum(rng.integers(0, 6, COUNT))
    mentions = Mentions(
        vector=rng.normal(size=(COUNT, SIZE)),
        kind=rng.integers(0, 4, COUNT),
        start=start,
        end=start + rng.integers(0, 3, COUNT),
        sentence=start // 10,
        speaker=rng.integers(0, 3, COUNT),
        keys=rng.integers(0, 9, (COUNT, KEYS)),
        logit=np.ones(COUNT),
        valid=np.ones(COUNT, bool),
        name=Name.none(COUNT),
    )
    return jax.device_put(mentions)


@jax.jit
def dictated(ranker, mentions, choices):
    """The scan, with each decision given: the memory, and each mention's scores and decision."""

    def step(memory, each):
        query, choice = each
        after, decision = remember(ranker.writer, memory, query.mention, choice)
        products = take(ranker.scorer.products(take(query, None), memory.slots), 0)
        return after, (ranker.scorer.rank(query, products, memory), decision)

    return jax.lax.scan(step, ranker.initial_state(COUNT), (ranker.scorer.query(mentions), choices))


def choices_for(slots, merges=()):
    slots = np.array(slots)
    opens = np.array([slot not in slots[:at] for at, slot in enumerate(slots)])
    absorbed = np.full(COUNT, NONE)
    for at, slot in merges:
        absorbed[at] = slot
    return Choice(slots, opens, absorbed, np.zeros(COUNT))


fit_all = jax.jit(lambda ranker, *rest: teacher_forced(ranker.writer, ranker.scorer, *rest))
read = jax.jit(
    lambda ranker, memory, mentions: ranker.step(memory, mentions, DecodingConfig(slots=4))
)


@pytest.mark.parametrize("mistakes", [0, 0.2])
def test_the_batched_training_scores_equal_the_scans(ranker, mistakes):
    rng, mentions = np.random.default_rng(1), random_mentions(1)
    entity = rng.choice(
        5, COUNT, p=[0.6, 0.1, 0.1, 0.1, 0.1]
    )  # one chain is longer than TRUNCATION
    previous, slot_entity = simulate(entity, rng.integers(0, 3, COUNT), mistakes, rng)
    slots = []
    for at, before in enumerate(previous):
        slots.append(at if before == NONE else slots[before])
    gold = Gold(np.zeros(COUNT, int), entity, np.ones(COUNT, bool), previous, slot_entity)

    batched = jax.device_get(fit_all(ranker, mentions, gold))
    _, (scanned, _) = jax.device_get(dictated(ranker, mentions, choices_for(slots)))

    np.testing.assert_allclose(batched.new, scanned.new, atol=1e-4)
    for at in range(COUNT):
        latest = {slot: column for column, slot in enumerate(slots[:at])}
        columns = list(latest.values())
        assert np.flatnonzero(batched.link[at] > IMPOSSIBLE).tolist() == sorted(columns)
        assert np.flatnonzero(scanned.link[at] > IMPOSSIBLE).tolist() == sorted(latest)
        for ours, theirs in (batched.link, scanned.link), (batched.coreferent, scanned.coreferent):
            np.testing.assert_allclose(ours[at, columns], theirs[at, list(latest)], atol=1e-4)


def test_in_training_a_mention_sees_neither_padding_nor_another_document(ranker):
    entity, half = np.arange(COUNT), COUNT // 2
    gold = Gold(entity // half, entity, entity >= 0, np.full(COUNT, NONE), entity)
    mentions = random_mentions(2)._replace(valid=jnp.arange(COUNT) != half)
    changed = jax.tree.map(
        lambda ours, other: ours.at[: half + 1].set(other[: half + 1]), mentions, random_mentions(3)
    )._replace(valid=mentions.valid)
    one, other = (fit_all(ranker, each, gold) for each in (mentions, changed))
    assert not np.allclose(one.new[:half], other.new[:half])
    for ours, theirs in zip(one, other, strict=True):
        np.testing.assert_allclose(ours[half + 1 :], theirs[half + 1 :], atol=1e-5)


def test_padding_leaves_the_memory_as_it_was(ranker):
    memory, _ = read(ranker, ranker.initial_state(4), random_mentions(1))
    after, _ = read(ranker, memory, random_mentions(2)._replace(valid=jnp.zeros(COUNT, bool)))
    assert memory.opened > 0
    jax.tree.map(np.testing.assert_array_equal, after, memory)


def test_an_id_that_was_evicted_or_merged_is_never_used_again(ranker):
    memory, opened, gone = ranker.initial_state(4), 0, set()
    for seed in range(10):
        memory, decisions = read(ranker, memory, random_mentions(seed))
        for entity, absorbed in zip(*(each.tolist() for each in decisions[:2]), strict=True):
            assert entity not in gone
            assert entity <= opened
            opened += entity == opened
            gone.add(absorbed)
        live = np.asarray(memory.ids)[np.asarray(memory.slots.size) > 0].tolist()
        assert len(set(live)) == len(live)
        gone |= set(range(opened)) - set(live)
    assert opened == memory.opened > 20


def test_a_merge_keeps_the_older_id_and_frees_a_slot(ranker):
    choices = choices_for([0, 1, 0, 1] + [1] * (COUNT - 4), merges=[(4, 0)])
    memory, (_, decisions) = dictated(ranker, random_mentions(1), choices)
    assert decisions.entity[:6].tolist() == [0, 1, 0, 1, 0, 0]
    assert decisions.absorbed[:6].tolist() == [NONE, NONE, NONE, NONE, 1, NONE]
    assert memory.slots.size[:2].tolist() == [0, COUNT]


def test_a_merge_keeps_what_both_entities_knew(ranker):
    mentions = random_mentions(1)._replace(keys=jnp.zeros((COUNT, KEYS), int))
    spellings = jnp.array([11, 22, 22, 33] + [11, 22] * (COUNT // 2 - 2))
    mentions = mentions._replace(keys=mentions.keys.at[:, 0].set(spellings))
    apart = choices_for([0, 1, 0, 1] + [0, 1, 1] * (COUNT // 3 - 1), merges=[(COUNT - 1, 0)])
    merged = take(dictated(ranker, mentions, apart)[0].slots, 1)
    one = take(dictated(ranker, mentions, choices_for([0] * COUNT))[0].slots, 0)
    for index, name in enumerate(ranker.writer.config.representations):
        if name in ("mean", "name", "last"):
            ours, theirs = merged.representations[index], one.representations[index]
            np.testing.assert_allclose(ours, theirs, atol=1e-5)
    counts = dict(zip(merged.keys[0].tolist(), merged.counts[0].tolist(), strict=True))
    assert counts == {11: 19, 22: 20, 33: 1, 0: 0}


@pytest.mark.parametrize(("kind", "absorbed"), [(NAME, 1), (PRONOUN, NONE)])
def test_only_a_name_or_a_noun_merges_two_entities_that_it_surely_fits(ranker, kind, absorbed):
    mentions = random_mentions(1)
    memory, (fits, _) = dictated(ranker, mentions, choices_for([0, 1, 2] + [0] * (COUNT - 3)))
    link = jnp.full(COUNT, IMPOSSIBLE).at[:3].set(jnp.array([5.0, 6.0, -5.0]))
    fit = fits._replace(link=link, new=jnp.float32(0), coreferent=link)
    query = take(ranker.scorer.query(mentions._replace(kind=jnp.full(COUNT, kind))), 0)
    choice = choose(fit, memory, query.mention, DecodingConfig())
    assert (choice.absorbed, choice.opens) == (absorbed, False)
    assert choice.slot == (1 if absorbed == NONE else 0)  # a merge goes into the larger entity
    assert choose(fit, memory, query.mention, DecodingConfig(merge_threshold=1.0)).absorbed == NONE


@pytest.mark.parametrize(("names", "absorbed"), [((1, 1), NONE), ((1, 0), 1)])
def test_a_noun_that_fits_two_named_things_does_not_merge_them(ranker, names, absorbed):
    mentions = random_mentions(1)
    memory, (fits, _) = dictated(ranker, mentions, choices_for([0, 1] + [0] * (COUNT - 2)))
    kinds = memory.slots.kinds.at[:2, NAME].set(jnp.array(names)).at[:2, NOMINAL].add(1)
    slots, discourse = memory.slots._replace(kinds=kinds), Discourse.empty(COUNT)
    link = jnp.full(COUNT, IMPOSSIBLE).at[:2].set(jnp.array([5.0, 6.0]))
    fit = fits._replace(link=link, new=jnp.float32(0), coreferent=link)
    cues = Cues.of([Item(Sort.PLAIN, 0, Voice.NARRATION, Voice.NARRATION)] * COUNT, COUNT)
    nouns = following.Items(mentions._replace(kind=jnp.full(COUNT, NOMINAL)), cues)

    @jax.jit
    def choice(memory, nouns):
        given = following.Thread.of(memory, nouns), take(nouns, 0), None, DecodingConfig()
        ranking = following.rank(fit, *given)
        return following.decide(ranking, following.best_of(ranking), *given)

    assert choice(memory._replace(slots=slots, discourse=discourse), nouns).absorbed == absorbed


@pytest.mark.parametrize(
    ("kinds", "starts", "evicted"),
    [
        ([[0, 1, 0, 0], [0, 0, 0, 0]], [0, 90], 1),  # a free slot
        ([[0, 1, 0, 0], [0, 1, 0, 0]], [90, 10], 1),  # the longest unmentioned
        ([[0, 9, 0, 0], [0, 1, 0, 0]], [10, 50], 1),  # the least mentioned
        ([[1, 0, 0, 0], [0, 1, 0, 0]], [10, 50], 1),  # the nameless
    ],
)
def test_the_least_worthy_entity_is_evicted(ranker, kinds, starts, evicted):
    slots = ranker.writer.free(2)._replace(kinds=np.array(kinds, "f4"), start=np.array(starts))
    assert slot_to_evict(slots, 100) == evicted


def test_a_slot_keeps_its_last_two_mentions_its_first_and_its_latest_name(ranker):
    kinds = jnp.full(COUNT, PRONOUN).at[jnp.array([3, 7])].set(NAME)
    mentions = random_mentions(1)._replace(kind=kinds)
    memory, _ = dictated(ranker, mentions, choices_for([0] * COUNT))
    np.testing.assert_array_equal(
        memory.slots.kept.vector[0], mentions.vector[np.array([-1, -2, 0, 7])]
    )


def test_pronouns_do_not_wash_out_a_name(ranker):
    mentions = random_mentions(1)._replace(kind=jnp.array([NAME] + [PRONOUN] * (COUNT - 1)))
    memory, _ = dictated(ranker, mentions, choices_for([0] * COUNT))
    representations = dict(
        zip(ranker.writer.config.representations, memory.slots.representations[0], strict=True)
    )
    np.testing.assert_allclose(representations["name"], mentions.vector[0], atol=0.15)
    np.testing.assert_allclose(representations["noun"], mentions.vector[0], atol=1e-5)
    np.testing.assert_allclose(representations["mean"], mentions.vector.mean(0), atol=1e-5)
    np.testing.assert_allclose(representations["last"], mentions.vector[-1], atol=1e-5)


def test_a_name_keeps_a_mention_from_an_entity_that_is_known_by_another(ranker):
    parts = (
        jnp.zeros((COUNT, 3), int)
        .at[:, 0]
        .set(jnp.array([key_of("ada")] * (COUNT - 1) + [key_of("bo")]))
    )
    mentions = random_mentions(1)._replace(name=Name(parts, parts[:, 1], jnp.ones(COUNT)))
    memory, (fits, _) = dictated(ranker, mentions, choices_for([0] * COUNT))
    link = jnp.full(COUNT, IMPOSSIBLE).at[0].set(5.0)
    fit = fits._replace(link=link, new=jnp.float32(0), coreferent=link)
    known, other = (take(ranker.scorer.query(mentions), at) for at in (0, -1))
    assert not choose(fit, memory, known.mention, DecodingConfig()).opens
    assert choose(fit, memory, other.mention, DecodingConfig()).opens
    assert not choose(fit, memory, other.mention, DecodingConfig(name_penalty=0)).opens


@pytest.mark.parametrize(("word", "opens"), [("him", False), ("I", False), ("she", True)])
def test_a_pronoun_keeps_from_an_entity_of_the_other_gender(ranker, word, opens):
    forms = jnp.array([key_of("he")] * (COUNT - 1) + [key_of(word.lower())])
    mentions = random_mentions(1)
    mentions = mentions._replace(keys=jnp.zeros_like(mentions.keys).at[:, PRONOUN_KEY].set(forms))
    memory, (fits, _) = dictated(ranker, mentions, choices_for([0] * COUNT))
    link = jnp.full(COUNT, IMPOSSIBLE).at[0].set(5.0)
    fit = fits._replace(link=link, new=jnp.float32(0), coreferent=link)
    query = take(ranker.scorer.query(mentions), -1)
    assert choose(fit, memory, query.mention, DecodingConfig()).opens == opens
    assert not choose(fit, memory, query.mention, DecodingConfig(gender_penalty=0)).opens


def test_counterfactuals_cost_nothing_until_their_pronouns_are_scored_differently(ranker):
    order, half = np.arange(COUNT), COUNT // 2
    gold = Gold(order // half, order, order < 0, np.full(COUNT, NONE), order)
    gold = gold._replace(counterfactual=np.roll(order, half))
    alike = take(random_mentions(1), order % half)
    alike = alike._replace(kind=np.where(order % half == half - 1, PRONOUN, NAME))
    unlike = alike._replace(vector=alike.vector.at[-1].multiply(-1))
    loss = jax.jit(EntityRanker.loss)
    assert loss(ranker, alike, gold) == pytest.approx(0, abs=1e-5)
    assert loss(ranker, unlike, gold) > 0.1
    assert loss(ranker, unlike, gold._replace(counterfactual=np.full(COUNT, NONE))) == 0
