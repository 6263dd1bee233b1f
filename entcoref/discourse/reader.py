"""Reading a window as turns and quotations, so that each mention is ranked in its speaker's voice.

Mentions are decided in text order, but for one thing: a quotation's tag and its vocative go
first, since *I* and *you* depend on them. Only the window is looked at, so a stream stays exact.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from entcoref.discourse.attribution import Attribution
from entcoref.discourse.cast import Appearance, Cast, Role
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.ledger import Ledger, Rank
from entcoref.discourse.state import State, Voice
from entcoref.discourse.tokens import NARRATION
from entcoref.discourse.turns import Turns
from entcoref.document import Word
from entcoref.lexicon import word_lists


class Outcome(NamedTuple):
    entities: list[int]  # for each mention, after this window's merges
    scores: list[float]
    merges: list[tuple[int, int]]  # an entity of an earlier window, and what it has become
    quotations: list[Voice]  # those that have ended


class Discourse:
    """Unless it `follows` speakers and people, it only applies the cast.

    It can follow them in English alone. In another language it keeps *he* and *she* apart.
    """

    def __init__(
        self,
        state: State | None = None,
        cast: Cast | None = None,
        follows: bool = True,
        genders: bool = True,
    ) -> None:
        self.state, self.cast, self._wanted = state or State(), cast or Cast(), follows
        self.language: str | None = None  # of the window that is being read
        self._genders = genders  # whether *he* and *she* are weighed against a person's gender

    @property
    def follows(self) -> bool:
        return self._wanted and self.language in ("en", None)

    def add(self, words: Sequence[Word], new_paragraph: bool, speaker: str | None) -> None:
        """Take a sentence, before its window is read."""
        if words:
            self.state.waiting += self.state.tokeniser.read(words, new_paragraph, speaker)

    def labels(self, count: int) -> list[range]:
        """The names that label turns, among the next `count` words. One alone may be a heading."""
        tokens = self.state.waiting[: count * self.follows]
        groups = groupby(range(len(tokens)), lambda index: tokens[index].label)
        runs = (list(run) for is_label, run in groups if is_label)
        found = [range(run[0], run[-1] + 1) for run in runs]
        participants = word_lists("en", "speech")["participants"]
        if len(found) == 1 and not self.state.labels:
            return found * any(t.text.lower() in participants for t in tokens[found[0].stop :])
        return found

    def numerals(self, count: int) -> list[int]:
        """Where an *I* is the number in a heading, and so no mention."""
        tokens, found = self.state.waiting[: count * self.follows], []
        divisions = word_lists("en", "cues")["divisions"]
        for at in (i for i, token in enumerate(tokens) if token.text in ("I", "I.")):
            numbers = at > 0 and tokens[at - 1].text.lower() in divisions
            after = at + 1 + (at + 1 < len(tokens) and tokens[at + 1].text == ".")
            alone = after == len(tokens) or tokens[after].opens_paragraph
            if (
                tokens[at - numbers].opens_paragraph
                and (numbers or alone)
                and not tokens[at].speaker
            ):
                found.append(at)
        return found

    def read(self, count: int, phrases: Sequence[Phrase], rank: Rank) -> Outcome:
        """Decide on the mentions of the next `count` words."""
        state, labels, known = self.state, self.labels(count), self.state.opened
        roles = _roles(self.cast.appearances(state.waiting[:count]), phrases)
        phrases = [_in_role(phrase, roles.get(phrase.number)) for phrase in phrases]
        scene = Scene(state.waiting[:count], phrases)
        del state.waiting[:count]
        ledger, ended = Ledger(state, scene, rank, roles, self._genders), []
        if self.follows:
            turns = Turns(state, scene, ledger, labels, self.cast)
            ended = _Window(state, scene, ledger, turns, self.cast).read()
        weighs = self._wanted and self._genders
        for phrase in () if self.follows else phrases:
            ledger.add_foreign(phrase, self.language if weighs else None)
        ledger.settle()
        decided = [ledger.decided[phrase.number] for phrase in phrases]
        return Outcome(
            [entity if entity < 0 else ledger.final(entity) for entity, _ in decided],
            [score for _, score in decided],
            [(gone, into) for gone, into in ledger.merges.items() if 0 <= gone < known],
            [_public(voice, ledger.final) for voice in ended],
        )

    def finish(self) -> list[Voice]:
        """The quotations that the text has left open."""
        return [_public(voice, int) for voice in _close(self.state, 1)]


class _Window:
    def __init__(
        self, state: State, scene: Scene, ledger: Ledger, turns: Turns, cast: Cast
    ) -> None:
        self._state, self._scene, self._ledger = state, scene, ledger
        self._turns = turns
        self._attribution = Attribution(state, scene, ledger, cast)
        self._ended: list[Voice] = []

    def read(self) -> list[Voice]:
        state, scene, earlier = self._state, self._scene, None
        for paragraph in scene.paragraphs():
            if scene.tokens[paragraph.start].opens_paragraph:
                state.in_turn = False
                self._turns.begin(paragraph)
            runs = scene.runs(paragraph, 1)
            for at, run in enumerate(runs):
                if self._enters(run, 1):
                    self._attribution.quotation(runs, at, earlier)
                if state.voices[1].start == NARRATION:
                    state.silence += len(run)
                    for sentence in scene.sentences(run):
                        if sentence.start > paragraph.start:
                            self._turns.go_on(sentence)
                        self._say(sentence, 0)
                else:
                    self._speak(run)
            earlier = None if state.in_turn else paragraph
        return self._ended

    def _speak(self, speech: range) -> None:
        runs = self._scene.runs(speech, 2)
        for at, run in enumerate(runs):
            if self._enters(run, 2):
                self._attribution.inner(runs, at)
            self._say(run, 1 if self._state.voices[2].start == NARRATION else 2)

    def _enters(self, run: range, depth: int) -> bool:
        """Whether a quotation begins here. One that was left open ends here too."""
        start = self._scene.tokens[run.start].within(depth)
        if start == self._state.voices[depth].start:
            return False
        self._ended += _close(self._state, depth)
        return start != NARRATION

    def _say(self, run: range, depth: int) -> None:
        voices, last = self._state.voices, self._scene.tokens[run[-1]]
        for phrase in self._scene.phrases(run):
            self._ledger.add(phrase, voices[depth])
        for voice in voices[1 : depth + 1]:
            voice.end = last.end
        if last.closes:
            self._ended += _close(self._state, last.closes)


def _roles(appearances: Sequence[Appearance], phrases: Sequence[Phrase]) -> dict[int, Role]:
    """Each appearance is the mention that has just its words, or the shortest with a head there."""
    roles: dict[int, Role] = {}
    for first, last, role, _ in appearances:
        headed = [each for each in phrases if first <= each.head <= last and each.sure]
        if headed:
            nearest = min(headed, key=lambda each: abs(each.first - first) + abs(each.last - last))
            roles.setdefault(nearest.number, role)
    return roles


def _in_role(phrase: Phrase, role: Role | None) -> Phrase:
    if role and role.gender:
        return phrase._replace(person=role.gender != "neuter", plural=False)
    return phrase


def _close(state: State, depth: int) -> list[Voice]:
    ended = [replace(voice) for voice in state.voices[depth:] if voice.start != NARRATION]
    for voice in state.voices[depth:]:
        voice.start = NARRATION
    return ended[::-1]


def _public(voice: Voice, final: Callable[[int], int]) -> Voice:
    """Someone who was never mentioned has no entity."""
    ids = (None if each is None else final(each) for each in (voice.speaker, voice.addressee))
    speaker, addressee = (None if each is None or each < 0 else each for each in ids)
    return replace(voice, speaker=speaker, addressee=addressee)
