"""Resolving a text as it arrives, in memory that does not grow."""

import io
import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import jax
import numpy as np

from entcoref.cues.cast import Cast, cast_of
from entcoref.cues.context import Context
from entcoref.document import Word
from entcoref.encoder.windows import Backlog, Window, Windower
from entcoref.errors import EntcorefError, FormatError, ModelError, StreamError
from entcoref.inference import states
from entcoref.inference.encoding import Encoded
from entcoref.inference.engine import Engine
from entcoref.inference.follower import Follower
from entcoref.inference.identities import Identities
from entcoref.inference.language import Conventions, LanguageCheck
from entcoref.inference.loop import Batch, read_windows
from entcoref.inference.proposals import propose
from entcoref.inference.reporting import Reporter, quotation_events
from entcoref.inference.withholding import Withholding
from entcoref.model.network import with_arrays
from entcoref.representation.mentions import Spans
from entcoref.runtime.forks import refuse_if_forked
from entcoref.streaming.bookmark import Bookmark
from entcoref.streaming.decoding import Undecoded, decoded
from entcoref.streaming.events import Event, MentionEvent, MergeEvent, QuotationEvent
from entcoref.streaming.state import SavedState, dump_state, write_state
from entcoref.streaming.table import KnownEntity, Table
from entcoref.streaming.topics import Conversation, Said
from entcoref.streaming.turns import Hearing, Turn
from entcoref.text.segmenter import Segmenter
from entcoref.text.splitter import Segment, Splitter

__all__ = ["MentionEvent", "MergeEvent", "QuotationEvent", "Stream"]
P = ParamSpec("P")
T = TypeVar("T")


class _Arrivals:
    """A stream's text, as the window loop reads it."""

    def __init__(self, engine: Engine, cast: Cast | None, style: str | None) -> None:
        self.conventions = Conventions(engine.model.config, style)
        self._model, self.windows = engine.model, deque[Window]()
        self.follower, self.withholding = Follower.if_needed(engine.model, cast), Withholding()

    def next_window(self) -> Window | None:
        return self.windows.popleft() if self.windows else None

    def propose(self, encoded: Encoded) -> Spans:
        scores = self.follower.pooled(encoded.scores()) if self.follower else encoded.scores()
        spans = propose(self._model, scores, add_zeros=True)
        return self.follower.with_known(spans, encoded.window) if self.follower else spans


def _alone(method: Callable[Concatenate["Stream", P], T]) -> Callable[Concatenate["Stream", P], T]:
    """A stream has one caller at a time, and is of no use after a call that was broken off."""

    @wraps(method)
    def guarded(self: "Stream", /, *arguments: P.args, **keywords: P.kwargs) -> T:
        refuse_if_forked()
        if not self._busy.acquire(blocking=False):
            raise StreamError("another thread is using this stream; give each thread its own")
        try:
            if self._torn:
                raise StreamError("a call to this stream was interrupted; resume its last state")
            return method(self, *arguments, **keywords)
        except BaseException as error:
            self._torn |= not isinstance(error, EntcorefError | OSError)
            raise
        finally:
            self._busy.release()

    return guarded


