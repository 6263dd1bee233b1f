"""A quotation's speaker and addressee, by the surest cue that it has.

That is a tag, then the narration beside the speech, then whose turn it is.
"""

from collections.abc import Mapping

from entcoref.discourse.cast import Cast
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.ledger import Ledger
from entcoref.discourse.people import NEVER
from entcoref.discourse.state import State, note
from entcoref.discourse.tokens import NARRATION
from entcoref.text.lexicon.pronouns import HE, SHE, SPEAKER

PAUSE = 100  # words of narration that end a conversation
IN_TURN = 3.0  # logits for a tag's *he* or *she* being the one whose turn it is
IN_VIEW = 4.5  # or the one whom a paragraph of narration has turned to since
# About how often each cue was right on three novels.
NAMED, TAGGED, ACTING, TAKING_TURNS, AFTER_NARRATION, UNKNOWN = 0.95, 0.75, 0.7, 0.7, 0.5, 0.3


class Attribution:
    def __init__(self, state: State, scene: Scene, ledger: Ledger, cast: Cast) -> None:
        self._state, self._scene, self._ledger, self._cast = state, scene, ledger, cast

    def quotation(self, runs: list[range], at: int, earlier: range | None) -> None:
        """Set the voice of `runs[at]`. `earlier` is the last paragraph, if that was narration."""
        state, scene, ledger = self._state, self._scene, self._ledger
        voice, first = state.voices[1], scene.tokens[runs[at].start]
        follows_speech = at > 0 and not self._narration(runs, at - 1)
        goes_on = first.resumes or (state.in_turn and not follows_speech)
        goes_on &= voice.speaker is not None
        voice.start = first.start
        tag = self._pinned_speaker(runs[at]) or self._tag(runs, at)
        tag = tag or (None if goes_on else self._farther_tag(runs, at, earlier))
        subject = tag or (None if goes_on else self._actor(runs, at))
        vocative = scene.vocative(runs[at], 1)
        call = vocative if vocative and ledger.name_of(vocative) else None
        ledger.settle()

        if role := self._cast.speaker_of(first.start, scene.tokens[runs[at][-1]].end):
            own_tag, subject = self._tag(runs, at), None
            if own_tag and scene.words[own_tag.head] in HE + SHE:
                ledger.give(own_tag, state.entity_of(role, is_person=True), 1.0)
        self._go_ahead(call, subject, goes_on, earlier)
        target = call or (scene.told(tag) if tag else None)
        if target:
            self._entity(target)
        if role:
            speaker, score = state.entity_of(role, is_person=True), 1.0
        elif subject:
            speaker = self._entity(subject)
            score = ACTING if not tag else NAMED if self._is_certain(tag) else TAGGED
            if tag and not goes_on and not self._lapsed:
                speaker = self._recognise(speaker, tag)
        elif goes_on and voice.speaker is not None:
            speaker, score = voice.speaker, voice.score
        else:
            speaker, score = self._in_turn(self._entity(target) if target else None, earlier)

        same = speaker == voice.speaker
        if not same and not self._lapsed:
            self._answers(speaker, score, call)
        if not (goes_on and same):
            state.called, state.tagged = None, bool(tag)
        self._address(ledger.final(speaker), target, same and goes_on)
        if call and voice.addressee == self._entity(call):
            state.called = voice.addressee
        voice.speaker, voice.score = ledger.final(speaker), score
        note(state.speakers, voice.speaker)
        state.in_turn, state.silence = True, 0
        if vocative and not call and voice.addressee is not None:  # *my dear*, *sir*
            ledger.give(vocative, voice.addressee, score)

    def inner(self, runs: list[range], at: int) -> None:
        """Speech within speech has a tag, or a speaker who is not known."""
        state, scene = self._state, self._scene
        outside, voice = state.voices[1:]
        after = scene.tag_after(runs[at + 1]) if runs[at + 1 :] else None
        tag = after or (scene.tag_before(runs[at - 1]) if at else None)
        voice.start = scene.tokens[runs[at].start].start
        speaker = self._ledger.entity(tag, outside) if tag else None
        if speaker is None and at > 1 and voice.speaker is not None:
            return  # it goes on, after an interruption
        voice.speaker = state.stranger() if speaker is None else speaker
        voice.addressee = outside.speaker if outside.speaker != speaker else None
        voice.score = TAGGED if tag else UNKNOWN

    @property
    def _lapsed(self) -> bool:
        return self._state.silence > PAUSE

    def _entity(self, phrase: Phrase, logits: Mapping[int | None, float] = {}) -> int:
        known = {entity: logit for entity, logit in logits.items() if entity is not None}
        return self._ledger.entity(phrase, self._state.voices[0], known)

    def _go_ahead(
        self, call: Phrase | None, subject: Phrase | None, goes_on: bool, earlier: range | None
    ) -> None:
        """Decide on a vocative and a tag before their turn, leaning to those in the scene."""
        voice = self._state.voices[1]
        due, other = (voice.speaker, voice.addressee)[:: 1 if goes_on else -1]
        logits: dict[int | None, float] = {}
        if call:
            called = self._entity(call, {} if self._lapsed else {other: IN_TURN, due: IN_TURN})
        if not self._lapsed:
            logits[voice.speaker] = IN_TURN if earlier else IN_TURN / 2
        if goes_on or not self._lapsed:
            logits[voice.speaker if goes_on else voice.addressee] = IN_TURN
        if logits and not goes_on and (acting := self._acting(earlier)) is not None:
            logits[acting] = IN_VIEW
        if subject:
            self._entity(subject, logits | ({called: NEVER} if call else {}))

    def _answers(self, speaker: int, score: float, call: Phrase | None) -> None:
        """One who answers another is not that other, and probably calls them by their name."""
        state, voice = self._state, self._state.voices[1]
        if voice.speaker is None:
            return
        if call and state.tagged and state.people.answered(self._entity(call), voice.speaker):
            self._ledger.merge(self._entity(call), voice.speaker, call)
        if score == voice.score == NAMED:
            state.people.meet(self._ledger.final(speaker), [voice.speaker])

    def _address(self, speaker: int, target: Phrase | None, same_turn: bool) -> None:
        state, voice = self._state, self._state.voices[1]
        if target and (called := self._entity(target)) != speaker:
            if same_turn and voice.addressee is not None and voice.addressee in state.anonymous:
                called = self._ledger.merge(called, voice.addressee, target)
            voice.addressee, voice.sure_addressee = called, True
        elif speaker != voice.speaker or voice.addressee is None:
            voice.addressee, voice.sure_addressee = self._listener(speaker), False

    def _farther_tag(self, runs: list[range], at: int, earlier: range | None) -> Phrase | None:
        """One paragraph is one speaker's, so a later tag will do. Or one that leads into it."""
        later = (self._tag(runs, each) for each in range(at + 2, len(runs), 2))
        leading = self._scene.tag_before(earlier) if earlier and at == 0 else None
        return next(filter(None, later), leading)

    def _pinned_speaker(self, speech: range) -> Phrase | None:
        """An *I* that a cast has decided is better than any tag."""
        scene = self._scene
        pinned = (each for each in scene.phrases(speech) if each.number in self._ledger.roles)
        own = (each for each in pinned if scene.tokens[each.head].inner == NARRATION)
        return next((each for each in own if scene.words[each.head] in SPEAKER), None)

    def _narration(self, runs: list[range], at: int) -> range | None:
        inside = 0 <= at < len(runs) and self._scene.tokens[runs[at].start].quotation == NARRATION
        return runs[at] if inside else None

    def _tag(self, runs: list[range], at: int) -> Phrase | None:
        before, after = self._narration(runs, at - 1), self._narration(runs, at + 1)
        leading = self._scene.tag_before(before) if before else None
        if before and at > 1 and not any(self._scene.tokens[i].opens_sentence for i in before[1:]):
            leading = self._scene.tag_after(before) if leading else None  # it parts one speech
        return (self._scene.tag_after(after) if after else None) or leading

    def _actor(self, runs: list[range], at: int) -> Phrase | None:
        before, after = self._narration(runs, at - 1), self._narration(runs, at + 1)
        actor = self._scene.actor(before, last=True) if before else None
        return actor or (self._scene.actor(after, last=False) if after and runs[at + 2 :] else None)

    def _is_certain(self, tag: Phrase) -> bool:
        return tag.kind == "name" or self._scene.words[tag.head] in SPEAKER

    def _recognise(self, speaker: int, tag: Phrase) -> int:
        """Whoever answers is the one who was called, and the *you* that nobody had named."""
        state, voice = self._state, self._state.voices[1]
        if speaker == voice.speaker:
            return speaker
        if state.called is not None and state.people.answered(state.called, speaker):
            return self._ledger.merge(state.called, speaker, tag)
        if voice.addressee is not None and voice.addressee in state.anonymous:
            state.anonymous.remove(voice.addressee)
            if state.people.may_merge(voice.addressee, speaker):
                return self._ledger.merge(voice.addressee, speaker, tag)
        return speaker

    def _acting(self, earlier: range | None) -> int | None:
        """Whom the narration before this paragraph was last about."""
        actor = self._scene.actor(earlier, last=True) if earlier else None
        return self._ledger.entity(actor, self._state.voices[0]) if actor else None

    def _in_turn(self, called: int | None, earlier: range | None) -> tuple[int, float]:
        state, voice = self._state, self._state.voices[1]
        acting = self._acting(earlier)
        turns = [] if self._lapsed else [voice.addressee, voice.speaker]
        for candidate in [*turns, acting] if not earlier else [acting, *turns]:
            if candidate is not None and candidate != called:
                return candidate, AFTER_NARRATION if earlier else TAKING_TURNS
        others = [each for each in state.present if each != called]
        return others[-1] if others else state.stranger(), UNKNOWN

    def _listener(self, speaker: int) -> int:
        state, voice = self._state, self._state.voices[1]
        turns = [] if self._lapsed else [voice.speaker, voice.addressee]
        known = [each for each in reversed(state.present) if each in state.speakers]
        for candidate in [*turns, *known[:3], *reversed(state.present)]:
            if candidate is not None and candidate != speaker:
                return candidate
        return state.stranger()
