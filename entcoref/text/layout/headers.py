"""The heads of messages: a block of headers, a line that says who wrote, and a separator."""

import re
from itertools import islice
from typing import NamedTuple

from entcoref.text.layout.correspondents import (
    ADDRESS,
    Correspondent,
    correspondents,
)
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.senders import is_phrase, is_sender
from entcoref.text.layout.stamps import stamps_in
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.names import usual_gender

_FIELD = re.compile(r"\*{0,2}([^\W\d]+(?:(?: ?- ?| )[^\W\d]+){0,3}) ?\*{0,2}[:：]\*{0,2}(?!//)\s*")
_ROLES = "from", "to", "copy", "subject", "date"
_NAME_AND_ADDRESS = re.compile(rf"[^<>]{{2,60}}<{ADDRESS.pattern}>(?!.*:$)")
_TO = re.compile(r"to (?=\w[^.?!]{0,80}$)")
_WORDS = re.compile(r"\w+")


class Field(NamedTuple):
    key: str
    role: str  # one of `_ROLES`, or empty
    first: Line
    last: Line
    value: int  # where that starts


def is_separator(line: Line) -> bool:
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


def people_in(lines: Lines, fields: list[Field]) -> dict[str, list[Correspondent]]:
    """`From:` and `X-From:` may give the same people, once by address and once by name."""
    people: dict[str, list[Correspondent]] = {}
    for field in fields:
        if field.role not in ("from", "to", "copy"):
            continue
        if field.role != "from" and (runs_on(lines, field) or field.first.text == "to me"):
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


def runs_on(lines: Lines, field: Field) -> bool:
    """In a text that has lost its line ends, the last field holds the body too."""
    below = lines.after(field.last)
    if field.first.first and field.last.last:
        return False
    return not (below and (each := field_in(below)) and each.role)


def field_in(line: Line) -> Field | None:
    found = _FIELD.match(line.text)
    if not found:
        return None
    key = re.sub(" ?- ?", "-", found[1].lower())
    bare = key.removeprefix("x-").replace(" ", "_")
    role = next((role for role in _ROLES if bare in listed(f"{role}_fields")), "")
    if not role and " " in key:
        return None
    return Field(key, role, line, line, line.at + found.end())


def header_block(lines: Lines, line: Line) -> list[Field]:
    """The fields of the headers that begin at this line, if any do."""
    first = field_in(line)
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


def _block_under_sender(lines: Lines, line: Line) -> list[Field]:
    """Some programs put the sender and the date above `To:`, with no key."""
    if len(line.text) > 120 or line.is_finished or not (line.first or "@" in line.text):
        return []
    sender = re.split(r"[<@/]|\d", line.text)[0].strip(' "').removesuffix(" on")
    if is_separator(line) or not ("@" in line.text or (sender[:1].isupper() and is_sender(sender))):
        return []
    above, is_dated = line, any(each.timed for each in stamps_in(line.text))
    is_addressed = line.first and bool(_NAME_AND_ADDRESS.match(line.text))
    for below in islice(lines.following(line), 3):
        sent = Field("from", "from", line, above, line.at)
        if is_addressed and is_dated and (to := _TO.match(below.text)):  # as a web page shows it
            return [sent, Field("to", "to", below, below, below.at + to.end())]
        if (field := field_in(below)) and field.role == "to":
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


def _fields(lines: Lines, first: Field) -> list[Field]:
    fields = [first]
    for below in lines.following(first.last):
        last, field = fields[-1], field_in(below)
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


def _goes_on(field: Field, line: Line) -> bool:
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


def attribution(lines: Lines, line: Line) -> tuple[Correspondent, Line, bool] | None:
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
