"""Where a message begins in a thread: a block of headers, or a line that says who wrote it."""

import re
from itertools import islice
from typing import NamedTuple

from entcoref.lexicon import listed
from entcoref.lexicon.names import usual_gender
from entcoref.segmentation.layout.context import MOST_DEPTH, Context, Frame
from entcoref.segmentation.layout.correspondents import (
    ADDRESS,
    Correspondent,
    correspondents,
    identify,
)
from entcoref.segmentation.layout.lines import Line, Lines
from entcoref.segmentation.layout.passages import Markup, Passage
from entcoref.segmentation.layout.senders import is_phrase, is_sender
from entcoref.segmentation.layout.stamps import stamps_in

_FIELD = re.compile(r"\*{0,2}([^\W\d]+(?:(?: ?- ?| )[^\W\d]+){0,3}) ?\*{0,2}[:：]\*{0,2}(?!//)\s*")
_ROLES = "from", "to", "copy", "subject", "date"
_REPLY = re.compile(r"(?:(?:re|fwd?|aw|wg|sv|tr|rv)\s?:\s*)+", re.IGNORECASE)
_RULE = re.compile(r"[-_=*\s]*")
_NAME_AND_ADDRESS = re.compile(rf"[^<>]{{2,60}}<{ADDRESS.pattern}>(?!.*:$)")
_TO = re.compile(r"to (?=\w[^.?!]{0,80}$)")
_WORDS = re.compile(r"\w+")
_WRAPPED = 55  # characters, which a quoted line has if a mail program has broken it again


class _Field(NamedTuple):
    key: str
    role: str  # one of `_ROLES`, or empty
    first: Line
    last: Line
    value: int  # where that starts


