"""Resolving a text as it arrives, in memory that does not grow."""

import codecs
import io
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import wraps
from itertools import starmap
from typing import Any, Concatenate, ParamSpec, TypeVar

import jax
import numpy as np
from jaxtyping import Array

from entcoref.architectures.base import NONE
from entcoref.discourse.cast import Cast, Role, cast_of
from entcoref.discourse.reader import Outcome
from entcoref.discourse.state import State, Voice
from entcoref.document import Word
from entcoref.encoder.windows import Backlog, Window, Windower
from entcoref.errors import EntcorefError, FormatError, ModelError, StreamError
from entcoref.formats.decoding import ADVICE
from entcoref.inference.engine import Encoded, Engine, Found
from entcoref.inference.guidance import Guide
from entcoref.inference.language import Conventions, LanguageCheck
from entcoref.inference.loop import Batch, read_windows
from entcoref.inference.proposals import propose
from entcoref.inference.withholding import Withholding
from entcoref.representation.mentions import KINDS, NUMBERS, TYPES, Spans
from entcoref.runtime.forks import refuse_if_forked
from entcoref.streaming.bookmark import Bookmark
from entcoref.streaming.events import Event, MentionEvent, MergeEvent, QuotationEvent
from entcoref.streaming.state import SavedState, dump_state, write_state
from entcoref.streaming.table import Form, KnownEntity, Table
from entcoref.streaming.topics import Conversation, Said
from entcoref.streaming.turns import Hearing, Turn
from entcoref.text.layout.passages import is_unknown
from entcoref.text.segmenter import Segmenter
from entcoref.text.splitter import Segment, Splitter

P = ParamSpec("P")
T = TypeVar("T")


