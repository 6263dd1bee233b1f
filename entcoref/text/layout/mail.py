"""Where a message begins in a thread, and whose words a line quotes."""

import re

from entcoref.text.layout.context import MOST_DEPTH, Context, Frame
from entcoref.text.layout.correspondents import identify
from entcoref.text.layout.headers import (
    Field,
    attribution,
    field_in,
    header_block,
    is_separator,
    people_in,
    runs_on,
)
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.passages import Label, Markup, Passage

_REPLY = re.compile(r"(?:(?:re|fwd?|aw|wg|sv|tr|rv)\s?:\s*)+", re.IGNORECASE)
_RULE = re.compile(r"[-_=*\s]*")
_WRAPPED = 55  # characters, which a quoted line has if a mail program has broken it again


def read_mail(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    """Begin a message, if this line does. Gives the last line of its head."""
    for read in (_read_headers,) if field_in(line) else (_read_attribution, _read_headers):
        if last := read(context, lines, line, markup):
            return last
    if not is_separator(line):
        return None
    markup.hide(line.at, line.end)
    _begin(context, line, markup, Passage(0, context.stranger(), None, "message"), in_thread=True)
    return line


def begins_message(lines: Lines, line: Line) -> bool:
    is_rule = len(line.text) > 4 and _RULE.fullmatch(line.text)
    return bool(
        is_rule or is_separator(line) or header_block(lines, line) or attribution(lines, line)
    )


def follow_quoting(context: Context, lines: Lines, line: Line, markup: Markup) -> None:
    """Go to the line's depth of `>`. A quoted author stays the same between the answers."""
    depth, before = min(line.depth, MOST_DEPTH), context.prose
    is_escaped = depth == 1 and lines.text.startswith(">From ", line.at - 1 - lines.offset)
    if depth == context.depth or is_escaped:  # as a mailbox writes *From* at the start of a line
        return
    is_broken = (
        before and len(before.text) >= _WRAPPED and not (context.blank or before.is_finished)
    )
    if is_broken and depth < context.depth and (line.text[0].islower() or not line.is_finished):
        return
    while len(context.frames) <= depth:
        # What a message quotes with no word of who wrote it is what it answers.
        above = context.frames[-1].passage
        answered = above.addressee if above.kind == "message" else None
        if answered in [each.passage.author for each in context.frames]:
            answered = None
        quoted = Passage(0, answered or context.stranger(), above.author, "message")
        context.frames.append(Frame(quoted))
    context.depth, context.blank = depth, True
    context.show(line.start, markup)


def _begin(context: Context, line: Line, markup: Markup, passage: Passage, in_thread: bool) -> None:
    """Outside a thread, it may be a mail that a narrative shows, and then goes on from."""
    in_narrative = not in_thread and context.outer.kind != "message" and context.narrated
    host = context.outer if in_narrative and not context.frame.signed else None
    context.frames[context.depth :] = [Frame(passage, host, "signature" if host else "")]
    context.prose, context.heads = None, []
    context.show(line.start, markup)


def _read_headers(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    fields = header_block(lines, line)
    if not fields:
        return None
    people = people_in(lines, fields)
    keys = {
        role: [identify(each, context.addresses) for each in group]
        for role, group in people.items()
    }
    roles = {field.role for field in fields}
    author = keys["from"][0] if keys.get("from") else context.stranger()
    addressee = keys["to"][0] if len(keys.get("to", ())) == 1 else None
    passage = Passage(0, author, addressee, "message")
    _begin(context, line, markup, passage, in_thread="date" in roles)
    labels = sorted(
        label._replace(person=key)
        for role, group in people.items()
        for key, each in zip(keys[role], group, strict=True)
        for label in each.labels
    )
    markup.labels += labels
    for field in fields:
        markup.breaks.append(field.first.start)
        text = lines.joined(field.first, field.last)
        if field.role == "subject":
            _read_subject(context, field, text[field.value - field.first.at :], markup)
        elif runs_on(lines, field) and field.role != "from":
            markup.hide(field.first.at, field.value)
        elif field.role or "-" in field.key:
            _hide_all_but_people(field, text, labels, markup)
    context.show(fields[-1].last.stop, markup)
    return fields[-1].last


def _hide_all_but_people(field: Field, text: str, labels: list[Label], markup: Markup) -> None:
    """A field keeps its names and addresses, and a comma between two of them."""
    origin = at = field.first.at
    for label in (each for each in labels if field.value <= each.start < field.last.end):
        comma = text.rfind(",", at - origin, label.start - origin)
        if at > field.value and comma >= 0:
            markup.hide(at, origin + comma)
            at = origin + comma + 1
        markup.hide(at, label.start)
        at = label.end
    markup.hide(at, field.last.end)


def _read_subject(context: Context, field: Field, value: str, markup: Markup) -> None:
    """An answer keeps the subject that another wrote."""
    reply = _REPLY.match(value)
    markup.hide(field.first.at, field.value + (reply.end() if reply else 0))
    if reply and field.last.last and re.search(r"\b(?:I|[Mm]y|[Mm]e|[Yy]our?)\b", value):
        context.show(field.first.start, markup, Passage(0, context.stranger(), None, "message"))
        context.show(field.last.stop, markup)


def _read_attribution(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    found = attribution(lines, line)
    if not found:
        return None
    writer, last, is_dated = found
    below = lines.next_text(last)
    is_above = bool(below and below.depth > line.depth) and context.depth < MOST_DEPTH
    is_inside = context.depth > 0 and not context.frame.length
    if not (is_above or is_inside or is_dated or context.frame.signed):
        return None
    author, at = identify(writer, context.addresses), line.at
    for label in writer.labels:
        markup.labels.append(label._replace(person=author))
        markup.hide(at, label.start)
        at = label.end
    markup.hide(at, last.end)
    answerer = context.frames[context.depth - (is_inside and not is_above)].passage.author
    passage = Passage(0, author, answerer, "message")
    if is_above:
        if context.passage.addressee is None and context.passage.kind != "turn":
            own = context.passage._replace(addressee=author, kind="message")
            context.frame = context.frame._replace(passage=own)
        context.frames[context.depth + 1 :] = [Frame(passage)]
        context.show(line.start, markup, passage)
        context.prose = None
    else:
        _begin(context, line, markup, passage, in_thread=True)
    markup.breaks.append(last.stop)
    return last
