"""A text's headings: those that it marks as Markdown does, or else those that its layout shows."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from string import digits
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from entcoref.rewriting.wording import Wording

LONGEST = 12  # words, of a line that is a heading only by its layout
_SHORT = 40  # characters; a shorter line did not end because the text was wrapped
_UNWRAPPED = 150  # characters; a longer line is a whole paragraph
_REPEATS = 3  # a line that comes this often is a speaker's name, or the head of each page
_TITLE, _PART, _CHAPTER = range(3)  # the levels of plain text; *2.1* is one below a chapter

ROMAN = r"(?=[IVXLC])C{0,3}(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})"
_SPELT = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen(?:th)?|first|second"
    "|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|last|premier|primero"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)(?:[- ][a-z]+)?"
)
CHAPTERS = "chapter|stave|letter|scene|canto|chapitre|cap[ií]tulo|capitolo|kapitel|hoofdstuk|глава"
_PARTS = "part|book|volume|act|partie|livre|parte|libro|teil|buch|deel|часть|книга"
DIVISION = re.compile(
    rf"(?i:(?P<chapter>{CHAPTERS})|{_PARTS})\s+(?:\d+|{ROMAN}|(?i:(?:the )?(?:{_SPELT})))\b"
    r"(?=\s*(?:$|[.:—–-])|\s+[^\sa-z,;])"  # not *Part two of the plan*
    r"|(?P<han>第[\d〇零一二三四五六七八九十百千]+[章回])"
)
_LABEL = rf"(?i:article|section|schedule|appendix|annex|exhibit) (?:\d+|{ROMAN}|[A-Z])"
_NUMBER = re.compile(
    rf"(?:{_LABEL}|(?:§ ?)?\d{{1,2}}|{ROMAN}(?=\.))((?:\.\d{{1,2}})*)[.):]?\s+(?:[-–—]\s+)?"
    r"(?=[^\W\d])"
)
_NUMBER_ALONE = re.compile(rf"(?:{_LABEL}|{ROMAN})\.?")
_WIKI = re.compile(r"(={2,6})([^=]+)\1")
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1")
_NO_WORDS = re.compile(r"^={3,}\s|\s\{#[^{}]*\}$")  # a rule above the title, or an anchor after it
_HTML = re.compile(r"\s*<h([1-6])\b.*</h\1>\s*", re.IGNORECASE | re.DOTALL)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_SENTENCE_END = re.compile(r"[.!?][\"'”’»)\]_*]*(?!\S)|[。！？]")
_NO_TITLE = re.compile(
    r"""^\w+: | ^(?:Dear|Hi|Hello|Hey|Regards|Thanks|By)\b  # a field, a greeting, a byline
    | [|\t={}] | \s{3}  # a table's row, or code
    | ^(?:I|We|He|She|It|They)\ [a-z] | \ s?he\ [a-z] | [a-z]{4}[.!?]\s  # prose
    """,
    re.VERBOSE,
)
_FIRST_SECTIONS = "abstract", "background", "introduction", "overview", "preface", "summary"


class Heading(NamedTuple):
    """`text[start:end]`, with its marks. `path` is the titles above it, and then its own."""

    start: int
    end: int
    path: tuple[str, ...]


class _Line(NamedTuple):
    """Without the white space at its ends."""

    start: int
    end: int
    text: str


class _Found(NamedTuple):
    start: int
    end: int
    title: str
    level: int | None  # None if neither marks nor a number show it


def find_headings(wording: Wording) -> list[Heading]:
    """In the order of the text. Code, quoted blocks and front matter have none."""
    text = wording.document.text.replace("\ufeff", " ")
    lines = [_line(found) for found in _LINE.finditer(text)]
    tokens = _parser().parse(text)
    has_front_matter = text.lstrip().startswith(("---", "+++")) and wording.words
    body = wording.words[0].start if has_front_matter else 0
    for token in tokens:
        if token.type in ("fence", "html_block") and token.map:
            for at in range(*token.map):
                lines[at] = lines[at]._replace(text="")
    marked = sorted(each for each in _marked(tokens, lines) if each.end > body)
    found = marked or _laid_out([each for each in lines if each.end > body], wording)
    return list(_nested(found, text))


def _line(found: re.Match[str]) -> _Line:
    text = found[1].strip()
    start = found.end(1) - len(found[1].lstrip())
    return _Line(start, start + len(text), text)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("js-default", {"html": True})


def _nested(found: list[_Found], text: str) -> Iterator[Heading]:
    """One of unknown level ends a chapter, unless it is its subtitle, and has nothing under it."""
    above: list[_Found] = []
    for each in found:
        follows = above and not text[above[-1].end : each.start].strip()
        if not follows or each.level is not None:
            level = _CHAPTER if each.level is None else each.level
            above = [other for other in above if other.level is not None and other.level < level]
        above.append(each)
        yield Heading(each.start, each.end, tuple(other.title for other in above if other.title))


def _marked(tokens: list[Token], lines: list[_Line]) -> Iterator[_Found]:
    """`# Title`, a title over `===` or `---`, an `<h1>`, and a wiki's `== Title ==`."""
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.map and not token.level:
            first, last = lines[token.map[0]], lines[token.map[1] - 1]
            title = _plain(inline)
            # In a letter, dashes under a sentence are a rule, and two begin the signature.
            if token.markup != "-" or (last.text != "--" and not title.endswith((".", ","))):
                yield _Found(first.start, last.end, title, int(token.tag[1]))
    for token in tokens:
        if token.type == "html_block" and token.map and (tag := _HTML.fullmatch(token.content)):
            first, last = lines[token.map[0]], lines[token.map[1] - 1]
            title = _plain(*_parser().parseInline(token.content))
            yield _Found(first.start, last.end, title, int(tag[1]))
    for line in lines:
        if wiki := _WIKI.fullmatch(line.text):
            yield _Found(line.start, line.end, wiki[2].strip(), len(wiki[1]))


