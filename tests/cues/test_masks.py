"""What the layout, a cast and grammar make certain. It must hold for any weights."""

from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from types import SimpleNamespace

import jax
import numpy as np
import pytest
from flax import nnx
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.config import DecodingConfig, NetworkConfig
from entcoref.cues.reader import close
from entcoref.inference.follower import Prepared, items_of
from entcoref.inference.identities import Identities
from entcoref.model.discourse import bundled_discourse
from entcoref.representation.arrays import take
from entcoref.representation.mentions import KINDS, Mentions

SIZE, ITEMS, SEEDS, ROOMY = 8, 128, range(12), 32
NEVER, ALWAYS = 1.0, 0.0  # thresholds for a merge


@cache
def random_weights(seed):
    config, rng = NetworkConfig(mention_size=SIZE, pair_size=SIZE), np.random.default_rng(seed)
    outline = jax.eval_shape(lambda: EntityRanker(config, nnx.Rngs(0))), bundled_discourse()
    return jax.tree.map(lambda each: rng.normal(0, 0.3, each.shape).astype("f4"), outline)


@cache
def blank(slots):
    return jax.device_get(random_weights(0)[0].initial_state(slots, True))


@jax.jit
def follow(ranker, weights, memory, items, threshold):
    decoding = replace(DecodingConfig(discourse=True), merge_threshold=threshold)
    return ranker.follow(memory, items, weights, decoding)


def row_of(window, rng):
    count, starts = len(window.phrases), [window.first_word + p.first for p in window.phrases]
    mentions = take(padding(), np.zeros(count, int))._replace(
        vector=rng.normal(size=(count, SIZE)).astype("f4"),
        kind=np.int32([KINDS.index(each.kind) for each in window.phrases]),
        start=np.int32(starts),
        end=np.int32(starts),
    )
    prepared = Prepared(SimpleNamespace(mentions=mentions), window.laid, window.first_word)
    return take(items_of([prepared], ITEMS), 0)


@cache
def padding():
    return jax.device_get(Mentions.padding(1, SIZE))


def scan(windows, context, seed, slots, merges):
    """Each mention's words and last id, and the quotations, as a stream would give them."""
    (ranker, weights), rng = random_weights(seed), np.random.default_rng(seed)
    memory, identities, mentions, quotations = blank(slots), Identities(), [], []
    for window in windows:
        decided = follow(ranker, weights, memory, row_of(window, rng), merges)
        memory, decision = jax.device_get(decided)
        outcome = identities.read(window.laid, take(decision, slice(len(window.laid.items))))
        assert all(0 <= score <= 1.0001 for score in outcome.scores)
        identities.keep(ranker.held(memory))
        mentions = [(text, dict(outcome.merges).get(id, id)) for text, id in mentions]
        mentions += zip(window.texts, outcome.entities, strict=True)
        quotations += outcome.quotations
    return mentions, quotations + identities.spoken(close(context))


@pytest.fixture
def resolved(windows_of):
    """For each seed, the ids of these `words`, in text order."""

    def resolve(words, *turns, slots=ROOMY, merges=NEVER, **settings):
        scans = (scan(*windows_of(*turns, **settings), seed, slots, merges) for seed in SEEDS)
        return [[id for text, id in mentions if text in words.split(", ")] for mentions, _ in scans]

    return resolve


def shape(ids):
    """[7, 2, 7] is "aba"."""
    return "".join(chr(ord("a") + [*dict.fromkeys(ids)].index(id)) for id in ids)


def shapes(runs):
    return set(map(shape, runs))


def test_without_a_mask_these_weights_both_link_and_open(resolved):
    assert shapes(resolved("Nora, her", "Nora saw her.")) == {"aa", "ab"}


