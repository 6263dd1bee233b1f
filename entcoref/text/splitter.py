"""Raw text to sentences and words, the same however the text is cut into chunks.

The text is read as runs of non-space characters. A sentence ends only between two runs, and its
runs are split into words once it is whole, when its language can be told.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any, NamedTuple

from entcoref.document import Word
from entcoref.errors import FormatError, StreamError
from entcoref.text import sentences, typesetting
from entcoref.text.languages import base_language, guess_language
from entcoref.text.layout.passages import Label, Passage
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.normal import INVISIBLE
from entcoref.text.sentences import Ending
from entcoref.text.words import split_sentence

MAX_WORDS = 200  # in a sentence; a longer one is cut
MAX_RUN = 100_000  # characters with no space; more are refused
MAX_GAP = 1_000  # characters of white space; more end the paragraph
MAX_SENTENCE = 20_000  # characters, after which a sentence is cut at the next space

_SPACE = r"\s\x00-\x1f\x7f-\x9f"
# Chinese and Japanese put no space after a full stop, so one of theirs ends a run too.
_INSIDE = f"[^{_SPACE}。！？]"
_STOP = "[。！？]{1,8}[」』）》”’]{0,8}"
_RUN = re.compile(f"[^{_SPACE}{INVISIBLE}。！？]{_INSIDE}*(?:{_STOP})?|{_STOP}")
_UNBROKEN = re.compile(f"{_INSIDE}+")
_LINE_END = r"(?:\r\n?+|[\n\x85\u2028])"
_BLANK_LINE = re.compile(rf"{_LINE_END}[^\r\n\x85\u2028]*+{_LINE_END}|\u2029")
_HYPHENS = "-\u2010\xad"
_DIVIDED = re.compile(rf"[\w\u0300-\u036f][{_HYPHENS}]\w")
_WRAP = re.compile(rf"[ \t]*{_LINE_END}[ \t]*")
_GAP = f"[{_SPACE}{INVISIBLE}]*+"
_PAGE_TURN = re.compile(
    f"(?P<before>{_GAP})(?P<number>[0-9]{{1,4}}+(?![^{_SPACE}]))?(?P<after>{_GAP})"
    f"(?P<run>[^{_SPACE}]{{0,20}})"
)
_CONJUNCTIONS = ("and", "or", "to", "et", "ou", "y", "o", "und", "oder", "и")  # pre- and post-war


class Segment(NamedTuple):
    """One sentence. Its words' offsets count code points from the start of the stream."""

    words: list[Word]
    text: str  # from the start of the first word to the end of the last
    new_paragraph: bool
    passage: Passage | None = None  # one that begins with it
    labels: tuple[Label, ...] = ()


