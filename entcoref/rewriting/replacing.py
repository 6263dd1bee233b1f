"""Which mentions of an English passage are replaced, and by what words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from entcoref.rewriting import english, persons
from entcoref.rewriting.antecedents import Antecedents
from entcoref.rewriting.edit import Edit
from entcoref.rewriting.exceptions import must_stay
from entcoref.rewriting.fitting import Fitting
from entcoref.rewriting.fuller import Antecedent
from entcoref.rewriting.labels import Label
from entcoref.rewriting.wording import (
    FORMS,
    NOUNS,
    PERSONAL,
    THIRD_PERSON,
    Form,
    Reference,
    Wording,
)

_NESTING = 2  # *it* may become *Nadia's mother's shop*, and no more
_PARTICIPANTS = "i", "you", "we"


@dataclass
class _Passage:
    """What a reader of one passage has been told, by `Reference.key`."""

    present: set[int]  # spoken of in the third person, anywhere in it
    named: set[int] = field(default_factory=set)  # up to the end of this sentence


class English:
    def __init__(
        self, wording: Wording, threshold: float, known: Mapping[int, str], participants: bool
    ) -> None:
        self._wording, self._participants = wording, participants
        self.antecedents, self._fitting = Antecedents(wording, threshold, known), Fitting(wording)

    def pronouns(self, sentences: Sequence[range]) -> Iterator[Edit]:
        """Every third-person pronoun."""
        for sentence in sentences:
            for each in self._wording.references_in(sentence):
                if each.form in THIRD_PERSON and (edit := self._pronoun(each, None)):
                    yield edit

    def standalone(self, sentences: Sequence[range], whole_turns: bool) -> Iterator[Edit]:
        """For each entity that the passage does not name, the one mention that best can."""
        wording = self._wording
        rows = [
            [
                r
                for r in wording.references_in(each)
                if whole_turns or r.at not in wording.turn_labels
            ]
            for each in sentences
        ]
        passage = _Passage({r.key for row in rows for r in row if r.form in NOUNS + THIRD_PERSON})
        for row in rows:
            chains: dict[int, list[Reference]] = defaultdict(list)
            for each in row:
                chains[each.key].append(each)
            for key, chain in chains.items():
                nouns = list(filter(self.antecedents.introduces, chain))
                if nouns and key not in passage.named:
                    passage.named.add(key)
                    yield from self._expansion(nouns, passage)
            for key, chain in chains.items():
                if key not in passage.present and self._participants:
                    with suppress(persons.Doubt):
                        yield from self._in_third_person(chain, passage)
                elif not self._is_named(chain[0], passage):
                    # Only the first: in *she said Ada would*, those are two people.
                    first = next((each for each in chain if each.form in THIRD_PERSON), None)
                    if first and (edit := self._pronoun(first, passage)):
                        yield edit

    def _is_named(self, reference: Reference, passage: _Passage) -> bool:
        members = {*map(id, reference.entity.members)}
        return reference.key in passage.named or (bool(members) and members <= passage.named)

    def _pronoun(self, reference: Reference, passage: _Passage | None) -> Edit | None:
        if found := self._replacement(reference, passage):
            text, antecedent = found
            verbs = self._fitting.clitics(reference.at)
            if self._wording.spellings[reference.at] == "they" and _is_one(antecedent.label):
                verbs |= persons.singular_auxiliary(self._wording, reference.at) or {}
            return self._edit(reference, text, antecedent, verbs)
        return None

    def _expansion(self, nouns: list[Reference], passage: _Passage) -> Iterator[Edit]:
        """A fuller name for *Dahl* or *the company*, unless the sentence has one."""
        fuller = [self.antecedents.of(each) for each in nouns]
        if all(fuller) and fuller[0] and (spelt := self._spelt(nouns[0], fuller[0], passage, 0)):
            yield self._edit(nouns[0], *spelt, {})

    def _in_third_person(self, chain: list[Reference], passage: _Passage) -> list[Edit]:
        """Every *I*, *you* or *we* of one voice in a sentence, or none: not *Ada lost my key*."""
        wording, first = self._wording, chain[0]
        if first.form not in _PARTICIPANTS or not (antecedent := self.antecedents.of(first)):
            return []
        voice, by_index = wording.voices[first.at], {each.at: each for each in chain}
        indices = [
            index
            for index in wording.sentence(first.at)
            if FORMS.get(wording.spellings[index]) == first.form and wording.voices[index] == voice
        ]
        edits: list[Edit] = []
        usual = "it" if first.form == "we" else wording.usual_form(first)
        is_shared = self._is_shared(usual, first.at, {first.key})
        label = antecedent.label
        # *Brill Foods* only looks plural, unlike *the Rovers*.
        is_plural = label.plural and not (first.form == "we" and _is_bare_name(label))
        for index in indices:
            is_anothers = index not in by_index and any(
                each.form == first.form for each in wording.references_at(index)
            )
            each = by_index.get(index) or replace(first, span=range(index, index + 1))
            if is_anothers or must_stay(wording, each, label):
                raise persons.Doubt
            text = persons.third_person(wording, index, usual)
            is_reflexive = _is_reflexive(wording.spellings[index])
            if not (edits and text) or (is_shared and not is_reflexive):
                if is_reflexive or is_plural:
                    raise persons.Doubt
                if not (spelt := self._spelt(each, antecedent, passage, 0)):
                    raise persons.Doubt
                text = self._fitting.inflected(index, spelt[0], plural=False)
            edits.append(self._edit(each, text, antecedent, persons.agreement(wording, index)))
        return edits

    def _replacement(
        self, reference: Reference, passage: _Passage | None, depth: int = 0
    ) -> tuple[str, Antecedent] | None:
        """What a pronoun becomes inside a sentence, or None if it should stay."""
        wording, antecedent = self._wording, self.antecedents.of(reference)
        word = wording.spellings[reference.at]
        if not antecedent or depth > _NESTING or _is_reflexive(word):
            return None
        label = antecedent.label
        plural = not _is_one(label) if reference.form == "they" else bool(label.plural)
        if word == ("it" if plural else "they") and not self._verb_can_agree(reference):
            return None
        if must_stay(wording, reference, label):
            return None
        if not (spelt := self._spelt(reference, antecedent, passage, depth)):
            return None
        if passage:
            passage.named.update([reference.key, *map(id, reference.entity.members)])
        return self._fitting.inflected(reference.at, spelt[0], plural), spelt[1]

    def _verb_can_agree(self, subject: Reference) -> bool:
        """Whether the verb suits a label of the other number, or can be made to."""
        verbs = persons.singular_auxiliary(self._wording, subject.at)
        if verbs is None:
            return english.shows_no_number(self._wording.after(subject.at))
        return subject.form == "they" or self._wording.before(subject.at)[-1] in english.MODALS

    def _spelt(
        self, place: Reference, antecedent: Antecedent, passage: _Passage | None, depth: int
    ) -> tuple[str, Antecedent] | None:
        """A label with those pronouns replaced that would be unclear: *Nadia's shop*."""
        wording, label, score = self._wording, antecedent.label, antecedent.score
        parts, inside = list(label.parts), []
        for number, index in enumerate(label.indices):
            if index is None:
                continue
            references = wording.references_at(index)
            inside += [each.key for each in references if each.form == "name"]
            pronoun = next((each for each in references if each.form in PERSONAL), None)
            form = FORMS.get(label.words[number]) if pronoun or not label.is_name else None
            # *My father* is someone else's father in another mouth.
            must_go = form not in (None, *THIRD_PERSON) and (
                wording.voices[index] != wording.voices[place.at]
            )
            if not (must_go or (pronoun and self._is_unclear(pronoun, place, passage))):
                continue
            inner = self._replacement(pronoun, passage, depth + 1) if pronoun else None
            if inner:
                parts[number] = " " * parts[number].startswith(" ") + inner[0]
                score = min(score, inner[1].score)
            elif must_go:
                return None
            elif not number and form in THIRD_PERSON and _can_take_the(label):
                parts[0] = "the"  # in its new place, *his car* could be another man's
        if passage:
            passage.named.update(inside)
        return "".join(parts), Antecedent(label, score)

    def _is_unclear(self, pronoun: Reference, place: Reference, passage: _Passage | None) -> bool:
        """Whether the *her* of *her notes* needs a name, once those words stand at `place`."""
        if pronoun.form not in THIRD_PERSON:
            speaks = pronoun.form in _PARTICIPANTS and self._participants
            return bool(passage and speaks and pronoun.key not in passage.present)
        if not passage or pronoun.key not in passage.named:
            return True
        return self._is_shared(pronoun.form, place.at, {pronoun.key, place.key})

    def _is_shared(self, form: Form | None, index: int, keys: set[int]) -> bool:
        """Whether the sentence has another entity that goes by this pronoun."""
        others = self._wording.references_in(self._wording.sentence(index))
        return any(e.key not in keys and self._wording.usual_form(e) == form for e in others)

    def _edit(
        self, reference: Reference, text: str, antecedent: Antecedent, verbs: Mapping[int, str]
    ) -> Edit:
        span = self.antecedents.own_words(reference)
        start, end, text = self._fitting.placed(span, text, verbs)
        score, sources = round(antecedent.score, 4), antecedent.label.sources
        return Edit(start, end, text, reference.entity, score, reference.mention, sources)


def _is_one(label: Label) -> bool:
    return label.plural is False and "and" not in label.words


def _is_bare_name(label: Label) -> bool:
    return label.is_name and label.words[0] != "the" and "and" not in label.words


def _can_take_the(label: Label) -> bool:
    return label.words[1:2] not in [(), ("own",), ("and",), ("or",), (",",), ("every",)]


def _is_reflexive(word: str) -> bool:
    return word.endswith(("self", "selves"))