def test_i_is_the_speaker(windows_of):
    for seed in SEEDS:
        laid = windows_of('Owen waited. "I hurt my hand. I fell," said Nora.', size=6)
        mentions, (quotation,) = scan(*laid, seed, ROOMY, NEVER)
        assert [id for text, id in mentions if text in ("I", "my")] == [quotation.speaker] * 3
        assert quotation.addressee != quotation.speaker


@pytest.mark.parametrize("other", ["you", "him", "her"])
@pytest.mark.parametrize("turn", ['"I saw {}."', "Nora: I saw {}.\nOwen: Good."])
def test_you_and_he_are_not_the_speaker(resolved, turn, other):
    assert shapes(resolved(f"I, {other}", turn.format(other))) == {"ab"}


def test_an_inner_i_is_not_bound_to_the_outer_one_which_goes_on_after_it(resolved):
    text = "\"I met Paul. 'I am lost,' said Paul. I laughed.\""
    assert shapes(resolved("I", text)) == {"aaa", "aba"}


def test_nobody_is_their_own_sister(resolved):
    assert shapes(resolved("her, her sister", "Nora hugged her sister.")) == {"ab"}
    assert "aa" in shapes(resolved("her, her ladyship", "Nora hugged her ladyship."))


@pytest.mark.parametrize("slots", [2, 6])
def test_a_label_and_its_i_are_one_entity_and_two_who_take_turns_never_merge(resolved, slots):
    turns = 2 * [f"{name}: I saw Nora Holt there" for name in ("Nora", "Owen", "Paul")]
    runs = resolved("Nora, Owen, Paul, I", "\n".join(turns), slots=slots, merges=ALWAYS, size=14)
    assert shapes(runs) == {"aabbccaabbcc"}


@pytest.mark.parametrize("slots", [2, 6])
def test_a_given_speaker_returns_after_an_eviction(resolved, slots):
    turns = [(f"guest {number}", "I agree.") for number in range(9)]
    assert shapes(resolved("I", *turns * 2, slots=slots, merges=ALWAYS)) == {"abcdefghi" * 2}


def test_the_layout_says_who_i_is_in_another_language(resolved):
    text = "Nora: Jeg ser deg.\nOwen: Jeg kommer."
    runs = resolved("Nora, Owen, Jeg, deg", text, languages=["no"])
    assert shapes(runs) <= {"aabbb", "aabcc"}


def test_a_signature_names_its_writer(resolved):
    text = "Hi Owen,\n\nI am sorry.\n\nRegards,\nNora"
    assert shapes(resolved("I, Nora", text)) == {"aa"}


def test_the_narrator_is_one_person_before_a_letter_and_after_it(resolved):
    text = "I had news.\n\nDear Paul,\n\nI left.\n\nLove,\nRosa\n\nI wept."
    assert shapes(resolved("I, Rosa", text)) <= {"abba", "aaaa"}


def test_a_narrator_has_not_been_he_or_she(resolved):
    assert shapes(resolved("He, I", "He left. I stayed.")) == {"ab"}


@pytest.mark.parametrize("slots", [2, 6])
def test_a_row_of_a_cast_is_one_entity_and_two_never_merge(resolved, slots):
    names = [["Nora", "Miss Holt"], ["Owen"], ["Paul"], ["Rosa"], ["Vane"], ["Margaret"], ["Holt"]]
    cast = [{"id": number, "names": each} for number, each in enumerate(names)]
    order = [each[0] for each in names] + [each[-1] for each in names]
    turns = [f'"I saw her book," said {name} to him.' for name in order]
    runs = resolved(", ".join(order), *turns, cast=cast, slots=slots, merges=ALWAYS)
    assert shapes(runs) == {"abcdefg" * 2}


def test_a_pronoun_never_goes_against_a_casts_gender(resolved):
    cast = [{"id": 1, "names": ["Paul"], "gender": "feminine"}]
    assert shapes(resolved("Paul, He", "Paul came. He sat.", cast=cast)) == {"ab"}
    assert "aa" in shapes(resolved("Paul, She", "Paul came. She sat.", cast=cast))


