"""All that the discourse remembers from one window to the next."""

from dataclasses import asdict, dataclass, field
from typing import Any

from entcoref.discourse.cast import Role
from entcoref.discourse.people import People, Person
from entcoref.discourse.tokens import NARRATION, Token, Tokeniser
from entcoref.names.people import name_in
from entcoref.text.layout.passages import NARRATOR
from entcoref.text.quotations import QuotationFinder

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
    narrating: int = 0  # how much oftener narration has lately called them *I* than by name
    labels: dict[str, int] = field(default_factory=dict)  # the layout's people, the latest last
    speakers: list[int] = field(default_factory=list)  # the latest last
    present: list[int] = field(default_factory=list)  # the people that narration mentioned last
    anonymous: list[int] = field(default_factory=list)  # known only as *I* or *you*
    described: dict[int, tuple[int, str]] = field(default_factory=dict)  # last, where and as what
    topics: list[int] = field(default_factory=list)  # of *it*, *they* and *we*, the latest last
    called: int | None = None  # by name, in the last turn
    tagged: bool = False  # whether the last turn's speaker was stated
    author: str = NARRATOR  # of the passage that is being read
    took_turn: bool = False  # whether that passage is a turn
    in_turn: bool = False  # whether this paragraph has had speech
    silence: int = 0  # words of narration since the last speech
    strangers: int = 0
    opened: int = 0  # entities so far
    roles: dict[str, int] = field(default_factory=dict)  # the entities of a cast's rows, by id

    def entity_of(self, role: Role, is_person: bool) -> int:
        """A role takes over the one person, if there is one, who has gone by a like name."""
        gender = None if role.gender == "neuter" else role.gender
        is_person = bool(gender) or (is_person and not role.gender)
        if role.id in self.roles and (self.roles[role.id] in self.people or not is_person):
            return self.roles[role.id]
        spelt = (name_in(words, len(words) - 1) for words in map(str.split, role.names))
        names = [name for name in spelt if name] * is_person
        if role.id not in self.roles:
            known = self.people.alike(names, gender) - {*self.roles.values()}
            self.roles[role.id] = known.pop() if len(known) == 1 else self.stranger(False)
        entity = self.roles[role.id]
        if is_person:
            for name in reversed(names):
                self.people.call(entity, name)
            self.people.touch(entity).stated = gender
        return entity

    def stranger(self, anonymous: bool = True) -> int:
        self.strangers += 1
        if anonymous:
            note(self.anonymous, -self.strangers)
        return -self.strangers

    def weigh_narrator(self, named: bool) -> None:
        """One whom narration keeps naming is no narrator: the *I* was a thought, or a letter's."""
        self.narrating = min(self.narrating + (-1 if named else 1), RECENT)
        if self.narrating < 0:
            if self.voices[0].speaker == self.narrator:
                self.voices[0].speaker = None
            self.narrator, self.narrating = None, 0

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
        self.roles = {id: new(entity) for id, entity in self.roles.items()}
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
        parts: dict[str, Any] = {
            "tokeniser": Tokeniser(**stored["tokeniser"] | {"finder": finder}),
            "waiting": list(map(Token.from_json, stored["waiting"])),
            "people": People((entity, Person(**person)) for entity, person in stored["people"]),
            "described": {entity: (at, noun) for entity, (at, noun) in stored["described"]},
            "voices": [Voice(**voice) for voice in stored["voices"]],
        }
        return cls(**stored | parts)


def note(latest: list[int], entity: int) -> None:
    """Put an entity at the end of a short list."""
    latest[:] = [*(each for each in latest if each != entity), entity][-RECENT:]
