"""What the layout says of a text: its passages, the names that label them, and what is not prose.

A person here is a key, which is the same wherever the layout shows the same person. It is their
name in lower case, or an address, or `?` and a number for someone who is not named.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

NARRATOR = ""  # the text's own author: whoever speaks where the layout names nobody
_UNKNOWN = "?"

# A message is a mail or a letter. `dashes` is narration whose paragraphs open with speech.
Kind = Literal["narration", "dashes", "message", "turn"]


class Passage(NamedTuple):
    """Text by one author, from `start` to the next passage."""

    start: int = 0
    author: str = NARRATOR
    addressee: str | None = None
    kind: Kind = "narration"


class Label(NamedTuple):
    """Words that stand for a person of the layout: a sender, an address, a signature."""

    start: int
    end: int
    person: str
    name: str  # as it is spoken, so *Dana Whitlock* for `Whitlock, Dana`; empty for an address


@dataclass
class Markup:
    """What has been found in a stretch of text. Offsets count from the start of the stream."""

    passages: list[Passage] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    hidden: list[tuple[int, int]] = field(default_factory=list)  # times, margins, cue numbers
    breaks: list[int] = field(default_factory=list)  # where a paragraph must begin

    def hide(self, start: int, end: int) -> None:
        if start < end:
            self.hidden.append((start, end))

    def extend(self, other: "Markup") -> None:
        for name, found in vars(other).items():
            getattr(self, name).extend(found)


def unknown(number: int) -> str:
    return f"{_UNKNOWN}{number}"


def is_unknown(person: str) -> bool:
    return person.startswith(_UNKNOWN) and person[1:].isdigit()
