"""Words with what the punctuation says of them: their quotation, paragraph and turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from entcoref.document import Word
from entcoref.lexicon.normal import normal_form
from entcoref.segmentation.quotations import QuotationFinder
from entcoref.segmentation.turns import turn_label

NARRATION = -1


class Token(NamedTuple):
    text: str
    start: int
    end: int
    opens_sentence: bool
    opens_paragraph: bool
    speaker: str | None  # as it was given with the text
    label: bool  # whether it is a word of the name that labels a turn
    quotation: int  # where the quotation that it lies in starts, or NARRATION
    inner: int  # the same, for a quotation inside that one
    resumes: bool  # its quotation goes on with speech that the last paragraph left open
    closes: int  # the depth of the quotation that it closes, or 0

    @property
    def capitalised(self) -> bool:
        """As a name's words are."""
        return self.text.istitle() and self.text != "I"

    def within(self, depth: int) -> int:
        return self.inner if depth == 2 else self.quotation


@dataclass
class Tokeniser:
    finder: QuotationFinder = field(default_factory=QuotationFinder)
    starts: list[int] = field(default_factory=lambda: [NARRATION, NARRATION])
    speaker: str | None = None

    def read(self, words: Sequence[Word], new_paragraph: bool, speaker: str | None) -> list[Token]:
        """The tokens of the next sentence. A change of speaker begins a paragraph."""
        new_paragraph |= speaker != self.speaker or not self.finder.started
        self.speaker = speaker
        label = turn_label(words) if new_paragraph and speaker is None else None
        named = range(label.first, label.stop) if label else ()
        within = [[NARRATION, NARRATION] for _ in words]
        resumed: set[int] = set()
        closing: dict[int, int] = {}
        for stretch in self.finder.read(words, new_paragraph):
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
                index in named,
                within[index][0],
                within[index][1],
                index in resumed,
                closing.get(index, 0),
            )
            for index, word in enumerate(words)
        ]
