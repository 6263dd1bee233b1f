"""The head of a turn: a name, perhaps a time, and the marks that set them off from the speech.

Products differ in how they order these few parts. Each order is a shape.
"""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from entcoref.text.layout.lines import LOOKAHEAD_LINES, Line, Lines
from entcoref.text.layout.senders import is_phrase, is_sender, trimmed
from entcoref.text.layout.stamps import stamps_in
from entcoref.text.lexicon import listed, word_lists

Span = tuple[int, int]
LONGEST = 140  # characters of a head
_STATUS = re.compile(r"(?<!\S):[a-z][\w+-]*:")  # an emoji, as it is copied


class Evidence(IntEnum):
    """What one line of a shape shows."""

    WEAK = 0  # prose and headings look so too
    PAIRED = 1  # it is a head if another line has its shape
    LABEL = 2  # it is a head, unless its name is a heading
    STATED = 3


class Head(NamedTuple):
    shape: str
    evidence: Evidence
    name: Span
    addressee: Span | None
    hidden: tuple[Span, ...]
    last: Line  # the last line that it takes up
    speech: int  # where that begins
    key: str

    @property
    def stands_alone(self) -> bool:
        return self.speech >= self.last.end


@cache
def _shapes() -> dict[str, tuple[Evidence, re.Pattern[str]]]:
    """Matched on a line whose time stamps have been overwritten with NULs."""
    to, sender = ("|".join(sorted(listed(key))) for key in ("to_words", "from_fields"))
    name = r"(?P<name>[^\0:：\t<>\[\]()*]{1,48}?|\+?[\d ()-]{7,20})"
    aside = r"(?:\s*[(\[][^()\[\]\0]{1,60}[)\]])*"
    who = rf"\*{{0,2}}{name}(?:{aside}\s+(?:{to})\s+(?P<to>[^\0:(]{{1,48}}?))?\*{{0,2}}{aside}"
    stamp, gap = r"\0++", r"[\s,|·•—–-]*+"
    colon = r"\*{0,2}\s?(?::\*{0,2}(?:\s+|$)|：\s*)"
    nick = r"(?P<shut><)[@+%~& ]?(?P<name>[^\s<>/@:]{1,32})>:?\s+(?=\S)"
    shapes = {
        "<v name>": (Evidence.STATED, r"<(?P<shut>v)(?:\.[^\s>]+)?\s+(?P<name>[^>]{1,48})>"),
        "time <name>": (Evidence.STATED, rf"{stamp}\s*{nick}"),
        "time name:": (Evidence.STATED, rf"{stamp}{gap}(?:(?i:{sender})\s+)?{who}{colon}"),
        "time name |": (Evidence.STATED, rf"{stamp}\s+[@+]?{name}\s*[\t|│]\s*(?=\S)"),
        "name time:": (Evidence.STATED, rf"{who}(?:{gap}{stamp}{colon}|:\s*{stamp}$)"),
        "[name time]": (Evidence.STATED, rf"\[{name},?\s+{stamp}\]:?\s*"),
        "name time": (Evidence.PAIRED, rf"\[?{who}\]?{aside}(?: APP)?{gap}{stamp}{aside}{gap}"),
        "time name": (Evidence.PAIRED, rf"{stamp}{gap}\[?{who}(?:$|\]\s*)"),
        "name:": (Evidence.LABEL, rf"(?:[-–]\s*)?{who}{colon}"),
        "<name>": (Evidence.LABEL, nick),
        "[name]": (Evidence.PAIRED, rf"\[{name}\]:?\s*(?![(\[])"),
        "name.": (Evidence.WEAK, rf"_?{name}{aside}\._?(?:\s+|$)"),
        "name  ": (Evidence.WEAK, rf"{name}{aside}(?:\t|  )\s*(?=\S)"),
        "name": (Evidence.WEAK, rf"{who}\s*$"),
    }
    return {shape: (evidence, re.compile(source)) for shape, (evidence, source) in shapes.items()}


