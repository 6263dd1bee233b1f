"""Turning a resolver's chains into answers to a challenge set's questions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from rich.console import Console
from rich.progress import track

from entcoref.document import Document, Mention
from entcoref.text.lexicon.pronouns import HE, SHE, THEY

Span = tuple[int, int]  # characters, end excluded

PRONOUNS = tuple(word for word in HE + SHE + THEY if not word.endswith(("self", "selves")))
_INSIDE_NAMES = {"-", ".", '"', "``", "''", "de", "del", "der", "di", "la", "van", "von"}


class Pipeline(Protocol):
    """What a probe needs of a resolver."""

    def pipe(self, texts: Any, /) -> Iterable[Document]: ...


@dataclass(frozen=True)
class Question:
    """Which of the candidates does the pronoun refer to?"""

    text: str
    pronoun: Span
    candidates: tuple[Span, ...]
    truth: tuple[bool, ...]
    family: str  # shared by the variants of one sentence, which are not independent evidence
    tags: Mapping[str, str] = field(default_factory=dict)


class Answer(NamedTuple):
    """What the pronoun's chain holds."""

    question: Question
    chosen: tuple[bool, ...]  # for each candidate
    others: tuple[Mention, ...]  # the mentions that are neither the pronoun nor in a candidate

    @property
    def is_right(self) -> bool:
        return self.chosen == self.question.truth


def ask(resolver: Pipeline, questions: Sequence[Question]) -> list[Answer]:
    """Resolve each question's text as a document of its own."""
    console = Console(stderr=True)
    documents = track(
        resolver.pipe([question.text for question in questions]),
        "Resolving",
        total=len(questions),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    return [answer(*pair) for pair in zip(questions, documents, strict=True)]


def answer(question: Question, document: Document) -> Answer:
    """Read the answer off a resolved document."""
    pronoun = _mention_for(question.pronoun, document)
    chain = next((e.mentions for e in document.entities if pronoun in e.mentions), ())
    found = [_mention_for(span, document) for span in question.candidates]
    others = tuple(
        mention
        for mention in chain
        if mention not in found
        and not any(
            _is_headed_in(span, mention, document)
            for span in (question.pronoun, *question.candidates)
        )
    )
    return Answer(question, tuple(each in chain and each != pronoun for each in found), others)


def _mention_for(span: Span, document: Document) -> Mention | None:
    """Of the mentions headed in the span, the nearest in extent: *Sam's drawing*, not *Sam*."""
    headed = (
        mention
        for entity in document.entities
        for mention in entity.mentions
        if _is_headed_in(span, mention, document)
    )
    return min(headed, key=lambda m: abs(m.start - span[0]) + abs(m.end - span[1]), default=None)


def _is_headed_in(span: Span, mention: Mention, document: Document) -> bool:
    start, end = span
    if mention.start >= end or mention.end <= start:
        return False
    if mention.head is None:
        return start <= mention.start and mention.end <= end
    head = document.words[mention.head]
    if head.end > start:
        return head.start < end
    # A name is headed by its first word or its title, which the set's span may leave out.
    between = [
        document.words[index].text
        for index in mention.words
        if index > mention.head and document.words[index].start < start
    ]
    return document.text[start].isupper() and all(
        word[:1].isupper() or word in _INSIDE_NAMES for word in between
    )
