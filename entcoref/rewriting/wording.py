"""A document as rewriting reads it: the words of its prose, and where its mentions lie in them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import mode
from typing import Literal

from entcoref.document import Document, Entity, Mention, Word
from entcoref.names.naming import kind_of
from entcoref.rewriting import english
from entcoref.rewriting.markup import link_labels, prose_words
from entcoref.text.layout.passages import Passage
from entcoref.text.lexicon import word_lists, word_set
from entcoref.text.lexicon.pronouns import ADDRESSEE, HE, IT, SHE, SPEAKER, THEY, WE, spelling
from entcoref.text.phrases import phrase, space_between
from entcoref.text.segmenter import laid_out

Form = Literal["name", "nominal", "he", "she", "it", "they", "i", "you", "we", "other"]

FORMS: dict[str, Form] = {
    **dict.fromkeys(HE, "he"),
    **dict.fromkeys(SHE, "she"),
    **dict.fromkeys(IT, "it"),
    **dict.fromkeys(THEY, "they"),
    **dict.fromkeys(SPEAKER, "i"),
    **dict.fromkeys(ADDRESSEE, "you"),
    **dict.fromkeys(WE, "we"),
}
THIRD_PERSON = "he", "she", "it", "they"
PERSONAL = *THIRD_PERSON, "i", "you", "we"
POSSESSIVES = word_set("his hers its their theirs my mine your yours our ours")
NOUNS = "name", "nominal"
ROLES = word_lists("en", "speech")["numbered"]
_LOOK_AHEAD = 8  # words
_OPENERS = word_set("\" ' ( [ : — --")


@dataclass(frozen=True, slots=True, eq=False)
class Reference:
    """A mention, placed among the words of the prose."""

    entity: Entity
    mention: Mention
    span: range
    form: Form
    defined_as: "Reference | None" = None  # for a term such as *Seller*, the name that it is for

    @property
    def at(self) -> int:
        return self.span.start

    @property
    def key(self) -> int:
        """Tells its entity from others, whose `id` a user may have repeated."""
        return id(self.entity)

    @property
    def score(self) -> float:
        return 1.0 if self.mention.score is None else self.mention.score


class Wording:
    def __init__(self, document: Document, language: str | None = "en") -> None:
        self.document = document
        _, self._passages, self.labels = laid_out(document)
        split = prose_words(document, language, self.labels)
        self.words = [word for word in split.words if not word.empty]
        self.spellings = [self._spelling(word) for word in self.words]
        self._starts = [word.start for word in self.words]
        firsts = [
            (self.index(each.words[sentence.first].start), sentence.new_paragraph)
            for each in (split, document)
            for sentence in each.sentences
            if sentence.first < sentence.stop
        ]
        self.paragraph_starts = {0, *(first for first, is_new in firsts if is_new)}
        self._bounds = sorted({0, *(first for first, _ in firsts), len(self.words)})
        self.sentences = [range(*pair) for pair in pairwise(self._bounds)]

    def index(self, offset: int) -> int:
        """The first word that starts here or later."""
        return bisect_left(self._starts, offset)

    def span(self, mention: Mention) -> range:
        """The indices of the words that a mention touches."""
        first = self.index(mention.start + 1) - 1
        if first < 0 or self.words[first].end <= mention.start:
            first += 1
        return range(first, self.index(mention.end) if mention.text else first)

    def sentence_number(self, index: int) -> int:
        return bisect_right(self._bounds, index) - 1

    def sentence(self, index: int) -> range:
        return self.sentences[self.sentence_number(index)]

    def lead_up(self, index: int, sentences: int) -> range:
        """The words before this one, in its own sentence and in so many earlier ones."""
        return range(self.sentences[max(self.sentence_number(index) - sentences, 0)].start, index)

    def before(self, index: int) -> list[str]:
        """The last few words of the same sentence."""
        return self.spellings[max(index - 3, self.sentence(index).start) : index]

    def after(self, index: int) -> list[str]:
        """The next few words of the same sentence."""
        return self.spellings[index + 1 : min(index + _LOOK_AHEAD, self.sentence(index).stop)]

    def spelt(self, indices: Iterable[int]) -> list[str]:
        return [self.spellings[index] for index in indices]

    def written(self, index: int) -> str:
        """A word with its capitals, and without the underscores of italics."""
        return self.words[index].text.strip("_") or self.words[index].text

    def may_be_capitalised(self, index: int) -> bool:
        """Whether a word here would have a capital even if it were no name."""
        before = self.before(index)
        return not before or before[-1] in _OPENERS

    def is_role(self, span: range) -> bool:
        """Whether this is a turn's label such as *Customer*."""
        is_listed = len(span) == 1 and self.spellings[span.start] in ROLES
        return is_listed and span.start in self.turn_labels

    def gap(self, index: int) -> str:
        """A space if there is white space before this word."""
        return space_between(self.document.text, self.words[index - 1], self.words[index])

    @cached_property
    def references(self) -> list[Reference]:
        """In the order of the text, an outer one first. A mention in code has none."""
        found = (self.reference(e, m) for e in self.document.entities for m in e.mentions)
        return sorted(filter(None, found), key=lambda each: (each.at, -each.span.stop))

    @cached_property
    def chains(self) -> dict[int, list[Reference]]:
        chains: dict[int, list[Reference]] = {}
        for each in self.references:
            chains.setdefault(each.key, []).append(each)
        return chains

    def usual_form(self, reference: Reference) -> Form | None:
        """Whether its entity is mostly *he*, *she*, *it* or *they*."""
        return self._usual_forms[reference.key]

    def is_animate(self, reference: Reference) -> bool | None:
        return {"animate": True, "inanimate": False}.get(self._animacies[reference.key] or "")

    def is_organization(self, reference: Reference) -> bool:
        return (reference.entity.type or "").lower() in ("organization", "org")

    def references_in(self, span: range) -> list[Reference]:
        """Those that start among these words."""
        first, stop = (
            bisect_left(self.references, index, key=lambda each: each.at)
            for index in (span.start, span.stop)
        )
        return self.references[first:stop]

    def is_nested(self, reference: Reference) -> bool:
        """Whether it is only a part of another mention, as *her* is of *her mother*."""
        earlier = range(self.sentence(reference.at).start, reference.at + 1)
        outer = (each for each in self.references_in(earlier) if each.key != reference.key)
        return any(
            reference.at in each.span and len(each.span) > len(reference.span) for each in outer
        )

    def references_at(self, index: int) -> list[Reference]:
        return self.references_in(range(index, index + 1))

    @cached_property
    def senders(self) -> dict[int, str]:
        """The names that the layout gives, as they are spoken, by where they start."""
        return {each.start: each.name for each in self.labels}

    def passage(self, index: int) -> Passage:
        """The one that this word is in."""
        count = bisect_right(self._passages, self.words[index].start, key=lambda each: each.start)
        return self._passages[count - 1] if count else Passage()

    @cached_property
    def turn_labels(self) -> set[int]:
        """The words before the speech of a turn, `Maya Chen:`, and a mail's names and addresses."""
        found: set[int] = set()
        for label in self.labels:
            words = range(self.index(label.start), self.index(label.end))
            is_turn = words and self.passage(words.start).kind == "turn"
            after = self.after(words[-1]) if is_turn else []
            found.update(range(words.start, words.stop + (":" in after and after.index(":") + 1)))
        return found

    @cached_property
    def link_labels(self) -> set[int]:
        """The words of links such as `[about it]`, whose text is also the key to their target."""
        spans = link_labels(self.document.text)
        return {at for start, end in spans for at in range(self.index(start), self.index(end))}

    @cached_property
    def speakers(self) -> list[str | None]:
        """For each word, the speaker that the input gave to its sentence."""
        speakers: list[str | None] = [None] * len(self.words)
        words = self.document.words
        for each in self.document.sentences:
            if each.speaker and each.first < each.stop:
                first, stop = words[each.first].start, words[each.stop - 1].end
                for index in range(self.index(first), self.index(stop)):
                    speakers[index] = each.speaker
        return speakers

    @cached_property
    def voices(self) -> list[tuple[str | None, int]]:
        """For each word, whose turn it is, and a number for its quotation or 0 outside any."""
        voices, turn, quotation, mark = [], None, 0, ""
        for index, word in enumerate(self.spellings):
            if index in self.paragraph_starts:
                quotation = 0
                turn = self.passage(index).author or None
            opens = index == 0 or bool(self.gap(index))
            if quotation and word == mark and (word == '"' or not opens):
                quotation = 0
            elif not quotation and (word == '"' or (word == "'" and opens)):
                quotation, mark = index + 1, word
            voices.append((turn or self.speakers[index], quotation))
        return voices

    @cached_property
    def _usual_forms(self) -> dict[int, Form | None]:
        return {
            key: mode(forms)
            if (forms := [e.form for e in chain if e.form in THIRD_PERSON])
            else None
            for key, chain in self.chains.items()
        }

    @cached_property
    def _animacies(self) -> dict[int, str | None]:
        return {key: chain[0].entity.animacy for key, chain in self.chains.items()}

    def reference(self, entity: Entity, mention: Mention) -> Reference | None:
        if not (span := self.span(mention)):
            return None
        if not mention.text.isalnum():
            mention = replace(mention, _wording=phrase(self.document.text, self.words, span))
        return Reference(entity, mention, span, self._form(mention, span))

    def _spelling(self, word: Word) -> str:
        """A hyphen is `-` only inside a compound. Any other is a dash."""
        if word.text.strip("-"):
            return spelling(word.text) or "-"
        stands_apart = self.document.text[word.start - 1 : word.start].isspace()
        return "--" if word.text[1:] or stands_apart else "-"

    def _form(self, mention: Mention, span: range) -> Form:
        """A pronoun is known by its spelling, since a model may take *He* for a name."""
        first, *clitics = self.spelt(span[:3])
        if first in FORMS and all(english.full_verb(each, []) or each == "'m" for each in clitics):
            text, before = self.written(span.start), self.before(span.start)
            is_title = text.istitle() and first == "it" and before[-1:] and before[-1].isalnum()
            if not (mention.kind == "name" and (text in ("IT", "US") or is_title)):
                return FORMS[first]
        kind = kind_of(mention)
        if kind == "name" and (first in ("a", "an") or self.is_role(span)):  # *a Texan*
            return "nominal"
        return "name" if kind == "name" else "nominal" if kind == "nominal" else "other"
