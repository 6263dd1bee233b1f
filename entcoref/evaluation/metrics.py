"""The coreference metrics, on chains of anything hashable.

Each takes the key's chains and the response's, and returns the counts behind its recall and
precision. Counts add up, which is how a corpus is scored from its documents. A mention that stands
in two chains counts in the size of both and belongs to the later one, as in the official scorer.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from math import comb
from typing import TypeVar

from entcoref.evaluation.assignment import best_total

T = TypeVar("T", bound=Hashable)
Chains = Collection[Collection[Hashable]]


@dataclass(frozen=True, slots=True)
class Score:
    """Recall is `found / in_key` and precision is `correct / in_response`; 0/0 is 0."""

    found: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0

    @property
    def recall(self) -> float:
        return self.found / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        recall, precision = self.recall, self.precision
        return 2 * recall * precision / (recall + precision) if recall + precision else 0.0

    def __add__(self, other: Score) -> Score:
        return Score(
            self.found + other.found,
            self.in_key + other.in_key,
            self.correct + other.correct,
            self.in_response + other.in_response,
        )


@dataclass(frozen=True, slots=True)
class Blanc:
    """The mean over coreferent and non-coreferent pairs, less a kind that neither side has."""

    links: Score = Score()
    non_links: Score = Score()

    @property
    def recall(self) -> float:
        return self._mean(lambda part: part.recall)

    @property
    def precision(self) -> float:
        return self._mean(lambda part: part.precision)

    @property
    def f1(self) -> float:
        return self._mean(lambda part: part.f1)

    def __add__(self, other: Blanc) -> Blanc:
        return Blanc(self.links + other.links, self.non_links + other.non_links)

    def _mean(self, of: Callable[[Score], float]) -> float:
        parts = [part for part in (self.links, self.non_links) if part.in_key or part.in_response]
        return sum(map(of, parts)) / len(parts) if parts else 0.0


def chains_from_pairs(pairs: Iterable[tuple[T, T]], mentions: Iterable[T] = ()) -> list[set[T]]:
    """The chains that coreferent pairs imply. Any of `mentions` that is in no pair stands alone."""
    chain_of = {mention: {mention} for mention in mentions}
    for pair in pairs:
        small, large = sorted((chain_of.setdefault(each, {each}) for each in pair), key=len)
        if small is not large:
            large |= small
            chain_of.update(dict.fromkeys(small, large))
    return list({id(chain): chain for chain in chain_of.values()}.values())


def muc(key: Chains, response: Chains) -> Score:
    """Vilain and others (1995): of the n - 1 links that hold a chain together, those kept."""

    def kept(chains: Chains, others: Chains) -> tuple[float, float]:
        links = sum(n - 1 for parts in _parts(chains, others) for n in parts.values())
        return links, sum(len(chain) - 1 for chain in chains if chain)

    return Score(*kept(key, response), *kept(response, key))


def b_cubed(key: Chains, response: Chains) -> Score:
    """Bagga and Baldwin (1998): for each mention, the share of its chain that stays with it."""

    def kept(chains: Chains, others: Chains) -> tuple[float, float]:
        shares = sum(
            n * n / len(chain)
            for chain, parts in zip(chains, _parts(chains, others), strict=True)
            for n in parts.values()
        )
        return shares, _mentions(chains)

    return Score(*kept(key, response), *kept(response, key))


def ceaf_m(key: Chains, response: Chains) -> Score:
    """Luo (2005): the mentions that chains share, under the best one-to-one pairing of chains."""
    shared = best_total(_shared(key, response), len(key), len(response))
    return Score(shared, _mentions(key), shared, _mentions(response))


def ceaf_e(key: Chains, response: Chains) -> Score:
    """Luo (2005): as `ceaf_m`, but a pair of chains is worth its Dice coefficient, 1 at most."""
    keys, responses = [chain for chain in key if chain], [chain for chain in response if chain]
    dice = {
        (k, r): 2 * n / (len(keys[k]) + len(responses[r]))
        for (k, r), n in _shared(keys, responses).items()
    }
    similarity = best_total(dice, len(keys), len(responses))
    return Score(similarity, len(keys), similarity, len(responses))


def lea(key: Chains, response: Chains) -> Score:
    """Moosavi and Strube (2016): the share of a chain's pairs that is kept, weighted by size."""

    def kept(chains: Chains, others: Chains) -> tuple[float, float]:
        sizes = [len(other) for other in others]
        total = 0.0
        for chain, parts in zip(chains, _parts(chains, others), strict=True):
            if len(chain) > 1:
                total += len(chain) * _pairs(parts.values()) / comb(len(chain), 2)
            else:  # a singleton has one link, to itself, which only a singleton keeps
                total += any(sizes[other] == 1 for other in parts)
        return total, _mentions(chains)

    return Score(*kept(key, response), *kept(response, key))


def blanc(key: Chains, response: Chains) -> Blanc:
    """Recasens and Hovy (2011), for predicted mentions as in Luo and others (2014)."""
    table = _parts(key, response)
    by_response: Counter[int] = Counter()
    for parts in table:
        for other, n in parts.items():
            by_response[other] += n
    links = _pairs(n for parts in table for n in parts.values())
    # Of all pairs of shared mentions, take away those that either side joins.
    non_links = (
        comb(by_response.total(), 2)
        - _pairs(sum(parts.values()) for parts in table)
        - _pairs(by_response.values())
        + links
    )
    key_links, response_links = _pairs(map(len, key)), _pairs(map(len, response))
    key_rest = comb(_mentions(key), 2) - key_links
    response_rest = comb(_mentions(response), 2) - response_links
    return Blanc(
        Score(links, key_links, links, response_links),
        Score(non_links, key_rest, non_links, response_rest),
    )


def _parts(chains: Chains, others: Chains) -> list[dict[int, int]]:
    """How `others` cut each chain: the number of its mentions in each of them, by index."""
    home = {mention: index for index, other in enumerate(others) for mention in other}
    table = []
    for chain in chains:
        parts: dict[int, int] = {}
        for index in map(home.get, chain):
            if index is not None:
                parts[index] = parts.get(index, 0) + 1
        table.append(parts)
    return table


def _shared(key: Chains, response: Chains) -> Counter[tuple[int, int]]:
    """How many of a key chain's mentions a response chain has, for the pairs that share any."""
    homes: dict[Hashable, list[int]] = {}
    for r, chain in enumerate(response):
        for mention in set(chain):
            homes.setdefault(mention, []).append(r)
    return Counter(
        (k, r) for k, chain in enumerate(key) for mention in chain for r in homes.get(mention, ())
    )


def _mentions(chains: Chains) -> int:
    return sum(map(len, chains))


def _pairs(sizes: Iterable[int]) -> int:
    return sum(comb(size, 2) for size in sizes)