def test_a_row_takes_over_nobody_who_has_not_borne_its_name(resolved):
    cast = [{"id": 1, "names": ["Rosa"]}]
    assert shapes(resolved("Nora, Rosa", "Nora came. Rosa sat.", cast=cast)) == {"ab"}


def test_no_weights_tell_he_from_she_where_nothing_else_has_a_gender(resolved):
    text = "The book fell on the book. {} sat, and I saw {}."
    male = resolved("The book, the book, He, him", text.format("He", "him"))
    assert male == resolved("The book, the book, She, her", text.format("She", "her"))
    assert len(shapes(male)) > 1


def test_a_narrator_can_be_the_row_that_they_are_called_by(resolved):
    cast = [{"id": 1, "names": ["Rosa"]}]
    called, told = 'I came.\n\n"Sit, Rosa."\n\n"Stay, Rosa."', "I came. Rosa sat. Rosa ate."
    assert "aaa" in shapes(resolved("I, Rosa", called, cast=cast, merges=ALWAYS))
    assert shapes(resolved("I, Rosa", told, cast=cast, merges=ALWAYS)) == {"abb"}


def test_a_speech_that_a_cast_gives_away_takes_its_i_and_its_tag_along(resolved):
    cast = [{"id": 1, "names": ["Rosa"], "speaks": [[16, 28]]}]
    text = 'Nora met Rosa.\n\n"I am cold," she said.'
    assert shapes(resolved("Nora, Rosa, I, she", text, cast=cast)) == {"abbb"}


PARTS = [
    *["\n", "\n\n", "\n> ", " ", ". ", ", ", '"', " '", "' ", "— ", " said ", "Hi ", "Dear "],
    *["Regards,\n", "From: ", "\nTo: ", "\nSubject: ", "[9:14] ", ": ", " wrote:\n", "\nNora: "],
    *["I ", "my ", "you ", "she ", "Nora", "Owen Holt", "Mr. Holt", "I am Rosa", "her sister"],
]
TEXTS = st.lists(st.sampled_from(PARTS), min_size=4, max_size=30).map("".join)
SPANS = st.tuples(
    st.integers(0, 40), st.integers(0, 2), st.sampled_from(KINDS), st.booleans(), st.booleans()
)
CAST = [{"id": 1, "names": ["Nora"], "gender": "feminine"}, {"id": 2, "names": ["Rosa"]}]


@pytest.mark.parametrize("slots", [2, 6, ROOMY])
@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    turns=st.lists(st.tuples(st.sampled_from([None, None, "Nora", "x"]), TEXTS), max_size=3),
    more=st.lists(SPANS, max_size=16),
    languages=st.lists(st.sampled_from(["en", "en", "fr"]), min_size=1, max_size=3),
    cast=st.sampled_from([[], CAST]),
    size=st.integers(3, 40),
    seed=st.sampled_from(SEEDS),
    merges=st.sampled_from([ALWAYS, 0.5, NEVER]),
)
def test_any_mentions_in_any_layout_each_get_an_entity(
    windows_of, slots, turns, more, languages, cast, size, seed, merges
):
    lay = partial(windows_of, languages=languages, cast=cast, size=size, more=more, saving=True)
    windows, context = lay(*turns)
    mentions, quotations = scan(windows, context, seed, slots, merges)
    ids = [id for _, id in mentions]
    assert min(ids, default=0) >= 0
    assert [*dict.fromkeys(ids)] == sorted(set(ids))
    assert len(quotations) == sum(len(each.laid.begun) for each in windows)

    items = [sorted((i.mention, i.role) for i in w.laid.items if not i.is_query) for w in windows]
    roles = [role for window in items for _, role in window]
    cast_as = {(role, id) for role, id in zip(roles, ids, strict=True) if role}
    assert all(a[0] != b[0] and a[1] != b[1] for a, b in combinations(cast_as, 2))
