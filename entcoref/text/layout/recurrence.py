"""Which heads are real. What chats, transcripts and plays share is a shape of head that recurs,
with a few different names.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise, takewhile

from entcoref.text.layout.context import Context
from entcoref.text.layout.heads import Evidence, Head, head_at
from entcoref.text.layout.lines import Line, Lines
from entcoref.text.layout.senders import is_phrase, is_role
from entcoref.text.lexicon import listed, word_lists
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.pronouns import PARTICIPANTS

RECENT = 32  # heads that are remembered, and the most that are looked ahead to
NARROW = 40  # characters; text is seldom wrapped as narrowly as this
_WORDS = re.compile(r"\w+|\?")
HEADING = "heading"  # in place of a shape, for a label that was no speaker's
EXAMINER = "by "
_EXAMINATION = {"q": "a", "a": "q", "question": "answer", "answer": "question"}


def may_stand_here(context: Context, line: Line, head: Head) -> bool:
    """Wrapping may bring any word to the start of a line, and speech may look like a head."""
    if head.evidence == Evidence.STATED:
        return line.first or context.shape == head.shape
    in_turn, before = context.passage.kind == "turn", context.prose
    is_known = (head.shape, head.key) in context.heads
    if in_turn and head.key in _EXAMINATION and line.first and (not before or before.is_finished):
        return True
    if in_turn and before is None and not context.subtitles and head.shape != context.shape:
        return False  # the first words under a head
    if in_turn and head.shape != context.shape and not context.subtitles:
        is_plain = "time" not in context.shape and head.evidence > Evidence.WEAK
        if not (is_plain or is_known or (context.blank and "time" in head.shape)):
            return False
    if not line.first:
        return in_turn and head.shape == context.shape
    if before is None or context.blank or before.is_finished or is_known or "time" in head.shape:
        return True
    is_lower = line.text[0].islower()
    if in_turn:
        return head.evidence > Evidence.WEAK or (head.shape == context.shape and not is_lower)
    if head.evidence == Evidence.WEAK:
        return before.text.isupper() or before.text.istitle()  # under a title
    return not is_lower and len(before.text) + len(head.key) <= NARROW


def is_speaker(context: Context, lines: Lines, line: Line, head: Head) -> bool | None:
    """Whether a head names who speaks, by the company that it keeps. None if it may or may not."""
    if head.evidence == Evidence.STATED or (head.shape, head.key) in context.heads:
        return True
    if head.key.startswith(EXAMINER):
        return head.shape == "name:"
    later = (each for _, each in heads_after(lines, head.last) if each)
    alike = [head, *islice((each for each in later if each.shape == head.shape), RECENT)]
    counts = Counter(key for shape, key in context.heads if shape == head.shape)
    goes_on, in_message = bool(counts), context.in_message
    counts.update(each.key for each in alike)
    if _EXAMINATION.get(head.key) in counts or (head.key == "q" and goes_on):
        return True
    said = [_first_words(lines, each) for each in alike]
    is_talk = goes_on or any(not PARTICIPANTS.isdisjoint(words) for words in said)
    labels = {*counts, *(key for shape, key in context.heads if shape == HEADING)}
    headings = sum(_is_heading(key, len(labels)) for key in counts)
    if head.evidence == Evidence.WEAK:
        is_play = is_talk and not in_message and (goes_on or headings < len(counts))
        return is_play and len(head.key) > 1 and _is_in_play(context, lines, line, head, counts)
    if "time" not in head.shape and in_message and not (goes_on or _is_exchange(alike)):
        return False  # `Tom: can you check?` speaks to Tom
    if counts[head.key] > 1 and len(counts) > 1:  # a form repeats its headings, but asks nothing
        asks = any(not {"?", *listed("addressee")}.isdisjoint(words) for words in said)
        return goes_on or asks or headings < len(counts)
    if "time" in head.shape or head.shape == "<name>":
        if counts.total() > 1:
            return goes_on or headings < len(counts) or head.shape == "<name>"
        return head.evidence == Evidence.LABEL and is_talk and not (headings or in_message)
    if is_phrase(head.key) or (
        not goes_on and 2 * (headings + len(labels) - len(counts)) > len(labels)
    ):
        return None
    if not line.first and context.prose and not context.prose.is_finished:
        return is_role(head.key)
    if is_role(head.key):  # and not the `Patient:` of a form
        return goes_on or not PARTICIPANTS.isdisjoint(said[0]) or sum(map(is_role, counts)) > 1
    is_label = head.evidence == Evidence.LABEL and not head.stands_alone
    if len(counts) == 1 and not (is_label and not line.text[head.speech - line.at].islower()):
        return False
    return is_talk or head.key == "q" or bool(usual_gender(head.key.partition(" ")[0]))


def _is_heading(key: str, labels: int) -> bool:
    """Among several labels, a letter or a month is one too."""
    return is_phrase(key) or (labels > 2 and (len(key) == 1 or key in listed("months")))


def _is_exchange(heads: list[Head]) -> bool:
    """Whether the first speaks again after another, with little between their lines."""
    close = takewhile(lambda pair: pair[1].name[0] - pair[0].last.stop < NARROW, pairwise(heads))
    keys = [key for key, _ in groupby([heads[0].key, *(second.key for _, second in close)])]
    return keys[0] in keys[1:]


def _is_in_play(
    context: Context, lines: Lines, line: Line, head: Head, counts: Counter[str]
) -> bool:
    """A play's speakers come back, and its headings and first words do not."""
    below = lines.after(head.last) if head.stands_alone else line
    if not below or len(counts) == 1:
        return False
    in_capitals = line.text[: head.name[1] - line.at].isupper()
    goes_on = context.shape == head.shape
    if not in_capitals and not _is_like_a_name(lines, head):
        return False
    if counts[head.key] > 1:  # with a blank line below it, a name may sign what is above
        is_set_off = below.text or goes_on or (in_capitals and head.shape == "name.")
        return bool(is_set_off) or context.frame.length <= NARROW
    if (below.text and below is not line and head_at(lines, below)) or not (below.text or goes_on):
        return False
    is_cast = 2 * sum(count for count in counts.values() if count > 1) >= counts.total()
    return is_cast or (in_capitals and not is_phrase(head.key))


def _is_like_a_name(lines: Lines, head: Head) -> bool:
    """*Yeah.* and *Right.* recur in talk too, but alone, and not at the start of most lines."""
    if is_phrase(head.key) or head.key in word_lists("en", "speech")["interjections"]:
        return False
    if head.shape != "name." or usual_gender(head.key):
        return True
    later = [each for line, each in heads_after(lines, head.last) if line.first]
    spoken = sum(
        bool(each and each.shape == head.shape and not each.stands_alone) for each in later
    )
    return not head.stands_alone and 2 * spoken >= len(later)


def _first_words(lines: Lines, head: Head) -> list[str]:
    """Of what a head's speaker would say, in lower case, and with any question mark."""
    line = lines.next_text(head.last) if head.stands_alone else head.last
    return _WORDS.findall(line.text[max(head.speech - line.at, 0) :].lower()) if line else []


def heads_after(lines: Lines, line: Line) -> Iterator[tuple[Line, Head | None]]:
    taken = line.stop
    for below in lines.following(line):
        if below.start >= taken:
            head = head_at(lines, below)
            taken = head.last.stop if head else taken
            yield below, head
