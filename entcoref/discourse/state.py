"""All that the discourse remembers from one window to the next."""

from dataclasses import asdict, dataclass, field
from typing import Any

from entcoref.discourse.people import People, Person
from entcoref.discourse.tokens import NARRATION, Token, Tokeniser
from entcoref.segmentation.quotations import QuotationFinder

RECENT = 16  # speakers and other people that are kept at hand
MOST_LABELS, MOST_DESCRIBED = 256, 256


@dataclass
class Voice:
    """Who says some words, and to whom.

    An id below 0 stands for someone who has not been mentioned yet, and so has no entity.
    """

    speaker: int | None = None
    addressee: int | None = None
    score: float = 1.0
    sure_addressee: bool = False
    start: int = NARRATION  # of the quotation, while it is open
    end: int = NARRATION


@dataclass
class State:
    tokeniser: Tokeniser = field(default_factory=Tokeniser)
    waiting: list[Token] = field(default_factory=list)  # for their window
    people: People = field(default_factory=People)
    # By depth: outside quotations, in the last quotation, and in the last one inside that.
    voices: list[Voice] = field(default_factory=lambda: [Voice(), Voice(), Voice()])
    narrator: int | None = None
    labels: dict[str, int] = field(default_factory=dict)  # of turns, the latest last
    speakers: list[int] = field(default_factory=list)  # the latest last
    present: list[int] = field(default_factory=list)  # the people that narration mentioned last
    anonymous: list[int] = field(default_factory=list)  # known only as *I* or *you*
    described: dict[int, tuple[int, str]] = field(
        default_factory=dict
    )  # where a noun last meant each entity
    topics: list[int] = field(default_factory=list)  # of *it*, *they* and *we*, the latest last
    called: int | None = None  # by name, in the last turn
    tagged: bool = False  # whether the last turn's speaker was stated
    in_transcript: bool = False  # where a paragraph without a label goes on with the last turn
    in_turn: bool = False  # whether this paragraph has had speech
    silence: int = 0  # words of narration since the last speech
    strangers: int = 0
    opened: int = 0  # entities so far

    def stranger(self) -> int:
        self.strangers += 1
        note(self.anonymous, -self.strangers)
        return -self.strangers

    def describe(self, entity: int, at: int, noun: str, plural: bool) -> None:
        """Only its first noun renews a group, or each *ladies* and *guests* would."""
        before = self.described.pop(entity, (at, noun))
        self.described[entity] = before if plural and noun != before[1] else (at, noun)
        if len(self.described) > MOST_DESCRIBED:
            del self.described[next(each for each in self.described if each not in self.topics)]

    def rename(self, gone: int, into: int) -> None:
        def new(entity: Any) -> Any:
            return into if entity == gone else entity

        self.people.rename(gone, into)
        for voice in self.voices:
            voice.speaker, voice.addressee = new(voice.speaker), new(voice.addressee)
        self.narrator, self.called = new(self.narrator), new(self.called)
        self.labels = {label: new(entity) for label, entity in self.labels.items()}
        for ids in self.speakers, self.present, self.anonymous, self.topics:
            ids[:] = dict.fromkeys(map(new, ids))

    def to_json(self) -> dict[str, Any]:
        parts: dict[str, Any] = {
            "tokeniser": asdict(self.tokeniser),
            "voices": list(map(asdict, self.voices)),
        }
        parts["described"] = list(self.described.items())
        return vars(self) | parts | {"people": [(e, asdict(p)) for e, p in self.people.items()]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "State":
        finder = QuotationFinder(**stored["tokeniser"]["finder"])
        parts = {
            "tokeniser": Tokeniser(**stored["tokeniser"] | {"finder": finder}),
            "waiting": [Token(*token) for token in stored["waiting"]],
            "people": People((entity, Person(**person)) for entity, person in stored["people"]),
            "described": {entity: (at, noun) for entity, (at, noun) in stored["described"]},
            "voices": [Voice(**voice) for voice in stored["voices"]],
        }
        return cls(**stored | parts)


def note(latest: list[int], entity: int) -> None:
    """Put an entity at the end of a short list."""
    latest[:] = [*(each for each in latest if each != entity), entity][-RECENT:]
