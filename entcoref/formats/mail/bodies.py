"""A body as its reader sees it, where it was sent as flowed text or as HTML."""

import re
from html.parser import HTMLParser

_SIGNATURE = "-- "
_HIDDEN = ("script", "style", "title")
_LINES = ("div", "li", "tr", "dt", "dd", "section", "article", "header", "footer", "center")
_PARAGRAPHS = ("p", "blockquote", "pre", "table", "ul", "ol", "hr", *(f"h{n}" for n in range(1, 7)))
_SPACES = re.compile(r"[ \t\r\n\f]+")
_DEEPEST = 50  # levels of quotation that are marked, since each line repeats the marks


def unflowed(text: str, delete_spaces: bool) -> str:
    """Join the lines of `format=flowed` (RFC 3676), where a space at the end means "goes on"."""
    paragraphs: list[tuple[int, list[str]]] = []
    goes_on = False
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        if not (goes_on and depth == paragraphs[-1][0]) or content == _SIGNATURE:
            paragraphs.append((depth, []))
        goes_on = content.endswith(" ") and content != _SIGNATURE
        paragraphs[-1][1].append(content[:-1] if goes_on and delete_spaces else content)
    return "\n".join(_quoted("".join(pieces), depth) for depth, pieces in paragraphs)


def text_of_html(html: str) -> str:
    """The text of a page, with `>` before each line of a quotation, as in plain-text mail."""
    page = _Page()
    page.feed(html.replace("<![", "<!_["))  # browsers skip all of these; Python fails on some
    page.close()
    page.end_line()
    return "\n".join(page.lines)


def _quoted(line: str, depth: int) -> str:
    return ">" * depth + " " * bool(depth and line) + line


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._depth = self._last_depth = 0
        self._hidden = self._preformatted = self._wants_gap = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self.end_line(even_empty=True)
        self._cross(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._cross(tag, opens=False)

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            first, *others = data.split("\n") if self._preformatted else [data]
            self._pieces.append(first)
            for line in others:
                self.end_line(even_empty=True)
                self._pieces.append(line)

    def end_line(self, even_empty: bool = False) -> None:
        line = _SPACES.sub(" ", "".join(self._pieces)).strip()
        self._pieces.clear()
        if not line:
            self._wants_gap |= even_empty
            return
        depth = min(self._depth, _DEEPEST)
        if self._wants_gap and self.lines:
            self.lines.append(_quoted("", min(depth, self._last_depth)))
        self.lines.append(_quoted(line, depth))
        self._wants_gap, self._last_depth = False, depth

    def _cross(self, tag: str, opens: bool) -> None:
        if tag in _LINES or tag in _PARAGRAPHS:
            self.end_line()
            self._wants_gap |= tag in _PARAGRAPHS
        if tag == "blockquote":
            self._depth = max(0, self._depth + (1 if opens else -1))
        elif tag == "pre":
            self._preformatted = opens
        elif tag in _HIDDEN:
            self._hidden = opens
        elif tag in ("td", "th"):
            self._pieces.append(" ")