def read_mail(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    """Begin a message, if this line does. Gives the last line of its head."""
    for read in (_read_headers,) if _field(line) else (_read_attribution, _read_headers):
        if last := read(context, lines, line, markup):
            return last
    if not _is_separator(line):
        return None
    markup.hide(line.at, line.end)
    _begin(context, line, markup, Passage(0, context.stranger(), None, "message"), in_thread=True)
    return line


def begins_message(lines: Lines, line: Line) -> bool:
    is_rule = len(line.text) > 4 and _RULE.fullmatch(line.text)
    return bool(is_rule or _is_separator(line) or _block(lines, line) or _writer(lines, line))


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
        above = context.frames[-1]
        answered = above.passage.addressee if above.passage.kind == "message" else None
        if answered in [each.passage.author for each in context.frames]:
            answered = None
        _quote(context, len(context.frames), answered or context.stranger())
    context.depth, context.blank = depth, True
    context.show(line.start, markup)


def _quote(context: Context, depth: int, author: str) -> None:
    above = context.frames[depth - 1].passage
    context.frames[depth:] = [Frame(Passage(0, author, above.author, "message"))]


def _begin(context: Context, line: Line, markup: Markup, passage: Passage, in_thread: bool) -> None:
    """Outside a thread, it may be a mail that a narrative shows, and then goes on from."""
    in_narrative = not in_thread and context.outer.kind != "message" and context.narrated
    host = context.outer if in_narrative and not context.frame.signed else None
    context.frames[context.depth :] = [Frame(passage, host, "signature" if host else "")]
    context.prose, context.heads = None, []
    context.show(line.start, markup)


def _is_separator(line: Line) -> bool:
    """*-----Original Message-----*, *Begin forwarded message:*"""
    if len(line.text) > 160 or (line.is_finished and not line.text.endswith(":")):
        return False
    words = _WORDS.findall(line.text.lower())
    if listed("forwarding").isdisjoint(words[:4]):
        return False
    says_message = not listed("messages").isdisjoint(words[:4])
    if line.text.startswith("--"):
        return says_message or words[1:2] == ["by"]
    if words[1:2] == ["by"]:
        return bool(stamps_in(line.text))
    return says_message and len(words) <= 4 and line.text[0].isupper()


# Headers


def _read_headers(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    fields = _block(lines, line)
    if not fields:
        return None
    people = _people(lines, fields)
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
        at = field.first.at
        if field.role == "subject":
            _read_subject(context, field, text[field.value - at :], markup)
        elif _runs_on(lines, field) and field.role != "from":
            markup.hide(at, field.value)
        elif field.role or "-" in field.key:
            for label in labels:
                if field.value <= label.start < field.last.end:
                    separator = text.rfind(",", at - field.first.at, label.start - field.first.at)
                    if at > field.value and separator >= 0:
                        markup.hide(at, at := field.first.at + separator)
                        at += 1
                    markup.hide(at, label.start)
                    at = label.end
            markup.hide(at, field.last.end)
    context.show(fields[-1].last.stop, markup)
    return fields[-1].last


def _read_subject(context: Context, field: _Field, value: str, markup: Markup) -> None:
    """An answer keeps the subject that another wrote."""
    reply = _REPLY.match(value)
    markup.hide(field.first.at, field.value + (reply.end() if reply else 0))
    if reply and field.last.last and re.search(r"\b(?:I|[Mm]y|[Mm]e|[Yy]our?)\b", value):
        context.show(field.first.start, markup, Passage(0, context.stranger(), None, "message"))
        context.show(field.last.stop, markup)


def _people(lines: Lines, fields: list[_Field]) -> dict[str, list[Correspondent]]:
    """`From:` and `X-From:` may give the same people, once by address and once by name."""
    people: dict[str, list[Correspondent]] = {}
    for field in fields:
        if field.role not in ("from", "to", "copy"):
            continue
        if field.role != "from" and (_runs_on(lines, field) or field.first.text == "to me"):
            continue
        text = lines.joined(field.first, field.last)[field.value - field.first.at :]
        if field.role == "from" and (stamps := stamps_in(text)):
            text = text[: stamps[0].start].rstrip().removesuffix(" on")
        found, known = (
            correspondents(text, field.value, field.role == "from"),
            people.get(field.role),
        )
        if known and len(known) == len(found) and field.key.startswith("x"):
            pairs = zip(found, known, strict=True)
            people[field.role] = [Correspondent(a[0] + b[0], a[1] + b[1]) for a, b in pairs]
        else:
            people[field.role] = (known or []) + found
    return people


def _runs_on(lines: Lines, field: _Field) -> bool:
    """In a text that has lost its line ends, the last field holds the body too."""
    below = lines.after(field.last)
    if field.first.first and field.last.last:
        return False
    return not (below and (each := _field(below)) and each.role)


def _field(line: Line) -> _Field | None:
    found = _FIELD.match(line.text)
    if not found:
        return None
    key = re.sub(" ?- ?", "-", found[1].lower())
    bare = key.removeprefix("x-").replace(" ", "_")
    role = next((role for role in _ROLES if bare in listed(f"{role}_fields")), "")
    if not role and " " in key:
        return None
    return _Field(key, role, line, line, line.at + found.end())


def _block(lines: Lines, line: Line) -> list[_Field]:
    """The fields of the headers that begin at this line, if any do."""
    first = _field(line)
    if first and not (first.role or "-" in first.key):
        return []
    if first is None:
        return _block_under_sender(lines, line)
    fields = _fields(lines, first)
    roles = {field.role for field in fields} - {""}
    if "from" in roles:
        sender = next(each for each in fields if each.role == "from")
        name = sender.first.text[sender.value - sender.first.at :]
        if ADDRESS.search(name) or "subject" in roles or any(e.key == "sent" for e in fields):
            return fields
        is_person = len(name.split()) > 1 or usual_gender(name)  # unlike `From: Leeds`
        return fields if len(roles) > 1 and is_person and not is_phrase(name) else []
    return fields if {"to", "subject"} <= roles else []


def _block_under_sender(lines: Lines, line: Line) -> list[_Field]:
    """Some programs put the sender and the date above `To:`, with no key."""
    if len(line.text) > 120 or line.is_finished or not (line.first or "@" in line.text):
        return []
    sender = re.split(r"[<@/]|\d", line.text)[0].strip(' "').removesuffix(" on")
    if _is_separator(line) or not (
        "@" in line.text or (sender[:1].isupper() and is_sender(sender))
    ):
        return []
    above, is_dated = line, any(each.timed for each in stamps_in(line.text))
    is_addressed = line.first and bool(_NAME_AND_ADDRESS.match(line.text))
    for below in islice(lines.following(line), 3):
        sent = _Field("from", "from", line, above, line.at)
        if is_addressed and is_dated and (to := _TO.match(below.text)):  # as a web page shows it
            return [sent, _Field("to", "to", below, below, below.at + to.end())]
        if (field := _field(below)) and field.role == "to":
            fields = _fields(lines, field)
            roles = {each.role for each in fields}
            if "from" in roles or not ("subject" in roles or is_addressed):
                return []
            is_dated |= "date" in roles or any(each.first != each.last for each in fields)
            return [sent, *fields] if is_dated or "@" in line.text or not line.start else []
        if not (stamps_in(below.text) or below.text.lower().startswith("sent by")):
            return [sent] if is_addressed and is_dated else []
        above, is_dated = below, True
    return []


def _fields(lines: Lines, first: _Field) -> list[_Field]:
    fields = [first]
    for below in lines.following(first.last):
        last, field = fields[-1], _field(below)
        touches = below.start == last.last.stop
        if below.depth != first.first.depth:
            break
        is_folded = (
            touches and below.first and below.at - below.start > last.first.at - last.first.start
        )
        if field and (field.role or (touches and not is_folded) or "-" in field.key):
            if field.role and any(each.key == field.key for each in fields):
                break
            fields.append(field)
        elif touches and (is_folded or _goes_on(last, below)):
            fields[-1] = last._replace(last=below)
        else:
            break
    while not (fields[-1].role or "-" in fields[-1].key):  # `Note:` begins the body
        fields.pop()
    return fields


def _goes_on(field: _Field, line: Line) -> bool:
    """Whether a line that is not indented belongs to this field."""
    if field.role not in ("to", "copy"):
        return False
    if field.last.text.endswith((",", ";")) or line.text[0] in "<,;":
        return True
    stamps = stamps_in(line.text)
    if stamps and stamps[0][:2] == (0, len(line.text)):
        return True
    return "@" in line.text.split()[0] or (
        not line.is_finished and bool(re.search("[@;]", line.text))
    )


# Attribution lines


def _read_attribution(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    found = _writer(lines, line)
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


def _writer(lines: Lines, line: Line) -> tuple[Correspondent, Line, bool] | None:
    """Who in *On 3 May, Omar wrote:*, its last line, and whether it has an hour or an address."""
    last: Line | None = line
    if not line.text.endswith(":"):  # a mail program may have wrapped it
        may_wrap = line.is_whole and not line.is_finished and stamps_in(line.text[:60])
        last = lines.after(line) if may_wrap else None
    if not last or not last.text.endswith(":"):
        return None
    text = lines.joined(line, last)[:-1]
    verb = next((w for w in _WORDS.finditer(text) if w[0].lower() in listed("wrote")), None)
    stamps, address = stamps_in(text), ADDRESS.search(text)
    if not verb and not (address and stamps):
        return None
    start, end = stamps[-1].end if stamps else 0, len(text)
    if verb and not any(map(str.isalpha, text[verb.end() :])):
        end = len(re.sub(r"\s(?:a|ha|hat)?\s*$", "", text[: verb.start()]))
    elif verb:
        start = max(start, verb.end())
    if not stamps and (day := re.match(r"On [^,]{1,24},", text)):
        start = day.end()
    if start >= end and stamps:  # *Omar wrote on 3 May:*
        start, end = 0, min(stamps[0].start, verb.start() if verb else end)
    start += len(text[start:end]) - len(text[start:end].lstrip(" ,"))
    people = correspondents(text[start:end], line.at + start, single=True)
    if not people or not (address or is_sender(people[0].labels[0].name, loosely=bool(stamps))):
        return None
    return people[0], last, bool(address) or any(each.timed for each in stamps)
