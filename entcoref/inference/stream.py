"""Resolving a text as it arrives, in memory that does not grow."""

import codecs
import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from entcoref.document import Word
from entcoref.encoder.windows import Backlog, Window, Windower
from entcoref.errors import FormatError, ModelError, StreamError
from entcoref.inference.engine import Engine
from entcoref.inference.proposals import propose
from entcoref.inference.state import read_state, write_state
from entcoref.model.ranking import NONE
from entcoref.text.segmenter import Passage, Segmenter


@dataclass(frozen=True, slots=True)
class MentionEvent:
    """A mention belongs to `entity`. Offsets count from the start of the whole stream."""

    event: ClassVar[str] = "mention"
    entity: int
    start: int
    end: int
    text: str
    score: float


@dataclass(frozen=True, slots=True)
class MergeEvent:
    """All mentions of `entity` so far belong to `into`, and its id is not used again."""

    event: ClassVar[str] = "merge"
    entity: int
    into: int


Event = MentionEvent | MergeEvent


class Stream:
    """Feed it text in any chunks, and it gives the events that each one decides."""

    def __init__(
        self, engine: Engine, style: str | None, resume: str | os.PathLike[str] | None
    ) -> None:
        model, memory = engine.model, engine.blank(1)
        if memory is None:
            name = model.config.model.architecture
            raise ModelError(f"{name} needs the whole text; only an entity model can stream")
        self._engine, self._memory = engine, memory
        self._style = model.config.style_index(style)
        self._segmenter = Segmenter(model.config.language)
        self._windower = Windower(model.pretrained.subwords, model.config.encoder)
        self._waiting: deque[Passage] = deque()  # the sentences that no window has ended yet
        self._spent = 0  # words of the first of them that an earlier window has taken
        self._speaker: str | None = None
        self._undecoded: tuple[bytes, int] | None = None
        self._closed = False
        self._fed = 0
        if resume is not None:
            self._restore(resume, style)

    @property
    def fed(self) -> int:
        """How many characters have been fed, before a resume too."""
        return self._fed

    def feed(self, text: str, speaker: str | None = None) -> list[Event]:
        """Read on. A change of speaker ends the sentence."""
        self._check_open()
        if not isinstance(text, str):
            raise FormatError(f"feed takes a string, not {type(text).__name__}")
        if not isinstance(speaker, str | None):
            raise FormatError(f"a speaker is a string, not {type(speaker).__name__}")
        events = []
        if speaker != self._speaker and text:
            Segmenter().feed(text)  # a refusal must come before anything has changed
            events = self._take(self._segmenter.flush())
            self._speaker = speaker
        events += self._take(self._segmenter.feed(text))
        self._fed += len(text)
        return events

    def feed_bytes(self, data: bytes, encoding: str = "utf-8-sig") -> list[Event]:
        """Like `feed`. Half a character waits for its other half, in a saved state too."""
        decoder = codecs.getincrementaldecoder(encoding)()
        if self._undecoded is not None:
            decoder.setstate(self._undecoded)
        try:
            text = decoder.decode(data)
        except UnicodeError as error:
            raise FormatError(
                f"cannot decode the input after character {self._fed}: {error}; "
                "name its encoding with --encoding"
            ) from None
        events = self.feed(text)
        self._undecoded = decoder.getstate()
        return events

    def flush(self) -> list[Event]:
        """Decide on all that was fed, as at the end of a turn. It stays the next words' context."""
        self._check_open()
        return self._take(self._segmenter.flush()) + self._decide(self._windower.flush())

    def close(self) -> list[Event]:
        """End the stream, and give its last events."""
        if self._undecoded and self._undecoded[0]:
            raise FormatError(f"the input ends inside a character, after character {self._fed}")
        events = [] if self._closed else self.flush()
        self._closed = True
        return events

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that is needed to go on, the undecided end of the text included."""
        self._check_open()
        undecoded = self._undecoded and (self._undecoded[0].hex(), self._undecoded[1])
        record = {
            "style": self._engine.model.config.styles[self._style],
            "segmenter": self._segmenter.state(),
            "backlog": asdict(self._windower.backlog),
            "waiting": [([word[:3] for word in each.words], each.text) for each in self._waiting],
            "spent": self._spent,
            "speaker": self._speaker,
            "undecoded": undecoded,
            "fed": self._fed,
        }
        write_state(path, self._engine.model, self._memory, record)

    def _restore(self, path: str | os.PathLike[str], style: str | None) -> None:
        model = self._engine.model
        self._memory, record = read_state(path, model, self._memory)
        if style not in (None, record["style"]):
            raise StreamError(f"{path} was made with the style {record['style']}, not {style}")
        self._style = model.config.style_index(record["style"])
        self._segmenter = Segmenter.from_state(record["segmenter"])
        self._windower.backlog = Backlog(**record["backlog"])
        for words, text in record["waiting"]:
            self._waiting.append(Passage([Word(*word) for word in words], text, False))
        self._spent, self._speaker, self._fed = record["spent"], record["speaker"], record["fed"]
        if record["undecoded"]:
            self._undecoded = bytes.fromhex(record["undecoded"][0]), record["undecoded"][1]

    def _check_open(self) -> None:
        if self._closed:
            raise StreamError("this stream is closed; start another with resolver.stream()")

    def _take(self, passages: Sequence[Passage]) -> list[Event]:
        events = []
        for passage in passages:
            self._waiting.append(passage)
            words = [word.text for word in passage.words]
            events += self._decide(self._windower.add(words, self._speaker))
        return events

    def _decide(self, windows: Sequence[Window]) -> list[Event]:
        return [event for window in windows for event in self._events(window)]

    def _events(self, window: Window) -> Iterator[Event]:
        (encoded,) = self._engine.encode([window], self._style, 1)
        spans = propose(self._engine.model, encoded.scores(), add_zeros=True)
        memory, (found,) = self._engine.decide(self._memory, [(encoded, spans)])
        assert memory and found and found.decision
        self._memory = memory
        words = [self._next_word() for _ in window.starts]
        columns: list[Any] = [found.first - window.first_word, found.last - window.first_word]
        columns += [found.zero, *found.decision[:2], found.decision.score * found.presence]
        for first, last, zero, entity, absorbed, score in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            if absorbed != NONE:
                yield MergeEvent(absorbed, entity)
            word, passage = words[first]
            start, end = word.start, word.start if zero else words[last][0].end
            origin = passage.words[0].start
            text = passage.text[start - origin : end - origin]
            yield MentionEvent(entity, start, end, text, round(score, 4))

    def _next_word(self) -> tuple[Word, Passage]:
        passage = self._waiting[0]
        word = passage.words[self._spent]
        self._spent += 1
        if self._spent == len(passage.words):
            self._waiting.popleft()
            self._spent = 0
        return word, passage
