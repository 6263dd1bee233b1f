"""Greetings and signatures, and the letters that a narrative shows between them."""

import re
from typing import NamedTuple

from entcoref.text.layout.context import Context, Frame
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.mail import begins_message
from entcoref.text.layout.passages import NARRATOR, Label, Markup, Passage
from entcoref.text.layout.senders import is_personal_name, is_phrase, key_of
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.titles import TITLES

LONGEST = 60  # characters in a line that greets or signs
NOTE = 6_000  # characters. A longer text with no greeting is not named by a signature in it
_WORDS = re.compile(r"[^\W\d_]+")
_GREETING = re.compile(
    r"[_*]*(?P<words>[^\W\d][^,:!?—–]{0,50}?)\s*(?:,?\s*(?:[—–:!]|--?)|,|$)[_*]*"
)
_SIGNED = re.compile(
    r"[-–—~_*\s]*(?P<name>[^\W\d_][^,|_*]{0,48}?)(?: [xXoO]{1,4})?(?:\s?[.!_*]*|\s?[,|].*)"
)
_CLOSING = re.compile(r"(?P<words>[^\W\d][^,.!]{0,40}?)\s?(?:[,.!]+\s*|$)(?P<name>.*)")
_POSTSCRIPT = re.compile(r"\(?P\.? ?P?\.? ?S\b", re.IGNORECASE)
_AFTER_SIGNATURE = re.compile(rf"{_POSTSCRIPT.pattern}|sent (?:from|via|with) ", re.IGNORECASE)


class _Greeting(NamedTuple):
    name: Label | None
    is_worded: bool  # by *Dear* or *Hi*, and not by the name alone
    stands_alone: bool


class _Signature(NamedTuple):
    name: Label
    last: Line
    closes: bool  # whether it comes under words such as *Regards,*


def read_greeting(context: Context, lines: Lines, line: Line, markup: Markup) -> None:
    """Give a message its addressee, or begin a letter."""
    frame = context.frame
    if not line.first or frame.passage.kind == "turn" or (frame.length and not context.blank):
        return
    greeting = _greeting(line)
    is_under_letterhead = frame.passage == Passage() and not context.narrated
    if greeting and (not frame.length or (is_under_letterhead and greeting.is_worded)):
        is_message = greeting.is_worded or frame.passage.kind == "message"
        if not (is_message or (greeting.stands_alone and line.text[-1] in ",:")):
            return
        passage = frame.passage._replace(kind="message")
    elif frame.host or (frame.passage.kind == "message" and not frame.signed):
        return
    elif greeting and greeting.is_worded and greeting.stands_alone and frame.signed:
        passage, frame = Passage(0, context.stranger(), None, "message"), Frame()
    elif until := _letter_ends(context, lines, line, greeting):
        passage = Passage(0, context.stranger(), None, "message")
        frame = Frame(passage, frame.passage, until)
    else:
        return
    if greeting and greeting.name:
        passage = passage._replace(addressee=passage.addressee or greeting.name.person)
        if passage.addressee == greeting.name.person or frame.passage.addressee:
            markup.labels.append(_as_addressee(greeting.name, passage))
            passage = passage._replace(addressee=markup.labels[-1].person)
    context.frame = frame._replace(passage=passage)
    context.show(line.start, markup)
    if greeting and greeting.stands_alone:
        markup.breaks.append(line.stop)


def read_signature(context: Context, lines: Lines, line: Line, markup: Markup) -> Line | None:
    """Name a message's author. Gives the signature's last line."""
    frame, before = context.frame, context.prose
    if frame.passage.kind == "turn" or not frame.length:
        return None
    signature = _signature(lines, line)
    is_wrapped = before and not context.blank and not before.is_finished and len(before.text) > 50
    if not signature or (is_wrapped and not signature.closes):
        return None
    name, last, closes = signature
    passage, below = frame.passage, lines.next_text(last)
    is_own = _is_part(name.person, passage.author)
    if frame.signed and not is_own:
        return None
    is_last = not below or below.depth != line.depth or begins_message(lines, below)
    is_last = is_last or bool(below and _AFTER_SIGNATURE.match(below.text))
    if not is_own:
        runs_on = passage.kind != "message" and before and not before.is_finished
        if not closes and (runs_on or is_phrase(name.name)):
            return None
        if not (closes or is_last or frame.until == "signature" or line.text[0] in "-–—"):
            return None
        if passage.addressee and _is_part(name.person, passage.addressee):
            return None  # *Thanks, Tom*
        if passage.kind != "message" and (frame.length > NOTE or not _ends_note(lines, last)):
            return None
    markup.labels.append(name._replace(person=passage.author))
    markup.breaks += [line.start, last.start, last.stop]
    if closes or passage.kind == "message" or (below and is_last):
        until = "paragraph" if frame.host else ""
        context.frame = frame._replace(signed=True, until=until)
    context.prose = last
    return last


def ends_letter(context: Context, line: Line) -> bool:
    """Whether this line goes on with the narrative that a letter has interrupted."""
    frame = context.frame
    if not (line.first and frame.length) or _POSTSCRIPT.match(line.text):
        return False
    if frame.until == "indent":
        return not line.is_indented
    return frame.until == "paragraph" and context.blank


