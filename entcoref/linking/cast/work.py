"""What resolved documents say of each person's chain. The documents are not kept."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from entcoref.document import Document, Entity, Quotation
from entcoref.names import naming
from entcoref.names.bare import is_bare_name, is_broken
from entcoref.names.gender import gender_of
from entcoref.names.parsing import person_in
from entcoref.names.spelling import plain
from entcoref.text.lexicon.pronouns import SPEAKER, spelling
from entcoref.text.segmenter import laid_out

PASSAGE = 20  # sentences at most, so that a text without paragraphs is not one meeting
LONGEST = 100  # characters of an alias

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_LETTERS = re.compile(r"[^\W_]+")
_LINE_END = re.compile(r"\r\n?|\n")


class Place(NamedTuple):
    order: int  # of its document
    offset: int
    line: int
    chapter: str
    document: str


@dataclass(eq=False)
class Chain:
    label: str | None  # its entity's name, unless it has only pronouns
    link: str | None
    mentions: int
    first: Place
    names: Counter[str]
    first_use: dict[str, Place]  # of each name
    pronouns: Counter[str]  # by gender
    narration: list[Place] = field(default_factory=list)  # where it is *I* outside speech


class Speech(NamedTuple):
    """A quotation, or a labelled turn. The numbers are entities' ids."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None


@dataclass
class Work:
    """One document, or several that are parts of one story."""

    documents: int = 0
    has_speech: bool = False
    chains: list[Chain] = field(default_factory=list)
    speeches: list[tuple[Chain, Chain | None, int]] = field(default_factory=list)  # who, to, words
    passages: list[set[Chain]] = field(default_factory=list)  # who is present in each
    capitalised: Counter[str] = field(default_factory=Counter)  # words, in lower case

    def add(self, document: Document, chapters: Iterable[tuple[int, str]] = ()) -> None:
        """`chapters` has the offset and the title of each."""
        reader = _Reader(document, self.documents, chapters)
        chains: dict[int | None, Chain] = {
            entity.id: reader.chain(entity) for entity in document.entities if _is_person(entity)
        }
        for speech in reader.speeches:
            speaker, addressee = chains.get(speech.speaker), chains.get(speech.addressee)
            reader.present(speech.start).update(filter(None, (speaker, addressee)))
            if speaker:
                words = len(_WORD.findall(document.text, speech.start, speech.end))
                self.speeches.append((speaker, addressee, words))
        self.chains += chains.values()
        self.passages += (each for each in reader.passages.values() if len(each) > 1)
        written = (match[0] for match in _LETTERS.finditer(document.text))
        self.capitalised.update(plain(word) for word in written if word.istitle())
        self.has_speech |= bool(reader.speeches)
        self.documents += 1


class _Reader:
    def __init__(self, document: Document, order: int, chapters: Iterable[tuple[int, str]]) -> None:
        self._id, self._order, self._is_quoted = document.id, order, bool(document.quotations)
        self._lines = [0, *(match.end() for match in _LINE_END.finditer(document.text))]
        self._chapters = [(0, ""), *chapters]
        self._starts = list(_passages(document))
        self.passages: dict[int, set[Chain]] = {}
        self.speeches = list(_outermost([*_turns(document), *map(_speech, document.quotations)]))

    def present(self, offset: int) -> set[Chain]:
        return self.passages.setdefault(bisect_right(self._starts, offset), set())

    def chain(self, entity: Entity) -> Chain:
        bare = naming.bare_names(entity)
        named = [(m, name) for m in entity.mentions if _is_alias(name := bare.get(id(m), ""))]
        forms = [spelling(mention.text) for mention in entity.mentions]
        is_described = entity.link or naming.kind_of(entity.representative) in ("name", "nominal")
        chain = Chain(
            entity.name if is_described else None,
            entity.link,
            len(entity.mentions),
            self._place(entity.mentions[0].start),
            Counter(name for _, name in named),
            {name: self._place(mention.start) for mention, name in reversed(named)},
            naming.pronoun_genders(entity.mentions),
        )
        # Where nobody looked for quotations, most of those who say *I* are no narrators.
        may_narrate = self._is_quoted or forms[0] in SPEAKER
        for mention, form in zip(entity.mentions, forms, strict=True):
            at = bisect_right(self.speeches, mention.start, key=lambda each: each.start)
            if not at or self.speeches[at - 1].end <= mention.start:
                self.present(mention.start).add(chain)
                if may_narrate and form in SPEAKER:
                    chain.narration.append(self._place(mention.start))
        return chain

    def _place(self, offset: int) -> Place:
        at = bisect_right(self._chapters, offset, key=lambda each: each[0])
        line = bisect_right(self._lines, offset)
        return Place(self._order, offset, line, self._chapters[at - 1][1], self._id)


def _is_alias(name: str) -> bool:
    """Not *Ann and Tom* or *Tom himself*. A script without capitals gives no such sign."""
    is_bare = is_bare_name(name.split()) or name.upper() == name.lower()
    return (
        len(name) <= LONGEST
        and bool(plain(name))
        and is_bare
        and "," not in name
        and not is_broken(name)
    )


def _is_person(entity: Entity) -> bool:
    plural = sum(mention.number == "plural" for mention in entity.mentions)
    if entity.link and entity.gender in ("masculine", "feminine"):
        return True
    is_one = 2 * plural < len(entity.mentions) and not entity.members
    if is_one and not entity.animacy:  # it has neither a type nor pronouns
        return bool(gender_of({}, map(person_in, entity.aliases)))
    return is_one and entity.animacy == "animate"


def _speech(quotation: Quotation) -> Speech:
    speaker, addressee = (e.id if e else None for e in (quotation.speaker, quotation.addressee))
    return Speech(quotation.start, quotation.end, speaker, addressee)


def _turns(document: Document) -> Iterator[Speech]:
    """A passage that begins with someone's label. It is taken to answer the turn before."""
    _, passages, labels = laid_out(document)
    spans = {(m.start, m.end): e.id for e in document.entities for m in e.mentions}
    last = None
    for passage, end in zip(
        passages, [*(each.start for each in passages[1:]), len(document.text)], strict=False
    ):
        at = bisect_left(labels, passage.start, key=lambda each: each.start)
        if passage.kind == "turn" and at < len(labels) and labels[at].start < end:
            speaker = spans.get(labels[at][:2])
            if speaker is not None:
                yield Speech(labels[at].end, end, speaker, last)
                last = speaker


def _outermost(speeches: list[Speech]) -> Iterator[Speech]:
    """Whoever repeats another's words is the one who speaks them."""
    end = 0
    for speech in sorted(speeches, key=lambda each: (each.start, -each.end)):
        if speech.start >= end:
            end = speech.end
            yield speech


def _passages(document: Document) -> Iterator[int]:
    """Where each paragraph but the first begins, or each part of a long one."""
    length = 0
    for sentence in document.sentences:
        if length == PASSAGE or (length and sentence.new_paragraph):
            yield document.words[sentence.first].start
            length = 0
        length += 1
