"""The window loop, under both the resolver and the stream."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, Protocol, TypeVar

from jaxtyping import PyTree

from entcoref.discourse.reader import Outcome
from entcoref.encoder.windows import Window
from entcoref.inference.engine import Encoded, Engine, Found
from entcoref.inference.guidance import Guide
from entcoref.inference.language import Conventions
from entcoref.inference.withholding import Withholding
from entcoref.representation.mentions import Spans


class Text(Protocol):
    guide: Guide | None  # with `decoding.discourse` or a cast; it then holds the text's state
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
            started = engine.encode([windows[text] for text in busy], styles, lanes)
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
        if text.guide:
            text.guide.turn_to(encoded[text].window)
        return encoded[text], text.propose(encoded[text])

    def begun(batch: Batch[T]) -> Iterator[tuple[T, Found | None]]:
        jobs = [proposed(text) if text in encoded else None for text in batch.texts]
        jobs += [None] * (lanes - len(jobs))
        last = not batch.goes_on and ahead.keys().isdisjoint(batch.texts)
        guided = batch.texts[0].guide is not None
        batch.state, results = engine.decide(batch.state, jobs, last, guided)
        return zip(batch.texts, results, strict=False)

    decided = (begun(batch) for batch in batches if not encoded.keys().isdisjoint(batch.texts))
    # An accelerator is given all its work at once. On a CPU, the first to be encoded go first.
    for text, found in chain.from_iterable(decided if lanes == 1 else list(decided)):
        if found:
            window = encoded[text].window
            found, outcome = text.guide.decide(window, found) if text.guide else (found, None)
            threshold = engine.model.config.decoding.link_threshold
            yield text, window, text.withholding(found, threshold), outcome
