"""The window loop, under both the resolver and the stream."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, Protocol, TypeVar

from jaxtyping import PyTree

from entcoref.encoder.windows import Window
from entcoref.inference.deciding import Found
from entcoref.inference.encoding import Encoded
from entcoref.inference.engine import Engine
from entcoref.inference.follower import Follower, Prepared
from entcoref.inference.identities import Outcome
from entcoref.inference.language import Conventions
from entcoref.inference.withholding import Withholding
from entcoref.representation.mentions import Spans


class Text(Protocol):
    follower: Follower | None  # with `decoding.discourse` or a cast
    withholding: Withholding
    conventions: Conventions

    def next_window(self) -> Window | None: ...

    def propose(self, encoded: Encoded) -> Spans: ...


T = TypeVar("T", bound=Text)


@dataclass
class Batch(Generic[T]):
    """Texts that are read side by side, a lane each, and their architecture's state."""

    texts: Sequence[T]
    state: PyTree
    goes_on: bool = False  # whether more text may follow, so that the last state is needed


def read_windows(
    engine: Engine, batches: Sequence[Batch[T]], lanes: int
) -> Iterator[tuple[T, Window, Found, Outcome | None]]:
    """Take all texts forward by one window at a time, and give what was decided in each."""
    encoded: dict[T, Encoded] = {}
    ahead = _begin(engine, batches, lanes, None)
    try:
        while encoded := ahead:
            ahead = _begin(engine, batches, lanes, encoded)  # to be encoded while we decide
            yield from _decide(engine, batches, lanes, encoded, ahead)
    finally:  # after an interrupt, the program need not wait for them
        for each in *encoded.values(), *ahead.values():
            each.batch.cancel()


def _begin(
    engine: Engine, batches: Sequence[Batch[T]], lanes: int, among: Container[T] | None
) -> dict[T, Encoded]:
    """Start encoding the next window of each text that has one."""
    texts = [text for batch in batches for text in batch.texts if among is None or text in among]
    windows = {
        text: text.conventions.with_language(window)
        for text in texts
        if (window := text.next_window())
    }
    encoded: dict[T, Encoded] = {}
    for together in [texts] if lanes == 1 else [batch.texts for batch in batches]:
        if busy := [text for text in together if text in windows]:
            styles = [text.conventions.style_index(windows[text]) for text in busy]
            started = engine.encoder.encode([windows[text] for text in busy], styles, lanes)
            encoded.update(zip(busy, started, strict=True))
    return encoded


def _decide(
    engine: Engine,
    batches: Sequence[Batch[T]],
    lanes: int,
    encoded: dict[T, Encoded],
    ahead: dict[T, Encoded],
) -> Iterator[tuple[T, Window, Found, Outcome | None]]:
    def proposed(text: T) -> tuple[Encoded, Spans]:
        if text.follower:
            text.follower.turn_to(encoded[text].window)
        return encoded[text], text.propose(encoded[text])

    def begun(batch: Batch[T]) -> Iterator[tuple[T, Found, Outcome | None]]:
        """Hand the batch's windows to the device. Only the iterator waits for the decisions."""
        jobs = [proposed(text) if text in encoded else None for text in batch.texts]
        jobs += [None] * (lanes - len(jobs))
        last = not batch.goes_on and ahead.keys().isdisjoint(batch.texts)
        if not batch.texts[0].follower:
            batch.state, found = engine.decide(batch.state, jobs, last)
            pairs = zip(batch.texts, found, strict=False)
            return ((text, each, None) for text, each in pairs if each)
        rows: list[Prepared | None] = [None] * lanes
        for lane, (text, each) in enumerate(zip(batch.texts, engine.describe(jobs), strict=False)):
            if each and text.follower:
                window = encoded[text].window
                rows[lane] = text.follower.prepare(each, window.first_word, len(window.starts))
        batch.state, decisions = engine.follow(batch.state, rows, last)
        return (
            (text, *text.follower.conclude(row, decision))
            for text, row, decision in zip(batch.texts, rows, decisions, strict=False)
            if row and text.follower
        )

    decided = (begun(batch) for batch in batches if not encoded.keys().isdisjoint(batch.texts))
    threshold = engine.model.config.decoding.link_threshold
    # An accelerator is given all its work at once. On a CPU, the first to be encoded go first.
    for text, found, outcome in chain.from_iterable(decided if lanes == 1 else list(decided)):
        yield text, encoded[text].window, text.withholding(found, threshold), outcome