class Splitter:
    """Takes text in chunks, and gives each sentence once the text after it shows that it ended."""

    def __init__(self, language: str | None = None) -> None:
        self.language = base_language(language)
        self._guess: str | None = None  # the last sentence's language, where none was given
        self._new_paragraph = True
        self._in_quotation = False  # whether the paragraph's sentences so far have left one open
        self._text = ""  # what has not been given out; `_offset` is its place in the stream
        self._offset = 0
        self._read = 0  # the end of the last run that was taken, in the stream
        self._open = 0  # the length so far of a run that may go on
        self._held: list[str] = []  # its latest chunks, which are not yet in `_text`
        self._runs: list[str] = []  # the sentence so far
        self._starts: list[int] = []
        self._ending: Ending | None = None  # set if the sentence may end after `_stop` runs
        self._stop = 0

    def feed(self, text: str) -> list[Segment]:
        """Add text. Raises `FormatError`, and takes none of it, if a run is past `MAX_RUN`."""
        if self._open and self._open + len(text) <= MAX_RUN and _UNBROKEN.fullmatch(text):
            self._held.append(text)  # so that a long run is not scanned again for each chunk
            self._open += len(text)
            return []
        return self._scan(text, final=False)

    def flush(self) -> list[Segment]:
        """End the current word and sentence here. More text may follow."""
        return self._scan("", final=True)

    def end_paragraph(self) -> list[Segment]:
        segments, self._new_paragraph = self.flush(), True
        return segments

    @property
    def offset(self) -> int:
        """Where the text begins that has not been given out."""
        return self._offset

    def check(self, text: str) -> None:
        """Raise the error that feeding this text would, and change nothing."""
        if self._open + len(text) > MAX_RUN:
            whole = "".join([self._text, *self._held, text])
            _check_runs(whole, self._read - self._offset, self._offset)

    def state(self) -> dict[str, Any]:
        """All that `from_state` needs to go on from here, in JSON's types."""
        return {
            "language": self.language,
            "guess": self._guess,
            "new_paragraph": self._new_paragraph,
            "in_quotation": self._in_quotation,
            "offset": self._offset,
            "text": "".join([self._text, *self._held]),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Splitter:
        """Go on where the splitter that gave `state` stopped."""
        match state:
            case {
                "language": str() | None as language,
                "guess": str() | None as guess,
                "new_paragraph": bool(new_paragraph),
                "offset": int(offset),
                "text": str(text),
            } if offset >= 0:
                splitter = cls(language)
                splitter._guess, splitter._new_paragraph = guess, new_paragraph
                splitter._in_quotation = bool(state.get("in_quotation"))
                splitter._offset = splitter._read = offset
                if not splitter.feed(text):  # undecided text decides nothing when read again
                    return splitter
        raise StreamError("the saved state of the text is damaged")

    def _scan(self, chunk: str, final: bool) -> list[Segment]:
        text, offset = "".join([self._text, *self._held, chunk]), self._offset
        at = self._read - offset
        _check_runs(text, at, offset)
        self._text, self._held, self._open = text, [], 0
        segments: list[Segment] = []
        unfinished = ""
        for found in _RUN.finditer(text, at):
            start, end = found.span()
            if start < at:  # a page number
                continue
            if start - at > 1 or text[at] in "\f\u2029":
                if (resumed := self._turn_page(at, start, final)) is None:
                    break
                if resumed == at:
                    segments += self._cross(text[at:start])
                elif (at := resumed) > start:
                    continue
            if end == len(text) and not final:
                unfinished = found[0]
                break
            self._take(found[0], offset + start, segments)
            at = end
        else:
            if self._turn_page(at, len(text), final) is not None:
                segments += self._cross(text[at:])
        if final:
            segments += self._give(len(self._runs))
        elif sentences.surely_starts_sentence(unfinished, self._ending):
            segments += self._give(self._stop)
        if _UNBROKEN.fullmatch(unfinished):
            self._open = len(unfinished)
        if not self._runs and self._new_paragraph:  # more white space can change nothing
            at = len(text) - len(unfinished)
        self._read = offset + at
        kept = self._starts[0] if self._runs else self._read
        self._offset, self._text = kept, text[kept - offset :]
        return segments

    def _turn_page(self, at: int, end: int, final: bool) -> int | None:
        """Where the sentence goes on, if the gap from `at` to `end` is the foot of a page.

        That is `at` if it is not, and None if only more text can tell.
        """
        text = self._text
        is_open = self._runs and self._ending in (None, Ending.ABBREVIATION)
        if not (is_open and _is_break(text[at:end]) and (turn := _PAGE_TURN.match(text, at))):
            return at
        before, number, after, run = turn.groups()
        if len(before + after) > MAX_GAP or "\u2029" in before + after:
            return at
        if run and not (_is_break(after) if number else "\f" in before):
            return at
        if turn.end() == len(text) and not final:
            return None
        return turn.start("run") if run and typesetting.runs_on(self._runs, run) else at

    def _cross(self, gap: str) -> list[Segment]:
        """End the paragraph, if this white space does."""
        if len(gap) <= MAX_GAP and not _BLANK_LINE.search(gap):
            return []
        segments = self._give(len(self._runs))
        self._new_paragraph = True
        return segments

    def _take(self, run: str, start: int, segments: list[Segment]) -> None:
        """Add a run, and put any sentence that it ends in `segments`."""
        runs = self._runs
        if self._ending:
            if not sentences.is_punctuation(run):
                if self._starts_sentence(run, self._ending):
                    segments += self._give(self._stop)
                self._ending = None
            elif run[0] in ",;:":
                self._ending = None
            elif self._stop == len(runs) and sentences.closes(run, runs, self._is_quoted):
                self._stop += 1
        runs.append(run)
        self._starts.append(start)
        may_end = sentences.may_end_sentence(run) and not self._ends_in_ordinal()
        if may_end and (
            ending := sentences.ending_of(run, len(runs) == 1, lambda: self._language_of(runs))
        ):
            self._ending, self._stop = ending, len(runs)
        if len(runs) >= MAX_WORDS or start + len(run) - self._starts[0] > MAX_SENTENCE:
            segments += self._give(len(runs))

    @property
    def _is_quoted(self) -> bool:
        return self._in_quotation and not self._new_paragraph

    def _starts_sentence(self, run: str, ending: Ending) -> bool:
        may_be_clipped = ending is not Ending.ABBREVIATION and ("'" in run[:3] or "’" in run[:3])
        if may_be_clipped and sentences.is_clipped(run, self._language_of(self._runs)):
            return True
        return sentences.starts_sentence(run, ending, self._runs[0])

    def _ends_in_ordinal(self) -> bool:
        if not sentences.may_be_ordinal(self._runs):
            return False
        language = self._language_of(self._runs)
        return self._runs[-2].lower() in listed("before_ordinals", language=language)

    def _language_of(self, runs: list[str]) -> str:
        return self.language or guess_language(runs, self._guess) or "en"

    def _give(self, count: int) -> list[Segment]:
        """Make a sentence of the first `count` runs."""
        runs, starts = self._runs[:count], self._starts[:count]
        del self._runs[:count], self._starts[:count]
        self._ending = None
        if not runs:
            return []
        self._in_quotation = sentences.leaves_open(runs, self._is_quoted)
        if not self.language:
            self._guess = guess_language(runs, self._guess)
        language = self.language or self._guess or "en"
        ends = "\n".join(runs)
        if any(f"{hyphen}\n" in ends for hyphen in _HYPHENS):
            runs, starts = self._unwrap(runs, starts, language)
        words = split_sentence(runs, starts, language)
        segments = []
        for part in _within_limit(words):
            text = self._text[part[0].start - self._offset : part[-1].end - self._offset]
            segments.append(Segment(part, text, self._new_paragraph))
            self._new_paragraph = False
        return segments

    def _unwrap(
        self, runs: list[str], starts: list[int], language: str
    ) -> tuple[list[str], list[int]]:
        """Join words that a line end divides. What is no part of the word becomes `\\n`."""
        joined, kept = runs[:1], starts[:1]
        for run, start in zip(runs[1:], starts[1:], strict=True):
            gap = self._text[kept[-1] + len(joined[-1]) - self._offset : start - self._offset]
            half, hyphen = joined[-1][:-1], joined[-1][-1]
            if (
                _DIVIDED.fullmatch(half[-1:] + hyphen + run[0])
                and (_WRAP.fullmatch(gap) or _is_break(gap))
                and run not in _CONJUNCTIONS
            ):
                if hyphen == "\xad" or not typesetting.is_own_hyphen(half, run, language):
                    hyphen = "\n"
                joined[-1] = half + hyphen + "\n" * len(gap) + run
            else:
                joined.append(run)
                kept.append(start)
        return joined, kept


def _is_break(gap: str) -> bool:
    return "\f" in gap or bool(_BLANK_LINE.search(gap))


def _check_runs(text: str, at: int, offset: int) -> None:
    if len(text) - at <= MAX_RUN:
        return
    for found in _RUN.finditer(text, at):
        if found.end() - found.start() > MAX_RUN:
            raise FormatError(
                f"more than {MAX_RUN:,} characters without a space, from character "
                f"{offset + found.start():,}: this is not running text; remove it or break it up"
            )


def _within_limit(words: list[Word]) -> Iterator[list[Word]]:
    """Cut a sentence of too many words into even parts."""
    first = 0
    while (left := len(words) - first) > MAX_WORDS:
        stop = first + ceil(left / ceil(left / MAX_WORDS))
        if words[stop].start < words[stop - 1].end:  # the two words of *du* stay together
            stop -= 1
        yield words[first:stop]
        first = stop
    yield words[first:]
