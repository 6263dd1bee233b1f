"""Markdown: a file is one document, whose text is the source and whose words are its prose."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from entcoref.document import Document
from entcoref.formats import limits
from entcoref.formats.front_matter import front_matter_end
from entcoref.formats.source import Origin
from entcoref.text.prose import PARAGRAPH_END, Prose
from entcoref.text.segmenter import segment

_Rule = Callable[[StateInline, bool], bool]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
# GitHub's task boxes, alerts and marks of footnotes, which CommonMark takes for text.
_LABEL = re.compile(r"^\[(?:[ xX]\](?=\s)|![A-Za-z]+\])|\[\^[^][\s]+\]")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)")
_CODE_BLOCKS = ("pre", "script", "style")
_CODE_TAGS = ("code", "kbd", "samp", "tt", *_CODE_BLOCKS)
_CODE_BLOCK_TAG = re.compile(rf"<(/?)({'|'.join(_CODE_BLOCKS)})(?=[\s>])", re.IGNORECASE)
# Gives no word, but lets a sentence start with code, though a lower-case word comes next.
_STAND_IN = " 0 "


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    text = "".join(lines)
    yield segment(Document(text, origin.stem, source=prose_of(text, origin)))


def prose_of(text: str, origin: Origin, *, indented_code: bool = True) -> Prose:
    body = text.replace("\0", " ")
    front = front_matter_end(body)
    body = re.sub(r"[^\r\n]", " ", body[:front]) + body[front:]
    starts = list(accumulate(map(len, _LINE.findall(body)), initial=0))
    parser, prose, at = _parser(indented_code), Prose(text), 0
    in_table, code_until = False, 0
    for token in parser.parse(body):
        if token.map and token.level >= parser.options["maxNesting"] - 1:  # it skips what is deeper
            raise origin.error(token.map[0] + 1, "lists or quotations are nested too deeply")
        if token.type in ("table_open", "table_close"):
            in_table = token.nesting > 0
        elif token.type in ("inline", "html_block") and token.map and token.content:
            if in_table:
                at = max(at, starts[token.map[0]])
                offsets = _cell_offsets(token.content, body, at)
                at = offsets[-1] + 1
            else:
                offsets = _line_offsets(token.content, body, starts, token.map[0])
            if token.type == "html_block":
                [token] = _html_parser().parseInline(token.content)
            code = _add_inline(token, offsets, prose, code_until)
            # A blank line ends a block of HTML, but not a `<pre>` that is closed further down.
            tag = _CODE_BLOCK_TAG.search(body, offsets[-1]) if code in _CODE_BLOCKS else None
            if tag and tag[0].lower() == f"</{code}":
                code_until = tag.end()
            prose.add(PARAGRAPH_END)
    if (offset := limits.find_long_word(prose.text)) is not None:  # an image's data may be longer
        start, _ = prose.origin(offset) or (0, 0)
        raise limits.long_word(f"{origin.name}:{bisect_right(starts, start)}")
    return prose


def _line_offsets(content: str, body: str, starts: list[int], line: int) -> list[int]:
    """Where each character of a block stands. The parser took markers and indents off its lines."""
    offsets: list[int] = []
    for row in content.split("\n"):
        bare, indent = row.strip(), len(row) - len(row.lstrip())
        # It also drops an opening line that holds only no-break spaces.
        while (found := body.rfind(bare, starts[line], starts[line + 1])) < 0:
            line += 1
        offsets += range(found - indent, found - indent + len(row) + 1)
        line += 1
    return offsets


def _cell_offsets(content: str, body: str, at: int) -> list[int]:
    """The same for the next cell of a table, where a bar was written with a backslash."""
    written = content.replace("|", "\\|")
    found = body.index(written, at)
    return [found + n for n in range(len(written)) if not written.startswith("\\|", n)]


def _add_inline(inline: Token, offsets: list[int], prose: Prose, code_until: int) -> str:
    """Walk through a block's content beside its tokens, which have no offsets.

    What stands before the offset `code_until` is left out. Returns the tag of code left open.
    """
    content, at = inline.content, 0
    code = ""  # the tag of the code that we are in

    def add(piece: str, start: int, stop: int) -> None:
        if not code and offsets[start] >= code_until:
            prose.add(piece, (offsets[start], offsets[stop - 1] + 1))

    for token in inline.children or ():
        if token.type == "html_inline" and (tag := _TAG.match(token.content.lower())):
            if code:
                code = "" if tag[0] == f"</{code}" else code
            elif tag[2] in _CODE_TAGS and not tag[1]:
                code = tag[2]
                prose.add(_STAND_IN)
            elif tag[2] == "br" or tag[2] in block_names:
                prose.add(" " if tag[2] == "br" else PARAGRAPH_END)
        if "end" in token.meta:
            at = token.meta["end"]
            if token.type == "code_inline" or token.markup == "autolink":
                prose.add(_STAND_IN)
        elif token.type in ("softbreak", "hardbreak"):
            at = content.index("\n", at) + 1
            # A line of nothing but markup must not read as a blank one.
            prose.add("\n" if content.endswith("-\n", 0, at) else " ")
        elif token.type == "text" and token.content:
            for part in re.findall(r"[^|]+|\|", token.content):  # offsets jump at a cell's bar
                at = content.index(part, at) + len(part)
                add(part, at - len(part), at)
        elif written := "[" if token.type == "link_open" else token.markup:
            at = content.index(written, at) + len(written)
            if token.type == "text_special":
                add(token.content, at - len(written), at)
    return code


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    """CommonMark with GitHub's tables, strike-through and footnotes."""
    parser = MarkdownIt("js-default", {"html": True})
    parser.disable(["text_join"] if indented_code else ["text_join", "code"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    parser.block.ruler.before(
        "reference", "footnote_def", footnote_def, {"alt": ["paragraph", "reference"]}
    )
    rules = parser.inline.ruler
    rules.at("backticks", _noting_end(rules_inline.backtick))
    for name in ("link", "image", "autolink", "html_inline"):
        rules.at(name, _noting_end(getattr(rules_inline, name)))
    rules.after("link", "label", _noting_end(_label))
    return parser


@cache
def _html_parser() -> MarkdownIt:
    """For a block of HTML: it has tags and entities, and `*`, `[` or a backslash is only text."""
    parser = MarkdownIt("zero", {"html": True}).enable(["html_inline", "entity", "newline"])
    parser.disable("text_join")
    parser.inline.ruler.at("html_inline", _noting_end(rules_inline.html_inline))
    return parser


def _noting_end(rule: _Rule) -> _Rule:
    """The rule, leaving on the last token that it makes the place where it stopped reading."""

    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            if state.tokens[-1].markup == "autolink":
                del state.tokens[-3:-1]  # its text is its target
                del state.tokens_meta[-3:-1]
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting


def _label(state: StateInline, silent: bool) -> bool:
    if not (found := _LABEL.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("label", "", 0)
    state.pos = found.end()
    return True
