"""Quoted speech: dialogue as in fiction, and statements as in the news."""

from __future__ import annotations

import re

from entcoref.training.scenes.conversation import Turn, conversation, parted, with_vocative
from entcoref.training.scenes.people import Person
from entcoref.training.scenes.stage import Stage


def dialogue(stage: Stage) -> str:
    """A text with quotations, marked."""
    return _news(stage) if stage.chance(0.17) else _Story(stage).write()


def _before_tag(words: str) -> str:
    return re.sub(r"\.$", ",", words)


def _news(stage: Stage) -> str:
    """Sources are quoted one after another, to nobody in particular."""
    paragraphs = []
    sources = [stage.person(stage.pick(surname=3, titled=1)) for _ in range(2)]
    last = None
    for _ in range(stage.random.randint(1, 5)):
        source = sources[stage.chance(0.35)]
        name = "A" if source.shown else "{A.full|A.full, [A a A.job] in $city,|A.formal}"
        if source is last and stage.chance(0.7):
            name = "heA"
        words = stage.fill(stage.draw("statement"), S=source)
        shape = stage.pick(after=4, before=1.5, paraphrase=2)
        if shape == "after":
            verb = "{said|added|continued}" if source is last else "{said|said|told reporters}"
            tag = f"{name} {verb}." if name == "heA" or stage.chance(0.7) else "said A.full."
            text = f"{stage.quoted(_before_tag(words), source, None)} "
            text += stage.fill(tag, capital=False, A=source)
            if stage.chance(0.3):
                text += " " + stage.quoted(
                    stage.fill(stage.draw("statement"), S=source), source, None
                )
        else:
            lead = "said{:|,}" if shape == "before" else stage.draw("paraphrase")
            text = f"{stage.fill(f'{name} {lead}', A=source)} {stage.quoted(words, source, None)}"
        paragraphs.append(text)
        last = source
    if stage.chance(0.5):
        paragraphs.insert(0, stage.fill(stage.draw("lead")))
    return stage.random.choice(["\n\n", "\n\n", " "]).join(paragraphs)


