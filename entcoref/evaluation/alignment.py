"""Carrying a response that was resolved from raw text over to the words of its key."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from entcoref.document import Document, Mention, Sentence, Syntax, Word
from entcoref.errors import ScoreError

# Where a word of the result stands: a full word of the key; before it (-1), on it (0) or after
# it (1); and a number that orders the empty words there.
Slot = tuple[int, int, int]
_PLACE = ("start", "end", "text", "words", "head", "sentence")


def project(response: Document, key: Document) -> Document:
    """The response's entities on the key's full words and sentences, by character offsets.

    A mention takes every key word that it touches. The response's empty words come along with
    their dependencies, and the key's are left out. Every mention survives: where several land on
    the same words, the closest keeps them, and the others move to empty words that match nothing.
    """
    if response.text != key.text:
        raise ScoreError(f"document {key.id!r}: the response was not made from the key's text")
    if all(word.empty for word in key.words):
        return response
    if not response.words:
        response = _with_a_word_per_mention(response)
    grid = _Grid(key)
    opening = {
        index
        for sentence in response.sentences
        for index in takewhile(lambda i: response.words[i].empty, range(*sentence[:2]))
    }
    slots = [grid.slots(word, i, i in opening) for i, word in enumerate(response.words)]
    empties = {slots[i][0]: word for i, word in enumerate(response.words) if word.empty}

    mentions = [mention for entity in response.entities for mention in entity.mentions]
    landed = [tuple(sorted({s for word in m.words for s in slots[word]})) for m in mentions]
    heads = [None if m.head is None else slots[m.head][0] for m in mentions]
    taken = set()
    for n in sorted(range(len(mentions)), key=lambda n: grid.misfit(mentions[n], landed[n])):
        if landed[n] in taken:
            slot = grid.beside(mentions[n].start, len(response.words) + n, opening=False)
            empties[slot] = grid.stand_in(slot)
            landed[n], heads[n] = (slot,), None if heads[n] is None else slot
        taken.add(landed[n])

    order = sorted([*((j, 0, 0) for j in range(len(grid.words))), *empties])
    index = {slot: position for position, slot in enumerate(order)}
    parents = [index[each[0]] for each in slots]
    words = [
        grid.empty_word(empties[slot], slot, parents) if slot[1] else grid.words[slot[0]]
        for slot in order
    ]
    result = replace(key, words=tuple(words), sentences=grid.sentences(order), source=None)

    def move(mention: Mention, place: tuple[Slot, ...], head: Slot | None) -> Mention:
        new = result.mention((index[slot] for slot in place), None if head is None else index[head])
        return replace(mention, **{name: getattr(new, name) for name in _PLACE})

    moved = map(move, mentions, landed, heads)
    result = _with_mentions(result, response, moved)
    return result.with_entities(result.entities)


def _with_mentions(target: Document, response: Document, mentions: Iterator[Mention]) -> Document:
    """`target` with the response's entities and quotations, and these in place of its mentions."""
    moved = [
        replace(e, mentions=tuple(islice(mentions, len(e.mentions)))) for e in response.entities
    ]
    new = dict(zip(map(id, response.entities), moved, strict=True))
    entities = (replace(e, members=tuple(new[id(m)] for m in e.members)) for e in moved)
    quotations = (
        replace(each, speaker=new.get(id(each.speaker)), addressee=new.get(id(each.addressee)))
        for each in response.quotations
    )
    return replace(target, entities=tuple(entities), quotations=tuple(quotations))


class _Grid:
    """The key's full words, without their parse, and what finds a place among them."""

    def __init__(self, key: Document) -> None:
        self.key = key
        self.indices = [index for index, word in enumerate(key.words) if not word.empty]
        self.words = [key.words[index]._replace(syntax=None) for index in self.indices]
        self.starts = [word.start for word in self.words]
        self.ends = [word.end for word in self.words]

    def slots(self, word: Word, number: int, opening: bool) -> list[Slot]:
        """Where a response word goes. The first slot is the one that plays its part as a head."""
        if word.empty:
            return [self.beside(word.start, number, opening)]
        touched = range(bisect_right(self.ends, word.start), bisect_left(self.starts, word.end))
        same = [j for j in touched if self.words[j][:3] == word[:3]]

        def lost(j: int) -> int:
            return max(self.starts[j], word.start) - min(self.ends[j], word.end)

        found = [(j, 0, 0) for j in same[:1] or sorted(touched, key=lost)]
        return found or [(min(touched.start, len(self.words) - 1), 0, 0)]

    def beside(self, offset: int, number: int, opening: bool) -> Slot:
        """The slot of an empty word: after the word before it, unless it opens a sentence."""
        before, after = bisect_left(self.starts, offset) - 1, bisect_right(self.ends, offset)
        if before < 0 or (opening and before < after < len(self.words)):
            return min(after, len(self.words) - 1), -1, number
        return before, 1, number

    def misfit(self, mention: Mention, place: tuple[Slot, ...]) -> int:
        """By how many characters a mention has to grow to fill these words."""
        return abs(mention.start - self.starts[place[0][0]]) + abs(
            mention.end - self.ends[place[-1][0]]
        )

    def stand_in(self, slot: Slot) -> Word:
        """An empty word without dependencies, numbered past any that the key has there."""
        major = 0 if slot[1] < 0 else self.words[slot[0]].id or 0
        return Word("_", 0, 0, empty=True, id=f"{major}.{len(self.key.words)}")

    def empty_word(self, word: Word, slot: Slot, parents: list[int]) -> Word:
        offset = (self.starts if slot[1] < 0 else self.ends)[slot[0]]
        if word.syntax is None:
            return word._replace(start=offset, end=offset)
        deps = tuple((p if p is None else parents[p], name) for p, name in word.syntax.deps)
        return Word(word.text, offset, offset, True, Syntax(*word.syntax[:3], deps=deps))

    def sentences(self, order: list[Slot]) -> tuple[Sentence, ...]:
        def position(index: int) -> int:
            return bisect_left(order, (bisect_left(self.indices, index),))

        return tuple(
            sentence._replace(first=position(sentence.first), stop=position(sentence.stop))
            for sentence in self.key.sentences
        )


def _with_a_word_per_mention(response: Document) -> Document:
    """Mentions that have only offsets are each taken as one word, without a head."""
    words: list[Word] = []

    def worded(mention: Mention) -> Mention:
        words.append(Word(mention.text, mention.start, mention.end, mention.start == mention.end))
        return replace(mention, words=(len(words) - 1,), head=None)

    mentions = [worded(mention) for entity in response.entities for mention in entity.mentions]
    return _with_mentions(replace(response, words=tuple(words)), response, iter(mentions))