class _Arrivals:
    """A stream's text, as the window loop reads it."""

    def __init__(self, engine: Engine, cast: Cast | None, style: str | None) -> None:
        self.conventions = Conventions(engine.model.config, style)
        self._model, self.windows = engine.model, deque[Window]()
        self.guide, self.withholding = Guide.if_needed(engine, cast), Withholding()

    def next_window(self) -> Window | None:
        return self.windows.popleft() if self.windows else None

    def propose(self, encoded: Encoded) -> Spans:
        scores = self.guide.pooled(encoded.scores()) if self.guide else encoded.scores()
        spans = propose(self._model, scores, add_zeros=True)
        return self.guide.with_known(spans, encoded.window) if self.guide else spans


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
        self._table, self._conversation = Table(), Conversation()
        self._heard: Hearing | None = None  # during a turn
        self._guide = self._text.guide
        self._memories = engine.memories(self._guide is not None)
        state = None if self._guide else self._memories.initial(1)
        self._batch = Batch([self._text], state, goes_on=True)
        self._segmenter = Segmenter(model.config.language)
        self._windower = Windower(model.pretrained.subwords, model.config.encoder)
        self._waiting: deque[Segment] = deque()  # the sentences that no window has ended yet
        self._spent = 0  # words of the first of them that an earlier window has taken
        self._speaker: str | None = None
        self._undecoded: tuple[bytes, int] | None = None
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
        return [self._known(entity) for entity in sorted(self._table)]

    @_alone
    def turn(self, text: str, speaker: str | None = None) -> Turn:
        """Read one whole turn of a conversation, and decide on it now."""
        self._check_input(text, speaker)
        Splitter().check(text)  # a refusal must come before anything has changed
        earlier = self.flush()
        if speaker is not None:  # a mail that their last turn showed has ended
            self._segmenter.restart(given=True)
        start = self._fed
        self._heard = heard = Hearing(text, start)
        try:
            events = self.feed(text, speaker) + self.flush()
        finally:
            self._heard = None
        self._holder.state = self._memories.rounded(self._holder.state)
        links = self._guide.links() if self._guide else {}
        known = [self._known(each, links) for each in self._table]
        language = self._engine.model.config.language or self._text.conventions.language
        document = heard.document({each.id: each.type for each in known}, language)
        candidates = filter(None, (self._table[each.id].candidate(each) for each in known))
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
        if not isinstance(data, bytes | bytearray | memoryview):
            raise FormatError(f"feed_bytes takes bytes, not {type(data).__name__}")
        decoder = codecs.getincrementaldecoder(text_codec(encoding))()
        if self._undecoded is not None:
            decoder.setstate(self._undecoded)
        try:
            text = decoder.decode(data)
            if "\0" in text:
                raise UnicodeError("it has a NUL character")
        except UnicodeError as error:
            raise FormatError(
                f"cannot decode the input after character {self._fed}: {error}; {ADVICE}"
            ) from None
        events = []
        for part in io.StringIO(text, newline="") if flush_lines else [text]:
            events += self.feed(part)
            if flush_lines and part.endswith(("\n", "\r")):
                events += self.flush()
        self._undecoded = decoder.getstate()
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
        events += _quotations(self._guide.discourse.finish() if self._guide else [])
        self._closed = True
        return events

    @_alone
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that is needed to go on, the undecided end of the text included."""
        write_state(path, self._engine.model, self._holder.state, self._record())

    @_alone
    def dumps(self) -> bytes:
        """What `save` writes, packed, for a database."""
        return dump_state(self._engine.model, self._holder.state, self._record())

    @property
    def _holder(self) -> Guide | Batch[_Arrivals]:
        return self._guide or self._batch

    def _record(self) -> dict[str, Any]:
        self._check_open()
        undecoded = self._undecoded and (self._undecoded[0].hex(), self._undecoded[1])
        return {
            "style": self._text.conventions.style,
            "language": self._text.conventions.language,
            "segmenter": self._segmenter.state(),
            "backlog": asdict(self._windower.backlog),
            "waiting": [([word[:3] for word in each.words], each.text) for each in self._waiting],
            "spent": self._spent,
            "speaker": self._speaker,
            "undecoded": undecoded,
            "fed": self._fed,
            "discourse": self._guide and self._guide.discourse.state.to_json(),
            "follows": self._engine.model.config.decoding.discourse,
            "bookmark": self.bookmark and asdict(self.bookmark),
            "cast": self._cast and [role._asdict() for role in self._cast.roles.values()],
            "withholding": asdict(self._text.withholding),
            "table": self._table.to_json(),
            "conversation": self._conversation.to_json(),
        }

    def _restore(self, saved: SavedState, style: str | None) -> None:
        model, path, record = self._engine.model, saved.path, saved.record
        state = saved.restored(model, self._holder.state)
        if record["follows"] != model.config.decoding.discourse:
            raise StreamError(
                f"{path} was made with discourse={record['follows']}; load the model so"
            )
        if self._guide and not record["discourse"]:
            raise StreamError(f"{path} was made without a cast, and this model cannot add one")
        if self._guide:
            self._guide.discourse.state = State.from_json(record["discourse"])
        self._holder.state = self._memories.placed(state)
        self._text.withholding = Withholding(**record["withholding"])
        self._table = Table.from_json(record["table"])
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
            self._waiting.append(Segment([Word(*word) for word in words], text, False))
        self._spent, self._speaker, self._fed = record["spent"], record["speaker"], record["fed"]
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
            self._waiting.append(segment)
            if self._heard:
                self._heard.add_sentence(segment)
            if self._guide:
                self._guide.discourse.add(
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
            self._check_language(" ".join(segment.text for segment in self._waiting))
        self._text.windows.extend(windows)
        decided = read_windows(self._engine, [self._batch], 1)
        return [event for each in decided for event in self._events(*each[1:])]

    def _events(self, window: Window, found: Found, outcome: Outcome | None) -> Iterator[Event]:
        assert found.decision
        yield from starmap(self._merged, outcome.merges if outcome else [])
        words = [self._next_word() for _ in window.starts]
        columns = [each - window.first_word for each in (found.first, found.last, found.head)]
        columns += [found.zero, *found.decision[:2], found.decision.score * found.presence]
        links = self._guide.links() if self._guide else {}
        for first, last, head, zero, entity, absorbed, score, kind, number, type in zip(
            *(column.tolist() for column in (*columns, *found.traits)), strict=True
        ):
            if absorbed != NONE:
                yield self._merged(absorbed, entity)
            if entity == NONE:
                continue
            word, segment = words[first]
            start, end = word.start, word.start if zero else words[last][0].end
            origin = segment.words[0].start
            text, score = segment.text[start - origin : end - origin], round(score, 4)
            form = Form(" ".join(text.split()), KINDS[kind], NUMBERS[number], score)
            if self._heard and not zero:
                self._heard.add_mention(entity, word, words[last][0], words[head][0], form)
            self._table.add(entity, replace(form), TYPES[type], window.language)
            known = self._known(entity, links)
            yield MentionEvent(
                entity, start, end, text, score, known.name, known.type, form.kind, known.link
            )
        yield from _quotations(outcome.quotations if outcome else [])
        self._forget()

    def _merged(self, gone: int, into: int) -> MergeEvent:
        self._table.merge(gone, into)
        if self._heard:
            self._heard.merge(gone, into)
        return MergeEvent(gone, into)

    def _known(self, entity: int, links: Mapping[int, Role] | None = None) -> KnownEntity:
        """A cast's name goes before the text's, and that before a speaker's label."""
        row, name = self._table[entity], self._table[entity].name
        if self._guide and not name:
            labels = self._guide.discourse.state.labels
            own = (label for label in labels if labels[label] == entity)
            name = next((label for label in own if not is_unknown(label)), None)
        links = self._guide.links() if self._guide and links is None else links or {}
        role = links.get(entity)
        name = role.names[0] if role and role.names else name
        gender = (role and role.gender) or row.gender
        return KnownEntity(entity, name, row.type, gender, row.count, role.id if role else None)

    def _forget(self) -> None:
        """Drop the entities that have left the memory, unless a name can bring them back."""
        model = self._engine.model
        linker: Any = model.network.linker
        held = linker.held(jax.tree.map(_first_lane, self._holder.state))
        kept = {*(list(self._table)[-model.config.decoding.slots :] if held is None else held)}
        if self._guide:
            state = self._guide.discourse.state
            kept.update(state.people.named(len(state.people)), state.roles.values())
            kept.update(state.labels.values())
        self._table.keep(kept)

    def _next_word(self) -> tuple[Word, Segment]:
        segment = self._waiting[0]
        word = segment.words[self._spent]
        self._spent += 1
        if self._spent == len(segment.words):
            self._waiting.popleft()
            self._spent = 0
        return word, segment


def _first_lane(array: Array) -> np.ndarray:
    return np.asarray(array)[0]


def _quotations(voices: Sequence[Voice]) -> list[Event]:
    return [
        QuotationEvent(v.start, v.end, v.speaker, v.addressee, round(v.score, 4)) for v in voices
    ]


def text_codec(encoding: str) -> str:
    try:
        b" ".decode(encoding, "ignore")  # refuses codecs such as hex
    except (LookupError, TypeError):
        raise FormatError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name
