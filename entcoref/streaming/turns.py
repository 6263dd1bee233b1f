"""One turn of a conversation: what was said, what was decided, and the turn spelt out."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from entcoref.document import Document, Entity, Sentence, Word
from entcoref.rewriting.edit import edited
from entcoref.rewriting.rewriter import find_edits
from entcoref.streaming.events import Event
from entcoref.streaming.table import Form, KnownEntity
from entcoref.streaming.topics import Said
from entcoref.text.splitter import Segment


@dataclass(frozen=True)
class Turn:
    """`start` is where `text` begins in the stream, from which the events' offsets count.

    `topic` is what the conversation is about, now that this has been said.
    """

    text: str
    start: int
    events: list[Event]
    topic: KnownEntity | None
    _document: Document = field(repr=False, compare=False)
    _known: Mapping[int, str] = field(repr=False, compare=False)  # the labels of earlier entities
    _said: Said = field(repr=False, compare=False)  # to fit the weights of `topics` on

    def resolved_text(self, threshold: float = 0.5, *, mode: str = "standalone") -> str:
        """The turn as it can be read without the earlier ones. *I* and *you* stay."""
        edits = find_edits(self._document, threshold, mode, known=self._known, participants=False)
        return edited(self.text, edits)


class Hearing:
    """Gathers a turn into a document of its own, while the stream decides on it."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._start = text, start
        self._words: list[Word] = []
        self._sentences: list[Sentence] = []
        self.mentions: dict[int, list[tuple[range, int, Form]]] = {}  # words and head, by entity

    def add_sentence(self, segment: Segment) -> None:
        first, shift = len(self._words), self._start
        self._words += [Word(w.text, w.start - shift, w.end - shift) for w in segment.words]
        self._sentences.append(Sentence(first, len(self._words), None, None, segment.new_paragraph))

    def add_mention(self, entity: int, first: Word, last: Word, head: Word, form: Form) -> None:
        begin, end, middle = (
            bisect_left(self._words, each.start - self._start, key=lambda word: word.start)
            for each in (first, last, head)
        )
        self.mentions.setdefault(entity, []).append((range(begin, end + 1), middle, form))

    def merge(self, gone: int, into: int) -> None:
        if moved := self.mentions.pop(gone, None):
            self.mentions.setdefault(into, []).extend(moved)

    def document(self, types: Mapping[int, str | None], language: str | None) -> Document:
        """The turn alone. Its entities have the stream's ids."""
        bare = Document(self._text, words=tuple(self._words), sentences=tuple(self._sentences))
        entities = (
            Entity(
                entity,
                tuple(
                    bare.mention(words, head, score=form.score, kind=form.kind, number=form.number)
                    for words, head, form in mentions
                ),
                types.get(entity),
            )
            for entity, mentions in self.mentions.items()
        )
        return replace(bare, language=language).with_entities(entities)
