import doctest
from itertools import combinations, pairwise, permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from entcoref.evaluation.metrics import b_cubed, blanc, ceaf_e, ceaf_m, chains_from_pairs, lea, muc

ALL = [muc, b_cubed, ceaf_e, ceaf_m, lea, blanc]
FIRST, SECOND, THIRD = {1, 2, 3, 4, 5}, {6, 7}, {8, 9, 10, 11, 12}
KEY = [FIRST, SECOND, THIRD]

seeded = settings(derandomize=True, deadline=None, max_examples=40)
partitions = st.dictionaries(st.integers(0, 9), st.integers(0, 3)).map(
    lambda home: [{m for m in home if home[m] == chain} for chain in set(home.values())]
)


def links(chains):
    return {pair for chain in chains for pair in combinations(sorted(chain), 2)}


def test_a_response_without_links_has_the_recall_of_the_worked_example():
    alone = [{mention} for mention in range(1, 13)]
    assert muc(KEY, alone).recall == muc(KEY, alone).f1 == 0
    assert b_cubed(KEY, alone).recall == approx(1 / 4)


@pytest.mark.parametrize(
    ("response", "by_links", "by_mentions"),
    [
        ([FIRST | SECOND | THIRD], 9 / 11, 3 / 8),
        ([FIRST, SECOND | THIRD], 9 / 10, 16 / 21),
        ([FIRST | THIRD, SECOND], 9 / 10, 7 / 12),
    ],
)
def test_joined_chains_have_the_precision_of_the_worked_example(response, by_links, by_mentions):
    assert muc(KEY, response).precision == approx(by_links)
    assert b_cubed(KEY, response).precision == approx(by_mentions)


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        (muc, 2 / 5, 2 / 5),
        (b_cubed, (4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7, (4 / 2 + 1 / 2 + 1 / 2 + 4 / 4) / 8),
        (ceaf_m, 4 / 7, 4 / 8),
        (ceaf_e, (4 / 5 + 1 / 2) / 2, (4 / 5 + 1 / 2) / 3),
        (lea, (3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
        (blanc, (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
    ],
)
def test_missed_and_extra_mentions_cost_what_they_do_on_paper(metric, recall, precision):
    result = metric([set("abc"), set("defg")], [set("ab"), set("cd"), set("fghi")])
    assert (result.recall, result.precision) == approx((recall, precision))


@seeded
@given(partitions, partitions)
def test_swapping_the_sides_swaps_recall_and_precision_which_stay_within_bounds(key, response):
    for metric in ALL:
        result, swapped = metric(key, response), metric(response, key)
        assert (result.recall, result.f1) == approx((swapped.precision, swapped.f1))
        assert 0 <= result.recall <= 1 + 1e-12


@seeded
@given(partitions.filter(links))
def test_a_key_scores_one_against_itself_in_any_order(key):
    assert [metric(key, key[::-1]).f1 for metric in ALL] == approx([1] * len(ALL))


@seeded
@given(partitions, partitions)
def test_blanc_counts_what_listing_every_pair_gives(key, response):
    apart = [links([set().union(*side)]) - links(side) for side in (key, response)]
    result = blanc(key, response)
    assert result.links.found == len(links(key) & links(response))
    assert result.non_links.found == len(apart[0] & apart[1])
    assert (result.non_links.in_key, result.non_links.in_response) == tuple(map(len, apart))


@seeded
@given(partitions, partitions)
def test_ceaf_finds_what_trying_every_pairing_gives(key, response):
    padded = response + [set()] * (len(key) - len(response))
    pairings = [list(zip(key, order, strict=False)) for order in permutations(padded)]
    assert ceaf_m(key, response).found == max(sum(len(k & r) for k, r in p) for p in pairings)
    dice = max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in p) for p in pairings)
    assert ceaf_e(key, response).found == approx(dice)


@seeded
@given(partitions, partitions, partitions, partitions)
def test_the_counts_of_unrelated_texts_add_up(key, response, other_key, other_response):
    def joined(chains, others):
        return chains + [{str(mention) for mention in chain} for chain in others]

    for metric in (muc, b_cubed, ceaf_e, ceaf_m, lea):
        whole = metric(joined(key, other_key), joined(response, other_response))
        assert (metric(key, response) + metric(other_key, other_response)).f1 == approx(whole.f1)


@seeded
@given(partitions, st.randoms(use_true_random=False))
def test_links_between_neighbours_in_any_order_give_the_chains_back(chains, random):
    pairs = [pair for chain in chains for pair in pairwise(sorted(chain))]
    random.shuffle(pairs)
    found = chains_from_pairs(pairs, set().union(*chains))
    assert sorted(map(sorted, found)) == sorted(map(sorted, chains))


def test_the_examples_in_the_manual_print_what_it_says():
    page = Path(__file__).parents[2] / "docs" / "scoring.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted > 5 and not results.failed