def head_at(lines: Lines, line: Line) -> Head | None:
    """The head that may begin at this line, whatever the lines around it show."""
    if line.first and is_stamp(line):
        below = lines.after(line)
        head = _in_line(below) if below and below.text else None
        return _with_stamp(head, line, "time/name") if head and head.shape == "name" else None
    head = _in_line(line)
    below = lines.next_text(line) if head and head.shape == "name" else None
    if head and below and is_stamp(below) and "-->" not in below.text:
        return _with_stamp(head, below, "name/time")
    return head


def is_stamp(line: Line) -> bool:
    """Whether a line has a time, and nothing else."""
    text = _STATUS.sub("", line.text).lstrip() if len(line.text) <= LONGEST else ""
    stamps = stamps_in(text)
    if len(stamps) != 1 or stamps[0].start or not stamps[0].timed:
        return False
    rest = text[stamps[0].end :].strip()
    return not rest or (rest[0] + rest[-1] == "()")


def _with_stamp(head: Head, stamp: Line, shape: str) -> Head:
    last = max(head.last, stamp)
    hidden = (*head.hidden, (stamp.at, stamp.end))
    evidence = Evidence.LABEL if shape == "name/time" else Evidence.PAIRED
    return head._replace(shape=shape, evidence=evidence, hidden=hidden, last=last, speech=last.end)


@lru_cache(maxsize=2 * LOOKAHEAD_LINES)  # each line is looked ahead to many times
def _in_line(line: Line) -> Head | None:
    text = line.text[:LONGEST]
    stamps, statuses = stamps_in(text), [each.span() for each in _STATUS.finditer(text)]
    outline = _STATUS.sub(lambda each: " " * len(each[0]), text.replace("\0", " "))
    for start, end, _ in stamps:
        outline = outline[:start] + "\0" * (end - start) + outline[end:]
    for shape, (evidence, pattern) in _shapes().items():
        if ("time" in shape and not stamps) or not (found := pattern.match(outline)):
            continue
        groups, inside = found.groupdict(), [each for each in stamps if each.start < found.end()]
        if not all(each.timed for each in inside):
            evidence = min(evidence, Evidence.PAIRED)
        name, alone = found["name"].strip(), found.end() >= len(line.text)
        if not is_sender(name, loosely=evidence == Evidence.STATED, as_nick=shape[-1] == ">"):
            continue
        is_clock = len(inside) == 1 and inside[0].end - inside[0].start <= len("10:30")
        if is_clock and shape[-1] != ">" and is_phrase(name):  # as in an agenda
            evidence = min(evidence, Evidence.PAIRED)
        if not _is_set_off(shape, name, found, text, alone and line.is_whole):
            continue
        start, end = trimmed(text, *found.span("name"))
        hidden = [(each.start, each.end) for each in inside if each.timed]
        hidden += [span for span in statuses if span[0] < found.end()]
        if groups.get("shut") or (hidden and not hidden[0][0]):
            hidden.append((0, start))
        if groups.get("shut"):
            hidden.append((end, found.end()))
        addressee = groups.get("to") and trimmed(text, *found.span("to"))
        if addressee and not groups["to"][0].isupper():
            continue
        return Head(
            shape,
            evidence,
            (line.at + start, line.at + end),
            (line.at + addressee[0], line.at + addressee[1]) if addressee else None,
            tuple((line.at + a, line.at + b) for a, b in hidden),
            line,
            line.at + found.end(),
            " ".join(name.lower().lstrip("~@ ").split()),
        )
    return None


def _is_set_off(shape: str, name: str, found: re.Match[str], text: str, alone: bool) -> bool:
    """Whether the weaker shapes have what tells them from the start of a sentence."""
    rest = text[found.end() :]
    if shape == "name":
        return alone and name[-1] not in ".,;!?"
    if shape == "name time":
        return not rest or text[: found.end()].rstrip()[-1] in "])"
    if shape == "name  ":
        return name.isupper() and name[-1] not in ".,;!?"
    if shape == "name.":
        is_abbreviation = name.split()[-1] in listed("leading_abbreviations", "abbreviations")
        is_initial = len(name.split()[-1]) == 1 and name not in ("Q", "A")
        return name[0].isupper() and not (is_initial or is_abbreviation or rest[:1].islower())
    if shape == "<name>":
        return name.lower() not in word_lists("en", "speech")["elements"] and "</" not in rest
    return True
