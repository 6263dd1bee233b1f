"""The label that begins a turn in a transcript or a chat: `[10:32] Maya Chen: I sent it.`"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from entcoref.document import Word
from entcoref.lexicon import listed, word_lists
from entcoref.lexicon.normal import normal_form

MAX_LABEL = 24  # words, with the time stamp and the punctuation
_LONGEST_WORD = 40

_TIME = re.compile(r"\d:\d\d")
_HALF_DAY = re.compile(r"[ap]\.?m\.?|utc|gmt", re.IGNORECASE)
_NAME = re.compile(r"@?[^\W\d][\w'.-]*")
# A label is matched on one letter for each word, which `_shape` gives.
_STAMP = r"[9/,-]*T[T9M/,-]*"
_LABEL = re.compile(
    rf"""(?: [\[(] (?:N[N,]*)? {_STAMP} [\])] | {_STAMP} )? [-|]? \*?
    (?: < [@+]? (?P<nick> [Nn] (?:-[Nn9])* ) > :?
      | (?P<name> N (?: (?:-|p{{0,2}}) N ){{0,4}} (?:\#?9)? | [np] (?:-[n9])? ) \*?
        (?: \( [^():]+ \) | \[ [^\[\]:]+ \] | [,-]? T M? )? \*? : \*? )""",
    re.VERBOSE,
)


class Label(NamedTuple):
    """`words[first:stop]` is the speaker's name, without time stamp, brackets or colon."""

    first: int
    stop: int
    speech: int  # the first word after the colon


def turn_label(words: Sequence[Word]) -> Label | None:
    """The speaker's label, if this sentence, which begins a paragraph, has one and then speech."""
    label = leading_label(words)
    if not label or label.speech == len(words):  # "Chris:" alone begins a letter
        return None
    colon, following = words[label.speech - 1 : label.speech + 1]
    if colon.end == following.start and following.text in "/\\:":  # ftp://, C:\, std::
        return None
    return label


def leading_label(words: Sequence[Word]) -> Label | None:
    """The label that these words begin with, whatever follows it."""
    texts = [normal_form(word.text) for word in words[:MAX_LABEL]]
    if ":" not in texts and ">" not in texts:
        return None
    found = _LABEL.match("".join(map(_shape, texts)))
    if not found:
        return None
    first, stop = found.span("nick" if found["nick"] else "name")
    is_markup = found["nick"] and texts[first].lower() in word_lists("en", "speech")["elements"]
    if is_markup or not _names_speaker(texts[first:stop]):
        return None
    return Label(first, stop, found.end())


def _shape(text: str) -> str:
    """Time, 9 for a number, M for a.m., Name, name, particle, or the punctuation itself."""
    if len(text) > _LONGEST_WORD:
        return "?"
    if text[0].isdigit():
        return "T" if _TIME.search(text) else "9"
    if _HALF_DAY.fullmatch(text):
        return "M"
    if text in word_lists("en", "speech")["name_particles"]:
        return "p"
    if _NAME.fullmatch(text):
        return "N" if text[0].isupper() else "n"
    return "-" if text[0] in "–—" else text[0]


def _names_speaker(name: list[str]) -> bool:
    lists = word_lists("en", "speech")
    lower = [text.lower() for text in name]
    if name[-1].isdigit():
        return not lists["numbered"].isdisjoint(lower)
    if name[0] == "THE" and len(name) > 1:  # THE COURT, THE WITNESS
        del lower[0]
    if not lists["headings"].isdisjoint(lower) or not lists["verbs"].isdisjoint(lower[1:]):
        return False
    grammar = listed("commonest", "function_words", language="en") - {
        "will",
        "me",
        "a",
        "i",
    }  # these label turns too
    return lower[0] not in grammar and grammar.isdisjoint(lower[1:-1])
