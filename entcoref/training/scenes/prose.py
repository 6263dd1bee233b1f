"""Narration, news and work prose, in which people go by several names and may share some."""

from __future__ import annotations

from entcoref.training.scenes.people import Person
from entcoref.training.scenes.stage import Stage

# How often each register uses each form of a name.
_REGISTERS: tuple[dict[str, float], ...] = (
    {"surname": 6, "titled": 2, "full": 1, "given": 0.3, "initial": 0.2},
    {"titled": 6, "full": 1.5, "surname": 1, "given": 1, "formal": 0.5},
    {"given": 6, "nick": 2, "full": 1, "titled": 0.7, "nickfull": 0.4, "initials": 0.3},
)
_GIVEN, _FAMILY = {"given", "nick"}, {"surname", "titled", "initial"}
_WHOLE = {"full", "formal", "nickfull"}


def prose(stage: Stage) -> str:
    """Some sentences about one to five people, marked."""
    return _Prose(stage).write()


class _Prose:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.register = stage.random.choice(_REGISTERS)
        self.cast: list[Person] = []  # those who can be named again
        self.joins_late = stage.chance(0.1)  # parts of a name may come before the whole

    def write(self) -> str:
        stage = self.stage
        moves = [self._newcomer()]
        for _ in range(stage.random.choice([1, 2, 2, 3, 3, 4, 5, 7, 9])):
            has_room = len(stage.people) < 5
            move = stage.pick(
                again=6,
                pair=2 * (len(self.cast) > 1),
                newcomer=has_room * 3 / len(stage.people),
                relative=has_room * 1.3,
                namesake=has_room * 0.9,
                stretch=0.7,
            )
            moves.append(getattr(self, f"_{move}")())
        for person in self.cast:
            if person.shown & _GIVEN and person.shown & _FAMILY and not person.shown & _WHOLE:
                moves.append(stage.fill("A.full $deed.", A=person))
        breaks = stage.random.choice([0, 0.3, 0.7])
        return "".join(move + ("\n\n" if stage.chance(breaks) else " ") for move in moves).strip()

    def _name(self, person: Person, role: str = "A") -> str:
        """A slot for a form of the name that can mean nobody else."""
        others = [each for each in self.stage.people if each is not person]
        kin = [each for each in others if each.surname == person.surname]
        barred: set[str] = set()
        if any(each.given == person.given for each in others):
            barred |= _GIVEN | {"nickfull", "initials"}
        if kin:
            barred |= {"surname", "initial", "initials", "nickfull"}
            is_plain = person.has_gendered_title and person.evident
            if not is_plain or any(
                each.female == person.female or not each.evident for each in kin
            ):
                barred.add("titled")
        if not person.shown & _WHOLE:
            barred |= {"initials", "nick"}
            if person.shown and not self.joins_late:
                barred |= _FAMILY if person.shown & _GIVEN else _GIVEN
        weights = {form: weight for form, weight in self.register.items() if form not in barred}
        if not person.shown & _WHOLE:
            weights["full"] += 3 if person.shown else 9
        return f"{role}.{self.stage.pick(**weights)}"

    def _about(self, person: Person, subject: str) -> str:
        """A sentence with this subject, and perhaps more that go on with a pronoun."""
        template = f"{subject} $deed."
        for number in range(self.stage.random.choice([0, 0, 1, 1, 2])):
            template += " " + self.stage.draw("sequel").replace("$deed", f"$deed{number}")
        return self.stage.fill(template, A=person)

    def _newcomer(self) -> str:
        stage = self.stage
        person = stage.person()
        self.cast.append(person)
        if len(stage.people) == 1 and stage.chance(
            0.07
        ):  # a name that is usual for the other gender
            person.given, person.nick = stage.draw("male" if person.female else "female"), ""
            person.evident = False
            return stage.fill("A.full{|, [A a A.man] of forty,} $deed. heA $deed2.", A=person)
        if stage.chance(0.2):
            return self._about(person, "A.full, [A a A.job] {from|in} $city,")
        return self._about(person, self._name(person))

    def _again(self) -> str:
        person = self.stage.random.choice(self.cast)
        return self._about(person, "{||||$later }" + self._name(person))

    def _pair(self) -> str:
        stage = self.stage
        first, second = stage.random.sample(self.cast, 2)
        template = f"{self._name(first)} $dealt {self._name(second, 'B')}."
        if first.female != second.female and first.evident and second.evident:
            known = all(each.shown & (_GIVEN | _WHOLE) for each in (first, second))
            template += " {heA|heB} $reacted." * (known and stage.chance(0.7))
        return stage.fill(template, A=first, B=second)

    def _stretch(self) -> str:
        """Sentences about nobody, after which someone returns."""
        asides = [self.stage.draw("aside") for _ in range(self.stage.random.randint(3, 8))]
        return f"{self.stage.fill(' '.join(asides))}\n\n{self._again()}"

    def _only_bearer(self) -> Person | None:
        """Someone whose whole name is known, and who shares no part of it yet."""
        parts = [part for each in self.stage.people for part in (each.given, each.surname)]
        free = [
            each
            for each in self.cast
            if each.shown & _WHOLE and parts.count(each.given) == parts.count(each.surname) == 1
        ]
        return self.stage.random.choice(free) if free else None

    def _relative(self) -> str:
        stage, person = self.stage, self._only_bearer()
        if not person:
            return self._again()
        tie = stage.pick(spouse=3, sibling=3, child=2, parent=2)
        subject = self._name(person)
        relative = stage.person(female=not person.female if tie == "spouse" else None)
        if stage.chance(0.2):
            return stage.fill(f"{subject} $dealt [B hisA B.{tie}].", A=person, B=relative)
        relative.surname = person.surname
        if tie == "spouse" and relative.title == "Miss":
            relative.title = "Mrs."
        self.cast.append(relative)
        name = "{B.full|B.full|B.given}"
        if tie == "child" and not (person.female or relative.female):
            relative.given, relative.nick, relative.suffix = person.given, "", "Jr."
            relative.evident, name = person.evident, "B.full"
        template = f"{subject} $dealt [B hisA B.{tie}], {name}."
        if stage.chance(0.4):
            template = f"{subject} $deed. [B hisA B.{tie}], {name}, $deed2."
        text = stage.fill(template, A=person, B=relative)
        relative.shown.add("full")  # the tie implies the surname
        person.suffix = "Sr." if relative.suffix else ""
        return text

    def _namesake(self) -> str:
        stage, person = self.stage, self._only_bearer()
        shares = stage.pick(given=3, surname=2, initials=2, all=2)
        if not person or (shares == "initials" and len(stage.people) > 3):
            return self._again()
        if shares == "initials":
            person = stage.person()
            self.cast.append(person)
        other = stage.person(female=None if shares == "surname" else person.female)
        if shares != "surname":
            other.given, other.nick, other.evident = person.given, person.nick, person.evident
        if shares != "given":
            other.surname = person.surname
        if shares == "all":  # from here on the name would mean either
            text = stage.fill(stage.draw("same_name"), A=person, B=other)
            self.cast.remove(person)
            return text if self.cast else f"{text} {self._newcomer()}"
        self.cast.append(other)
        if shares == "initials":
            person.middle, other.middle = (
                f"{each}." for each in stage.random.sample("BEFJKLRTW", 2)
            )
            return f"{self._about(person, 'A.full')} {self._about(other, 'A.full')}"
        aside = "{| (no relation)|, no relation,}" if shares == "surname" else ""
        return self._about(other, f"A.full{aside}")
