"""The resolver: what `entcoref.load` gives."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

import jax

from entcoref.document import Document
from entcoref.encoder.running import choose_precision
from entcoref.errors import FormatError
from entcoref.inference.engine import Encoded, Engine
from entcoref.inference.reading import Reading
from entcoref.inference.stream import Stream
from entcoref.model.config import DecodingConfig
from entcoref.model.storage import load_model
from entcoref.settings import fill

ACCELERATOR_LANES = 64
# `pipe` reads ahead until it has this many documents or this many words, times the lanes.
COHORT_DOCUMENTS, COHORT_WORDS = 64, 16_000


def load(
    model: str | os.PathLike[str] = "en", *, precision: str = "auto", **decoding: Any
) -> "Resolver":
    """Open a bundled model, a model's folder or a model on the Hub.

    `decoding` overrides keys of the model's `[decoding]` table, such as `slots`.
    """
    precision = choose_precision(precision)
    opened = load_model(model)
    chosen = fill(DecodingConfig, asdict(opened.config.decoding) | decoding)
    return Resolver(
        Engine(replace(opened, config=replace(opened.config, decoding=chosen)), precision)
    )


class Resolver:
    """Finds the entities of texts. Get one from `entcoref.load`."""

    def __init__(self, engine: Engine, lanes: int | None = None) -> None:
        self._engine = engine
        self._lanes = lanes or (1 if jax.default_backend() == "cpu" else ACCELERATOR_LANES)

    @property
    def styles(self) -> tuple[str, ...]:
        """The corpora whose conventions this model can follow."""
        return self._engine.model.config.styles

    def __call__(
        self,
        text: str | Document,
        *,
        gold_mentions: bool = False,
        style: str | None = None,
        add_zeros: bool = False,
    ) -> Document:
        """Resolve one text. The arguments are those of `pipe`."""
        return next(
            self.pipe([text], gold_mentions=gold_mentions, style=style, add_zeros=add_zeros)
        )

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        gold_mentions: bool = False,
        style: str | None = None,
        add_zeros: bool = False,
        progress: Callable[[int], object] | None = None,
    ) -> Iterator[Document]:
        """Resolve many texts, lazily, in batches, and in their order.

        With `gold_mentions` the documents' own mentions are linked. `add_zeros` lets the model add
        empty nodes to a document that brings its own words, as it always may in raw text.
        `progress` is told of each further number of words that are done.
        """
        if isinstance(texts, str | Document):
            raise FormatError("pipe takes many texts; for one, call the resolver itself")
        model = self._engine.model
        index = model.config.style_index(style)
        readings = (Reading(model, text, gold_mentions, add_zeros) for text in texts)
        return (
            document
            for cohort in self._cohorts(readings)
            for document in self._read(cohort, index, progress or int)
        )

    def stream(
        self, *, resume: str | os.PathLike[str] | None = None, style: str | None = None
    ) -> Stream:
        """Start a stream, or go on with the one that was saved at `resume`."""
        return Stream(self._engine, style, resume)

    def _cohorts(self, readings: Iterable[Reading]) -> Iterator[list[Reading]]:
        cohort, words = [], 0
        for reading in readings:
            cohort.append(reading)
            words += reading.size
            if len(cohort) >= max(COHORT_DOCUMENTS, 2 * self._lanes) or (
                words >= COHORT_WORDS * self._lanes
            ):
                yield cohort
                cohort, words = [], 0
        if cohort:
            yield cohort

    def _read(
        self, cohort: Sequence[Reading], style: int, progress: Callable[[int], object]
    ) -> Iterator[Document]:
        """Take all documents forward by one window at a time."""
        engine, lanes = self._engine, self._lanes if len(cohort) > 1 else 1
        by_size = sorted(cohort, key=lambda reading: reading.size)
        groups = [by_size[i : i + lanes] for i in range(0, len(cohort), lanes)]
        memories = [engine.blank(lanes)] * len(groups)
        windows = {each: window for each in cohort if (window := each.next_window())}
        while windows:
            encoded: dict[Reading, Encoded] = {}
            for batch in [cohort] if lanes == 1 else groups:
                if busy := [each for each in batch if each in windows]:
                    started = engine.encode([windows[each] for each in busy], style, lanes)
                    encoded.update(zip(busy, started, strict=True))
            # While the device encodes these windows, the host prepares the next.
            windows = {each: window for each in windows if (window := each.next_window())}
            decided = []
            for number, group in enumerate(groups):
                jobs = [
                    (encoded[r], r.propose(encoded[r])) if r in encoded else None for r in group
                ]
                if any(jobs):
                    jobs += [None] * (lanes - len(group))
                    last = windows.keys().isdisjoint(group)
                    memories[number], results = engine.decide(memories[number], jobs, last)
                    decided.append(zip(group, results, strict=False))
            for reading, found in chain(*decided):
                if found:
                    reading.record(found)
                    progress(len(encoded[reading].window.starts))
        return (reading.finish() for reading in cohort)
