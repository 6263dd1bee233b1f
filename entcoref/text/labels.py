"""The words that stand in for an entity's pronouns in English: its best mention, made to fit."""

import re
from bisect import bisect_left
from functools import cached_property

from entcoref.document import Document, Mention
from entcoref.text import english
from entcoref.text.names import SHORT, kind_of
from entcoref.text.pronouns import spelling, word_set
from entcoref.text.segmenter import segment

_LONGEST = 2 * SHORT
_CLAUSE_STARTS = english.SUBORDINATORS | word_set(", ; : ( [ — – -- ! ? . ... i you he she we they")
_MODIFIER_STARTS = _CLAUSE_STARTS | english.PREPOSITIONS
_OPENERS = word_set("\" ' ( [ : — --")
_NATIONALITY = re.compile(r"\w+(?:[cieb]an|ish|ese)|French|Dutch|Greek|German|Swiss|Thai|Roman")


class Wording:
    """An English document as our own words, whichever way its source had split it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        split = segment(Document(document.text, language="en"))
        self.words = split.words
        self.spellings = [spelling(word.text) or "-" for word in split.words]
        self._starts = [word.start for word in split.words]
        self._sentence_starts = {sentence.first for sentence in split.sentences}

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
        return " " * (self.words[index].start > self.words[index - 1].end)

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

    def label(self, mention: Mention) -> range:
        """A mention less its *'s*, its clauses and, if long, its modifiers. Empty if none fits."""
        span = self.span(mention)
        head = self._head(mention, span)
        span = self._up_to(span, head, _CLAUSE_STARTS)
        is_name = kind_of(mention) == "name"
        must_stay_whole = is_name or "and" in self.spellings[head : span.stop]
        if len(span) > (_LONGEST if must_stay_whole else SHORT):
            span = self._up_to(span, head, _MODIFIER_STARTS)
        if len(span) > 1 and self._is_possessive_mark(span):
            span = span[:-1]
        words = self.spellings[span.start : span.stop]
        fits = 0 < len(words) <= _LONGEST and (is_name or english.is_noun_phrase(words))
        return span if fits else range(0)

    def first_word(self, mention: Mention, span: range) -> str:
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

    def _head(self, mention: Mention, span: range) -> int:
        if mention.head is None or not self.document.words:
            return span.start
        start = self.document.words[mention.head].start
        return min(max(bisect_left(self._starts, start), span.start), span.stop - 1)

    def _up_to(self, span: range, head: int, stops: frozenset[str]) -> range:
        for index in range(head + 1, span.stop):
            if self.spellings[index] in stops and not self._is_inside_phrase(index, span):
                return range(span.start, index)
        return span

    def _is_inside_phrase(self, index: int, span: range) -> bool:
        """Whether this is the comma of *Ada, Tom and Sam*, or a word of *The Man Who Laughs*."""
        if self.spellings[index] != ",":
            return self.words[index].text.istitle() and self.spellings[index] != "i"
        rest = self.spellings[index + 1 : min(span.stop, index + SHORT + 1)]
        return "and" in rest[:4] and rest[0] not in _MODIFIER_STARTS | {"a", "an"}

    def _is_possessive_mark(self, span: range) -> bool:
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
