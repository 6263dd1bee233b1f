"""WebVTT and SRT: cues, whose numbers, times and tags are not prose."""

import re
from itertools import takewhile

from entcoref.text.layout.context import Context
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.passages import Markup, Passage

_TIMING = re.compile(r"[\d:.,]{4,14}\s*-->\s*[\d:.,]{4,14}")
_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_TAG = re.compile(r"</?(?:[cibu]|v(?=>)|lang|font|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"(?:<i>)?[-–—]\s*")


def read_cue(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    """Hide a cue's number or its timing, or a block of notes. Gives the last line of that."""
    opens = line.first and not context.line.text
    if opens and (context.subtitles or line.text.startswith("WEBVTT")) and _BLOCK.match(line.text):
        last = line
        for below in takewhile(lambda each: not _is_timing(each), lines.following(line)):
            if below.start == last.stop:
                last = below
    elif _is_timing(line) or (opens and _names_cue(context, lines, line)):
        last = line
    else:
        return None
    context.subtitles = True
    markup.hide(line.start, last.stop)
    return last


def read_caption(context: Context, line: Line, markup: Markup, labelled: bool) -> None:
    """A cue's text. A dash or `>>` shows a new speaker, and so does a missing voice tag."""
    for tag in _TAG.finditer(line.text):
        markup.hide(line.at + tag.start(), line.at + tag.end())
    if labelled or not line.first:
        return
    dash = _NEW_SPEAKER.match(line.text)
    lacks_tag = context.shape == "<v name>" and _is_timing(context.line)
    if dash or line.depth or (lacks_tag and context.prose and context.prose.is_finished):
        markup.hide(line.at, line.at + (dash.end() if dash else 0))
        context.interrupt(line.start, markup, Passage(0, context.stranger(), None, "turn"))


def _is_timing(line: Line) -> bool:
    return line.first and bool(_TIMING.match(line.text))


def _names_cue(context: Context, lines: Lines, line: Line) -> bool:
    if not (context.subtitles or line.text.isdecimal()):
        return False
    below = lines.after(line)
    return bool(below and _is_timing(below))
