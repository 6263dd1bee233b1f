"""Reading the `Entity` attribute, such as `(e1-person-2(e2-place-1)`, into spans."""

import re
from dataclasses import dataclass, field

from entcoref.formats.annotation import Span
from entcoref.formats.source import Origin, quote

STANDARD_FIELDS = ("eid", "etype", "head", "other")
# Other names that GUM's releases use for the same fields.
SYNONYMS = {"GRP": "eid", "entity": "etype"}

_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)|([^()]+|.)")
_PART = re.compile(r"(.+)\[([0-9]{1,6})/([0-9]{1,6})\]")


@dataclass(slots=True)
class _Partial:
    """A mention whose last bracket is still to come."""

    label: str
    line: int
    values: dict[str, str]
    total: int = 1
    parts: list[range] = field(default_factory=list)


class BracketReader:
    """Pairs the brackets of one document, word by word."""

    def __init__(self, origin: Origin, fields: tuple[str, ...]) -> None:
        self.spans: list[Span] = []
        self._origin = origin
        self._fields = [SYNONYMS.get(name, name) for name in fields]
        self._open: dict[str, list[tuple[_Partial, int]]] = {}
        # Discontinuous mentions between two parts, by the id that their next part will have.
        self._waiting: dict[str, list[_Partial]] = {}

    def read(self, value: str, word: int, line: int) -> None:
        for opening, closed, closing, junk in _BRACKET.findall(value):
            if junk:
                self._origin.broken_mention(line, f"cannot read Entity={quote(value)}")
                return
            if closing:
                self._close(closing, word, line)
            elif (name := self._begin(opening, word, line)) and closed:
                self._close(name, word, line)

    def end_sentence(self) -> None:
        for stack in self._open.values():
            for mention, _ in stack:
                cause = f"mention {mention.label} is opened but never closed in its sentence"
                self._origin.broken_mention(mention.line, cause)
        for name, waiting in self._waiting.items():
            for mention in waiting:
                cause = f"discontinuous mention {mention.label} lacks its part {name}"
                self._origin.broken_mention(mention.line, cause)
        self._open.clear()
        self._waiting.clear()

    def _begin(self, bracket: str, word: int, line: int) -> str | None:
        # The last field keeps any hyphens beyond the declared ones, as in a Wikipedia title.
        given = bracket.split("-", len(self._fields) - 1)
        values = {key: value for key, value in zip(self._fields, given, strict=False) if value}
        name = values.pop("eid", None)
        if name is None:
            self._origin.broken_mention(line, f"the mention {quote(bracket)} has no entity id")
            return None
        part = _PART.fullmatch(name) if name[-1] == "]" else None
        if part is None:
            mention = _Partial(name, line, values)
        elif part[2] == "1":
            mention = _Partial(part[1], line, values, int(part[3]))
        elif self._waiting.get(name):
            mention = self._waiting[name].pop()
            mention.values |= values
        else:
            self._origin.broken_mention(line, f"mention {name} lacks its earlier parts")
            return None
        self._open.setdefault(name, []).append((mention, word))
        return name

    def _close(self, name: str, word: int, line: int) -> None:
        if name not in self._open and "-" in name:  # GUM 2.8 repeats every field here
            name = dict(zip(self._fields, name.split("-"), strict=False)).get("eid", name)
        if not self._open.get(name):
            self._origin.broken_mention(line, f"mention {name} is closed but never opened")
            return
        mention, first = self._open[name].pop()
        if mention.parts:
            first = max(first, mention.parts[-1].stop)
        mention.parts.append(range(first, word + 1))
        if len(mention.parts) < mention.total:
            following = f"{mention.label}[{len(mention.parts) + 1}/{mention.total}]"
            self._waiting.setdefault(following, []).append(mention)
        else:
            self._finish(mention)

    def _finish(self, mention: _Partial) -> None:
        values, head = mention.values, None
        if position := values.pop("head", None):
            head = _nth_word(mention.parts, position)
            if head is None:
                size = sum(map(len, mention.parts))
                cause = f"mention {mention.label} has head {quote(position)}, not from 1 to {size}"
                self._origin.broken_mention(mention.line, cause)
                return
        etype = values.pop("etype", None)
        self.spans.append(
            Span(mention.label, mention.parts, mention.line, head, etype, values or None)
        )


def _nth_word(parts: list[range], position: str) -> int | None:
    if position.isdecimal() and len(position) < 10:
        index = int(position) - 1
        for part in parts:
            if 0 <= index < len(part):
                return part[index]
            index -= len(part)
    return None
