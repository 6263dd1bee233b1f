"""The words of a text's prose, also where a plain string holds Markdown or code."""

import re
from collections.abc import Iterable

from entcoref.document import Document
from entcoref.errors import FormatError
from entcoref.formats.source import Origin
from entcoref.text.layout.passages import Label
from entcoref.text.prose import PARAGRAPH_END, Prose
from entcoref.text.segmenter import segment

_MARKUP = re.compile(r"[`*~<\[|]|__|^[ \t]*(?:[#>+=-]|\d+[.)] )|^(?: {4}|\t)", re.MULTILINE)
_OLD_QUOTATION_MARK = re.compile(r"(?<!\S)``?(?!`)(?=[^`]*?[.,!?;] ?''?(?!\S))")  # `Stop!' he said
_INDENTED = re.compile(
    r"(?:\A|(?<=\n)[ \t\r]*\n)(?:(?: {4}|\t)[ \t]*+\S.*\n?+)++(?=[ \t\r]*(?:\n|\Z))"
)
_SYNTAX = re.compile(r"[={}]|\w\(|[^\W_]_[^\W_]|^[ \t]*(?:[$#]|>>>)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)_*]*(?!\S)")
_BRACKETS = re.compile(r"\[([^][]++)\](?!\()")
_DEFINITION = re.compile(r"^[ >]*+\[([^][]++)\]:", re.MULTILINE)
_PAGE_OR_PARAGRAPH = re.compile(r"\f|\n\s*\n")


def prose_words(document: Document, language: str | None, labels: Iterable[Label] = ()) -> Document:
    """The text as our own words and sentences, whichever way its source had split it.

    It is not Markdown if that would take one of its `labels` for markup, as in `<maya>`.
    """
    if isinstance(document.source, Prose) and document.source.marked_up == document.text:
        return segment(document)
    plain = Document(document.text, language=language)
    if _leaves_text_out(document) and document.words != segment(plain).words:
        return document  # it was Markdown, and came back from JSON
    split = segment(Document(plain.text, language=language, source=_prose(plain.text)))
    starts = {word.start for word in split.words}
    return split if all(label.start in starts for label in labels) else segment(plain)


def link_labels(text: str) -> list[tuple[int, int]]:
    """Where brackets hold words that a line `[words]: target` defines."""
    defined = {*map(_key, _DEFINITION.findall(text))}
    found = _BRACKETS.finditer(text) if defined else ()
    return [each.span() for each in found if _key(each[1]) in defined]


def _key(label: str) -> str:
    return " ".join(label.casefold().split())


def _leaves_text_out(document: Document) -> bool:
    if not document.words or any(word.id for word in document.words):
        return False
    ends = [0, *(word.end for word in document.words)]
    starts = [*(word.start for word in document.words), len(document.text)]
    return any(document.text[end:start].strip() for end, start in zip(ends, starts, strict=True))


def _prose(text: str) -> Prose | None:
    """A plain string as Markdown, but for what books and letters use in another way."""
    if not _MARKUP.search(text):
        return None
    from entcoref.formats.markdown import prose_of

    body = _OLD_QUOTATION_MARK.sub(lambda found: '"'.rjust(len(found[0])), text)
    body = _INDENTED.sub(_blank_if_code, body)
    try:
        parsed = prose_of(body, Origin("text"), indented_code=False)
    except FormatError:  # too deep or too long to be Markdown
        return None
    return _with_line_ends(parsed, text)


def _blank_if_code(block: re.Match[str]) -> str:
    is_prose = _SENTENCE_END.search(block[0]) and not _SYNTAX.search(block[0])
    return block[0] if is_prose else re.sub(r"\S", " ", block[0])


def _with_line_ends(parsed: Prose, text: str) -> Prose:
    """Put back the white space that shows a turn's label or the foot of a page."""
    prose, between, at = Prose(text), "", 0
    for piece, span in parsed:
        if not span:
            between += piece
            continue
        gap = text[at : span[0]]
        keeps = gap.isspace() and (PARAGRAPH_END not in between or _PAGE_OR_PARAGRAPH.search(gap))
        prose.add(gap if keeps else between)
        prose.add(piece, span)
        between, at = "", span[1]
    return prose
