"""Where a turn of a chat, a transcript or a play begins and ends."""

import re

from entcoref.text.layout.context import Context
from entcoref.text.layout.heads import Head, head_at, is_stamp
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.passages import NARRATOR, Label, Markup, Passage
from entcoref.text.layout.recurrence import (
    EXAMINER,
    HEADING,
    RECENT,
    heads_after,
    is_speaker,
    may_stand_here,
)
from entcoref.text.layout.senders import is_role, spoken
from entcoref.text.layout.stamps import stamps_in
from entcoref.text.lexicon import listed

WRAPPED = 60  # characters; a full line of wrapped text seldom has fewer
_NUMBERED_TURN = re.compile(r"\d\d?\s+[QA][.:]?\s")
_TITLES_STOP = re.compile(r"(?<=[A-Z]{2})\.(?= )")  # in MS. HOLT, it would end a sentence


def read_turn(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    """Begin a turn, if this line does. Gives the last line of its head."""
    head = head_at(lines, line)
    if not head or not may_stand_here(context, line, head):
        return _read_stamp(context, lines, line, markup)
    verdict = is_speaker(context, lines, line, head)
    if not verdict:
        if verdict is None and context.passage.kind == "turn" and head.shape == context.shape:
            context.interrupt(line.start, markup, Passage(0, context.stranger(), None, "turn"))
        elif verdict is None:
            context.heads = [*context.heads, (HEADING, head.key)][-RECENT:]
        return _read_stamp(context, lines, line, markup)
    is_unfinished = context.prose and not context.prose.is_finished
    if context.subtitles and context.passage.author == head.key and is_unfinished:
        markup.hide(line.at, head.speech)  # one sentence, over two cues
        return head.last
    text = lines.joined(line, head.last)
    names = [text[a - line.at : b - line.at] for a, b in filter(None, (head.name, head.addressee))]
    author = _author(context, head)
    skipped = len(EXAMINER) * head.key.startswith(EXAMINER)
    markup.labels.append(
        Label(head.name[0] + skipped, head.name[1], author, spoken(names[0][skipped:]))
    )
    addressee = None
    if head.addressee and names[1].lower() not in listed("everyone"):
        addressee = names[1].lower()
        markup.labels.append(Label(*head.addressee, addressee, spoken(names[1])))
    elif head.addressee:
        markup.hide(head.name[1], head.addressee[1])
    for stop in _TITLES_STOP.finditer(names[0]):
        markup.hide(head.name[0] + stop.start(), head.name[0] + stop.end())
    for span in head.hidden:
        markup.hide(*span)
    if context.passage.kind == "turn":
        context.tight = not context.blank
    context.interrupt(line.start, markup, Passage(0, author, addressee, "turn"))
    if not text[: head.speech - line.at].rstrip("* ").endswith((":", "：")):
        markup.breaks.append(head.speech)
    context.shape, context.heads = head.shape, [*context.heads, (head.shape, head.key)][-RECENT:]
    context.prose = None if head.stands_alone else head.last
    return head.last


def _author(context: Context, head: Head) -> str:
    """`BY MR. HOLT:` says who asks the questions that follow, and a narrator may be `Me:`."""
    if head.key == "me" and context.narrator_speaks:
        return context.outer.author
    if head.key.startswith(EXAMINER):
        context.examiner = head.key.removeprefix(EXAMINER)
    elif head.key != "q":
        return head.key
    return context.examiner


def ends_turn(context: Context, lines: Lines, line: Line) -> bool:
    """Whether this line of prose is no longer the speaker's."""
    before, host = context.prose, context.outer
    if before is None or not line.first or context.subtitles:
        return False
    host_speaks = context.narrator_speaks or context.in_message or host.author != NARRATOR
    if not context.blank:  # only where paragraphs are single lines can this be a new one
        is_set_apart = (
            len(before.text) + len(line.text.split()[0]) < WRAPPED and line.text[0].isupper()
        )
        return host_speaks and is_set_apart and before.start == context.shown.start
    if host_speaks:
        return True
    if "time" in context.shape or is_role(context.passage.author):
        return False
    above = line
    for below, head in heads_after(lines, line):
        if head and head.shape == context.shape:
            return context.tight and not _touches(lines, above, below)
        above = below
    return context.tight or sum(shape == context.shape for shape, _ in context.heads) < 3


def has_line_numbers(lines: Lines, line: Line) -> bool:
    """Whether this line is the first of an examination whose lines are numbered."""
    number = line.text.partition(" ")[0]
    if not (line.first and number.isdecimal() and len(number) <= 2):
        return False
    below = lines.next_text(line)
    if not below or below.text.split()[0] != str(int(number) + 1):
        return False
    return any(_NUMBERED_TURN.match(each.text) for each in (line, *lines.following(line)))


def _read_stamp(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    """Hide a time that has no name with it. Gives the line if that is all that it has."""
    stamps = stamps_in(line.text[:80]) if line.first else []
    if not stamps or stamps[0].start or not stamps[0].timed:
        return None
    in_turn = context.passage.kind == "turn"
    if is_stamp(line):
        if in_turn or context.line.text == "" or any(map(is_stamp, lines.following(line))):
            markup.hide(line.at, line.end)
            return line
        return None
    is_notice = in_turn and context.shape.startswith("time ")  # *Maya added Tom*
    if is_notice or line.text[0] in "[(":
        markup.hide(line.at, line.at + stamps[0].end)
    if is_notice:
        context.interrupt(line.start, markup, Passage(0, context.stranger(), None, "turn"))
    return None


def _touches(lines: Lines, above: Line, below: Line) -> bool:
    return lines.after(above) == below
