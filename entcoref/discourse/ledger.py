"""One window's mentions on their way to the entity memory, with what is known of each."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from entcoref.discourse.cast import Role
from entcoref.discourse.cues import Phrase, Scene
from entcoref.discourse.people import FRESH, NEVER, fading
from entcoref.discourse.state import State, Voice, note
from entcoref.discourse.tokens import NARRATION
from entcoref.names.people import Fit, Name, name_in, noun_gender
from entcoref.text.layout.passages import is_unknown
from entcoref.text.lexicon.pronouns import ADDRESSEE, HE, SHE, SPEAKER, WE, gender_sign
from entcoref.text.lexicon.titles import TITLES

BATCH = 24  # the most mentions that are ranked in one call
LISTED = 48  # the most entities that a hint has logits for
RESERVED = 8  # of those, for the people of the conversation
PROTECTED = 128  # entities; with more, nothing is absorbed
IT_LASTS, WE_LASTS = 2, 8  # times as long as *he*, before their entities fade
UNLIKELY = -3.0  # logits, for what a doubtful addressee rules out


class Hint(NamedTuple):
    """What the discourse says of one mention."""

    number: int
    given: int | None = None  # its entity; below 0, a new one
    absorbs: int | None = None  # an entity to merge into `given`
    logits: Mapping[int, float] = {}  # added to these entities' scores
    score: float = 1.0  # how likely `given` is to be right


class Ranked(NamedTuple):
    entity: int
    absorbed: int  # below 0 for none
    score: float


# Decides on these mentions in turn, and lets none of those entities be absorbed meanwhile.
Rank = Callable[[Sequence[Hint], Sequence[int]], Sequence[Ranked]]


class Ledger:
    """Mentions wait, and are ranked together when something depends on the answer."""

    def __init__(
        self, state: State, scene: Scene, rank: Rank, roles: Mapping[int, Role], genders: bool
    ) -> None:
        """`roles` has, by their numbers, the mentions that a cast has decided."""
        self._state, self._scene, self._rank, self.roles = state, scene, rank, roles
        self._genders = genders
        self._waiting: list[tuple[Phrase, Hint, Name | None]] = []
        self._seen: set[int] = set()
        self._named: list[tuple[int, int]] = []  # where this sentence has names, and whose
        self.decided: dict[int, tuple[int, float]] = {}
        self.merges: dict[int, int] = {}

    def final(self, entity: int) -> int:
        while entity in self.merges:
            entity = self.merges[entity]
        return entity

    def add(self, phrase: Phrase, voice: Voice, logits: Mapping[int, float] = {}) -> None:
        """Send a mention that is said in this voice, unless it has gone ahead of its turn."""
        if phrase.number in self._seen:
            return
        word = self._scene.words[phrase.head] if phrase.kind == "pronoun" else ""
        if phrase.person and not phrase.plural and (owner := self._scene.owner(phrase)):
            logits = {**logits, self.entity(owner, voice): NEVER}
        if not phrase.sure or phrase.number in self.roles:
            self.add_plain(phrase)
            narrated = self._scene.tokens[phrase.head].quotation == NARRATION
            if word in SPEAKER and phrase.sure and narrated:
                self._narrates(phrase)
        elif word in SPEAKER:
            self._add_speaker(phrase, voice)
        elif word in ADDRESSEE and voice.addressee is not None and self._is_bound(phrase, voice):
            self.give(phrase, voice.addressee, voice.score)
        elif word in ADDRESSEE:
            self._wait(phrase, logits=_logits((voice.addressee, -UNLIKELY), (voice.speaker, NEVER)))
        elif word in HE or word in SHE:
            addressee = voice.addressee, NEVER if voice.sure_addressee else UNLIKELY
            ruled_out = _logits(addressee, (voice.speaker, NEVER))
            gender = "feminine" if word in SHE else "masculine"
            leaning = self._possessor(phrase, gender) | dict(logits)
            self._wait(phrase, logits=self._gendered(phrase, gender, leaning) | ruled_out)
        elif word or phrase.plural:
            self._wait(phrase, logits=self._faded(phrase) | dict(logits))
        elif name := self.name_of(phrase):
            if voice.speaker is not None and self._scene.introduces(phrase):
                self._add_own_name(phrase, name, voice.speaker, logits)
            else:
                self._add_name(phrase, name, self._unnamed(voice) | dict(logits))
        elif noun := noun_gender(self._scene.words[phrase.head]):
            self._wait(phrase, logits=self._gendered(phrase, noun, logits))
        else:
            self._wait(phrase, logits=logits)

    def add_plain(self, phrase: Phrase) -> None:
        """Send a mention of which nothing is known but what a cast may say."""
        if not (role := self.roles.get(phrase.number)):
            self._wait(phrase)
            return
        if role.id not in self._state.roles:
            self.settle()  # a waiting mention may be the person that the role takes over
        entity = self._state.entity_of(role, phrase.person)
        self._wait(phrase, entity, name=self.name_of(phrase))
        if entity < 0:
            self.settle()

    def add_foreign(self, phrase: Phrase, language: str | None) -> None:
        """Send a mention of which nothing more is known than a pronoun's gender in `language`."""
        if phrase.number in self._seen:
            return
        is_open = phrase.kind == "pronoun" and phrase.sure and phrase.number not in self.roles
        sign = is_open and language and gender_sign(self._scene.words[phrase.head], language)
        if not sign:
            self.add_plain(phrase)
            return
        people = self._state.people
        self._wait(phrase, logits=people.called_otherwise(sign, LISTED))
        self.settle()
        people.touch(self.final(self.decided[phrase.number][0])).pronouns += sign

    def _narrates(self, phrase: Phrase) -> None:
        state, voice = self._state, self._state.voices[0]
        entity = self.entity(phrase, voice)
        if voice.speaker in (None, state.narrator):
            if voice.speaker is not None and voice.speaker not in state.roles.values():
                entity = self.merge(entity, voice.speaker, phrase)
            voice.speaker = state.narrator = entity

    def entity(self, phrase: Phrase, voice: Voice, logits: Mapping[int, float] = {}) -> int:
        """A mention's entity, now."""
        self.add(phrase, voice, logits)
        self.settle()
        return self.final(self.decided[phrase.number][0])

    def give(self, phrase: Phrase, entity: int, score: float, name: Name | None = None) -> None:
        if phrase.number in self._seen:
            return
        if phrase.number in self.roles:
            self.add_plain(phrase)
            return
        self._wait(phrase, entity, name=name, score=score)
        if entity < 0:
            self.settle()

    def merge(self, one: int, other: int, witness: Phrase | None) -> int:
        """The memory merges only as it reads a mention, so it reads `witness` again."""
        self.settle()
        both = {self.final(one), self.final(other)}
        if both <= {*self._state.roles.values()}:
            return self.final(one)
        into, *rest = sorted(both, key=lambda entity: (entity < 0, entity))
        for gone in rest:
            if gone >= 0 and witness:
                self._rank([Hint(witness.number, into, gone)], [])
            self._rename(gone, into)
        return into

    def settle(self) -> None:
        waiting, self._waiting, state = self._waiting, [], self._state
        if not waiting:
            return
        hints = [hint for _, hint, _ in waiting]
        kept = [*(hint.given for hint in hints if hint.given is not None), *state.speakers]
        kept += state.roles.values()
        kept += state.people.named(max(PROTECTED - len(kept), 0))
        for (phrase, hint, name), ranked in zip(waiting, self._rank(hints, kept), strict=True):
            self.decided[phrase.number] = ranked.entity, ranked.score * hint.score
            state.opened = max(state.opened, ranked.entity + 1)
            if ranked.absorbed >= 0:
                self._rename(ranked.absorbed, ranked.entity)
            if hint.given is not None and hint.given < 0:
                self._rename(hint.given, ranked.entity)
            if phrase.sure:
                self._learn(phrase, name, ranked.entity)

    def name_of(self, phrase: Phrase) -> Name | None:
        if phrase.kind in ("pronoun", "zero") or phrase.plural:
            return None
        words = [token.text for token in self._scene.tokens[phrase.first : phrase.last + 1]]
        name = name_in(words, phrase.head - phrase.first)
        if name is None or "and" in words:
            return None
        is_name = phrase.person and (phrase.kind == "name" or name.title in TITLES)
        return name if is_name or self._state.people.knows(name) else None

    def _unnamed(self, voice: Voice) -> dict[int, float]:
        """Logits that keep a name in the text from an author whom the layout does not name."""
        state = self._state
        authors = [entity for person, entity in state.labels.items() if is_unknown(person)][
            -RESERVED:
        ]
        if state.author and voice is state.voices[0] and voice.speaker is not None:
            authors.append(voice.speaker)
        return {e: NEVER for e in authors if e not in state.people or not state.people[e].names}

    def _faded(self, phrase: Phrase) -> dict[int, float]:
        """Logits against things and groups that only pronouns have kept in mind."""
        now, word = self._scene.tokens[phrase.head].start, self._scene.words[phrase.head]
        fresh = FRESH * (WE_LASTS if word in WE else IT_LASTS)
        topics = (
            (each, *self._state.described.get(each, (now, word))) for each in self._state.topics
        )
        renews = phrase.kind != "pronoun"
        return {
            e: 2 * fading(now - at, fresh)
            for e, at, noun in topics
            if now - at > fresh and not (renews and noun == word)
        }

    def _gendered(
        self, phrase: Phrase, gender: str, logits: Mapping[int, float]
    ) -> dict[int, float]:
        self._meet_newcomers()
        token = self._scene.tokens[phrase.head]
        narrated = token.quotation == NARRATION
        weighed = gender if self._genders else None
        known = self._state.people.for_gender(weighed, token.start, narrated, LISTED - RESERVED)
        return known | {entity: known.get(entity, 0) + logit for entity, logit in logits.items()}

    def _possessor(self, pronoun: Phrase, gender: str) -> dict[int, float]:
        name = self._scene.possessor(pronoun)
        if name is None or name.number not in self._seen:
            return {}
        self.settle()
        entity = self.final(self.decided[name.number][0])
        person = self._state.people.get(entity)
        return {entity: -UNLIKELY} if person and person.gender == gender else {}

    def _meet_newcomers(self) -> None:
        """Someone whose first name still waits would be missing among the people."""
        if any(name and not self._state.people.knows(name) for _, _, name in self._waiting):
            self.settle()

    def _is_bound(self, phrase: Phrase, voice: Voice) -> bool:
        return not phrase.plural and (voice.start != NARRATION or voice.sure_addressee)

    def _add_speaker(self, phrase: Phrase, voice: Voice) -> None:
        state = self._state
        if voice.speaker is not None:
            self.give(phrase, voice.speaker, voice.score)
            return
        # A narrator may have given their name, but has not been *he* or *she*, nor had a turn.
        self.settle()
        others = [each for each in reversed(state.people) if state.people[each].pronouns]
        ruled_out = [voice.addressee, *reversed(state.labels.values()), *others]
        self._wait(phrase, logits=_logits(*((e, NEVER) for e in ruled_out)))
        voice.speaker = state.narrator = self.entity(phrase, voice)
        note(state.speakers, voice.speaker)

    def _add_own_name(
        self, phrase: Phrase, name: Name, speaker: int, logits: Mapping[int, float]
    ) -> None:
        """In a quotation the name is surer than a guess at its speaker, and may overrule it."""
        is_quoted = self._scene.tokens[phrase.head].quotation != NARRATION
        if self._state.people.knows(name) or (is_quoted and speaker not in self._state.anonymous):
            self._add_name(phrase, name, logits)
        else:
            self.give(phrase, speaker, 1.0, name)

    def _add_name(self, phrase: Phrase, name: Name, logits: Mapping[int, float]) -> None:
        people = self._state.people
        self._meet_newcomers()
        fits = people.fits(name)
        bearer = people.bearer(name, fits)
        near = [e for e in logits if logits[e] > 0 and fits.get(e, Fit.CONFLICT) != Fit.CONFLICT]
        if near and name.is_shared:  # of a family, the one who is taking part
            bearer = near[0]
        if halves := people.halves(name, fits):
            bearer = self.merge(*halves, phrase)
        bonuses = people.bonuses(fits)
        unmentioned = [e for e in bonuses if e < 0 and bonuses[e] > 0]  # a speaker, by their label
        if bearer is not None or unmentioned:
            self.give(phrase, unmentioned[0] if bearer is None else bearer, 1.0, name)
        else:
            others = people.unlike(name, LISTED)
            ruled_out = {entity: logit for entity, logit in logits.items() if logit < 0}
            first = bonuses | ruled_out
            self._wait(phrase, logits=first | others | first, name=name)

    def _wait(
        self,
        phrase: Phrase,
        given: int | None = None,
        logits: Mapping[int, float] = {},
        name: Name | None = None,
        score: float = 1.0,
    ) -> None:
        self._seen.add(phrase.number)
        if name and given is not None and given in self._state.people:
            self._state.people[given].described = self._scene.tokens[phrase.head].start
        self._waiting.append((phrase, Hint(phrase.number, given, None, logits, score), name))
        if len(self._waiting) == BATCH:
            self.settle()

    def _learn(self, phrase: Phrase, name: Name | None, entity: int) -> None:
        state, tokens, word = self._state, self._scene.tokens, self._scene.words[phrase.head]
        narrated = tokens[phrase.head].quotation == NARRATION
        if phrase.kind != "pronoun" or entity not in state.described:
            state.describe(entity, tokens[phrase.head].start, word, phrase.plural)
        if phrase.kind == "pronoun" and (phrase.plural or not phrase.person):
            note(state.topics, entity)
        if phrase.person and not phrase.plural:
            is_new = entity not in state.people
            if is_new or name or word in SPEAKER or (narrated and phrase.kind != "pronoun"):
                state.people.touch(entity).described = tokens[phrase.head].start
        if name:
            beside = [
                self.final(other)
                for at, other in self._named[-4:]
                if not any(token.opens_sentence for token in tokens[at + 1 : phrase.head + 1])
            ]
            state.people.call(entity, name, set(beside) - {entity}).narrated |= narrated
            state.people[entity].cues += self._scene.gender_after(phrase)
            self._named.append((phrase.head, entity))
        elif word in HE or word in SHE:
            state.people.touch(entity).pronouns += 1 if word in SHE else -1
        if narrated and phrase.person and not phrase.plural:
            note(state.present, entity)
            state.people.touch(entity).seen = tokens[phrase.head].end
        if narrated and entity == state.narrator and (name or word in SPEAKER):
            state.weigh_narrator(named=bool(name))
        if entity in state.anonymous and name:
            state.anonymous.remove(entity)

    def _rename(self, gone: int, into: int) -> None:
        self.merges[gone] = into
        self._state.rename(gone, into)


def _logits(*pairs: tuple[int | None, float]) -> dict[int, float]:
    return {entity: logit for entity, logit in pairs if entity is not None}
