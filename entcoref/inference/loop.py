"""The window loop, under both the resolver and the stream."""

from collections.abc import Iterator, Sequence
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
    texts = [text for batch in batches for text in batch.texts]
    windows = {text: window for text in texts if (window := text.next_window())}
    while windows:
        encoded: dict[T, Encoded] = {}
        for together in [texts] if lanes == 1 else [batch.texts for batch in batches]:
            if busy := [text for text in together if text in windows]:
                schemes = [text.conventions.scheme(windows[text]) for text in busy]
                started = engine.encode([windows[text] for text in busy], schemes, lanes)
                encoded.update(zip(busy, started, strict=True))
        # While the device encodes these windows, the host prepares the next.
        windows = {text: window for text in windows if (window := text.next_window())}
        decided = []
        for batch in batches:
            jobs = [
                (encoded[t], t.propose(encoded[t])) if t in encoded else None for t in batch.texts
            ]
            if any(jobs):
                jobs += [None] * (lanes - len(jobs))
                last = not batch.goes_on and windows.keys().isdisjoint(batch.texts)
                guided = batch.texts[0].guide is not None
                batch.state, results = engine.decide(batch.state, jobs, last, guided)
                decided.append(zip(batch.texts, results, strict=False))
        for text, found in chain(*decided):
            if found:
                window = encoded[text].window
                found, outcome = text.guide.decide(window, found) if text.guide else (found, None)
                threshold = engine.model.config.decoding.link_threshold
                yield text, window, text.withholding(found, threshold), outcome
