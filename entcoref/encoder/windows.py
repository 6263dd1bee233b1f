"""Sentences into windows, and windows into the rows of a batch. The text alone decides a window."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Int

from entcoref.document import Document
from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.subwords import Subwords, key_of

LONGEST_SPEAKER = 8  # subwords of a speaker's name that the encoder reads
Column = Int[Any, "*rows subwords"]  # from NumPy or from JAX


class Rows(NamedTuple):
    """Integers for each subword. Those from `last` on describe the word that starts there."""

    ids: Column
    positions: Column
    segment: Column  # which window of its row; 0 is padding
    style: Column
    case: Column
    last: Column  # how many subwords further on the word ends
    key: Column  # 0 where no word starts
    word: Column  # counted from the start of the document, like `sentence`
    sentence: Column
    speaker: Column  # 0 if unknown


class Window(NamedTuple):
    """Whole sentences, after the end of the window before them as context."""

    table: np.ndarray  # [fields of Rows, subwords]
    starts: np.ndarray  # the first subword of each word
    first_word: int
    words: tuple[str, ...] = ()
    language: str | None = None

    @property
    def length(self) -> int:
        return self.table.shape[1]

    @property
    def stop_word(self) -> int:
        return self.first_word + len(self.starts)


@dataclass
class Backlog:
    """All that a `Windower` remembers. It is bounded, and JSON can hold it."""

    lines: list[tuple[list[str], str | None, int]] = field(default_factory=list)
    used: int = 0
    context: list[int] = field(default_factory=list)
    words: int = 0
    sentences: int = 0


class Windower:
    """Takes sentences, and gives out each window once the next sentence does not fit into it."""

    def __init__(
        self, subwords: Subwords, config: EncoderConfig, backlog: Backlog | None = None
    ) -> None:
        self._subwords = subwords
        self._config = config
        self.backlog = backlog or Backlog()

    def add(self, words: Sequence[str], speaker: str | None = None) -> list[Window]:
        """Add one sentence. One that is longer than a window is cut between words."""
        backlog, windows = self.backlog, []
        sizes = [len(spelling.ids) for spelling in map(self._subwords.spell, words)]
        label = len(self._label(speaker))
        while words:
            same_turn = backlog.lines and backlog.lines[-1][1] == speaker
            cost, count = sum(sizes) + (0 if same_turn else label), len(words)
            room = self._config.window - 2 - min(len(backlog.context), self._config.context)
            if backlog.used + cost > room:
                if backlog.lines:
                    windows += self.flush()
                    continue
                count = int(np.searchsorted(np.cumsum(sizes), room - label, side="right"))
                cost = room
            backlog.lines.append((list(words[:count]), speaker, backlog.sentences))
            backlog.used += cost
            words, sizes = words[count:], sizes[count:]
        backlog.sentences += 1
        return windows

    def flush(self) -> list[Window]:
        """End the window now. The next one still has its end as context."""
        backlog = self.backlog
        if not backlog.lines:
            return []
        # Room that whole sentences leave over goes to context, which would otherwise be padding.
        kept = min(len(backlog.context), self._config.window - 2 - backlog.used)
        ids = [self._subwords.opening, *backlog.context[len(backlog.context) - kept :]]
        spellings, runs, previous = [], [], None
        for words, speaker, sentence in backlog.lines:
            if speaker != previous:
                ids += self._label(speaker)
            previous = speaker
            line = list(map(self._subwords.spell, words))
            runs.append((len(line), len(ids), sentence, key_of(speaker) if speaker else 0))
            ids += chain.from_iterable([spelling.ids for spelling in line])
            spellings += line
        history = ids[1:]
        ids.append(self._subwords.closing)

        pieces, keys, cases = zip(*spellings, strict=True)
        sizes = np.fromiter(map(len, pieces), np.int32)
        counts, origins, sentences, speakers = np.array(runs).T
        before = np.cumsum(sizes) - sizes
        starts = before + np.repeat(origins - before[np.cumsum(counts) - counts], counts)
        table = np.zeros((len(Rows._fields), len(ids)), np.int32)
        rows = Rows(*table)
        rows.ids[:], rows.positions[:] = ids, np.arange(len(ids))
        rows.case[starts], rows.last[starts], rows.key[starts] = cases, sizes - 1, keys
        rows.word[starts] = backlog.words + np.arange(len(starts))
        rows.sentence[starts] = np.repeat(sentences, counts)
        rows.speaker[starts] = np.repeat(speakers, counts)

        window = Window(
            table, starts, backlog.words, tuple(w for line in backlog.lines for w in line[0])
        )
        backlog.context = history[max(0, len(history) - 3 * self._config.context) :]
        backlog.lines, backlog.used, backlog.words = [], 0, window.stop_word
        return [window]

    def _label(self, speaker: str | None) -> list[int]:
        """A turn opens as in a play, with a name and a colon, so that *I* can meet the name."""
        if not speaker:
            return []
        names = speaker.replace("_", " ").split()[:LONGEST_SPEAKER]
        ids = [each for name in names for each in self._subwords.spell(name).ids]
        return ids[:LONGEST_SPEAKER] + list(self._subwords.spell(":").ids)


def windows_of(document: Document, subwords: Subwords, config: EncoderConfig) -> Iterator[Window]:
    """The windows of a document that has words. The encoder never sees an empty node."""
    windower = Windower(subwords, config)
    for sentence in document.sentences:
        words = document.words[sentence.first : sentence.stop]
        yield from windower.add([word.text for word in words if not word.empty], sentence.speaker)
    yield from windower.flush()


class Place(NamedTuple):
    row: int
    offset: int


def pack(lengths: Iterable[int], length: int, used: list[int]) -> list[Place]:
    """Put each window into the first row with room for it. `used` is each row's fill, and grows."""
    places = []
    for size in lengths:
        row = next((i for i, fill in enumerate(used) if fill + size <= length), len(used))
        if row == len(used):
            used.append(0)
        places.append(Place(row, used[row]))
        used[row] += size
    return places


def lay_out(placed: Iterable[tuple[Window, Place, int]], rows: int, length: int) -> Rows:
    """The batch that holds these windows, each at its place and with its style."""
    table = np.zeros((len(Rows._fields), rows, length), np.int32)
    batch = Rows(*table)
    for segment, (window, (row, offset), style) in enumerate(placed, 1):
        stretch = slice(offset, offset + window.length)
        table[:, row, stretch] = window.table
        batch.segment[row, stretch], batch.style[row, stretch] = segment, style
    return batch
