"""Drawing documents from the corpora, and packing their windows into pieces of one shape."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import jax
import numpy as np

from entcoref.architectures.base import Gold
from entcoref.config import NEUTRAL
from entcoref.detectors.base import Coverage
from entcoref.encoder.modeling import States
from entcoref.encoder.params import Pretrained
from entcoref.encoder.windows import Place, Rows, lay_out, pack
from entcoref.errors import TrainingError
from entcoref.representation.annotation import joined, placed
from entcoref.representation.arrays import Flags, Ints, take
from entcoref.representation.mentions import UNKNOWN, Spans, Traits
from entcoref.training.config import RunConfig
from entcoref.training.examples import Example
from entcoref.training.history import simulate, without_rare
from entcoref.training.sources import Source


class Piece(NamedTuple):
    """Rows whose mentions can see each other. Spans are places in the rows laid end to end.

    `linked` and `gold` begin with the `train.carry` mentions that the last piece has left.
    """

    rows: Rows
    spans: Spans
    traits: Traits
    linked: Flags  # which of the spans the linker is shown
    gold: Gold
    coverage: Coverage
    states: States | None = None  # the frozen layers' output, where it is cached
    keep: Ints | None = None  # with `train.carry`: which mentions the next piece gets


@dataclass
class Cursor:
    """Where the sampler is. With the seed, this decides every later piece."""

    draws: int = 0
    taken: dict[str, int] = field(default_factory=dict)  # documents of each corpus
    window: int = 0  # of the document that is being cut into pieces


class _Draw(NamedTuple):
    source: Source
    examples: list[Example]
    style: int
    complete: bool


class Sampler:
    """An endless run of pieces. A document that does not fit one goes on in the next."""

    def __init__(
        self,
        config: RunConfig,
        sources: Sequence[Source],
        pretrained: Pretrained,
        styles: Sequence[str],
        incremental: bool,
        cursor: Cursor,
    ) -> None:
        self._config, self._sources, self._pretrained = config, sources, pretrained
        self._styles, self._incremental = styles, incremental
        self.cursor = cursor
        # A corpus's share of the words goes with the square root of its size.
        odds = np.array([each.config.weight * each.count / each.words**0.5 for each in sources])
        self._chances = odds / odds.sum()

    def piece(self) -> Piece:
        train, length, cursor = self._config.train, self._config.encoder.window, self.cursor
        rng = np.random.default_rng([self._config.seed, 1, cursor.draws, cursor.window])
        room, used = train.rows * train.mentions_per_row, [0] * train.rows
        runs: list[tuple[_Draw, list[tuple[Example, Place]]]] = []
        begun = cursor.window
        while True:
            draw = self._draw()
            runs.append((draw, []))
            for example in draw.examples[cursor.window :]:
                (place,) = pack([example.window.length], length, used)
                room -= len(example.entity)
                if place.row == train.rows or room < 0:
                    if not any(run for _, run in runs):
                        raise TrainingError(
                            f"a window of {draw.source.name} has {len(example.entity)} mentions; "
                            "raise train.mentions_per_row or train.rows"
                        )
                    return self._assemble([each for each in runs if each[1]], begun, rng)
                runs[-1][1].append((example, place))
                cursor.window += 1
            cursor.taken[draw.source.name] = cursor.taken.get(draw.source.name, 0) + 1
            cursor.draws, cursor.window = cursor.draws + 1, 0

    def _draw(self) -> _Draw:
        seed, data = self._config.seed, self._config.data
        rng = np.random.default_rng([seed, 0, self.cursor.draws])
        pick, swap, speak, neutral = rng.random(4).tolist()
        number = min(int(np.searchsorted(self._chances.cumsum(), pick)), len(self._sources) - 1)
        source = self._sources[number]
        epoch, position = divmod(self.cursor.taken.get(source.name, 0), source.count)
        index = int(_shuffled(seed, number, epoch, source.count)[position])
        version = 0
        if vary := source.config.vary:
            # A version settles these too, or each would multiply the texts that are encoded.
            version = int(rng.integers(vary.versions))
            swap, speak = np.random.default_rng([3, index, version]).random(2).tolist()
        own = source.config.swap_gender
        variant = swap < (data.swap_gender if own is None else own), speak >= data.drop_speakers
        style = NEUTRAL if neutral < data.neutral else source.style
        # A corpus without singletons teaches the model to leave them out, but only in a style
        # that no corpus with singletons trains.
        shared = any(each.singletons and style in (each.style, NEUTRAL) for each in self._sources)
        complete = not source.config.partial and (source.singletons or not shared)
        examples = source.examples(index, *variant, self._pretrained, version)
        return _Draw(source, examples, self._styles.index(style), complete)

    def _assemble(
        self,
        runs: Sequence[tuple[_Draw, list[tuple[Example, Place]]]],
        begun: int,
        rng: np.random.Generator,
    ) -> Piece:
        """The first document has had `begun` windows in earlier pieces."""
        train, length = self._config.train, self._config.encoder.window
        size = train.rows * train.mentions_per_row
        unknown: Ints = np.full(train.rows * length, UNKNOWN, np.int32)
        coverage = Coverage(unknown != UNKNOWN, unknown)
        past = _carried(runs[0][0], begun, train.carry)
        skipped = train.carry - sum(len(each.entity) for each in past)
        windows, spans, labels, count = [], [], [], skipped
        for number, (draw, run) in enumerate(runs):
            for example, place in run:
                offset = place.row * length + place.offset
                windows.append((example.window, place, draw.style))
                spans.append(placed(example.spans, example.window, offset))
                known = _near_mentions(example) if draw.source.paired else draw.complete
                coverage.complete[offset + example.window.starts] = known
                coverage.empty[offset + example.window.starts] = example.empty
            examples = past * (number == 0) + [example for example, _ in run]
            recurring = count + np.flatnonzero(np.concatenate([each.size for each in examples]) > 1)
            if draw.source.paired:
                labels.append(_paired_labels(examples, number, count, rng))
            else:
                labels.append(self._labels(examples, number, count, rng))
            count += len(labels[-1][1])

        def column(*parts: np.ndarray) -> np.ndarray:
            fill, dtype = (False, bool) if parts[0].dtype == bool else (UNKNOWN, np.int32)
            whole = np.full(train.carry + size, fill, dtype)
            whole[skipped:count] = np.concatenate(parts)
            return whole

        traits, linked, gold = jax.tree.map(column, *labels)
        traits = take(traits, slice(train.carry, None))
        gold.scored[: train.carry] = False
        keep = (
            np.pad(recurring, (train.carry, 0))[-train.carry :].astype(np.int32)
            if train.carry
            else None
        )
        rows = lay_out(windows, train.rows, length)
        return Piece(rows, joined(spans, size), traits, linked, gold, coverage, keep=keep)

    def _labels(
        self, examples: Sequence[Example], document: int, offset: int, rng: np.random.Generator
    ) -> tuple[Traits, np.ndarray, Gold]:
        """The labels of one document's mentions, which begin at `offset` in their piece."""
        data = self._config.data
        entity, size, opens, string = (
            np.concatenate([getattr(each, name) for each in examples])
            for name in ("entity", "size", "opens", "string")
        )
        drop_rare_entities = rng.random() < data.drop_rare_entities and size.max(initial=0) > 2
        linked = without_rare(size, rng) if drop_rare_entities else size > 0
        shown = np.flatnonzero(linked)
        # Half of the documents keep a true history, and the others get twice the mistakes.
        rate = 2 * data.mistakes * rng.integers(2) * self._incremental
        before, slot_entities = simulate(entity[shown], string[shown], rate, rng)
        previous, slot_entity = np.full_like(entity, UNKNOWN), entity.copy()
        previous[shown], slot_entity[shown] = (
            np.where(before < 0, UNKNOWN, shown[before] + offset),
            slot_entities,
        )
        scored = np.ones_like(opens)
        first_here = np.unique(entity, return_index=True)[1]
        scored[first_here] = opens[first_here]
        genre = np.full_like(entity, examples[0].genre)
        gold: tuple[Ints, ...] = (
            np.full_like(entity, document),
            entity,
            scored,
            previous,
            slot_entity,
            genre,
        )
        counterfactual: Ints = np.full_like(entity, UNKNOWN)
        return _traits(examples), linked, Gold(*gold)._replace(counterfactual=counterfactual)


