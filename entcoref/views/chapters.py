"""A text's chapters, told from their headings."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from entcoref.rewriting.headings import CHAPTERS, DIVISION, ROMAN
from entcoref.views import labels

TITLE = 70  # characters that are shown of a heading
LONGEST = 160  # characters, of a line that can be a heading

_UNNUMBERED = re.compile(r"(?:prologue|epilogue|preface|afterword)\.?$", re.IGNORECASE)
_NUMERAL = re.compile(rf"(\d{{1,3}}|{ROMAN})\.?$")
_MARKDOWN = re.compile(r"#{1,3}[ \t]+(?=\S)")
_LINE = re.compile(r"[^\r\n]+")
_ONE_BREAK = re.compile(r"[^\S\r\n]*(?:\r\n|\r|\n)[^\S\r\n]*")


class Chapter(NamedTuple):
    """A heading: `text[start:end]`."""

    start: int
    end: int
    title: str


def chapters(text: str) -> list[Chapter]:
    """The headings in order, less those of a table of contents. One alone divides nothing."""
    found, numerals, named = [], [], False
    for block in _blocks(text):
        first = block[0]._replace(title=block[0].title.lstrip("\ufeff"))
        if len(block) > 1 and re.fullmatch(CHAPTERS, first.title, re.IGNORECASE):
            first = _joined(block[:2])  # its number has a line to itself
        if len(first.title) > LONGEST:
            continue
        if numbered := DIVISION.match(first.title):
            if first.title[0].islower() or any(DIVISION.match(e.title) for e in block[2:4]):
                continue
            named |= bool(numbered["chapter"] or numbered["han"])
            has_title = len(block) in (2, 3) and _is_title(block[1:])
            found.append(_joined(block) if has_title else first)
        elif marks := _MARKDOWN.match(first.title):
            found.append(first._replace(title=first.title[marks.end() :].rstrip("# ")))
        elif len(block) == 1 and _UNNUMBERED.match(first.title):
            found.append(first)
        elif len(block) == 1 and _NUMERAL.match(first.title):
            numerals.append(first)
    # Beside *Chapter 3* or a form feed, a bare number is a page's.
    if not named and "\f" not in text:
        found = sorted(found + _counting(numerals))
    found = _without_contents(found, text)
    shown = [each._replace(title=labels.shortened(each.title, TITLE)) for each in found]
    return shown if len(shown) > 1 else []


def _blocks(text: str) -> list[list[Chapter]]:
    """The lines between blank lines, less fenced code. With no blank lines, each is a block."""
    blocks: list[list[Chapter]] = []
    fenced = False
    for match in _LINE.finditer(text):
        line = match[0].strip()
        fenced ^= line.startswith(("```", "~~~"))
        if line and not fenced:
            start = match.end() - len(match[0].lstrip())
            if not (blocks and _ONE_BREAK.fullmatch(text, blocks[-1][-1].end, start)):
                blocks.append([])
            blocks[-1].append(Chapter(start, start + len(line), line))
    return [[line] for line in blocks[0]] if len(blocks) == 1 else blocks


def _joined(lines: list[Chapter]) -> Chapter:
    return Chapter(lines[0].start, lines[-1].end, " ".join(each.title for each in lines))


def _is_title(lines: list[Chapter]) -> bool:
    title = _joined(lines).title
    return title.isupper() or (len(title) <= TITLE and title[-1].isalnum())


def _counting(numerals: list[Chapter]) -> list[Chapter]:
    """Those that count up from one, which they may do afresh in each part."""
    kept, last = [], 0
    for each in numerals:
        if (value := _value(each.title.rstrip("."))) in (1, last + 1):
            kept.append(each)
            last = value
    return kept


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    digits = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[each] for each in numeral]
    return sum(-one if one < other else one for one, other in pairwise([*digits, 0]))


def _without_contents(found: list[Chapter], text: str) -> list[Chapter]:
    """An entry of the contents comes again, and is one of a run with nothing between them."""
    keys = [(m[0] if (m := DIVISION.match(e.title)) else e.title).casefold() for e in found]
    later = Counter(keys)
    bare = [not text[one.end : other.start].strip() for one, other in pairwise(found)] + [False]
    kept, listing = [], False
    for number, (heading, key) in enumerate(zip(found, keys, strict=True)):
        later[key] -= 1
        listing = later[key] > 0 and (listing or all(bare[number : number + 2]))
        if not listing:
            kept.append(heading)
        listing &= bare[number]
    return kept
