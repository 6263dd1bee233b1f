"""A text's layout, read a line at a time. The result is the same however the text is cut.

A line's meaning may depend on the lines soon after it. So each step either sees all that it asks
for, or is undone and tried again when more text has come.
"""

import re
from collections.abc import Mapping
from typing import Any

from entcoref.text.layout import dashes, letters, mail, subtitles, turns
from entcoref.text.layout.context import Context
from entcoref.text.layout.heads import is_stamp
from entcoref.text.layout.lines import Line, Lines, Waiting
from entcoref.text.layout.passages import NARRATOR, Markup, Passage
from entcoref.text.lexicon import listed

_WORDS = re.compile(r"[^\W\d_]+")
_MIDDLE_OF_PROSE = re.compile(r"[a-z][^\d:<@]{48,}")
_DIVISION = re.compile(r"(\w+)\s+(?:\d+|[IVXLC]+|[A-Z]\w+)\b[^.!?]{0,60}\.?|[*#~=_ -]{3,}")


class Layout:
    def __init__(self, context: Context | None = None, text: str = "") -> None:
        self._context = context or Context()
        self._lines = Lines(text, self._context.line.stop, self._context.numbered)

    @property
    def waiting(self) -> str:
        """The text that has come, and has not been given back."""
        return self._lines.text

    def read(self, text: str, final: bool = False) -> tuple[str, Markup]:
        """Take more text, and give what is now decided. If it is `final`, a line ends with it."""
        lines, markup = self._lines, Markup()
        lines.text, lines.final = lines.text + text, final
        context = self._context
        try:
            while line := lines.after(context.line):
                context, found = (context, markup) if final else (context.copy(), Markup())
                _step(context, lines, line, found)
                self._context = context
                if found is not markup:
                    markup.extend(found)
            context.line = context.line._replace(last=True)
        except Waiting:
            lines.numbered = self._context.numbered
        return lines.release(self._context.line.stop), markup

    def restart(self, given: bool) -> list[Passage]:
        """Another's text begins here, after a `final` read. Gives the passage that this begins."""
        old, markup = self._context, Markup()
        line = Line(old.line.stop, old.line.stop, old.line.stop, "")
        self._context = Context(line, shown=old.shown, strangers=old.strangers, given=given)
        self._lines.numbered = False
        self._context.show(line.stop, markup)
        return markup.passages

    def state(self) -> dict[str, Any]:
        return {"context": self._context.to_json(), "text": self.waiting}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Layout":
        return cls(Context.from_json(state["context"]), state["text"])


def _step(context: Context, lines: Lines, line: Line, markup: Markup) -> None:
    """Read a line, and the others of a head that it begins."""
    if not context.numbered and turns.has_line_numbers(lines, line):
        context.numbered = lines.numbered = True
        return
    last = _read(context, lines, line, markup) if line.text else line
    for each in lines.through(line, last):
        if each.depth or context.numbered:
            markup.hide(each.start, each.at)
    if line.text:
        context.blank = False
    elif context.subtitles or context.numbered:  # a sentence runs on from cue to cue
        markup.hide(line.start, line.stop)
    else:
        context.blank |= line.first
    context.line = last


def _read(context: Context, lines: Lines, line: Line, markup: Markup) -> Line:
    is_plain = context.passage.kind == "narration" and not (context.subtitles or line.depth)
    if is_plain and not context.blank and _MIDDLE_OF_PROSE.fullmatch(line.text):
        return _prose(context, line)  # most lines of a book, which need not be looked at further
    if last := subtitles.read_cue(context, lines, line, markup):
        return (is_stamp(line) and turns.read_turn(context, lines, line, markup)) or last
    if context.subtitles:
        last = turns.read_turn(context, lines, line, markup)
        subtitles.read_caption(context, line, markup, labelled=bool(last))
        return last or _prose(context, line)
    if line.first:
        mail.follow_quoting(context, lines, line, markup)
    for read in mail.read_mail, turns.read_turn:
        if last := read(context, lines, line, markup):
            return last
    if context.frame.host and _host_goes_on(context, lines, line):
        context.resume(line.start, markup)
    if context.shown[1:] != context.passage[1:]:  # the last head was of a deeper quotation
        context.show(line.start, markup)
    if last := letters.read_signature(context, lines, line, markup):
        return last
    letters.read_greeting(context, lines, line, markup)
    dashes.read_dash(context, lines, line, markup)
    return _prose(context, line)


def _host_goes_on(context: Context, lines: Lines, line: Line) -> bool:
    division = _DIVISION.fullmatch(line.text) if context.blank and line.is_whole else None
    if division and (not division[1] or division[1].lower() in listed("divisions")):
        return True
    if context.passage.kind == "turn":
        return turns.ends_turn(context, lines, line)
    return letters.ends_letter(context, line)


def _prose(context: Context, line: Line) -> Line:
    frame, context.prose = context.frame, line
    is_greeting = not frame.length and len(line.text) < 30 and line.text.endswith((",", ":"))
    if not (is_greeting and frame.host):
        context.frame = frame._replace(length=frame.length + len(line.text))
    if frame.passage.author == NARRATOR and not (context.narrated and context.narrator_speaks):
        words = _WORDS.findall(line.text.lower())
        context.narrated |= line.is_finished and sum(map(str.islower, line.text.split())) > 1
        context.narrator_speaks |= not listed("speaker").isdisjoint(words)
    return line
