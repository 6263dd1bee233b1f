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

from entcoref.document import Document
from entcoref.formats import limits
from entcoref.formats.source import Origin
from entcoref.segmentation.prose import PARAGRAPH_END, Prose
from entcoref.segmentation.segmenter import segment

_Rule = Callable[[StateInline, bool], bool]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
# YAML or TOML. A rule at the top of a page is followed by a blank line or by prose, not by a key.
_FRONT_MATTER = re.compile(
    r"""\s*+(---|\+\+\+)[ \t]*(?:\r\n?+|\n)(?=(?:#[^\r\n]*+\s++)*+(?:[\w"'. -]+[:=]|\[))"""
    r".*?[\r\n](?:\1|\.\.\.)[ \t]*(?![^\r\n])",
    re.DOTALL,
)
# GitHub's footnotes, task boxes and alerts, which CommonMark takes for text.
_LABEL = re.compile(r"^\[(?:[ xX]\](?=\s)|![A-Za-z]+\]|\^[\w-]+\]:)|\[\^[\w-]+\]")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)")
_CODE_TAGS = ("code", "kbd", "pre", "samp", "script", "style", "tt")
# Gives no word, but lets a sentence start with code, though a lower-case word comes next.
_STAND_IN = " 0 "


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    text = "".join(lines)
    yield segment(Document(text, origin.stem, source=prose_of(text, origin)))


def prose_of(text: str, origin: Origin, *, indented_code: bool = True) -> Prose:
    body = text.replace("\0", " ")
    if front := _FRONT_MATTER.match(body):
        body = re.sub(r"[^\r\n]", " ", front[0]) + body[front.end() :]
    starts = list(accumulate(map(len, _LINE.findall(body)), initial=0))
    parser, prose, at = _parser(indented_code), Prose(text), 0
    references: dict[str, object] = {}
    in_table = False
    for token in parser.parse(body, references):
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
                [token] = parser.parseInline(token.content, references)
            _add_inline(token, offsets, prose)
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


def _add_inline(inline: Token, offsets: list[int], prose: Prose) -> None:
    """Walk through a block's content beside its tokens, which have no offsets."""
    content, at = inline.content, 0
    code_end = ""  # the tag that will end the code that we are in
    for token in inline.children or ():
        if token.type == "html_inline" and (tag := _TAG.match(token.content.lower())):
            if code_end:
                code_end = "" if tag[0] == code_end else code_end
            elif tag[2] in _CODE_TAGS and not tag[1]:
                code_end = f"</{tag[2]}"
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
                if not code_end:
                    prose.add(part, (offsets[at - len(part)], offsets[at - 1] + 1))
        elif written := "[" if token.type == "link_open" else token.markup:
            at = content.index(written, at) + len(written)
            if token.type == "text_special" and not code_end:
                prose.add(token.content, (offsets[at - len(written)], offsets[at - 1] + 1))


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    """CommonMark with GitHub's tables and strike-through."""
    parser = MarkdownIt("js-default", {"html": True})
    parser.disable(["text_join"] if indented_code else ["text_join", "code"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    rules = parser.inline.ruler
    rules.at("backticks", _noting_end(rules_inline.backtick))
    for name in ("link", "image", "autolink", "html_inline"):
        rules.at(name, _noting_end(getattr(rules_inline, name)))
    rules.after("link", "label", _noting_end(_label))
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
