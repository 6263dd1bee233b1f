"""The words that stand in for an entity's pronouns in English: its best mention, made to fit."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from entcoref.document import Document, Mention
from entcoref.lexicon import word_set
from entcoref.lexicon.pronouns import spelling
from entcoref.naming import SHORT, kind_of
from entcoref.rewriting import english
from entcoref.segmentation.phrases import space_between
from entcoref.segmentation.segmenter import segment

_LONGEST = 2 * SHORT
_CLAUSE_STARTS = english.SUBORDINATORS | word_set(", ; : ( [ — – -- ! ? . ... i you he she we they")
_MODIFIER_STARTS = _CLAUSE_STARTS | english.PREPOSITIONS
_OPENERS = word_set("\" ' ( [ : — --")
_NATIONALITY = re.compile(r"\w+(?:[cieb]an|ish|ese)|French|Dutch|Greek|German|Swiss|Thai|Roman")


class Wording:
    """An English document as our own words, whichever way its source had split it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        split = document
        if not _leaves_text_out(document):
            split = segment(Document(document.text, language="en"))
        self.words = [word for word in split.words if not word.empty]
        self.spellings = [spelling(word.text) or "-" for word in self.words]
        self._starts = [word.start for word in self.words]
        self._sentence_starts = {
            bisect_left(self._starts, split.words[each.first].start) for each in split.sentences
        }

    def span(self, mention: Mention) -> range:
        """The indices of the words that a mention touches."""
        first = bisect_left(self._starts, mention.start + 1) - 1
        if first < 0 or self.words[first].end <= mention.start:
            first += 1
        return range(first, bisect_left(self._starts, mention.end))

    def before(self, index: int) -> list[str]:
        """The last few words before this one."""
        return self.spellings[max(index - 3, 0) : index]

    def after(self, index: int) -> list[str]:
        """The next few words of the same sentence."""
        stop = index + 1
        while stop < index + 7 and stop not in self._sentence_starts:
            stop += 1
        return self.spellings[index + 1 : stop]

    def gap(self, index: int) -> str:
        """A space if there is white space before this word."""
        return space_between(self.document.text, self.words[index - 1], self.words[index])

    @cached_property
    def quotations(self) -> list[int]:
        """For each word, a number that its quotation alone has, or 0 in narration."""
        numbers, current, mark = [], 0, ""
        for index, word in enumerate(self.spellings):
            opens = index == 0 or bool(self.gap(index))
            if current and word == mark and (word == '"' or not opens):
                current = 0
            elif not current and (word == '"' or (word == "'" and opens)):
                current, mark = index + 1, word
            numbers.append(current)
        return numbers

    def label(self, mention: Mention) -> Sequence[int]:
        """A mention less its *'s*, its clauses and, if long, its modifiers. Empty if none fits."""
        span = self._without_gaps(mention)
        if not span:
            return span
        head = self._head(mention, span)
        span = self._up_to(span, head, _CLAUSE_STARTS)
        is_name = kind_of(mention) == "name"
        must_stay_whole = is_name or "and" in (self.spellings[at] for at in span if at >= head)
        if len(span) > (_LONGEST if must_stay_whole else SHORT):
            span = self._up_to(span, head, _MODIFIER_STARTS)
        if len(span) > 1 and self._is_possessive_mark(span):
            span = span[:-1]
        words = [self.spellings[index] for index in span]
        fits = 0 < len(words) <= _LONGEST and (is_name or english.is_noun_phrase(words))
        return span if fits else range(0)

    def first_word(self, mention: Mention, span: Sequence[int]) -> str:
        """The first word of a label as it is written inside a sentence, and definite."""
        index = span[0]
        text, word = self.words[index].text.strip("_"), self.spellings[index]
        is_name = kind_of(mention) == "name"
        if word in ("a", "an") and len(span) > 1 and not is_name:
            return "the"
        if not self._may_be_capitalised(index) or not (text.istitle() or len(text) == 1):
            return text
        if word in english.DETERMINERS and len(span) > 1:
            return text.lower()
        if self._is_proper(text, index) or (is_name and self._head(mention, span) == index):
            return text
        if is_name:  # *Poor Nadia*, against *Nadia Rahman*
            return text.lower() if word in ("poor", "dear", "old", "young", "little") else text
        return text.lower()

    def _without_gaps(self, mention: Mention) -> Sequence[int]:
        """The span, less the words between the parts of a discontinuous mention."""
        span, given = self.span(mention), self.document.words
        gaps = [(given[a].end, given[b].start) for a, b in pairwise(mention.words) if b > a + 1]
        if not gaps:
            return span
        return [at for at in span if not any(a <= self._starts[at] < b for a, b in gaps)]

    def _head(self, mention: Mention, span: Sequence[int]) -> int:
        if mention.head is None or not self.document.words:
            return span[0]
        start = self.document.words[mention.head].start
        return min(max(bisect_left(self._starts, start), span[0]), span[-1])

    def _up_to(self, span: Sequence[int], head: int, stops: frozenset[str]) -> Sequence[int]:
        for count, index in enumerate(span):
            if (
                index > head
                and self.spellings[index] in stops
                and not self._is_inside_phrase(index, span)
            ):
                return span[:count]
        return span

    def _is_inside_phrase(self, index: int, span: Sequence[int]) -> bool:
        """Whether this is the comma of *Ada, Tom and Sam*, or a word of *The Man Who Laughs*."""
        if self.spellings[index] != ",":
            return self.words[index].text.istitle() and self.spellings[index] != "i"
        rest = self.spellings[index + 1 : min(span[-1] + 1, index + SHORT + 1)]
        return "and" in rest[:4] and rest[0] not in _MODIFIER_STARTS | {"a", "an"}

    def _is_possessive_mark(self, span: Sequence[int]) -> bool:
        last = self.spellings[span[-1]]
        return last == "'s" or (last == "'" and self.spellings[span[0]] != "'")

    def _may_be_capitalised(self, index: int) -> bool:
        """Whether a word here would have a capital even if it were no name."""
        return index in self._sentence_starts or self.spellings[index - 1] in _OPENERS

    def _is_proper(self, text: str, index: int) -> bool:
        if text in self._capitalised or index in self._name_starts:
            return True
        if text.lower() in self._written:
            return False
        following = self.spellings[index + 1 : index + 2]
        return following == ["'s"] or text.endswith(".") or bool(_NATIONALITY.fullmatch(text))

    @cached_property
    def _written(self) -> set[str]:
        return {word.text for word in self.words}

    @cached_property
    def _capitalised(self) -> set[str]:
        return {
            word.text
            for index, word in enumerate(self.words)
            if word.text[0].isupper() and not self._may_be_capitalised(index)
        }

    @cached_property
    def _name_starts(self) -> set[int]:
        mentions = (mention for entity in self.document.entities for mention in entity.mentions)
        return {self.span(mention).start for mention in mentions if mention.kind == "name"}


def _leaves_text_out(document: Document) -> bool:
    """Whether some text is in no word, as the code of Markdown is, and so must not be split."""
    if not document.words or any(word.id for word in document.words):
        return False
    ends = [0, *(word.end for word in document.words)]
    starts = [*(word.start for word in document.words), len(document.text)]
    return any(document.text[end:start].strip() for end, start in zip(ends, starts, strict=True))
