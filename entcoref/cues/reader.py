"""Laying a window out as one row of items, in an order that the text alone decides.

That is text order, with two queries at the start of each passage. A quotation's tag and its
vocative go before its queries, which depend on them. No word after the window is looked at, so a
stream stays exact.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from entcoref.cues.cast import Cast, Role
from entcoref.cues.context import Context
from entcoref.cues.forms import name_of_label
from entcoref.cues.inversion import asides
from entcoref.cues.items import Item, Sort, Voice
from entcoref.cues.row import NARRATOR, Row
from entcoref.cues.scene import Phrase, Scene
from entcoref.cues.speech import Witnesses, inner_witnesses, witnesses
from entcoref.cues.tokens import NARRATION, labels_among
from entcoref.text.layout.passages import Label, Passage, is_unknown
from entcoref.text.lexicon.pronouns import gender_sign

# Words of narration since the last speech, beyond which a quotation has this mark.
PAUSES = {"pause": 25, "long_pause": 100, "new_scene": 400}


class Laid(NamedTuple):
    items: list[Item]
    begun: dict[int, int]  # by a quotation's start, its speaker's item; its addressee's is next
    ended: list[tuple[int, int]]  # the spans of the quotations that have ended


def lay_out(
    context: Context,
    first_word: int,
    count: int,
    phrases: Sequence[Phrase],
    cast: Cast,
    language: str,
) -> Laid:
    """The items of the next `count` words. Without a `language`, only the cast is applied."""
    tokens, context.waiting = context.waiting[:count], context.waiting[count:]
    roles = cast.roles_of(tokens, phrases)
    scene = Scene(tokens, [_in_role(each, roles.get(each.number)) for each in phrases], language)
    row = Row(scene, first_word, context.forms, roles)
    reader = _Reader(context, scene, row, cast)
    if language:
        reader.read(labels_among(tokens))
    for phrase in phrases:
        row.mention(phrase, Voice.NARRATION)
    return Laid(row.items, reader.begun, reader.ended)


def close(context: Context, depth: int = 1) -> list[tuple[int, int]]:
    """End the open quotations from this depth on, the inner one first."""
    ended = [(start, end) for start, end in context.quotations[depth - 1 :] if start != NARRATION]
    for span in context.quotations[depth - 1 :]:
        span[0] = NARRATION
    return ended[::-1]


class _Reader:
    def __init__(self, context: Context, scene: Scene, row: Row, cast: Cast) -> None:
        self._context, self._scene, self._row, self._cast = context, scene, row, cast
        self.begun: dict[int, int] = {}
        self.ended: list[tuple[int, int]] = []
        row.base = Voice.TURN if context.speaker else Voice.NARRATION

    def read(self, labels: Mapping[range, Label]) -> None:
        context, scene, earlier = self._context, self._scene, None
        for paragraph in scene.paragraphs():
            self._begin(paragraph, {run: labels[run] for run in labels if run.start in paragraph})
            if not scene.has_cues:
                self._say(paragraph, self._row.base)
                continue
            runs = scene.runs(paragraph, 1)
            for run in (each for each in runs if scene.is_quoted(each.start)):
                scene.asides.update(*asides(scene, run))
            for at, run in enumerate(runs):
                if self._enters(run, 1):
                    self._quotation(runs, at, earlier)
                if context.quotations[0][0] == NARRATION:
                    self._narrate(run)
                else:
                    self._speak(run)
            earlier = None if context.has_spoken else paragraph

    # Turns and messages

    def _begin(self, paragraph: range, labels: Mapping[range, Label]) -> None:
        """A paragraph's queries, its labels, and the name that it opens by calling."""
        context, scene, row = self._context, self._scene, self._row
        first = scene.tokens[paragraph.start]
        body = range(max((run.stop for run in labels), default=paragraph.start), paragraph.stop)
        is_new = first.opens_paragraph and self._hand_over(paragraph, first.passage, first.speaker)
        addressee = first.passage.addressee if first.passage else None
        if (
            addressee is not None
            and (key := self._key(addressee, first.speaker)) != context.speaker
        ):
            self._state(row.query(Sort.ADDRESSEE, paragraph, row.base, self._marks), key)
            self._note("has_addressee")
            is_new = False
        for run, label in labels.items():
            key = self._key(label.person, first.speaker)
            for phrase in scene.phrases(run):
                if phrase.head in run:
                    row.label(phrase, row.base, key, self._role(key), label.name)
        if first.opens_paragraph:
            context.has_spoken, call = False, None
            if body and scene.has_cues:
                call = scene.vocative(body, 1) if context.speaker else scene.greeted(body)
            if not self._call(call, body) and is_new:
                row.query(Sort.ADDRESSEE, body or paragraph, row.base, self._marks)

    def _hand_over(self, paragraph: range, passage: Passage | None, given: str | None) -> bool:
        """Whether a turn or a message begins here."""
        context, row, last = self._context, self._row, self._context.speaker
        if passage:
            context.author, context.is_message = passage.author, passage.kind == "message"
        is_stated = context.author or given or context.is_message
        context.speaker = self._key(context.author, given) if is_stated else None
        row.base = Voice.TURN if context.speaker else Voice.NARRATION
        if not context.speaker or (
            context.speaker == last and not (passage and context.is_message)
        ):
            return False
        others = [each for each in context.speakers if each != context.speaker]
        context.speakers = [*others, context.speaker][-3:]
        is_message = context.is_message and bool(context.author or not given)
        context.marks[Voice.TURN] = ["in_message"] * is_message + ["two_party"] * (len(others) < 2)
        marks = self._marks + ["took_turn"] * (not is_message)
        self._state(row.query(Sort.SPEAKER, paragraph, Voice.TURN, marks), context.speaker)
        return True

    def _call(self, call: Phrase | None, words: range) -> bool:
        """A name that calls someone, outside quotations, asks anew who is addressed."""
        row = self._row
        if not call or row.has(call) or self._scene.tokens[call.head].quotation != NARRATION:
            return False
        if not row.name_of(call):
            return False
        row.mention(call, row.base, [*self._marks, "called", "second"])
        row.query(Sort.ADDRESSEE, words, row.base, self._marks, call=call)
        self._note("has_addressee")
        return True

    def _narrate(self, run: range) -> None:
        context = self._context
        if context.silence is not None:
            context.silence += len(run)
        for sentence in self._scene.sentences(run):
            if context.speaker:
                self._call(self._scene.vocative(sentence, 1), sentence)
            self._say(sentence, self._row.base)

    @property
    def _marks(self) -> list[str]:
        return self._context.marks[self._row.base]

    def _note(self, mark: str) -> None:
        self._context.marks[self._row.base] = sorted({*self._marks, mark})

    def _key(self, person: str, given: str | None) -> str:
        return person or given or NARRATOR

    def _role(self, key: str) -> Role | None:
        return self._cast.named(key.replace("_", " ")) or self._cast.roles.get(key)

    def _state(self, item: Item, key: str) -> None:
        self._row.state(item, key, self._role(key), None if is_unknown(key) else name_of_label(key))

    # Quotations

    def _enters(self, run: range, depth: int) -> bool:
        """Whether a quotation begins here. One that was left open ends here too."""
        start = self._scene.tokens[run.start].within(depth)
        if start == self._context.quotations[depth - 1][0]:
            return False
        self.ended += close(self._context, depth)
        self._context.quotations[depth - 1][0] = start
        return start != NARRATION

    def _quotation(self, runs: list[range], at: int, earlier: range | None) -> None:
        context, scene, run = self._context, self._scene, runs[at]
        first, silence = scene.tokens[run.start], context.silence
        follows_speech = at > 0 and scene.tokens[runs[at - 1].start].quotation != NARRATION
        goes_on = silence is not None and (
            first.resumes or (context.has_spoken and not follows_speech)
        )
        marks = [mark for mark, words in PAUSES.items() if silence is None or silence > words]
        marks += ["goes_on"] * goes_on + ["resumes"] * first.resumes
        marks += ["after_narration"] * bool(earlier) + context.after
        found = witnesses(scene, runs, at, earlier, goes_on)
        is_called = self._ask(run, Voice.QUOTATION, found, marks)
        kept = [each for each in context.after if goes_on and each != "after_question"]
        kept += ["after_tag"] * bool(found.tag) + ["after_call"] * is_called
        context.after = sorted(
            {*kept, *["after_question"] * ("?" in scene.words[run.stop - 2 : run.stop])}
        )
        context.has_spoken, context.silence = True, 0

    def _speak(self, speech: range) -> None:
        runs = self._scene.runs(speech, 2)
        for at, run in enumerate(runs):
            if self._enters(run, 2):
                found = inner_witnesses(self._scene, runs, at)
                self._ask(run, Voice.INNER, found, ["goes_on"] * (at > 1))
            is_inner = self._context.quotations[1][0] != NARRATION
            self._say(run, Voice.INNER if is_inner else Voice.QUOTATION)

    def _ask(self, run: range, voice: Voice, found: Witnesses, marks: list[str]) -> bool:
        """A quotation's queries, after the mentions that bear on them. True if it calls a name."""
        scene, row, tag = self._scene, self._row, found.tag
        outer = row.around(voice)
        vocative = scene.vocative(run, voice - 1)
        call = vocative if vocative and row.name_of(vocative) else None
        role = self._pinned(run, voice, found)
        marks = marks + ["far_tag"] * found.is_far
        near = {"actor": found.actor, "acting": found.acting}
        if tag and row.name_of(tag):  # the surer of the two goes first
            row.mention(tag, outer, [*marks, "tag"], **near)
        if call:
            row.mention(call, outer, [*marks, "called"], tag=tag, **near)
        if subject := tag or found.actor:
            row.mention(subject, outer, marks + ["tag"] * bool(tag), call=call, **near)
        if found.told:
            row.mention(found.told, outer, [*marks, "told"], tag=tag, call=call)
        near |= {"tag": tag, "call": call, "told": found.told}
        self.begun[scene.tokens[run.start].within(voice - 1)] = len(row.items)
        speaker = row.query(Sort.SPEAKER, run, voice, marks + ["tagged"] * bool(tag), **near)
        if role:
            row.state(speaker, None, role, None)
        row.query(Sort.ADDRESSEE, run, voice, marks, **near)
        kept = self._context.marks[voice] * ("goes_on" in marks)
        kept += ["has_addressee"] * bool(call or found.told) + ["tagged_speech"] * bool(tag)
        self._context.marks[voice] = sorted(set(kept))
        if vocative:  # *my dear*, *sir*
            row.mention(vocative, voice, [*self._context.marks[voice], "called"])
        return bool(call)

    def _pinned(self, run: range, voice: Voice, found: Witnesses) -> Role | None:
        """The speaker, if a cast gives someone this speech or its *I*. Its tag's *she* is they."""
        scene, row, tag = self._scene, self._row, found.tag
        if voice == Voice.INNER:
            return None
        role = self._cast.speaker_of(scene.tokens[run.start].start, scene.tokens[run[-1]].end)
        if role and tag and not found.is_far and gender_sign(scene.words[tag.head], scene.language):
            row.pin(tag, role)
        pinned = (row.roles.get(each.number) for each in row.participants(run, "speaker"))
        return role or next(filter(None, pinned), None)

    def _say(self, run: range, voice: Voice) -> None:
        context, last = self._context, self._scene.tokens[run[-1]]
        for phrase in self._scene.phrases(run):
            own = self._row.around(voice) if phrase.head in self._scene.asides else voice
            self._row.mention(phrase, own, context.marks[own])
        for span in context.quotations[: max(voice - 1, 0)]:
            span[1] = last.end
        if last.closes and self._scene.has_cues:
            self.ended += close(context, last.closes)


def _in_role(phrase: Phrase, role: Role | None) -> Phrase:
    if role and role.gender:
        return phrase._replace(person=role.gender != "neuter", plural=False)
    return phrase
