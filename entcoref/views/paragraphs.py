"""Where a text is divided for display. A browser lays out only the paragraphs that are in sight."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from entcoref.document import Document

LONGEST = 4000  # characters

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_LINE_START = re.compile(r"\n[^\S\n]*_?(\w)")  # perhaps in _italics_
_BREAKS = [re.compile(pattern) for pattern in (r"\n", r"[.!?]\s+|。", r"\s+")]  # best first


class Paragraph(NamedTuple):
    """How to show the text from one offset to the next paragraph's."""

    speaker: str | None
    wrapped: bool  # its line breaks come from hard wrapping, unlike those of a chat or a poem


def paragraphs(document: Document, starts: Iterable[int] = ()) -> dict[int, Paragraph]:
    """The paragraphs by the offset at which each begins: 0, each of `starts`, and others."""
    text = re.sub(r"\r(?!\n)", "\n", document.text)
    speakers: dict[int, str | None] = {}
    previous = None
    for position, sentence in enumerate(document.sentences):
        if sentence.new_paragraph or sentence.speaker != previous:
            speakers[document.words[sentence.first].start if position else 0] = sentence.speaker
        previous = sentence.speaker
    blanks = (match.end() for match in _BLANK_LINE.finditer(text) if match.start())
    found = {}
    for start, end in pairwise(sorted({0, *starts, *speakers, *blanks, len(text)})):
        wrapped = any(match[1].islower() for match in _LINE_START.finditer(text, start, end))
        for offset in _divided(text, start, end):
            found[offset] = Paragraph(speakers.get(offset), wrapped)
    return found or {0: Paragraph(None, False)}


def _divided(text: str, start: int, end: int) -> Iterator[int]:
    yield start
    while end - start > LONGEST:
        matches = (each.search(text, start + LONGEST // 2, start + LONGEST) for each in _BREAKS)
        start = next((match.end() for match in matches if match), start + LONGEST)
        yield start
