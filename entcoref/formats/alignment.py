"""Putting mentions that are known only by their offsets onto words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from entcoref.document import Document, Mention, Word
from entcoref.errors import FormatError


def with_words(document: Document) -> Document:
    """A document that has words, as have all of its mentions. Raw text is segmented."""
    loose = [m for entity in document.entities for m in entity.mentions if not m.words]
    if not document.words:
        document = fit_words(document, [(mention.start, mention.end) for mention in loose])
    if not loose:
        return document
    locator = Locator(document)
    entities = (
        replace(entity, mentions=tuple(m if m.words else locator.place(m) for m in entity.mentions))
        for entity in document.entities
    )
    return replace(document, entities=tuple(entities))


def fit_words(document: Document, spans: Iterable[tuple[int, int]]) -> Document:
    """Segment raw text, cutting words where spans end. An empty span gets an empty node."""
    from entcoref.text.segmenter import segment

    segmented, distinct = segment(replace(document, words=())), set(spans)
    locator = Locator(segmented)
    if not all(locator.covers(start, end) for start, end in distinct if start < end):
        segmented = segment(replace(document, words=()), layout=False)  # a time is a mention
    cuts = sorted({offset for span in distinct for offset in span})
    zeros = sorted((start for start, end in distinct if start == end), reverse=True)
    words: list[Word] = []
    sentences = []
    for sentence in segmented.sentences:
        first = len(words)
        for word in segmented.words[sentence.first : sentence.stop]:
            for piece in _cut(word, cuts, document.text):
                while zeros and zeros[-1] <= piece.start:
                    words.append(_empty_node(zeros.pop()))
                words.append(piece)
        if sentence is segmented.sentences[-1]:
            words.extend(map(_empty_node, reversed(zeros)))
        sentences.append(sentence._replace(first=first, stop=len(words)))
    return replace(document, words=tuple(words), sentences=tuple(sentences))


def _cut(word: Word, cuts: list[int], text: str) -> list[Word]:
    inside = cuts[bisect_right(cuts, word.start) : bisect_left(cuts, word.end)]
    if not inside or word.text != text[word.start : word.end]:
        return [word]
    return [Word(text[a:b], a, b) for a, b in pairwise([word.start, *inside, word.end])]


def _empty_node(offset: int) -> Word:
    return Word("_", offset, offset, empty=True)


class Locator:
    """Finds the words at given offsets."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._starts = [word.start for word in document.words]
        self._ends = [word.end for word in document.words]

    def words(self, start: int, end: int) -> range:
        """The words that a span touches; for an empty span, the empty node there."""
        if start < end:
            return range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        first = bisect_left(self._starts, start)
        return range(first, first + (self._ends[first : first + 1] == [end]))

    def covers(self, start: int, end: int) -> bool:
        """Whether words hold both ends of a span, white space aside."""
        text, words = self._document.text, self.words(start, end)
        if not words:
            return False
        return not (
            text[start : self._starts[words[0]]] + text[self._ends[words[-1]] : end]
        ).strip()

    def place(self, mention: Mention) -> Mention:
        words = self.words(mention.start, mention.end)
        if not words:
            raise FormatError(
                f"document {self._document.id}: the mention from {mention.start} to {mention.end} "
                "covers no word"
            )
        sentence = self._document.mention(words).sentence
        return replace(mention, words=tuple(words), sentence=sentence)
