"""Cutting a document into passages that can be read alone."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from numbers import Integral
from typing import NamedTuple

from entcoref.document import Document, Entity
from entcoref.errors import ConfigError
from entcoref.rewriting.edit import Edit, edited
from entcoref.rewriting.headings import LONGEST, Heading, find_headings
from entcoref.rewriting.rewriter import Rewriter
from entcoref.rewriting.wording import NOUNS, Wording

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese, a character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_LINE_END = re.compile(r"[\r\n]\s*")
_SPACE = re.compile(r"\s")
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*[\r\n]")
_LONGEST_LEAD = 12  # pieces of headings in a row; more are an outline, which may be cut


@dataclass(frozen=True, slots=True)
class Chunk:
    """A passage that can be read alone. `text` is `Document.text[start:end]`, rewritten.

    `entities` are those that it names or describes. `headings` are the titles of the sections in
    which its text begins, outermost first.
    """

    start: int
    end: int
    text: str
    entities: tuple[Entity, ...] = field(compare=False, repr=False)
    headings: tuple[str, ...] = field(default=(), compare=False)


class _Piece(NamedTuple):
    """A sentence with the markup around it, or a line without prose."""

    start: int
    end: int
    sentences: Sequence[range]
    new_paragraph: bool


class Passages:
    """Makes the passages of one document, at cuts of its own or at those that it is given."""

    def __init__(self, document: Document, threshold: float, mode: str) -> None:
        self._text, self._rewriter = document.text, Rewriter(document, threshold, mode, {})
        self._wording = self._rewriter.wording
        self._listed, self._headings = _worth_listing(self._wording), find_headings(self._wording)

    def at(self, spans: Iterable[tuple[int, int]]) -> Iterator[Chunk]:
        """A passage for each span, which may begin or end inside a sentence or a word."""
        return (self._chunk(*span) for span in _checked(spans, len(self._text)))

    def of_length(self, max_words: int) -> Iterator[Chunk]:
        """All of the text once, with a new passage for each section."""
        if not _is_whole(max_words) or max_words < 1:
            raise ConfigError(f"max_words is a whole number, 1 or more, not {max_words!r}")
        for section, least in self._sections():
            sizes = [_size(self._text[each.start : each.end]) for each in section]
            first = 0
            while first < len(section):
                least = max(least, first + 1)
                stop, room = least, max_words - sum(sizes[first:least])
                while stop < len(section) and (room := room - sizes[stop]) >= 0:
                    stop += 1
                while True:  # names are longer than pronouns, so the passage may have to end sooner
                    stop = _best_cut(self._wording, section, least, stop)
                    chunk = self._chunk(section[first].start, section[stop - 1].end)
                    if (excess := _size(chunk.text) - max_words) <= 0 or stop == least:
                        break
                    while excess > 0 and stop > least:
                        stop -= 1
                        excess -= sizes[stop]
                yield chunk
                first = stop

    def _sections(self) -> Iterator[tuple[list[_Piece], int]]:
        """Each run of headings with its text, and how many pieces must stay together."""
        section: list[_Piece] = []
        lead = 0  # how many of its pieces are headings
        for piece in chain.from_iterable(map(self._parted, _pieces(self._wording))):
            heading = self._last_heading(piece.start)
            opens = heading and section and section[-1].start < heading.start
            if opens and (lead < len(section) or lead >= _LONGEST_LEAD):
                yield section, min(lead + 1, len(section))
                section, lead = [], 0
            section.append(piece)
            lead += bool(heading and piece.end <= heading.end)
        yield section, min(lead + 1, len(section))

    def _parted(self, piece: _Piece) -> list[_Piece]:
        """Cut at each heading: with no blank line above it, one can begin inside a sentence."""
        parts = []
        while (heading := self._last_heading(piece.end - 1)) and heading.start > piece.start:
            parts.append(_Piece(heading.start, piece.end, (), True))
            end = heading.start
            while self._text[end - 1].isspace():
                end -= 1
            piece = piece._replace(end=end)
        return [piece, *reversed(parts)]

    def _last_heading(self, offset: int) -> Heading | None:
        """The last that begins here or earlier."""
        count = bisect_right(self._headings, offset, key=lambda each: each.start)
        return self._headings[count - 1] if count else None

    def _path(self, start: int, end: int) -> tuple[str, ...]:
        """The titles over the first text of a passage that is no heading."""
        heading, at = self._last_heading(start), start
        while word := _WORD.search(self._text, at, end):
            heading = self._last_heading(word.start())
            if not heading or heading.end <= word.start():
                break
            at = heading.end
        return heading.path if heading else ()

    def _chunk(self, start: int, end: int) -> Chunk:
        sentences = _sentences_within(self._wording, start, end)
        edits = self._rewriter.edits(sentences, whole_turns=True)
        # The edits for an entity go together: *I lost my key* may not become *lost her key*.
        cut = {id(each.entity) for each in edits if each.start < start or each.end > end}
        edits = [each for each in edits if id(each.entity) not in cut]
        entities = _entities(self._wording, sentences, edits, self._listed)
        text = edited(self._text, edits, start, end)
        return Chunk(start, end, text, entities, self._path(start, end))


def _sentences_within(wording: Wording, start: int, end: int) -> list[range]:
    """Of each sentence, the words that lie wholly between two offsets."""
    first, stop = wording.index(start), bisect_right(wording.words, end, key=lambda word: word.end)
    numbers = range(wording.sentence_number(first), wording.sentence_number(stop - 1) + 1)
    whole = (wording.sentences[number] for number in numbers if first < stop)
    return [range(max(each.start, first), min(each.stop, stop)) for each in whole]


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _checked(spans: Iterable[tuple[int, int]], length: int) -> Iterator[tuple[int, int]]:
    if not isinstance(spans, Iterable):
        raise ConfigError(f"spans is a list of (start, end), not {spans!r}")
    for number, span in enumerate(spans):
        pair = tuple(span) if isinstance(span, Iterable) else ()
        if len(pair) != 2 or not all(map(_is_whole, pair)):
            raise ConfigError(f"spans[{number}] should be (start, end), not {span!r:.60}")
        start, end = map(int, pair)
        if not 0 <= start <= end <= length:
            raise ConfigError(
                f"spans[{number}] is ({start}, {end}), which is no part of a text of "
                f"{length:,} characters"
            )
        yield start, end


def _size(text: str) -> int:
    return len(_WORD.findall(text))


def _best_cut(wording: Wording, pieces: list[_Piece], least: int, stop: int) -> int:
    """The last end of a paragraph from `least` to `stop`, or else of a sentence."""
    if stop == len(pieces):
        return stop
    cuts = [at for at in range(stop, least - 1, -1) if not _leads_in(wording, pieces[at - 1])]
    return next((at for at in cuts if pieces[at].new_paragraph), cuts[0] if cuts else stop)


def _leads_in(wording: Wording, piece: _Piece) -> bool:
    """Whether this may be a heading, though not a clear one: it stays with what follows."""
    if not piece.new_paragraph or len(piece.sentences) != 1:
        return False
    [sentence], written = (
        piece.sentences,
        wording.document.text[piece.start : piece.end].strip("*_:"),
    )
    is_bare = written[:1].isalnum() and written[-1].isalnum() and len(sentence) <= LONGEST
    return is_bare and sentence.start not in wording.turn_labels


def _pieces(wording: Wording) -> Iterator[_Piece]:
    """All of the text but white space, in order."""
    text, words = wording.document.text, wording.words
    sentences: list[range] = []
    start, begins = 0, True
    for sentence in [*wording.sentences, None]:
        gap_start = words[sentences[-1][-1]].end if sentences else 0
        gap_end = words[sentence.start].start if sentence else len(text)
        if sentence and gap_end < gap_start:  # the two words of French *du*
            sentences.append(sentence)
            continue
        cuts = _cuts(text, gap_start, gap_end, bool(sentences), bool(sentence))
        for end in cuts:
            piece = text[start:end]
            if piece.strip():
                left, right = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
                begins &= text[left] != "|"  # a table stays whole if it can
                begins = begins or bool(_BLANK_LINE.search(text, start, left))
                yield _Piece(left, right, sentences, begins)
                start, sentences, begins = right, [], False
        if sentence:
            sentences, begins = [sentence], sentence.start in wording.paragraph_starts


def _cuts(text: str, start: int, end: int, follows: bool, precedes: bool) -> list[int]:
    """Where pieces end in what lies between two sentences: at each line end, or else at a space."""
    cuts = [found.start() for found in _LINE_END.finditer(text, start, end)]
    if not precedes:
        return [*cuts, end]
    if cuts or not follows:
        return cuts
    space = _SPACE.search(text, start, end)
    return [space.start() if space else end]


def _worth_listing(wording: Wording) -> set[int]:
    """The entities that have a name, or a noun and a second mention."""
    return {
        key
        for key, mentions in wording.chains.items()
        if any(each.form in (NOUNS if mentions[1:] else ("name",)) for each in mentions)
    }


def _entities(
    wording: Wording, sentences: list[range], edits: list[Edit], listed: set[int]
) -> tuple[Entity, ...]:
    """Those that the passage names, as it was written or as it is now."""
    nouns = (each for s in sentences for each in wording.references_in(s) if each.form in NOUNS)
    found = [(each.mention.start, each.entity) for each in nouns]
    found += [(edit.start, each) for edit in edits for each in (edit.entity, *edit.entity.members)]
    found.sort(key=lambda pair: pair[0])
    return tuple({id(each): each for _, each in found if id(each) in listed}.values())
