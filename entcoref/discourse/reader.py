"""Reading a window as turns and quotations, so that each mention is ranked in its speaker's voice.

Mentions are decided in text order, but for one thing: a quotation's tag and its vocative go
first, since *I* and *you* depend on them. Only the window is looked at, so a stream stays exact.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from entcoref.discourse.attribution import Attribution
from entcoref.discourse.cast import Appearance, Cast, Role
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.ledger import Ledger, Rank
from entcoref.discourse.state import State, Voice
from entcoref.discourse.tokens import NARRATION
from entcoref.discourse.turns import Turns
from entcoref.document import Word
from entcoref.text.layout.passages import Label, Passage
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.pronouns import spelling


class Outcome(NamedTuple):
    entities: list[int]  # for each mention, after this window's merges
    scores: list[float]
    merges: list[tuple[int, int]]  # an entity of an earlier window, and what it has become
    quotations: list[Voice]  # those that have ended


class Discourse:
    """Unless it `follows` speakers and people, it only applies the cast.

    In a language other than English it follows only the layout, and keeps *he* and *she* apart.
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

    def add(
        self,
        words: Sequence[Word],
        new_paragraph: bool,
        speaker: str | None,
        passage: Passage | None = None,
        labels: Sequence[Label] = (),
    ) -> None:
        """Take a sentence, with what the layout says of it, before its window is read."""
        if words:
            read = self.state.tokeniser.read
            self.state.waiting += read(words, new_paragraph, speaker, passage, labels)

    def labels(self, count: int) -> dict[range, Label]:
        """The layout's labels among the next `count` words. Each ends with its first sentence."""
        tokens = self.state.waiting[: count * self._wanted]
        found: dict[Label, range] = {}
        for at, token in enumerate(tokens):
            if token.label:
                run = found.setdefault(token.label, range(at, at + 1))
                if run.stop == at and not token.opens_sentence:
                    found[token.label] = range(run.start, at + 1)
        return {run: label for label, run in found.items()}

    def speakers(self, count: int) -> list[int]:
        """Where an *I* opens a sentence and has its verb after it, and so must be a mention."""
        tokens = self.state.waiting[: count * self.follows]
        return [
            at
            for at, (token, after) in enumerate(pairwise(tokens))
            if token.text == "I" and after.text.islower() and not after.opens_sentence
            if token.opens_sentence or tokens[at - 1].text == ":"
        ]

    def numerals(self, count: int) -> list[int]:
        """Where an *I* is the number in a heading, and so no mention."""
        tokens, found = self.state.waiting[: count * self.follows], []
        divisions = listed("divisions", language="en")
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
        turns = Turns(state, scene, ledger, labels, self.cast)
        if self.follows:
            ended = _Window(state, scene, ledger, turns, self.cast).read()
        elif self._wanted:
            self._read_foreign(scene, ledger, turns)
        else:
            for phrase in phrases:
                ledger.add_plain(phrase)
        ledger.settle()
        decided = [ledger.decided[phrase.number] for phrase in phrases]
        return Outcome(
            [entity if entity < 0 else ledger.final(entity) for entity, _ in decided],
            [score for _, score in decided],
            [(gone, into) for gone, into in ledger.merges.items() if 0 <= gone < known],
            [_public(voice, ledger.final) for voice in ended],
        )

    def _read_foreign(self, scene: Scene, ledger: Ledger, turns: Turns) -> None:
        """In another language, only the layout says who *I* and *you* are."""
        voice, language = self.state.voices[0], self.language or ""
        for paragraph in scene.paragraphs():
            turns.begin(paragraph)
            is_stated = self.state.author or scene.tokens[paragraph.start].speaker
            for phrase in scene.phrases(paragraph):
                word, person = spelling(scene.words[phrase.head]), None
                if is_stated and scene.tokens[phrase.head].quotation == NARRATION:
                    if word in listed("speaker", language=language):
                        person = voice.speaker
                    elif word in listed("addressee", language=language) and voice.sure_addressee:
                        person = voice.addressee
                if person is None:
                    ledger.add_foreign(phrase, language if self._genders else None)
                else:
                    ledger.give(phrase, person, 1.0)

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
            self._turns.begin(paragraph)
            if scene.tokens[paragraph.start].opens_paragraph:
                state.in_turn = False
                self._turns.greet(paragraph)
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
