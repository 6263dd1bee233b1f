"""What a window's words say of who speaks: tags, vocatives, and the subjects of narration."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from entcoref.cues.tokens import NARRATION, Token
from entcoref.cues.vocabulary import vocabulary_of
from entcoref.text.lexicon.pronouns import gender_sign, spelling

PAUSES = (",", "-", "--", "—", "–", ";", ":")
_OPENERS = ('"', "'", "«", "»", "¿", "¡")
SOON = 16  # words
NEAR = 3  # words between a subject and its verb of speech


class Phrase(NamedTuple):
    """A mention, as positions among the window's words."""

    number: int
    first: int
    last: int
    head: int
    kind: str
    plural: bool
    person: bool


class Scene:
    def __init__(self, tokens: Sequence[Token], phrases: Sequence[Phrase], language: str) -> None:
        self.tokens, self.language, self.lists = tokens, language, vocabulary_of(language)
        self.has_cues = bool(self.lists.verbs)  # without them, no quotation is followed
        self.words = [token.text.lower() for token in tokens]
        self._starting: dict[int, list[Phrase]] = {}  # the longest first
        for phrase in phrases:
            self._starting.setdefault(phrase.first, []).append(phrase)
        self._ends = {each.last for each in phrases if each.person and each.kind != "pronoun"}
        self.asides: set[int] = set()  # the words of tags that stand inside their quotations

    def paragraphs(self) -> Iterator[range]:
        starts = [i for i, token in enumerate(self.tokens) if token.opens_paragraph or i == 0]
        return (range(a, b) for a, b in pairwise([*starts, len(self.tokens)]))

    def runs(self, span: range, depth: int) -> list[range]:
        """The span, cut where a quotation of this depth begins or ends."""
        groups = (list(run) for _, run in groupby(span, lambda i: self.tokens[i].within(depth)))
        return [range(run[0], run[-1] + 1) for run in groups]

    def phrases(self, span: range) -> Iterator[Phrase]:
        return (phrase for index in span for phrase in self._starting.get(index, ()))

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def starting(self, index: int) -> Sequence[Phrase]:
        """The mentions that begin at this word, the longest first."""
        return self._starting.get(index, ())

    def is_quoted(self, index: int) -> bool:
        token = self.tokens[index]
        return token.within(1 + (index in self.asides)) != NARRATION

    def participant(self, phrase: Phrase) -> str | None:
        """`speaker` for *I* and `addressee` for *you*. *Sie* is *you* by its capital alone."""
        at, word = phrase.head, spelling(self.words[phrase.head])
        if phrase.kind != "pronoun":
            return None
        if word in self.lists.speaker:
            return "speaker"
        is_inside = not self.tokens[at].opens_sentence and self.word(at - 1)[-1:].isalnum()
        is_polite = word in self.lists.polite and self.tokens[at].text.istitle() and is_inside
        return "addressee" if is_polite or word in self.lists.addressee else None

    def tag_after(self, narration: range) -> Phrase | None:
        """The subject of *said Ada* or *she whispered*, at the start of this narration."""
        at = narration.start + (self.word(narration.start) in PAUSES)
        if at >= narration.stop:
            return None
        if subject := self.longest(at):
            following = self.words[subject.head + 1 : min(subject.last + NEAR + 1, narration.stop)]
            spoke = any(word in self.lists.verbs for word in following)
            runs_on = self.tokens[at].text.islower() or self.word(narration.start - 2) == ","
            ended = self.word(narration.start - 2) == "." and "." not in following
            return subject if (spoke and not ended) or (runs_on and subject.person) else None
        endings = tuple(self.lists.past_endings)
        for verb in range(at, min(at + 2, narration.stop)):
            is_past = self.tokens[verb].text.islower() and self.words[verb].endswith(endings)
            if self.words[verb] in self.lists.verbs or is_past:
                after = verb + 1 + (self.word(verb + 1) in self.lists.particles)
                subject = self.longest(after) if after < narration.stop else None
                return subject if subject and (subject.person or not is_past) else None
        return None

    def tag_before(self, narration: range) -> Phrase | None:
        """The subject of a last sentence that leads into speech: *Ada turned and said,*"""
        sentence = self.sentences(narration)[-1]
        verbs = [index for index in sentence if self.words[index] in self.lists.verbs]
        if self.words[sentence[-1]] not in PAUSES and sentence[-1] not in verbs:
            return None
        subjects = self.subjects_of(range(sentence.start, verbs[-1] if verbs else sentence.stop))
        return subjects[-1 if verbs else 0] if subjects else None

    def actor(self, narration: range, last: bool) -> Phrase | None:
        """The subject of its last sentence that is about a person, or of its first."""
        sentences = self.sentences(narration)
        for sentence in reversed(sentences) if last else sentences[:1]:
            if subjects := self.subjects_of(sentence):
                return subjects[0]
        return None

    def told(self, tag: Phrase) -> Phrase | None:
        """The one who is spoken to in *said Ada to Tom* or *she asked him*."""
        at = tag.last + 1
        verb = self.word(at) if self.word(at) in self.lists.verbs else ""
        at += bool(verb)
        is_indirect = self.word(at) in self.lists.towards
        found = (
            self.longest(at + is_indirect) if is_indirect or verb in self.lists.telling else None
        )
        return found if found and found.person and not found.plural else None

    def vocative(self, speech: range, depth: int) -> Phrase | None:
        """The first name or title that stands apart from its sentence, to call someone."""
        own = (p for p in self.phrases(speech) if depth == 2 or self.tokens[p.head].inner < 0)
        return next((p for p in own if p.head not in self.asides and self._calls(p)), None)

    def greeted(self, paragraph: range) -> Phrase | None:
        """The name in *Hi Ada,* at the start of a message."""
        greets = self.words[paragraph.start] in self.lists.greetings
        return self.vocative(paragraph[:NEAR], 1) if greets else None

    def introduces(self, name: Phrase) -> bool:
        """Whether the speaker gives this as their own name: *I'm Ada*, *my name is Ada*."""
        before = [self.word(name.first - back) for back in (3, 2, 1)]
        states = any("_".join(before[at:]) in self.lists.introductions for at in range(3))
        asks = self.word(name.last + 1) == "?" or before[0] in self.lists.doubts
        return states and not asks and not self.is_possessive(name) and name.kind == "name"

    def is_another(self, name: Phrase) -> bool:
        """Whether a word just before it sets it apart from a namesake: *a different Ada Lee*."""
        before = self.words[max(name.first - 2, 0) : name.head]
        return not self.lists.others.isdisjoint(before)

    def share_a_sentence(self, one: Phrase, other: Phrase) -> bool:
        first, last = sorted((one.head, other.head))
        return not any(token.opens_sentence for token in self.tokens[first + 1 : last + 1])

    def subjects(self) -> set[int]:
        """The numbers of the single people who begin a clause."""
        sentences = self.sentences(range(len(self.words)))
        return {phrase.number for each in sentences for phrase in self.subjects_of(each)}

    def possessor(self, pronoun: Phrase) -> Phrase | None:
        """*Ada* in *Then Ada shut her book*: the sentence's only person before the possessive."""
        at = pronoun.head
        owns = any(p.last > at for p in self._starting.get(at, ()))
        if self.words[at] not in self.lists.own_possessives or not owns:
            return None
        start = next((i for i in range(at, -1, -1) if self.tokens[i].opens_sentence), 0)
        people = [each for each in self.phrases(range(start, at)) if each.person]
        if len(people) != 1 or people[0].kind != "name" or self.is_possessive(people[0]):
            return None
        same_voice = self.tokens[people[0].head].quotation == self.tokens[at].quotation
        return people[0] if same_voice and people[0].last < at else None

    def owner(self, phrase: Phrase) -> Phrase | None:
        """*Her* in *her sister*, who is someone else. Not so in *her ladyship*."""
        if self.words[phrase.first] not in self.lists.owners or phrase.head == phrase.first:
            return None
        if self.words[phrase.head] in self.lists.honours:
            return None
        inner = self._starting[phrase.first][-1]
        return inner if inner.last == inner.first else None

    def gender_after(self, name: Phrase) -> int:
        """1 if *she* or *her* soon follows a subject's name, -1 if *he* or *his*, and else 0."""
        before = self.word(name.first - 1)
        if not (
            self.tokens[name.first].opens_sentence
            or before in self.lists.joins
            or before in self.lists.verbs
        ):
            return 0
        for index in range(name.last + 1, min(name.last + SOON, len(self.words))):
            is_object = self.words[index] in self.lists.objects and not any(
                p.last > index for p in self._starting.get(index, ())
            )
            if self.words[index] in self.lists.owning and not is_object:
                return gender_sign(self.words[index], self.language)
            if self.tokens[index].opens_sentence or index in self._ends:
                break
        return 0

    def _calls(self, phrase: Phrase) -> bool:
        is_name = phrase.kind == "name" and phrase.person
        if phrase.plural or not (is_name or self.words[phrase.last] in self.lists.addresses):
            return False
        first = phrase.first
        if self.words[first] in self.lists.determiners:
            return False
        while not self.tokens[first].opens_sentence and self.word(first - 1) in self.lists.calls:
            first -= 1
        before, after = self.word(first - 1), self.word(phrase.last + 1)
        opens = self.tokens[first].opens_sentence or before in _OPENERS
        opens |= first > 0 and self.tokens[first - 1].opens_paragraph and before in PAUSES
        goes_on = after.isalnum() or after.startswith(tuple(self.lists.genitives))
        if goes_on or not (opens or before in PAUSES):
            return False
        if self.word(phrase.last + 2) in self.lists.continuations and after == ",":
            return False  # Ada, who ...
        if opens:  # a name alone is as likely an answer, or an echo
            return after in (",", "-", "--", "—") or self.words[first] in self.lists.greetings
        return before == "," and first - 2 not in self._ends  # else an apposition, or a list

    def longest(self, index: int) -> Phrase | None:
        found = next(iter(self._starting.get(index, ())), None)
        return None if found is None or self.is_possessive(found) else found

    def is_possessive(self, phrase: Phrase) -> bool:
        alone = phrase.first == phrase.last and self.words[phrase.last] in self.lists.possessives
        return alone or not self.lists.genitives.isdisjoint(
            self.words[phrase.last : phrase.last + 2]
        )

    def sentences(self, span: range) -> list[range]:
        starts = [i for i in span if self.tokens[i].opens_sentence or i == span.start]
        return [range(a, b) for a, b in pairwise([*starts, span.stop])]

    def subjects_of(self, sentence: range) -> list[Phrase]:
        """The single people who begin a clause."""
        found: list[Phrase] = []
        endings = tuple(self.lists.subject_endings)
        for index in sentence:
            phrase, before = self.longest(index), self.word(index - 1)
            if not phrase or not phrase.person or phrase.plural:
                continue
            if endings:
                begins = self.words[phrase.last].endswith(endings)
            elif phrase.kind == "pronoun":
                begins = self.words[index] in self.lists.subjects
            else:
                begins = index == sentence.start or before in PAUSES or before in self.lists.joins
            if begins and (not found or found[-1].last < index):
                found.append(phrase)
        return found
