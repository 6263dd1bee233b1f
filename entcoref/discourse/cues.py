"""What a window's words say of who speaks: tags, vocatives, and the subjects of narration."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from entcoref.discourse.tokens import Token
from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.pronouns import SHE

_CUES = word_lists("en", "cues")
_VERBS = word_lists("en", "speech")["verbs"] | _CUES["verbs"]
_PAUSES = (",", "-", "--", "—", "–", ";", ":")
_OPENERS = ('"', "'", "«", "»")
SOON = 16  # words
_POSSESSIVES = ("my", "your", "his", "her")
_HONOURS = word_lists("en", "grammar")["honours"]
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
    sure: bool = True  # false for a doubtful span, which the memory may refuse


class Scene:
    def __init__(self, tokens: Sequence[Token], phrases: Sequence[Phrase]) -> None:
        self.tokens = tokens
        self.words = [token.text.lower() for token in tokens]
        self._starting: dict[int, list[Phrase]] = {}  # the longest first
        for phrase in phrases:
            self._starting.setdefault(phrase.first, []).append(phrase)
        self._ends = {each.last for each in phrases if each.person and each.kind != "pronoun"}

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

    def tag_after(self, narration: range) -> Phrase | None:
        """The subject of *said Ada* or *she whispered*, at the start of this narration."""
        at = narration.start + (self.word(narration.start) in _PAUSES)
        if at >= narration.stop:
            return None
        if subject := self._longest(at):
            following = self.words[subject.head + 1 : min(subject.last + NEAR + 1, narration.stop)]
            spoke = any(word in _VERBS for word in following)
            runs_on = self.tokens[at].text.islower() or self.word(narration.start - 2) == ","
            ended = self.word(narration.start - 2) == "." and "." not in following
            return subject if (spoke and not ended) or (runs_on and subject.person) else None
        for verb in range(at, min(at + 2, narration.stop)):
            is_past = self.tokens[verb].text.islower() and self.words[verb].endswith("ed")
            if self.words[verb] in _VERBS or is_past:
                after = verb + 1 + (self.word(verb + 1) in _CUES["particles"])
                subject = self._longest(after) if after < narration.stop else None
                return subject if subject and (subject.person or not is_past) else None
        return None

    def tag_before(self, narration: range) -> Phrase | None:
        """The subject of a last sentence that leads into speech: *Ada turned and said,*"""
        sentence = self.sentences(narration)[-1]
        verbs = [index for index in sentence if self.words[index] in _VERBS]
        if self.words[sentence[-1]] not in _PAUSES and sentence[-1] not in verbs:
            return None
        subjects = self._subjects(range(sentence.start, verbs[-1] if verbs else sentence.stop))
        return subjects[-1 if verbs else 0] if subjects else None

    def actor(self, narration: range, last: bool) -> Phrase | None:
        """The subject of its last sentence that is about a person, or of its first."""
        sentences = self.sentences(narration)
        for sentence in reversed(sentences) if last else sentences[:1]:
            if subjects := self._subjects(sentence):
                return subjects[0]
        return None

    def told(self, tag: Phrase) -> Phrase | None:
        """The one who is spoken to in *said Ada to Tom* or *she asked him*."""
        at = tag.last + 1
        verb = self.word(at) if self.word(at) in _VERBS else ""
        at += bool(verb)
        if self.word(at) != "to" and not verb.startswith(("ask", "told", "tell")):
            return None
        found = self._longest(at + (self.word(at) == "to"))
        return found if found and found.person and not found.plural else None

    def vocative(self, speech: range, depth: int) -> Phrase | None:
        """The first name or title that stands apart from its sentence, to call someone."""
        own = (p for p in self.phrases(speech) if depth == 2 or self.tokens[p.head].inner < 0)
        return next(filter(self._calls, own), None)

    def greeted(self, paragraph: range) -> Phrase | None:
        """The name in *Hi Ada,* at the start of a message."""
        greets = self.words[paragraph.start] in _CUES["greetings"]
        return self.vocative(paragraph[:NEAR], 1) if greets else None

    def introduces(self, name: Phrase) -> bool:
        """Whether the speaker gives this as their own name: *I'm Ada*, *my name is Ada*."""
        before = " ".join(self.word(name.first - back) for back in (3, 2, 1))
        states = before.endswith((" i am", " i 'm", "my name is", "my name 's"))
        asks = self.word(name.last + 1) == "?" or self.word(name.first - 3) in ("if", "think")
        return states and not asks and not self._is_possessive(name) and name.kind == "name"

    def possessor(self, pronoun: Phrase) -> Phrase | None:
        """*Ada* in *Then Ada shut her book*: the sentence's only person before the possessive."""
        at = pronoun.head
        owns = any(p.last > at for p in self._starting.get(at, ()))
        if self.words[at] not in ("his", "her") or not owns:
            return None
        start = next((i for i in range(at, -1, -1) if self.tokens[i].opens_sentence), 0)
        people = [each for each in self.phrases(range(start, at)) if each.person and each.sure]
        if len(people) != 1 or people[0].kind != "name" or self._is_possessive(people[0]):
            return None
        same_voice = self.tokens[people[0].head].quotation == self.tokens[at].quotation
        return people[0] if same_voice and people[0].last < at else None

    def owner(self, phrase: Phrase) -> Phrase | None:
        """*Her* in *her sister*, who is someone else. Not so in *her ladyship*."""
        if self.words[phrase.first] not in _POSSESSIVES or phrase.head == phrase.first:
            return None
        if self.words[phrase.head] in _HONOURS:
            return None
        inner = self._starting[phrase.first][-1]
        return inner if inner.last == inner.first and inner.sure else None

    def gender_after(self, name: Phrase) -> int:
        """1 if *she* or *her* soon follows a subject's name, -1 if *he* or *his*, and else 0."""
        before = self.word(name.first - 1)
        if not (
            self.tokens[name.first].opens_sentence or before in _CUES["joins"] or before in _VERBS
        ):
            return 0
        for index in range(name.last + 1, min(name.last + SOON, len(self.words))):
            is_object = self.words[index] == "her" and not any(
                p.last > index for p in self._starting.get(index, ())
            )
            if self.words[index] in _CUES["owning"] and not is_object:
                return 1 if self.words[index] in SHE else -1
            if self.tokens[index].opens_sentence or index in self._ends:
                break
        return 0

    def _calls(self, phrase: Phrase) -> bool:
        is_name = phrase.kind == "name" and phrase.person
        if (
            phrase.plural
            or not phrase.sure
            or not (is_name or self.words[phrase.last] in _CUES["addresses"])
        ):
            return False
        first = phrase.first
        if self.words[first] in _CUES["determiners"]:
            return False
        while not self.tokens[first].opens_sentence and self.word(first - 1) in _CUES["calls"]:
            first -= 1
        before, after = self.word(first - 1), self.word(phrase.last + 1)
        opens = self.tokens[first].opens_sentence or before in _OPENERS
        opens |= first > 0 and self.tokens[first - 1].opens_paragraph and before in _PAUSES
        if after.isalnum() or after.startswith("'s") or not (opens or before in _PAUSES):
            return False
        if self.word(phrase.last + 2) in _CUES["continuations"] and after == ",":
            return False  # Ada, who ...
        if opens:  # a name alone is as likely an answer, or an echo
            return after in (",", "-", "--", "—") or self.words[first] in _CUES["greetings"]
        return before == "," and first - 2 not in self._ends  # else an apposition, or a list

    def _longest(self, index: int) -> Phrase | None:
        found = next((each for each in self._starting.get(index, ()) if each.sure), None)
        return None if found is None or self._is_possessive(found) else found

    def _is_possessive(self, phrase: Phrase) -> bool:
        alone = phrase.first == phrase.last and self.words[phrase.last] in _CUES["possessives"]
        return alone or "'s" in (self.words[phrase.last], self.word(phrase.last + 1))

    def sentences(self, span: range) -> list[range]:
        starts = [i for i in span if self.tokens[i].opens_sentence or i == span.start]
        return [range(a, b) for a, b in pairwise([*starts, span.stop])]

    def _subjects(self, sentence: range) -> list[Phrase]:
        """The single people who begin a clause."""
        found: list[Phrase] = []
        for index in sentence:
            phrase, before = self._longest(index), self.word(index - 1)
            if not phrase or not phrase.person or phrase.plural:
                continue
            if phrase.kind == "pronoun":
                begins = self.words[index] in _CUES["subjects"]
            else:
                begins = index == sentence.start or before in _PAUSES or before in _CUES["joins"]
            if begins and (not found or found[-1].last < index):
                found.append(phrase)
        return found
