"""Raw text to passages, sentences and words, the same however the text is cut into chunks.

The layout is read first. What it finds not to be prose is hidden from the splitter under spaces,
so offsets stay those of the text.
"""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from entcoref.document import Document, Sentence, Word
from entcoref.errors import StreamError
from entcoref.text.layout.passages import Label, Markup, Passage
from entcoref.text.layout.reader import Layout
from entcoref.text.prose import PARAGRAPH_END, Prose
from entcoref.text.splitter import Segment, Splitter


class LaidOut(NamedTuple):
    """A document that has words, with its layout in the order of the text."""

    document: Document
    passages: list[Passage]
    labels: list[Label]


class Placer:
    """Hands the passages and labels of a text to its sentences, which must come in order."""

    def __init__(self, passages: Iterable[Passage] = (), labels: Iterable[Label] = ()) -> None:
        self.passages, self.labels = deque(passages), deque(labels)

    def take(self, words: Sequence[Word]) -> tuple[Passage | None, tuple[Label, ...]]:
        """The passage that begins with this sentence, if one does, and the labels in it."""
        passage, labels = None, []
        while words and self.passages and self.passages[0].start <= words[0].start:
            passage = self.passages.popleft()
        while words and self.labels and self.labels[0].start < words[-1].end:
            labels.append(self.labels.popleft())
        return passage, tuple(labels)


class Segmenter:
    """Takes text in chunks, and gives each sentence once the text after it has decided it."""

    def __init__(self, language: str | None = None) -> None:
        self._layout, self._splitter, self._placer = Layout(), Splitter(language), Placer()
        self._text = ""  # what the splitter holds, with nothing hidden

    def feed(self, text: str, final: bool = False) -> list[Segment]:
        """Add text. Raises `FormatError`, and takes none of it, if a run is past `MAX_RUN`."""
        self._splitter.check(self._layout.waiting + text)
        text, markup = self._layout.read(text, final)
        origin = self._splitter.offset
        at, self._text = origin + len(self._text), self._text + text
        self._placer.passages += markup.passages
        self._placer.labels += markup.labels
        shown, done, segments = _hidden(text, at, markup), 0, []
        for cut in sorted({each - at for each in markup.breaks}):
            segments += self._splitter.feed(shown[done:cut]) + self._splitter.end_paragraph()
            done = cut
        segments += self._splitter.feed(shown[done:]) if shown[done:] else []
        segments += self._splitter.flush() if final else []
        whole, self._text = self._text, self._text[self._splitter.offset - origin :]
        return [
            Segment(
                words,
                whole[words[0].start - origin : words[-1].end - origin],
                new_paragraph,
                *self._placer.take(words),
            )
            for words, _, new_paragraph, *_ in segments
        ]

    def flush(self) -> list[Segment]:
        """End the current word, sentence and line here. More text may follow."""
        return self.feed("", final=True)

    def restart(self, given: bool) -> list[Segment]:
        """Flush. What follows is another's text, which no earlier turn or mail runs into.

        `given` says whether its speaker is known.
        """
        segments = self.flush()
        self._placer.passages += self._layout.restart(given)
        return segments

    def state(self) -> dict[str, Any]:
        """All that `from_state` needs to go on from here, in JSON's types."""
        return {
            "layout": self._layout.state(),
            "splitter": self._splitter.state(),
            "text": self._text,
            "passages": list(self._placer.passages),
            "labels": list(self._placer.labels),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Segmenter":
        segmenter = cls()
        try:
            segmenter._layout = Layout.from_state(state["layout"])
            segmenter._splitter = Splitter.from_state(state["splitter"])
            spaces = segmenter._splitter.offset - state["splitter"]["offset"]  # it has let go
            segmenter._text = state["text"][spaces:]
            segmenter._placer = Placer(
                (Passage(*each) for each in state["passages"]),
                (Label(*each) for each in state["labels"]),
            )
        except (KeyError, TypeError, ValueError):
            raise StreamError("the saved state of the text is damaged") from None
        return segmenter


def segment(document: Document, *, layout: bool = True) -> Document:
    """Give raw text its words and sentences. A document that has words is returned as it is.

    Without `layout`, times and headers are words like any others.
    """
    if document.words:
        return document
    if layout:
        return laid_out(document).document
    splitter, prose = Splitter(document.language), _prose_of(document)
    segments = splitter.feed(prose.text if prose else document.text) + splitter.flush()
    return _assembled(document, segments).document


def laid_out(document: Document) -> LaidOut:
    """Like `segment`, with the layout. A document that names its speakers has none."""
    if not document.words:
        prose = _prose_of(document)
        text = prose.text if prose else document.text
        return _assembled(document, Segmenter(document.language).feed(text, final=True))
    if any(sentence.speaker for sentence in document.sentences):
        return LaidOut(document, [], [])
    if _prose_of(document):
        return laid_out(replace(document, words=(), sentences=()))._replace(document=document)
    lines = _in_lines(document)
    _, markup = Layout().read(lines, final=True)
    # Speech after a dash ends with its paragraph, so it cannot be followed where those are lost.
    has_paragraphs = lines == document.text or PARAGRAPH_END in lines
    passages = [each for each in markup.passages if each.kind != "dashes" or has_paragraphs]
    return LaidOut(document, passages, markup.labels)


def _prose_of(document: Document) -> Prose | None:
    source = document.source
    return source if isinstance(source, Prose) and source.marked_up == document.text else None


def _assembled(document: Document, segments: Iterable[Segment]) -> LaidOut:
    """Markdown's sentences were found in its prose, and are put back at their places here."""
    prose = _prose_of(document)
    words: list[Word] = []
    sentences, passages, labels = [], [], []
    new_paragraph, passage = False, None
    for each in segments:
        first = len(words)
        words += filter(None, map(prose.place, each.words)) if prose else each.words
        new_paragraph, passage = new_paragraph or each.new_paragraph, each.passage or passage
        if len(words) == first:
            continue
        sentences.append(Sentence(first, len(words), new_paragraph=new_paragraph))
        if passage:
            passages.append(passage._replace(start=words[first].start) if prose else passage)
        for label in each.labels:
            if placed := prose.place(Word("", label.start, label.end)) if prose else label:
                labels.append(label._replace(start=placed.start, end=placed.end))
        new_paragraph, passage = False, None
    document = replace(document, words=tuple(words), sentences=tuple(sentences))
    return LaidOut(document, passages, labels)


def _in_lines(document: Document) -> str:
    """A corpus's text has lost its line ends. Its sentences are the nearest thing to lines."""
    if "\n" in document.text or "\r" in document.text:
        return document.text
    text = list(document.text)
    for sentence in document.sentences[1:]:
        before = document.words[sentence.first].start - 1 if sentence.first < sentence.stop else -1
        if before >= 0 and text[before] == " ":
            text[before] = PARAGRAPH_END if sentence.new_paragraph else "\n"
    return "".join(text)


def _hidden(text: str, offset: int, markup: Markup) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(markup.hidden):
        start, end = max(start - offset, done), max(end - offset, done)
        parts += text[done:start], " " * (end - start)
        done = end
    return "".join([*parts, text[done:]])