class Stream:
    """Feed it text in any chunks, and it gives the events that each one decides."""

    def __init__(
        self, engine: Engine, style: str | None, resume: SavedState | None, cast: Cast | None = None
    ) -> None:
        model = engine.model
        if not model.network.linker.incremental:
            name = model.config.model.architecture
            raise ModelError(f"{name} needs the whole text; only an incremental one can stream")
        if resume and not cast and resume.record["cast"] is not None:
            cast = cast_of(resume.record["cast"])
        self._engine, self._text, self._cast = engine, _Arrivals(engine, cast, style), cast
        self._follower, self._conversation = self._text.follower, Conversation()
        self._reporter = Reporter(self._follower)
        state = engine.initial_state(1, self._follower is not None)
        self._batch = Batch([self._text], state, goes_on=True)
        self._segmenter = Segmenter(model.config.language)
        self._windower = Windower(model.pretrained.subwords, model.config.encoder)
        self._speaker: str | None = None
        self._undecoded: Undecoded | None = None
        self._closed = False
        self._fed = 0
        self._busy = threading.RLock()
        self._torn = False
        self._check_language = LanguageCheck(model.config.language)
        self.bookmark: Bookmark | None = None  # the command's; not public
        if resume is not None:
            self._restore(resume, style)

    @property
    def fed(self) -> int:
        """How many characters have been fed, before a resume too."""
        return self._fed

    @property
    @_alone
    def entities(self) -> list[KnownEntity]:
        """Those that a mention can still go to, in the order in which they were first met."""
        return self._reporter.entities(sorted(self._reporter.table))

    @_alone
    def turn(self, text: str, speaker: str | None = None) -> Turn:
        """Read one whole turn of a conversation, and decide on it now."""
        self._check_input(text, speaker)
        Splitter().check(text)  # a refusal must come before anything has changed
        earlier = self.flush()
        if speaker is not None:  # a mail that their last turn showed has ended
            self._segmenter.restart(given=True)
        start = self._fed
        self._reporter.heard = heard = Hearing(text, start)
        try:
            events = self.feed(text, speaker) + self.flush()
        finally:
            self._reporter.heard = None
        self._batch.state = states.rounded(self._batch.state)
        table = self._reporter.table
        known = self._reporter.entities(table)
        language = self._engine.model.config.language or self._text.conventions.language
        document = heard.document({each.id: each.type for each in known}, language)
        candidates = filter(None, (table[each.id].candidate(each) for each in known))
        merges = [(e.entity, e.into) for e in earlier + events if isinstance(e, MergeEvent)]
        said = Said(document, speaker, list(candidates), merges)
        document, labels, topic, _ = self._conversation.hear(said)
        return Turn(text, start, earlier + events, topic, document, labels, said)

    @_alone
    def feed(self, text: str, speaker: str | None = None) -> list[Event]:
        """Read on. A change of speaker ends the sentence."""
        self._check_input(text, speaker)
        events = []
        if speaker != self._speaker and text:
            Splitter().check(text)  # a refusal must come before anything has changed
            events = self._take(self._segmenter.restart(given=speaker is not None))
            self._speaker = speaker
        events += self._take(self._segmenter.feed(text))
        self._fed += len(text)
        return events

    @_alone
    def feed_bytes(
        self, data: bytes, encoding: str = "utf-8-sig", *, flush_lines: bool = False
    ) -> list[Event]:
        """Like `feed`. Half a character waits for its other half, in a saved state too."""
        text, undecoded = decoded(data, encoding, self._undecoded, self._fed)
        events = []
        for part in io.StringIO(text, newline="") if flush_lines else [text]:
            events += self.feed(part)
            if flush_lines and part.endswith(("\n", "\r")):
                events += self.flush()
        self._undecoded = undecoded
        return events

    @_alone
    def flush(self) -> list[Event]:
        """Decide on all that was fed, as at the end of a turn. It stays the next words' context."""
        self._check_open()
        return self._take(self._segmenter.flush()) + self._decide(self._windower.flush())

    @_alone
    def close(self) -> list[Event]:
        """End the stream, and give its last events."""
        if self._undecoded and self._undecoded[0]:
            raise FormatError(f"the input ends inside a character, after character {self._fed}")
        events = [] if self._closed else self.flush()
        events += quotation_events(self._follower.finish() if self._follower else [])
        self._closed = True
        return events

    @_alone
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that is needed to go on, the undecided end of the text included."""
        write_state(path, self._engine.model, self._batch.state, self._record())

    @_alone
    def dumps(self) -> bytes:
        """What `save` writes, packed, for a database."""
        return dump_state(self._engine.model, self._batch.state, self._record())

    def _record(self) -> dict[str, Any]:
        self._check_open()
        undecoded = self._undecoded and (self._undecoded[0].hex(), self._undecoded[1])
        return {
            "style": self._text.conventions.style,
            "language": self._text.conventions.language,
            "segmenter": self._segmenter.state(),
            "backlog": asdict(self._windower.backlog),
            "waiting": [
                ([word[:3] for word in each.words], each.text) for each in self._reporter.waiting
            ],
            "spent": self._reporter.spent,
            "speaker": self._speaker,
            "undecoded": undecoded,
            "fed": self._fed,
            "cues": self._follower and self._follower.context.to_json(),
            "identities": self._follower and self._follower.identities.to_json(),
            "follows": self._engine.model.config.decoding.discourse,
            "bookmark": self.bookmark and asdict(self.bookmark),
            "cast": self._cast and [role._asdict() for role in self._cast.roles.values()],
            "withholding": asdict(self._text.withholding),
            "table": self._reporter.table.to_json(),
            "conversation": self._conversation.to_json(),
        }

    def _restore(self, saved: SavedState, style: str | None) -> None:
        model, path, record = self._engine.model, saved.path, saved.record
        saved.check_model(model)
        if record["follows"] != model.config.decoding.discourse:
            raise StreamError(
                f"{path} was made with discourse={record['follows']}; load the model so"
            )
        if self._follower and not record["cues"]:
            raise StreamError(f"{path} was made without a cast, and this model cannot add one")
        if self._follower:
            self._follower.context = Context.from_json(record["cues"])
            self._follower.identities = Identities.from_json(record["identities"])
        self._batch.state = states.placed(
            with_arrays(self._batch.state, saved.arrays), self._batch.state
        )
        self._text.withholding = Withholding(**record["withholding"])
        self._reporter.table = Table.from_json(record["table"])
        self._conversation = Conversation.from_json(record["conversation"])
        self.bookmark = record["bookmark"] and Bookmark(**record["bookmark"])
        if style not in (None, record["style"]):
            made = f"the style {record['style']}" if record["style"] else "its language's style"
            raise StreamError(f"{path} was made with {made}, not {style}")
        conventions = self._text.conventions = Conventions(model.config, record["style"])
        conventions.language = conventions.language or record["language"]
        self._segmenter = Segmenter.from_state(record["segmenter"])
        self._windower.backlog = Backlog(**record["backlog"])
        for words, text in record["waiting"]:
            self._reporter.waiting.append(Segment([Word(*word) for word in words], text, False))
        self._reporter.spent = record["spent"]
        self._speaker, self._fed = record["speaker"], record["fed"]
        if record["undecoded"]:
            self._undecoded = bytes.fromhex(record["undecoded"][0]), record["undecoded"][1]

    def _check_open(self) -> None:
        if self._closed:
            raise StreamError("this stream is closed; start another with resolver.stream()")

    def _check_input(self, text: str, speaker: str | None) -> None:
        self._check_open()
        if not isinstance(text, str):
            raise FormatError(f"feed takes a string, not {type(text).__name__}")
        if not isinstance(speaker, str | None):
            raise FormatError(f"a speaker is a string, not {type(speaker).__name__}")

    def _take(self, segments: Sequence[Segment]) -> list[Event]:
        events = []
        for segment in segments:
            self._reporter.waiting.append(segment)
            if self._reporter.heard:
                self._reporter.heard.add_sentence(segment)
            if self._follower:
                self._follower.add(
                    segment.words,
                    segment.new_paragraph,
                    self._speaker,
                    segment.passage,
                    segment.labels,
                )
            words = [word.text for word in segment.words]
            events += self._decide(self._windower.add(words, self._speaker))
        return events

    def _decide(self, windows: Sequence[Window]) -> list[Event]:
        if windows and self._engine.model.config.language:
            self._check_language(" ".join(segment.text for segment in self._reporter.waiting))
        self._text.windows.extend(windows)
        decided = read_windows(self._engine, [self._batch], 1)
        events: list[Event] = []
        for _, window, found, outcome in decided:
            events += self._reporter.events(window, found, outcome)
            self._forget()
        return events

    def _forget(self) -> None:
        """Drop the entities that have left the memory, but for a cast's and the layout's."""
        model, table = self._engine.model, self._reporter.table
        linker: Any = model.network.linker
        held = linker.held(jax.tree.map(lambda array: np.asarray(array)[0], self._batch.state))
        kept = {*(list(table)[-model.config.decoding.slots :] if held is None else held)}
        table.keep(self._follower.identities.keep(kept) if self._follower else kept)
