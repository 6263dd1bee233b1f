"""Words with what the punctuation says of them: their quotation, paragraph and turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from entcoref.document import Word
from entcoref.text.layout.passages import Label, Passage
from entcoref.text.lexicon.normal import normal_form
from entcoref.text.quotations import QuotationFinder

NARRATION = -1


class Token(NamedTuple):
    text: str
    start: int
    end: int
    opens_sentence: bool
    opens_paragraph: bool
    speaker: str | None  # as it was given with the text
    label: Label | None  # the sender, address or signature that it is a word of
    quotation: int  # where the quotation that it lies in starts, or NARRATION
    inner: int  # the same, for a quotation inside that one
    resumes: bool  # its quotation goes on with speech that the last paragraph left open
    closes: int  # the depth of the quotation that it closes, or 0
    passage: Passage | None = None  # one that begins with it

    @property
    def capitalised(self) -> bool:
        """As a name's words are."""
        return self.text.istitle() and self.text != "I"

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> "Token":
        token = cls(*stored)
        label, passage = token.label and Label(*token.label), token.passage
        return token._replace(label=label, passage=passage and Passage(*passage))

    def within(self, depth: int) -> int:
        return self.inner if depth == 2 else self.quotation


@dataclass
class Tokeniser:
    finder: QuotationFinder = field(default_factory=QuotationFinder)
    starts: list[int] = field(default_factory=lambda: [NARRATION, NARRATION])
    speaker: str | None = None
    dashes: bool = False  # whether this passage's speech may open with a dash

    def read(
        self,
        words: Sequence[Word],
        new_paragraph: bool,
        speaker: str | None,
        passage: Passage | None = None,
        labels: Sequence[Label] = (),
    ) -> list[Token]:
        """The tokens of the next sentence. A change of speaker or passage begins a paragraph."""
        new_paragraph |= speaker != self.speaker or not self.finder.started or bool(passage)
        self.speaker = speaker
        if passage:
            self.dashes, self.finder.open = passage.kind == "dashes", ""
        named = {
            index: label
            for label in labels
            for index, word in enumerate(words)
            if label.start < word.end and word.start < label.end
        }
        within = [[NARRATION, NARRATION] for _ in words]
        resumed: set[int] = set()
        closing: dict[int, int] = {}
        for stretch in self.finder.read(words, new_paragraph, self.dashes):
            level = stretch.depth - 1
            if stretch.begins or stretch.resumes or self.starts[level] == NARRATION:
                self.starts[level] = words[stretch.first].start
            for index in range(stretch.first, stretch.stop):
                within[index][level] = self.starts[level]
            if stretch.resumes:
                resumed.add(stretch.first)
            if stretch.ends:
                closing.setdefault(stretch.stop - 1, stretch.depth)
        return [
            Token(
                normal_form(word.text).strip("_") or "_",
                word.start,
                word.end,
                index == 0,
                index == 0 and new_paragraph,
                speaker,
                named.get(index),
                within[index][0],
                within[index][1],
                index in resumed,
                closing.get(index, 0),
                None if index else passage,
            )
            for index, word in enumerate(words)
        ]


def labels_among(tokens: Sequence[Token]) -> dict[range, Label]:
    """The layout's labels, by their words. Each ends with its first sentence."""
    found: dict[Label, range] = {}
    for at, token in enumerate(tokens):
        if token.label:
            run = found.setdefault(token.label, range(at, at + 1))
            if run.stop == at and not token.opens_sentence:
                found[token.label] = range(run.start, at + 1)
    return {run: label for label, run in found.items()}
