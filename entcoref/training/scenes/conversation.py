"""Plan who says what to whom. Talk is a row of exchanges: a line and its answer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from entcoref.training.scenes.people import Person
from entcoref.training.scenes.stage import Stage


class Turn(NamedTuple):
    """A line, still a template, in which C is `about`."""

    speaker: Person
    hearer: Person | None  # None where the line is for everyone
    line: str
    about: Person | None
    present: tuple[Person, ...]
    answers: bool  # it answers what the hearer has just said

    @property
    def is_aimed(self) -> bool:
        """Whether the hearer is plain without being named."""
        return self.answers or len(self.present) == 2


def conversation(
    stage: Stage, present: list[Person], exchanges: int, opening: str = ""
) -> Iterator[Turn]:
    """The turns of some exchanges, the first of them from the list `opening` if that is given.

    Someone who was spoken about may come and join in.
    """
    present, absent = list(present), None
    speaker, hearer = present[:2]
    for number in range(exchanges):
        others = [each for each in present if each not in (speaker, hearer) and each.shown]
        topic = stage.pick(
            exchange=5,
            absent=2.5 if not absent else 1,
            story=0.4,
            bystander=2 * bool(others),
            everyone=2 * (len(present) > 2),
        )
        topic = opening if opening and not number else topic
        about = stage.random.choice(others) if topic == "bystander" else None
        if topic in ("absent", "story"):
            if not absent or (len(stage.people) < 5 and stage.chance(0.3)):
                absent = stage.person("titled" if present[0].usual == "titled" else "given")
            about = absent
        lines = stage.draw(topic).split(" => ")
        for at, line in enumerate(lines):
            to = None if topic == "everyone" and not at else hearer
            yield Turn(speaker, to, line, about, tuple(present), at > 0)
            if to and not at and others and not about and stage.chance(0.15):
                yield Turn(others[0], None, stage.draw("interruption"), None, tuple(present), False)
            speaker, hearer = hearer, speaker
        if absent and len(present) < 4 and stage.chance(0.3):
            present.append(absent)
            speaker, hearer, absent = absent, speaker, None
        elif len(present) > 2 and stage.chance(0.7):
            speaker, hearer = stage.random.sample(present, 2)
        elif stage.chance(0.2):
            speaker, hearer = hearer, speaker


def with_vocative(stage: Stage, line: str, vocative: str) -> str:
    """The line with its hearer called, at its start or at the end of its first sentence."""
    first, rest = parted(line)
    if "<" in first or (len(first.split()) > 3 and stage.chance(0.35)):
        return f"{vocative}, {line}"
    return f"{first[:-1]}, {vocative}{first[-1]} {rest}".strip()


def parted(line: str) -> tuple[str, str]:
    """The first sentence of a template, and the rest."""
    ends = [at + 1 for stop in (". ", "? ", "! ") if (at := line.find(stop)) >= 0]
    end = min(ends) if ends and "<" not in line else len(line)
    return line[:end], line[end:].strip()
