"""All that the layout remembers of the lines that it has read."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from entcoref.text.layout.lines import Line
from entcoref.text.layout.passages import Markup, Passage, unknown

MOST_DEPTH = 32  # of quoting; deeper lines count as one author's
_START, _NARRATION = Line(0, 0, 0, ""), Passage()


class Frame(NamedTuple):
    """The text at one depth of quoting."""

    passage: Passage = Passage()
    host: Passage | None = None  # what a turn or a letter has interrupted
    until: str = ""  # what ends that: its `signature`, the end of its `indent` or its `paragraph`
    length: int = 0  # characters of prose in the passage
    signed: bool = False


@dataclass
class Context:
    line: Line = _START  # the last one that was read
    prose: Line | None = None  # the last one with text, if that was prose
    blank: bool = True  # whether a paragraph has ended since
    frames: list[Frame] = field(default_factory=lambda: [Frame()])  # by depth
    depth: int = 0
    shown: Passage = _NARRATION  # the last one that was given out
    strangers: int = 0
    given: bool = False  # whether the text came with its speaker
    narrated: bool = False  # whether the narrator has had a sentence, and not only a title
    narrator_speaks: bool = False  # whether they have said *I*
    shape: str = ""  # of the last turn's head
    heads: list[tuple[str, str]] = field(default_factory=list)  # the latest, as shapes and keys
    examiner: str = "q"  # who asks what `Q.` labels
    tight: bool = False  # whether no blank line parted the last two turns
    addresses: dict[str, str] = field(
        default_factory=dict
    )  # the keys of mail's names and addresses
    subtitles: bool = False
    dashes: bool = False  # whether a dash has been seen to open speech
    numbered: bool = False

    @property
    def frame(self) -> Frame:
        return self.frames[self.depth]

    @frame.setter
    def frame(self, frame: Frame) -> None:
        self.frames[self.depth] = frame

    @property
    def passage(self) -> Passage:
        return self.frame.passage

    @property
    def outer(self) -> Passage:
        """The passage, or the one that it interrupts."""
        return self.frame.host or self.passage

    @property
    def in_message(self) -> bool:
        """Whether somebody is writing to somebody, so that a name and a colon may call them."""
        return self.given or self.outer.kind == "message"

    def stranger(self) -> str:
        self.strangers += 1
        return unknown(self.strangers)

    def show(self, at: int, markup: Markup, passage: Passage | None = None) -> None:
        """Begin a paragraph here, in the frame's passage or in the one that is given."""
        passage = (passage or self.passage)._replace(start=at)
        markup.breaks.append(at)
        if passage[1:] != self.shown[1:] or passage.kind == "turn":
            markup.passages.append(passage)
            self.shown = passage

    def interrupt(self, at: int, markup: Markup, passage: Passage, until: str = "") -> None:
        self.frame = Frame(passage, self.outer, until)
        self.show(at, markup)

    def resume(self, at: int, markup: Markup) -> None:
        """Go back to what was interrupted."""
        self.frame = Frame(self.outer, length=1)
        self.show(at, markup)

    def copy(self) -> "Context":
        """Only these two fields are changed in place."""
        return replace(self, frames=list(self.frames), addresses=dict(self.addresses))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Context":
        frames = [
            Frame(Passage(*passage), host and Passage(*host), *rest)
            for passage, host, *rest in stored["frames"]
        ]
        parts: dict[str, Any] = {
            "line": Line(*stored["line"]),
            "prose": stored["prose"] and Line(*stored["prose"]),
            "frames": frames,
            "shown": Passage(*stored["shown"]),
            "heads": [tuple(each) for each in stored["heads"]],
        }
        return cls(**stored | parts)