def _plain(inline: Token) -> str:
    """Its words and its code, with no markup."""
    text = "".join(
        each.content if each.type in ("text", "code_inline") else " " * each.type.endswith("break")
        for each in inline.children or ()
    )
    return _NO_WORDS.sub("", " ".join(text.split()))


def _laid_out(lines: list[_Line], wording: Wording) -> list[_Found]:
    """Short lines that stand apart, with text after them, and that are no items of a list."""
    blocks = _blocks(lines)
    candidates = [_candidate(block, wording) for block in blocks]
    counts = Counter(each.title for each in candidates if each)
    if blocks and (first := candidates[0]) and _may_head_all(first, counts):
        candidates[0] = first._replace(level=_TITLE)
    found: list[_Found] = []
    has_text = False  # whether what follows can stand under a heading
    for at in reversed(range(len(blocks))):
        block, each = blocks[at], candidates[at]
        if not each:
            has_text = _is_text(block)
            continue
        has_text |= each.end < block[-1].end and _is_text(block[1:])
        if DIVISION.match(each.title):  # clear enough before a motto, or a title of several lines
            has_text |= at + 1 < len(blocks) and not candidates[at + 1]
        elif at:
            before = candidates[at - 1]
            is_listed = before and before.level == each.level and len(blocks[at - 1]) == 1
            has_text &= not is_listed and blocks[at - 1][-1].text[-1] not in ",:;"
        if has_text and (each.level is not None or counts[each.title] < _REPEATS):
            found.append(each)
    return found[::-1]


def _may_head_all(first: _Found, titles: Counter[str]) -> bool:
    """Whether a first line is the title, unlike *Introduction*, or *Day 1* before *Day 2*."""
    stem = first.title.rstrip(digits)
    has_peer = any(each != first.title and each.rstrip(digits) == stem for each in titles)
    has_peer |= titles[first.title] >= _REPEATS
    return first.level is None and not has_peer and first.title.lower() not in _FIRST_SECTIONS


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    """The paragraphs, each as its lines."""
    blocks: list[list[_Line]] = [[]]
    for line in lines:
        if len(line.text) > _UNWRAPPED:
            blocks += [line], []
        elif line.text:
            blocks[-1].append(line)
        else:
            blocks.append([])
    return list(filter(None, blocks))


def _is_text(block: list[_Line]) -> bool:
    """Sentences or a list, and not the rest of a sentence that a page's foot has cut."""
    first = block[0].text[0]
    has_sentence = any(_SENTENCE_END.search(line.text) for line in block)
    return first in "-*•" or (has_sentence and not first.islower())


def _candidate(block: list[_Line], wording: Wording) -> _Found | None:
    """The first line of a paragraph, if it looks like a heading."""
    start, end, title = block[0]
    below = block[1].text if block[1:] else ""
    title = bold[2] if (bold := _BOLD.fullmatch(title)) else title
    if len(title.split()) > LONGEST or title[0].islower() or below[:1].islower():
        return None
    division = DIVISION.match(title)
    if division or _NUMBER_ALONE.fullmatch(title):
        if DIVISION.match(below):  # a table of contents
            return None
        if len(block) == 2 and _is_title(below):
            end, title = block[1].end, f"{title} {below}"
        return _Found(start, end, title, _PART if division and not division.lastgroup else _CHAPTER)
    number = _NUMBER.match(title)
    level = _CHAPTER + number[1].count(".") if number else None
    stands_out = bold or title.isupper() or (number and (number[1] or len(title) <= _SHORT))
    is_list = any(_NUMBER.match(line.text) for line in block[1:])
    stands_apart = not below or (stands_out and not below.isupper() and not is_list)
    words = title[number.end() :] if number else title
    word = wording.index(start)
    is_prose = word < wording.index(end) and word not in wording.turn_labels
    if stands_apart and is_prose and _is_title(words):
        return _Found(start, end, title, level)
    return None


def _is_title(line: str) -> bool:
    is_bare = (
        line[0].isalpha() and not line[0].islower() and (line[-1].isalnum() or line[-1] == ")")
    )
    is_short = len(line.split()) <= LONGEST and len(line) <= _UNWRAPPED
    return is_bare and is_short and not _NO_TITLE.search(line)
