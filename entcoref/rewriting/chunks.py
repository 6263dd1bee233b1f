"""Cutting a document into passages that can be read alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import NamedTuple

from entcoref.document import Document, Entity
from entcoref.errors import ConfigError
from entcoref.rewriting.edit import Edit, edited
from entcoref.rewriting.rewriter import Rewriter
from entcoref.rewriting.wording import NOUNS, Wording

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese, a character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_LINE_END = re.compile(r"[\r\n]\s*")
_SPACE = re.compile(r"\s")
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*[\r\n]")
_LONGEST_HEADING = 12  # words


@dataclass(frozen=True, slots=True)
class Chunk:
    """`text` is `Document.text[start:end]`, rewritten."""

    start: int
    end: int
    text: str
    entities: tuple[Entity, ...] = field(compare=False, repr=False)


class _Piece(NamedTuple):
    """A sentence with the markup around it, or a line without prose."""

    start: int
    end: int
    sentences: Sequence[range]
    new_paragraph: bool


def chunks(document: Document, max_words: int, threshold: float, mode: str) -> Iterator[Chunk]:
    if not isinstance(max_words, Integral) or isinstance(max_words, bool) or max_words < 1:
        raise ConfigError(f"max_words is a whole number, 1 or more, not {max_words!r}")
    rewriter, text = Rewriter(document, threshold, mode, {}), document.text
    wording = rewriter.wording
    pieces, listed = list(_pieces(wording)), _worth_listing(wording)
    sizes = [_size(text[each.start : each.end]) for each in pieces]
    first = 0
    while first < len(pieces):
        stop, room = first + 1, max_words - sizes[first]
        while stop < len(pieces) and (room := room - sizes[stop]) >= 0:
            stop += 1
        while True:  # names are longer than pronouns, so the passage may have to end sooner
            stop = _best_cut(wording, pieces, first, stop)
            start, end = pieces[first].start, pieces[stop - 1].end
            sentences = [sentence for each in pieces[first:stop] for sentence in each.sentences]
            edits = rewriter.edits(sentences, whole_turns=True)
            passage = edited(text, edits, start, end)
            if (excess := _size(passage) - max_words) <= 0 or stop == first + 1:
                break
            while excess > 0 and stop > first + 1:
                stop -= 1
                excess -= sizes[stop]
        yield Chunk(start, end, passage, _entities(wording, sentences, edits, listed))
        first = stop


def _size(text: str) -> int:
    return len(_WORD.findall(text))


def _best_cut(wording: Wording, pieces: list[_Piece], first: int, stop: int) -> int:
    """The last end of a paragraph up to `stop`, or else `stop`. A heading stays with its text."""
    if stop == len(pieces):
        return stop
    cuts = (at for at in range(stop, first, -1) if pieces[at].new_paragraph)
    return next((at for at in cuts if not _is_heading(wording, pieces[at - 1])), stop)


def _is_heading(wording: Wording, piece: _Piece) -> bool:
    if not piece.new_paragraph or len(piece.sentences) != 1:
        return False
    [sentence], written = piece.sentences, wording.document.text[piece.start : piece.end]
    is_bare = written[0].isalnum() and written[-1].isalnum() and len(sentence) <= _LONGEST_HEADING
    return written[0] == "#" or (is_bare and sentence.start not in wording.turn_labels)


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
        for key, chain in wording.chains.items()
        if any(each.form in (NOUNS if chain[1:] else ("name",)) for each in chain)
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
