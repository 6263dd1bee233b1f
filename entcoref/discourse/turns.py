"""The voice outside quotations: a turn's speaker, a letter's writer, a narrator."""

from collections.abc import Container, Mapping

from entcoref.discourse.cast import Cast
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.ledger import Ledger
from entcoref.discourse.people import NEVER
from entcoref.discourse.state import MOST_LABELS, State, note
from entcoref.discourse.tokens import NARRATION
from entcoref.names.people import Fit, Name, name_in
from entcoref.text.layout.passages import Label, Passage, is_unknown, unknown


class Turns:
    """Gives each of the layout's people an entity, and each passage its voice."""

    def __init__(
        self, state: State, scene: Scene, ledger: Ledger, labels: Mapping[range, Label], cast: Cast
    ) -> None:
        self._state, self._scene, self._ledger = state, scene, ledger
        self._labels, self._cast = labels, cast
        self._given: str | None = None  # the speaker that came with this paragraph

    def begin(self, paragraph: range) -> None:
        """Set the voice outside quotations, and decide the paragraph's labels."""
        first = self._scene.tokens[paragraph.start]
        self._given = first.speaker
        if first.opens_paragraph:
            self._ledger.settle()
            self._set_voice(first.passage, paragraph)
        for run in self._labels_in(paragraph):
            self._name(run, self._labels[run])

    def greet(self, paragraph: range) -> None:
        """A paragraph may open by calling someone."""
        scene = self._scene
        start = max((run.stop for run in self._labels_in(paragraph)), default=paragraph.start)
        body = range(start, paragraph.stop)
        if body:
            is_spoken = self._state.author or self._given
            self._call(scene.vocative(body, 1) if is_spoken else scene.greeted(body))

    def go_on(self, sentence: range) -> None:
        """Within one turn, each sentence may call someone else."""
        if self._state.author or self._given:
            self._call(self._scene.vocative(sentence, 1))

    def _labels_in(self, paragraph: range) -> list[range]:
        return [run for run in self._labels if run.start in paragraph]

    def _set_voice(self, passage: Passage | None, paragraph: range) -> None:
        state, voice = self._state, self._state.voices[0]
        if passage:
            state.author, state.took_turn = passage.author, passage.kind == "turn"
        if passage and passage.kind == "message":
            voice.speaker, voice.addressee = self._entity(passage.author), None
            note(state.speakers, voice.speaker)
        elif state.author or self._given:
            if (speaker := self._entity(state.author)) != voice.speaker:
                self._hand_over(speaker, paragraph)
        elif voice.speaker != state.narrator:
            voice.speaker, voice.addressee = state.narrator, None
        addressed = passage.addressee if passage else None
        if addressed is not None and (addressee := self._entity(addressed)) != voice.speaker:
            voice.addressee, voice.sure_addressee = addressee, True

    def _name(self, run: range, label: Label) -> None:
        """A signature shows who an author is, who may have been mentioned already."""
        state, ledger, name = self._state, self._ledger, _parsed(label.name)
        ledger.settle()
        entity = self._entity(label.person)
        phrases = [each for each in self._scene.phrases(run) if each.head in run]
        if name and phrases and not (entity in state.people and state.people[entity].names):
            others = {state.voices[0].addressee, entity}
            known = self._bearer(name, others)
            if known is not None and state.people.may_merge(entity, known) and not state.took_turn:
                entity = ledger.merge(known, entity, phrases[0])
        for phrase in phrases:
            ledger.give(phrase, ledger.final(entity), 1.0, name)

    def _call(self, call: Phrase | None) -> None:
        voice, ledger = self._state.voices[0], self._ledger
        if call and self._scene.tokens[call.head].quotation == NARRATION and ledger.name_of(call):
            ruled_out = {} if voice.speaker is None else {voice.speaker: NEVER}
            if (called := ledger.entity(call, voice, ruled_out)) != voice.speaker:
                voice.addressee, voice.sure_addressee = called, True

    def _entity(self, person: str) -> int:
        """The same entity for each use of a key. Two speakers of turns are never one."""
        state, key = self._state, person or self._given or unknown(0)
        entity, name = state.labels.pop(key, None), None if is_unknown(key) else _parsed(key)
        if role := self._cast.named(key.replace("_", " ")) or self._cast.roles.get(key):
            entity = state.entity_of(role, is_person=True)
        elif key == unknown(0):  # the narrator, as the writer of a message
            entity = state.narrator if entity is None else entity
            state.narrator = entity = state.stranger(False) if entity is None else entity
        elif entity is None:
            is_apart = state.took_turn or not person
            others = {*state.labels.values()} if is_apart else {state.labels.get(state.author)}
            entity = self._bearer(name, others) if name else None
            entity = state.stranger(False) if entity is None else entity
            if name:
                state.people.call(entity, name).narrated = True
        if entity in state.anonymous:
            state.anonymous.remove(entity)
        state.labels = dict([*state.labels.items(), (key, entity)][-MOST_LABELS:])
        return entity

    def _bearer(self, name: Name, others: Container[int | None]) -> int | None:
        """The known person whom a name fits best, if it fits any but those."""
        fits = self._state.people.fits(name)
        free = [each for each in fits if fits[each] != Fit.CONFLICT and each not in others]
        return max(free, key=fits.__getitem__, default=None)

    def _hand_over(self, speaker: int, where: range) -> None:
        """A new turn answers the last one. So a *you* that nobody had named is this speaker."""
        state, voice = self._state, self._state.voices[0]
        waiting, last = voice.addressee, voice.speaker
        if waiting is not None and waiting in state.anonymous:
            state.anonymous.remove(waiting)
            witness = next(self._scene.phrases(where), None)
            if witness or min(waiting, speaker) < 0:
                speaker = self._ledger.merge(waiting, speaker, witness)
        voice.speaker, voice.addressee = speaker, state.stranger() if last is None else last
        voice.sure_addressee = sum(not is_unknown(each) for each in state.labels) <= 2
        note(state.speakers, speaker)


def _parsed(name: str) -> Name | None:
    """A label as a person's name, in whatever case it is written. An address is none."""
    words = [word[0].upper() + word[1:] for word in name.replace("_", " ").split()]
    return name_in(words, 0) if words and "@" not in name else None