class _Story:
    """Sets out a conversation, with as many tags and beats as a reader needs, and often more."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.cast = [
            stage.person(stage.pick(given=6, titled=1.5, surname=0.7, role=1))
            for _ in range(3 if stage.chance(0.18) else 2)
        ]
        self.narrator = stage.random.choice(self.cast) if stage.chance(0.25) else None
        self.seen: list[Person] = []  # those whom narration has mentioned
        self.in_paragraphs = stage.chance(0.78)
        self.last: Turn | None = None
        self.called: Person | None = None  # whom the last turn named as its hearer

    def write(self) -> str:
        stage, cast = self.stage, self.cast
        parts, opening = [], ""
        if len(cast) == 3:
            parts.append(self._narrate(stage.draw("gathering"), *cast))
        elif stage.chance(0.15):
            opening = "introduction"
            for person in cast:
                if person is not self.narrator and (person is cast[1] or stage.chance(0.3)):
                    person.usual, person.job = (
                        "role",
                        stage.fill(stage.draw("stranger"), False, A=person),
                    )
        if len(cast) == 2 and stage.chance(0.45):
            parts.append(self._narrate(stage.draw("meeting"), *cast))
        exchanges = stage.random.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 6]) + bool(opening)
        turns = list(conversation(stage, cast, exchanges, opening=opening))
        for turn in turns[: 1 if parts and stage.chance(0.12) else None]:
            if turn.speaker not in cast:
                cast.append(turn.speaker)
                parts.append(self._narrate(stage.draw("arrival"), turn.speaker))
            elif self.last and stage.chance(0.07):
                parts.append(self._narrate(stage.draw("aside")))
                self.last = self.last if turn.answers else None
            if not self.in_paragraphs and parts and not parts[-1].endswith("⟫"):
                self.last = None  # speech after a tag would seem to be the same speaker's
            parts.append(self._turn(turn))
            if "S." in turn.line:  # they have given their name
                form = next((f for f in ("titled", "surname") if f"S.{f}" in turn.line), "given")
                turn.speaker.usual = form
        if stage.chance(0.25):
            parts.append(self._narrate(stage.draw("beat"), stage.random.choice(self.seen)))
        return (stage.random.choice(["\n\n"] * 4 + ["\n"]) if self.in_paragraphs else " ").join(
            parts
        )

    def _narrate(self, template: str, *people: Person | None, capital: bool = True) -> str:
        roles = dict(zip("ABC", people, strict=False))
        for role, person in roles.items():
            if person and person is self.narrator:
                template = re.sub(
                    rf"\b(at|to|for|with|and|found|met|told|asked) {role}\b",
                    rf"\1 him{role}",
                    template,
                )
            if person and person not in self.seen and re.search(rf"{role}\b", template):
                self.seen.append(person)
        return self.stage.fill(template, capital, S=self.narrator, **roles)

    def _vocative(self, turn: Turn) -> str:
        """How the hearer is called. Among three, only a name that the reader knows will do."""
        hearer = turn.hearer
        assert hearer
        is_named = hearer.usual != "role" and (hearer is not self.narrator or bool(hearer.shown))
        if len(turn.present) > 2:
            return f"H.{hearer.usual}" if is_named else ""
        if "H." in turn.line or "S." in turn.line or (not is_named and self.stage.chance(0.3)):
            return ""
        if self.stage.chance(0.2) or (hearer.usual == "role" and self.stage.chance(0.7)):
            return "[H H.sir]" if hearer.usual != "given" else "[H {dear|my dear|love|my friend}]"
        if hearer.usual in ("titled", "surname") and self.stage.chance(0.85):
            return "H.titled"
        return "H.nick" if self.stage.chance(0.5) else "H.given"

    def _turn(self, turn: Turn) -> str:
        stage, speaker, hearer, last = self.stage, turn.speaker, turn.hearer, self.last
        is_expected = last is not None and last.hearer is speaker and speaker in self.seen
        is_expected &= len(turn.present) == 2 or (turn.answers and self.called is speaker)
        line, to = turn.line, ""
        self.called = None
        if (
            hearer
            and stage.chance(0.2 if turn.is_aimed else 0.6)
            and (name := self._vocative(turn))
        ):
            line, self.called = with_vocative(stage, line, name), hearer
        elif hearer and stage.chance(0.1 if turn.is_aimed else 0.8):
            is_clear = hearer in self.seen and stage.is_only(hearer, self._others())
            is_pronoun = hearer is self.narrator or (is_clear and stage.chance(0.6))
            to, self.called = "himB" if is_pronoun else "B", hearer
        elif not turn.is_aimed:
            hearer = None
        self.last = turn
        shape = stage.pick(
            bare=is_expected * (not to) * (7 if self.in_paragraphs else 1.5 * turn.answers),
            after=4,
            inside=1.5 * bool(parted(line)[1]),
            before=1 if self.in_paragraphs else 2,
            beat=2 if self.in_paragraphs else 0.5,
            beat_after=0.6 * self.in_paragraphs * (not to) * is_expected,
        )
        return self._set_out(shape, turn._replace(line=line, hearer=hearer), to)

    def _others(self) -> list[Person]:
        return [each for each in self.seen if each is not self.narrator]

    def _set_out(self, shape: str, turn: Turn, to: str) -> str:
        """`to` is how narration names the hearer, if it does."""
        stage, speaker, hearer = self.stage, turn.speaker, turn.hearer
        is_clear = speaker in self.seen and stage.is_only(speaker, self._others())
        subject = "heA" if is_clear and stage.chance(0.6) else "A"

        def words(line: str) -> str:
            return stage.fill(line, S=speaker, H=hearer, C=turn.about)

        def quote(line: str, tagged: bool = False) -> str:
            return stage.quoted(
                _before_tag(words(line)) if tagged else words(line), speaker, hearer
            )

        def narrate(template: str, capital: bool = True) -> str:
            return self._narrate(template, speaker, hearer, capital=capital)

        def tag(line: str, subject: str, inverts: bool = True) -> str:
            asks = line.endswith("?")
            if to:
                verb = "{asked|asked|said to}" if asks else "{said to|said to|told|whispered to}"
                return f"{subject} {verb} {to}"
            verb = "{asked|asked|said}" if asks else "$answered" if turn.answers else "$spoke"
            if inverts and subject == "A" and speaker is not self.narrator and stage.chance(0.4):
                return f"{verb} A"
            return f"{subject} {verb}" + " $manner" * (inverts and stage.chance(0.15))

        first, rest = parted(turn.line)
        if shape == "bare":
            text = quote(turn.line)
        elif shape == "after":
            text = f"{quote(turn.line, True)} {narrate(tag(turn.line, subject) + '.', False)}"
        elif shape == "inside":
            text = f"{quote(first, True)} {narrate(tag(first, subject) + '.', False)} {quote(rest)}"
        elif shape == "before":
            subject += " $gesture and" * stage.chance(0.3)
            text = f"{narrate(tag(turn.line, subject, False) + '{,|,|:}')} {quote(turn.line)}"
        elif shape == "beat_after":
            text = f"{quote(turn.line)} {narrate(subject + ' $gesture.')}"
        else:
            action = f"{{turned to|looked at|smiled at}} {to}" if to else "$gesture"
            text = narrate(f"{subject} {action}.")
            if not to and (not self.in_paragraphs or stage.chance(0.3)):
                text += f" {quote(turn.line, True)} {narrate('heA said.', False)}"
            else:
                text += f" {quote(turn.line)}"
        can_go_on = self.in_paragraphs and text.endswith("⟫") and turn.line.endswith(".")
        if can_go_on and stage.chance(0.1):
            more = stage.draw("musing")  # the open quotation mark says that the speaker goes on
            text = f"{text[:-2]}⟫\n\n{quote(more)}"
        return text
