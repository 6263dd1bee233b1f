"""All that the cues carry from one window to the next. It is bounded, and JSON can hold it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from entcoref.cues.forms import Forms
from entcoref.cues.tokens import NARRATION, Token, Tokeniser
from entcoref.text.quotations import QuotationFinder


def _closed() -> list[list[int]]:
    return [[NARRATION, NARRATION], [NARRATION, NARRATION]]


@dataclass
class Context:
    tokeniser: Tokeniser = field(default_factory=Tokeniser)
    waiting: list[Token] = field(default_factory=list)  # for their window
    forms: Forms = field(default_factory=Forms)
    # Of the passage that is being read:
    author: str = ""
    is_message: bool = False
    speaker: str | None = None  # its author, or whoever was given as its speaker
    speakers: list[str] = field(default_factory=list)  # the last three who had a turn
    # For each voice, the marks that its latest passage leaves to its mentions, and to the next one.
    marks: list[list[str]] = field(default_factory=lambda: [[], [], [], []])
    after: list[str] = field(default_factory=list)
    quotations: list[list[int]] = field(default_factory=_closed)  # start and end, while open
    has_spoken: bool = False  # whether this paragraph has had speech
    silence: int | None = None  # words of narration since the last speech, if there was any

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"tokeniser": asdict(self.tokeniser), "forms": self.forms.to_json()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Context":
        finder = QuotationFinder(**stored["tokeniser"]["finder"])
        parts: dict[str, Any] = {
            "tokeniser": Tokeniser(**stored["tokeniser"] | {"finder": finder}),
            "waiting": list(map(Token.from_json, stored["waiting"])),
            "forms": Forms(stored["forms"]),
        }
        return cls(**stored | parts)
