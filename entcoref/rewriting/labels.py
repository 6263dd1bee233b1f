"""The words that can stand for an entity in English: a name or a noun phrase, made to fit."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.names.naming import SHORT
from entcoref.rewriting import english
from entcoref.rewriting.wording import FORMS, NOUNS, ROLES, Reference, Wording
from entcoref.text.lexicon import word_lists, word_set
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.titles import TITLES

_WORDS = word_lists("en", "grammar")
_LONGEST = 2 * SHORT
_CLAUSE_STARTS = english.SUBORDINATORS | word_set(", ; : ( [ — – -- ! ? . ... i you he she we they")
_MODIFIER_STARTS = _CLAUSE_STARTS | english.PREPOSITIONS
_DEFINITE = dict.fromkeys(("a", "an", "one", "some", "several"), "the") | {"another": "the other"}
_CODE = re.compile(r"`+([^`]*)`+")
_IDENTIFIER = re.compile(r"[^\W_][\w.()-]*(?<!_)")
_PLAIN_NAME = re.compile(r"[^\W\d][^,.][^,.]*")
_SPEAKER = re.compile(r"[^\W\d]{2}(?:[^\W\d]|[ .'’-])*")
NATIONALITY = re.compile(r"\w+(?:[cieb]an|ish|ese)|French|Dutch|Greek|German|Swiss|Thai|Roman")


class Label(NamedTuple):
    """What to call an entity, as it is written inside a sentence."""

    parts: tuple[str, ...]  # each word, after the space that goes before it
    words: tuple[str, ...]  # their spellings
    head: str
    is_name: bool
    plural: bool | None
    indices: Sequence[int | None] = ()  # where the words stand, if they are the document's
    sources: tuple[Mention, ...] = ()

    @property
    def text(self) -> str:
        return "".join(self.parts)


def given_label(name: str) -> Label | None:
    """The label for a name from outside the document. None if it is a pronoun, or *no one*."""
    wording = Wording(Document(name))
    mention = Mention(0, len(name), name)
    if not (reference := wording.reference(Entity(0, (mention,)), mention)):
        return None
    label = Labels(wording, keeps_capital=True).of(reference)
    if not label or is_quantified(wording, reference):
        return None
    plural = english.is_plural(label.words)
    # *Jones* and *Siemens* only look plural.
    unsure = plural and label.is_name and "and" not in label.words
    return label._replace(indices=(), sources=(), plural=None if unsure else plural)


def speaker_label(speaker: str) -> Label | None:
    """None for a speaker who is known only by a number or a letter."""
    name = speaker.replace("_", " ").strip()
    if not _SPEAKER.fullmatch(name):
        return None
    return given_label(f"the {name.lower()}" if name.lower() in ROLES else name)


def joined(labels: Sequence[Label]) -> Label:
    """*Tom, Ann and the guide*."""
    parts: list[str] = []
    words: list[str] = []
    indices: list[int | None] = []
    for label in labels:
        if parts:
            parts.append(" and" if label is labels[-1] else ",")
            words.append(parts[-1].strip())
            indices.append(None)
        parts += " " * bool(parts) + label.parts[0], *label.parts[1:]
        words += label.words
        indices += label.indices or [None] * len(label.parts)
    sources = tuple(each for label in labels for each in label.sources)
    return Label(tuple(parts), tuple(words), "and", False, True, indices, sources)


def is_quantified(wording: Wording, reference: Reference) -> bool:
    """Whether this is *every employee*, *no patient* or *nobody*, in or out of the mention."""
    first, second, *_ = *wording.spelt(reference.span[:2]), ""
    if first in ("not", "almost", "nearly", "hardly"):
        first = second
    if reference.form == "name" and second and wording.written(reference.at + 1)[0].isupper():
        return False  # *No Doubt*
    is_bare = reference.form == "nominal" and first not in english.DETERMINERS
    before = wording.before(reference.at)[-1:] if is_bare and first not in FORMS else []
    return first in _WORDS["quantifiers"] or before in (["every"], ["each"], ["no"], ["any"])


class Labels:
    """Makes the label of a mention: no *'s*, no clause, and no modifiers if it is long."""

    def __init__(self, wording: Wording, keeps_capital: bool = False) -> None:
        self._wording, self._keeps_capital = wording, keeps_capital

    def of(self, reference: Reference) -> Label | None:
        """None for a clause, a pronoun, or what is too long."""
        wording, mention = self._wording, reference.mention
        span = self._without_gaps(reference)
        if reference.form not in NOUNS or not span:
            return None
        sender = wording.senders.get(mention.start)
        if sender and not _PLAIN_NAME.fullmatch(mention.text):  # `Roy, Ida`, `+44 1632`, `Q.`
            label = speaker_label(sender)
            return label and label._replace(sources=(mention,))
        is_name, head = reference.form == "name", self._head(mention, span)
        span = self._up_to(span, head, _CLAUSE_STARTS)
        must_stay_whole = is_name or "and" in wording.spelt(at for at in span if at >= head)
        if len(span) > (_LONGEST if must_stay_whole else SHORT):
            span = self._up_to(span, head, _MODIFIER_STARTS)
        if is_name and reference.entity.type == "person" and mention.number != "plural":
            span = self._without_affiliation(span)
        rest = wording.spelt(range(span[-1] + 1, reference.span.stop))
        # Not *Ida Roy* for *Ida Roy, 41, and her son*.
        is_one_of_them = mention.number == "plural" and rest[:1] == [","] and "and" in rest
        if len(span) > _LONGEST + 1 or (
            is_one_of_them and not english.is_plural(wording.spelt(span))
        ):
            return None
        span = self._trimmed(span)
        words = tuple(wording.spelt(span))
        if not self._fits(words, is_name):
            return None
        parts = [self._first_word(span, is_name, head)]
        for last, index in pairwise(span):
            if (gap := self._gap(index)) is None:
                return None
            if index > last + 1 and wording.spellings[index - 1] in ('"', "'", "(", "["):
                gap = gap or wording.gap(index - 1)  # the space before a mark that was left out
            parts.append(gap + wording.written(index))
        plural = mention.number == "plural" if mention.number else None
        head_word = wording.spellings[head] if mention.head is not None else words[-1]
        return Label(tuple(parts), words, head_word, is_name, plural, span, (mention,))

    def _fits(self, words: tuple[str, ...], is_name: bool) -> bool:
        if not 0 < len(words) <= _LONGEST or not any(map(str.isalnum, "".join(words))):
            return False
        if words[-1] in ("and", "or", "of", "the", "a") and not is_name:
            return False
        if len(words) == 1 and (words[0] in _WORDS["vague"] or words[0] in _WORDS["numbers"]):
            return False
        is_title = len(words) == 1 and words[0].endswith(".") and words[0][:-1] in TITLES
        return not is_title and (is_name or english.is_noun_phrase(words))

    def _without_affiliation(self, span: Sequence[int]) -> Sequence[int]:
        """*Ida Roy* of *Ida Roy of Brill Foods* or *Ida from sales*, but all of *Joan of Arc*."""
        words = self._wording.spelt(span)
        for count, word in enumerate(words[1:], 1):
            is_full = count > 1 and usual_gender(words[count - 2])
            if word in ("from", "at") or (word == "of" and is_full):
                return span[:count]
        return span

    def _trimmed(self, span: Sequence[int]) -> Sequence[int]:
        """Less its *'s* or *itself*, and a quotation mark or a bracket that has no partner."""
        words = self._wording.spelt(span)
        if len(words) > 1 and (words[-1] == "'s" or (words[-1] == "'" != words[0])):
            span, words = span[:-1], words[:-1]
        if len(words) > 1 and words[-1] in FORMS and words[-1].endswith(("self", "selves")):
            span, words = span[:-1], words[:-1]
        lone = {'"'} if words.count('"') % 2 else set()
        if words.count("'") == 1 and not self._is_apostrophe(span[words.index("'")]):
            lone.add("'")
        for pair in "()", "[]":
            lone.update(pair if words.count(pair[0]) != words.count(pair[1]) else "")
        return [at for at, word in zip(span, words, strict=True) if word not in lone]

    def _is_apostrophe(self, index: int) -> bool:
        """Whether this is the mark of *the girls' school*, and not a quotation's."""
        is_joined = index > 0 and not self._wording.gap(index)
        return is_joined and self._wording.spellings[index - 1].endswith("s")

    def _gap(self, index: int) -> str | None:
        """What goes before a word, with any code there: the *Reader* of *the Reader class*."""
        wording = self._wording
        between = wording.document.text[wording.words[index - 1].end : wording.words[index].start]
        if not (code := _CODE.findall(between)):
            return wording.gap(index)
        return f" {code[0]} " if len(code) == 1 and _IDENTIFIER.fullmatch(code[0]) else None

    def _first_word(self, span: Sequence[int], is_name: bool, head: int) -> str:
        """As it is written inside a sentence, and definite."""
        index = span[0]
        text, word = self._wording.written(index), self._wording.spellings[index]
        if self._wording.is_role(range(index, span[-1] + 1)):
            return f"the {word}"
        if len(span) > 1 and not is_name:
            following = self._wording.spellings[span[1]]
            if word in _DEFINITE and following not in (
                "of",
                "lot",
                "few",
                "couple",
                "-",
                "hundred",
            ):
                return _DEFINITE[word]
            is_count = word in _WORDS["numbers"] or (word.isdigit() and len(word) < 4)
            if is_count and following not in ("of", "-", "%"):
                return f"the {word}"
        if not self._wording.may_be_capitalised(index) or not (text.istitle() or len(text) == 1):
            return text
        if word in english.DETERMINERS and len(span) > 1:
            return text if is_name and word in _WORDS["quantifiers"] else text.lower()
        if self._keeps_capital or self._is_proper(text, index) or (is_name and head == index):
            return text
        if is_name:  # *Poor Nadia*, against *Nadia Rahman*
            return text.lower() if word in ("poor", "dear", "old", "young", "little") else text
        return text.lower()

    def _without_gaps(self, reference: Reference) -> Sequence[int]:
        """The span, less the words between the parts of a discontinuous mention."""
        wording, given = self._wording, self._wording.document.words
        pairs = pairwise(reference.mention.words)
        gaps = [(given[a].end, given[b].start) for a, b in pairs if b > a + 1]
        if not gaps:
            return reference.span
        starts = ((at, wording.words[at].start) for at in reference.span)
        return [at for at, start in starts if not any(a <= start < b for a, b in gaps)]

    def _head(self, mention: Mention, span: Sequence[int]) -> int:
        words = self._wording.document.words
        if mention.head is None or not words:
            return span[0]
        return min(max(self._wording.index(words[mention.head].start), span[0]), span[-1])

    def _up_to(self, span: Sequence[int], head: int, stops: frozenset[str]) -> Sequence[int]:
        for count, index in enumerate(span):
            stops_here = self._wording.spellings[index] in stops
            if index > head and stops_here and not self._is_inside_phrase(index, span):
                return span[:count]
        return span

    def _is_inside_phrase(self, index: int, span: Sequence[int]) -> bool:
        """Whether this is the comma of *Ada, Tom and Sam*, or a word of *The Man Who Laughs*."""
        spellings = self._wording.spellings
        if spellings[index] != ",":
            return self._wording.written(index).istitle() and spellings[index] != "i"
        rest = spellings[index + 1 : min(span[-1] + 1, index + SHORT + 1)]
        return "and" in rest[:4] and rest[0] not in _MODIFIER_STARTS | {"a", "an"}

    def _is_proper(self, text: str, index: int) -> bool:
        wording = self._wording
        if text in self._capitalised or any(
            each.mention.kind == "name" for each in wording.references_at(index)
        ):
            return True
        if text.lower() in self._written:
            return False
        owns = wording.after(index)[:1] == ["'s"]
        return owns or text.endswith(".") or bool(NATIONALITY.fullmatch(text))

    @cached_property
    def _written(self) -> set[str]:
        return {word.text for word in self._wording.words}

    @cached_property
    def _capitalised(self) -> set[str]:
        return {
            word.text
            for index, word in enumerate(self._wording.words)
            if word.text[0].isupper() and not self._wording.may_be_capitalised(index)
        }