def _letter_ends(context: Context, lines: Lines, line: Line, greeting: _Greeting | None) -> str:
    """What will end the letter that begins at this line of a narrative; nothing if none does."""
    before = context.prose
    words = _WORDS.findall(before.text.lower()) if before and before.text.endswith(":") else []
    is_announced = len(words) > 2 and not listed("letters_read").isdisjoint(words[-8:])
    is_alone = bool(greeting and greeting.stands_alone and line.text[-1] in ",:")
    is_worded = bool(greeting and greeting.is_worded)
    is_greeted = bool(
        greeting and (is_alone or (is_worded and (greeting.stands_alone or greeting.name)))
    )
    if not (is_greeted or (is_announced and line.text[0].isalpha())):
        return ""
    for below in lines.following(line):
        found = _signature(lines, below) if below.start >= line.stop else None
        is_bare = found and is_alone and is_worded and not is_phrase(found.name.name)
        if found and (found.closes or is_bare or below.text[0] in "-–—"):
            return "signature"
        again = _greeting(below) if is_greeted and below.is_whole else None
        if again and again.is_worded and again.stands_alone:
            break
    if not (is_announced or (is_alone and is_worded)):
        return ""
    if line.is_indented and before and not before.is_indented:
        return "indent"
    return "paragraph"


def _ends_note(lines: Lines, last: Line) -> bool:
    """Whether nothing follows that a narrator might say, but only a job title or the next mail."""
    for below in lines.following(last):
        if below.depth != last.depth or begins_message(lines, below):
            return True
        if _AFTER_SIGNATURE.match(below.text) or ((again := _greeting(below)) and again.is_worded):
            return True
        if below.is_finished and len(below.text.split()) > 2 and not below.text.istitle():
            return False
    return True


def _greeting(line: Line) -> _Greeting | None:
    found = _GREETING.match(line.text)
    if not found:
        return None
    words, count = found["words"].rstrip(".").split(), 0
    while count < len(words) and words[count].lower() in listed("greetings", "epithets"):
        count += 1
    if count and words[count - 1].lower() in TITLES and words[count:]:  # *Sir John*
        count -= 1
    is_worded = not listed("greetings").isdisjoint(word.lower() for word in words[:count])
    name, alone = " ".join(words[count:]), found.end() == len(line.text) and line.last
    is_marked = found.end() > found.end("words")
    is_name = is_personal_name(name) and name.lower() not in listed("everyone")
    if is_worded and not is_name:
        is_short = len(words) - count <= 1 or name.istitle() or " or " in name
        return _Greeting(None, True, True) if alone and is_short and is_marked else None
    if not is_name or not (is_worded or (alone and is_marked and not is_phrase(name))):
        return None
    start = line.at + line.text.find(words[count], sum(map(len, words[:count])))
    end = line.at + found.start("words") + len(found["words"].rstrip("."))
    return _Greeting(Label(start, end, key_of(name), name), is_worded, alone)


def _as_addressee(name: Label, passage: Passage) -> Label:
    """The one who is greeted is the stated addressee, unless the name is plainly another's."""
    stated = passage.addressee
    assert stated is not None
    if stated == NARRATOR or "@" in stated or _is_part(name.person, stated):
        return name._replace(person=stated)
    return name


def _signature(lines: Lines, line: Line) -> _Signature | None:
    if not line.first or len(line.text) > LONGEST:
        return None
    closing = _CLOSING.fullmatch(line.text)
    words = closing["words"].lower().split() if closing else []
    is_farewell = 0 < len(words) <= 6 and not listed("farewells").isdisjoint((words[0], words[-1]))
    if closing and is_farewell and closing["name"]:
        name = _signed(line, closing.start("name"))
        is_thanks = words[0] in listed("thanks") or words[-1] in listed("thanks")
        return name and _Signature(name, line, not is_thanks)
    is_short = len(words) <= 4 and line.text.endswith(",") and line.text[0].isupper()
    if (is_farewell and len(words) <= 3) or (is_farewell and line.text[-1] in ",!") or is_short:
        below = lines.next_text(line)
        if below and below.text.endswith(",") and len(below.text) <= LONGEST and is_farewell:
            below = lines.next_text(below)  # *With love, / your sister,*
        if below and (name := _signed(below, 0, is_farewell)):
            return _Signature(name, below, is_farewell)
    if line.text == "--" and (below := lines.next_text(line)) and (name := _signed(below, 0)):
        return _Signature(name, below, True)
    name = _signed(line, 0)
    return _Signature(name, line, False) if name and "," not in line.text else None


def _signed(line: Line, start: int, any_case: bool = False) -> Label | None:
    found = _SIGNED.fullmatch(line.text, start) if line.is_whole else None
    if not found or len(line.text) > LONGEST:
        return None
    name = found["name"]
    if not is_personal_name(name.title() if any_case and len(name.split()) == 1 else name):
        return None
    return Label(line.at + found.start("name"), line.at + found.end("name"), key_of(name), name)


def _is_part(name: str, person: str) -> bool:
    """Whether a name's words, or their beginnings, or its initials are in a person's key."""
    words, whole = _WORDS.findall(name), _WORDS.findall(person.partition("@")[0])
    if len(whole) > 1 and "".join(words) == "".join(each[0] for each in whole):
        return True
    shared = (w for w in words if len(w) > 2 for each in whole if each.startswith(w) or w == each)
    return any(shared) or (bool(words) and words == whole)
