"""The voice outside quotations: a turn's speaker, a letter's writer, a narrator."""

from entcoref.discourse.cast import Cast
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.ledger import Ledger
from entcoref.discourse.people import NEVER
from entcoref.discourse.state import MOST_LABELS, State, note
from entcoref.discourse.tokens import NARRATION
from entcoref.names.people import Fit, Name, name_in


class Turns:
    def __init__(
        self, state: State, scene: Scene, ledger: Ledger, labels: list[range], cast: Cast
    ) -> None:
        self._state, self._scene, self._ledger = state, scene, ledger
        self._labels, self._cast = labels, cast

    def begin(self, paragraph: range) -> None:
        """Set the voice outside quotations: a given speaker's, a label's, or the narrator's."""
        state, scene, ledger = self._state, self._scene, self._ledger
        voice, given = state.voices[0], scene.tokens[paragraph.start].speaker
        label = next((each for each in self._labels if each.start in paragraph), None)
        ledger.settle()
        if label or given:
            words = (
                given.replace("_", " ").split()
                if given
                else [scene.tokens[i].text for i in label or ()]
            )
            speaker, name = self._labelled(words, given or " ".join(words).lower())
            state.in_transcript = bool(label) and len(state.labels) > 1
            if speaker != voice.speaker:
                self._hand_over(speaker, label or paragraph)
            for phrase in scene.phrases(label or range(0)):
                assert voice.speaker is not None
                ledger.give(phrase, voice.speaker, 1.0, name)
        elif voice.speaker != state.narrator and not state.in_transcript:
            voice.speaker, voice.addressee = state.narrator, None
        spoken = bool(label or given)
        body = paragraph[len(label or ()) :]
        self._call(scene.vocative(body, 1) if spoken else scene.greeted(paragraph))
        if not spoken and voice.speaker is not None and (signed := scene.signature(paragraph)):
            ledger.merge(ledger.entity(signed, voice), voice.speaker, signed)
            voice.speaker = voice.addressee = state.narrator = None  # another message may follow

    def go_on(self, sentence: range) -> None:
        """Within one turn, each sentence may call someone else."""
        if self._state.voices[0].speaker in self._state.labels.values():
            self._call(self._scene.vocative(sentence, 1))

    def _call(self, call: Phrase | None) -> None:
        voice, ledger = self._state.voices[0], self._ledger
        if call and self._scene.tokens[call.head].quotation == NARRATION and ledger.name_of(call):
            ruled_out = {} if voice.speaker is None else {voice.speaker: NEVER}
            if (called := ledger.entity(call, voice, ruled_out)) != voice.speaker:
                voice.addressee, voice.sure_addressee = called, True

    def _labelled(self, words: list[str], label: str) -> tuple[int, Name | None]:
        """A turn's speaker: the same entity for each use of a label, and no other label's."""
        state = self._state
        name = name_in([word[:1].upper() + word[1:] for word in words], 0) if words else None
        speaker = state.labels.pop(label, None)
        if role := self._cast.named(" ".join(words)) or self._cast.roles.get(label):
            speaker = state.entity_of(role, is_person=True)
        elif speaker is None:
            fits = state.people.fits(name) if name else {}
            free = [e for e in fits if fits[e] != Fit.CONFLICT and e not in state.labels.values()]
            speaker = max(free, key=fits.__getitem__) if free else state.stranger()
            if name:
                state.people.call(speaker, name).narrated = True
        if speaker in state.anonymous:
            state.anonymous.remove(speaker)
        state.labels = dict([*state.labels.items(), (label, speaker)][-MOST_LABELS:])
        return speaker, name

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
        voice.sure_addressee = len(state.labels) <= 2
        note(state.speakers, speaker)
