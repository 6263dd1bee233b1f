"""The resolver: what `entcoref.load` gives."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from entcoref import pretrained
from entcoref.config import DecodingConfig
from entcoref.cues.cast import Cast, cast_of
from entcoref.document import Document
from entcoref.encoder.running import PRECISIONS
from entcoref.errors import ConfigError, FormatError, ModelError, warn
from entcoref.inference.engine import Engine
from entcoref.inference.language import LanguageCheck
from entcoref.inference.loop import Batch, read_windows
from entcoref.inference.reading import Reading
from entcoref.inference.stream import Stream
from entcoref.inference.warming import warm_up
from entcoref.model.migrations import migrated_config
from entcoref.model.storage import load_model
from entcoref.runtime.forks import refuse_if_forked
from entcoref.runtime.settings import fill, suggest
from entcoref.runtime.threads import checked_threads
from entcoref.streaming.state import SavedState, read_state

ACCELERATOR_LANES = 64
# `pipe` reads ahead until it has this many documents or this many words, times the lanes.
COHORT_DOCUMENTS, COHORT_WORDS = 64, 16_000
Rows = Iterable[Mapping[str, Any]] | Cast


def load(
    model: str | os.PathLike[str] = "en",
    *,
    precision: str = "auto",
    threads: int | None = None,
    **decoding: Any,
) -> "Resolver":
    """Open a bundled model, a model's folder or a model on the Hub.

    `threads` is the most cores to use. The default heeds `OMP_NUM_THREADS`, the affinity mask and
    a container's quota, in the process that resolves the first text.
    `decoding` overrides keys of the model's `[decoding]` table, such as `slots`.
    """
    if precision not in PRECISIONS:
        raise ConfigError(
            f"precision cannot be {precision!r}; {suggest(str(precision), PRECISIONS)}"
        )
    threads = checked_threads(threads)
    opened, decoding = load_model(model), migrated_config(decoding, "decoding")
    chosen = fill(DecodingConfig, asdict(opened.config.decoding) | decoding)
    opened = replace(opened, config=replace(opened.config, decoding=chosen))
    resolver = Resolver(Engine(opened, precision, threads=threads))
    changes = tuple((key, getattr(chosen, key)) for key in sorted(decoding))
    resolver._reference = _Reference(
        str(opened.source), opened.fingerprint, precision, changes, threads
    )
    return resolver


class _Reference(NamedTuple):
    """All that a pickled resolver holds."""

    model: str
    fingerprint: str
    precision: str
    decoding: tuple[tuple[str, float], ...]
    threads: int | None = None


@lru_cache(maxsize=2)  # a pool sends the resolver again with each task
def _reopened(reference: _Reference) -> Engine:
    engine = load(
        reference.model,
        precision=reference.precision,
        threads=reference.threads,
        **dict(reference.decoding),
    )._engine
    if not engine.model.fingerprint.startswith(reference.fingerprint):
        raise ModelError(f"{reference.model} has changed since this resolver was loaded from it")
    return engine


class Resolver:
    """Finds the entities of texts, for any number of threads. Get one from `entcoref.load`."""

    _reference: _Reference | None = None
    _lanes: int | None = None

    def __init__(self, engine: Engine, lanes: int | None = None) -> None:
        self._engine, self._lanes = engine, lanes

    def __getstate__(self) -> dict[str, Any]:
        if self._reference is None:
            raise ModelError("only a resolver from entcoref.load can be pickled")
        return {"_reference": self._reference}

    @cached_property
    def _engine(self) -> Engine:
        """After unpickling. An error that came any sooner would leave a pool waiting for ever."""
        assert self._reference
        return _reopened(self._reference)

    @property
    def styles(self) -> tuple[str, ...]:
        """The annotation styles that this model can follow, each named for a corpus."""
        return self._engine.model.config.styles

    def __call__(
        self,
        text: str | Document,
        *,
        gold_mentions: bool = False,
        style: str | None = None,
        add_zeros: bool = False,
        cast: Rows | None = None,
    ) -> Document:
        """Resolve one text. The arguments are those of `pipe`."""
        resolved = self.pipe(
            [text], gold_mentions=gold_mentions, style=style, add_zeros=add_zeros, cast=cast
        )
        return next(resolved)

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        gold_mentions: bool = False,
        style: str | None = None,
        add_zeros: bool = False,
        progress: Callable[[int], object] | None = None,
        cast: Rows | None = None,
    ) -> Iterator[Document]:
        """Resolve many texts, lazily, in batches, and in their order.

        With `gold_mentions` the documents' own mentions are linked. `add_zeros` lets the model add
        empty nodes to a document that brings its own words, as it always may in raw text.
        `progress` is told of each further number of words that are done. `cast` lists the
        entities that are known already.
        """
        if isinstance(texts, str | Document):
            raise FormatError("pipe takes many texts; for one, call the resolver itself")
        if not isinstance(texts, Iterable) or isinstance(texts, bytes):
            raise FormatError(f"pipe takes many strings or Documents, not {type(texts).__name__}")
        if not (progress is None or callable(progress)):
            raise ConfigError(f"progress must be a function, not {progress!r}")
        refuse_if_forked()
        lanes = self._lanes or (1 if self._engine.encoder.platform == "cpu" else ACCELERATOR_LANES)
        model = self._engine.model
        model.config.style_index(style)  # a mistake is told now, and not at the first text
        check = LanguageCheck(model.config.language, model.config.languages)
        known = None if cast is None else cast_of(cast)
        readings = (
            Reading(self._engine, text, gold_mentions, add_zeros, check, known, style)
            for text in (_only(texts) if known and (known.pins or known.speeches) else texts)
        )
        return (
            document
            for cohort in _cohorts(readings, lanes)
            for document in self._read(cohort, lanes, progress or int)
        )

    def stream(
        self,
        *,
        resume: str | os.PathLike[str] | bytes | None = None,
        style: str | None = None,
        cast: Rows | None = None,
    ) -> Stream:
        """Start a stream, or go on with one: `resume` is its file, or what its `dumps` gave."""
        saved = None if resume is None else read_state(resume)
        known = None if cast is None else cast_of(cast)
        return Stream(self._engine_of(saved) if saved else self._engine, style, saved, known)

    def warm_up(self) -> None:
        """Compile now all that a stream can need, so that no turn has to wait for it."""
        warm_up(self._engine)

    def _engine_of(self, saved: SavedState) -> Engine:
        """A state that an older bundled model made goes on with that model."""
        ours, theirs = self._reference, pretrained.identify(saved.fingerprint)
        if not ours or not theirs or not pretrained.is_older(theirs, ours.model):
            return self._engine
        if theirs not in self._announced:
            self._announced.add(theirs)
            message = f"{saved.path} was made with {theirs}, so it goes on with those weights"
            licence = pretrained.MODELS[theirs].licence
            warn(f"{message} ({licence})")
        return _reopened(ours._replace(model=theirs, fingerprint=saved.fingerprint))

    @cached_property
    def _announced(self) -> set[str]:
        return set()

    def _read(
        self, cohort: Sequence[Reading], lanes: int, progress: Callable[[int], object]
    ) -> Iterator[Document]:
        lanes, by_size = lanes if len(cohort) > 1 else 1, sorted(cohort, key=lambda each: each.size)
        state = self._engine.initial_state(lanes, cohort[0].follower is not None)
        batches = [Batch(by_size[i : i + lanes], state) for i in range(0, len(cohort), lanes)]
        for reading, window, found, outcome in read_windows(self._engine, batches, lanes):
            reading.record(found, outcome)
            progress(len(window.starts))
        return (reading.finish() for reading in cohort)


def _only(texts: Iterable[str | Document]) -> list[str | Document]:
    first = list(islice(texts, 2))
    if len(first) > 1:
        raise FormatError(
            'a cast with "mentions" or "speaks" is for one text, since those are places in it'
        )
    return first


def _cohorts(readings: Iterable[Reading], lanes: int) -> Iterator[list[Reading]]:
    cohort, words = [], 0
    for reading in readings:
        cohort.append(reading)
        words += reading.size
        if len(cohort) >= max(COHORT_DOCUMENTS, 2 * lanes) or (words >= COHORT_WORDS * lanes):
            yield cohort
            cohort, words = [], 0
    if cohort:
        yield cohort