def _carried(draw: _Draw, begun: int, most: int) -> list[Example]:
    """The labels of the last mentions before this piece, less singletons, as one more example."""
    if not (most and begun) or draw.source.paired:
        return []
    fields = "traits", "entity", "size", "opens", "string"
    earlier = [{name: getattr(each, name) for name in fields} for each in draw.examples[:begun]]
    whole = jax.tree.map(lambda *parts: np.concatenate(parts), *earlier)
    return [draw.examples[0]._replace(**take(whole, np.flatnonzero(whole["size"] > 1)[-most:]))]


def _paired_labels(
    examples: Sequence[Example], number: int, offset: int, rng: np.random.Generator
) -> tuple[Traits, np.ndarray, Gold]:
    """A counterfactual pair is two documents with true histories. A piece may hold only one."""
    sizes = [len(each.entity) for each in examples]
    order = np.arange(sum(sizes))
    second = order >= sizes[0]
    document = np.where(second, UNKNOWN - 1 - number, number)
    entity = np.concatenate([each.entity for each in examples]) + sizes[0] * second
    before, slot_entity = simulate(entity, order, 0, rng)
    previous = np.where(before < 0, UNKNOWN, before + offset)
    paired = sizes == [sizes[0]] * 2
    counterfactual = np.roll(order, sizes[0]) + offset if paired else np.full_like(order, UNKNOWN)
    gold: tuple[Ints, ...] = (
        document,
        entity,
        order >= 0,
        previous,
        slot_entity,
        0 * order,
        counterfactual,
    )
    return _traits(examples), order >= 0, Gold(*gold)


def _near_mentions(counterfactual: Example) -> np.ndarray:
    """The words that are known to head no other mention: those in and beside the marked ones.

    The word after a pronoun is left out, for *his pen*. Without this, the detector drifts.
    """
    known = np.zeros(len(counterfactual.window.starts), bool)
    for first, last in zip(counterfactual.spans.first, counterfactual.spans.last, strict=True):
        known[max(first - 1, 0) : last + 1 + (last > first)] = True
    return known


def _traits(examples: Sequence[Example]) -> Traits:
    return Traits(*map(np.concatenate, zip(*(each.traits for each in examples), strict=True)))


@lru_cache(maxsize=64)
def _shuffled(seed: int, corpus: int, epoch: int, count: int) -> np.ndarray:
    return np.random.default_rng([seed, 2, corpus, epoch]).permutation(count)
