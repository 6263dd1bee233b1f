"""A document's text with its pronouns replaced by what they refer to."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from entcoref.document import Document, Entity, Mention
from entcoref.errors import ConfigError, warn
from entcoref.lexicon import listed, word_set
from entcoref.lexicon.pronouns import HE, IT, PARTICIPANTS, SHE, THEY, spelling
from entcoref.naming import SHORT, kind_of, representative
from entcoref.rewriting import english
from entcoref.rewriting.labels import Wording
from entcoref.segmentation.languages import base_language, guess_language
from entcoref.segmentation.phrases import phrase

_POSSESSIVES = word_set("his hers its their theirs")
_REPLACED = {word for word in HE + SHE + IT + THEY if not word.endswith(("self", "selves"))}
_NESTING = 2  # *it* may become *Nadia's mother's shop*, and no more
_UNSAFE_BEFORE = re.compile(r"[-'’]\s*$")  # dit-il, qu'il
_UNSAFE_AFTER = re.compile(r"-|\s+mism[oa]s?\b")  # elle-même, él mismo


class Edit(NamedTuple):
    """Text to put in place of `Document.text[start:end]`."""

    start: int
    end: int
    text: str


def resolved_text(document: Document, threshold: float = 0.5) -> str:
    """The text with third-person pronouns replaced, where their score is at least `threshold`."""
    if not 0 <= threshold <= 1:
        raise ConfigError(f"the threshold is a probability, from 0 to 1, not {threshold}")
    language = base_language(document.language) or _language_of(document.text)
    if language == "en":
        edits = _English(document, threshold).edits()
    else:
        safe = listed("replaceable", language=language or "")
        done = "only subject pronouns were replaced, by names"
        warn(
            f"{document.id}: rewriting knows the grammar of English only; "
            + (done if safe else "the text was left as it is")
        )
        edits = _safe_edits(document, threshold, safe)
    parts: list[str] = []
    at = 0
    for edit in sorted(edits):
        if edit.start >= at:
            parts += document.text[at : edit.start], edit.text
            at = edit.end
    return "".join(parts) + document.text[at:]


def _language_of(text: str) -> str | None:
    sample = text[:100_000]
    latin = [letter < "\u0250" for letter in sample if letter.isalpha()]
    return (guess_language(sample.split()) or "en") if 2 * sum(latin) >= len(latin) else None


def _is_sure(mention: Mention, threshold: float) -> bool:
    return mention.score is None or mention.score >= threshold


def _antecedent(document: Document, entity: Entity, threshold: float) -> Mention | None:
    """The best name or noun that surely belongs to the entity, with only its words as `text`."""
    # The first mention belongs by definition: its score says only that it is the first.
    sure = [*entity.mentions[:1], *(m for m in entity.mentions[1:] if _is_sure(m, threshold))]
    if document.words:
        sure = [
            replace(m, text=phrase(document.text, document.words, m.words))
            if m.words and not m.text.isalnum()
            else m
            for m in sure
        ]
    best = representative(sure) if sure else None
    return best if best and best.text.strip() and kind_of(best) in ("name", "nominal") else None


def _safe_edits(document: Document, threshold: float, safe: frozenset[str]) -> Iterator[Edit]:
    text = document.text
    for entity in document.chains:
        name = _antecedent(document, entity, threshold)
        words = name.text.split() if name and kind_of(name) == "name" else []
        if not 0 < len(words) <= SHORT or not words[0][0].isupper() or "," in "".join(words):
            continue
        if re.match(r"(?:Le|Les|El)\s|Le$", " ".join(words)):  # would contract with a preposition
            continue
        for mention in entity.mentions:
            start, end = mention.start, mention.end
            if (
                mention.text[:1] != "-"
                and spelling(mention.text) in safe
                and _is_sure(mention, threshold)
                and not _UNSAFE_BEFORE.search(text, max(start - 2, 0), start)
                and not _UNSAFE_AFTER.match(text, end)
            ):
                yield Edit(start, end, " ".join(words))


class _English:
    """Works out the replacement for each pronoun of an English document."""

    def __init__(self, document: Document, threshold: float) -> None:
        self.wording = wording = Wording(document)
        self.apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"
        self.antecedents: dict[int, tuple[Mention, Sequence[int]]] = {}  # by the pronoun's index
        self.reach: dict[int, int] = {}  # where the longest mention that starts at a word stops
        for entity in document.entities:
            spans = sorted(map(wording.span, entity.mentions), key=lambda span: span.start)
            for span in spans:
                self.reach[span.start] = max(self.reach.get(span.start, 0), span.stop)
            antecedent = _antecedent(document, entity, threshold) if len(spans) > 1 else None
            if antecedent and (label := wording.label(antecedent)):
                for index in self._pronouns(entity, spans, threshold):
                    self.antecedents[index] = antecedent, label

    def edits(self) -> Iterator[Edit]:
        for index in self.antecedents:
            if text := self._replacement(index):
                yield from self._fit(index, text)

    def _pronouns(self, entity: Entity, spans: list[range], threshold: float) -> Iterator[int]:
        """The entity's sure pronouns, less those inside it: *the man who lost his hat*."""
        phrases = [span for span in spans if len(span) > 2]
        furthest = list(accumulate((span.stop for span in phrases), max, initial=0))
        for mention in entity.mentions:
            span = self.wording.span(mention)
            words = self.wording.spellings[span.start : min(span.stop, span.start + 3)]
            if (
                words
                and words[0] in _REPLACED
                and all(english.full_verb(clitic, []) for clitic in words[1:])
                and mention.kind != "name"
                and _is_sure(mention, threshold)
                and furthest[bisect_right(phrases, span.start, key=lambda s: s.start)] <= span.start
            ):
                yield span.start

    def _replacement(self, index: int, depth: int = 0) -> str | None:
        """What the pronoun at `index` becomes inside a sentence, or None if it should stay."""
        if index not in self.antecedents or depth > _NESTING:
            return None
        wording = self.wording
        antecedent, label = self.antecedents[index]
        word, after = wording.spellings[index], wording.after(index)
        words = [wording.spellings[at] for at in label]
        plural = word in THEY
        if antecedent.number:
            plural = antecedent.number == "plural" or (plural and "and" in words)
        disagrees = word == ("it" if plural else "they")
        if disagrees and not english.shows_no_number(after):
            return None
        if english.is_fixed_phrase(wording.before(index), word, after):
            return None
        # *My father* is someone else's father in another mouth.
        if PARTICIPANTS.intersection(words[:1]) and (
            wording.quotations[index] != wording.quotations[label[0]]
        ):
            return None
        text = self._spell(antecedent, label, depth)
        if word in _POSSESSIVES or (word == "her" and self._her_is_possessive(index)):
            text += self.apostrophe + ("" if plural and text[-1] in "sS" else "s")
        return text

    def _spell(self, antecedent: Mention, label: Sequence[int], depth: int) -> str:
        """A label on one line, with the pronouns in it replaced too: *her shop*, *Nadia's shop*."""
        wording = self.wording
        parts = [self._replacement(label[0], depth + 1) or wording.first_word(antecedent, label)]
        for index in label[1:]:
            text = self._replacement(index, depth + 1) or wording.words[index].text.strip("_")
            parts += wording.gap(index), text
        return "".join(parts) or wording.words[label[0]].text

    def _her_is_possessive(self, index: int) -> bool:
        """Ask the mentions first: is *her* the start of one, or does one start after it?"""
        before, after = "".join(self.wording.before(index)[-1:]), self.wording.after(index)
        if self.reach[index] > index + 1 and after[:1] not in (["and"], ["or"], [","]):
            return True
        if index + 1 in self.reach and english.her_may_be_object(before, after):
            return False
        return english.her_is_possessive(before, after)

    def _fit(self, index: int, text: str) -> Iterator[Edit]:
        """Give a replacement the pronoun's capitals and italics, and spell out its clitics."""
        wording = self.wording
        word = wording.words[index]
        bare = word.text.strip("_")
        shouts = bare.isupper()
        text = text.upper() if shouts else _capitalise(text) if bare[0].isupper() else text
        yield Edit(word.start, word.end, word.text.replace(bare, text))
        for at, clitic in enumerate(wording.after(index)[:2], index + 1):
            if not (verb := english.full_verb(clitic, wording.after(at))):
                break
            word = wording.words[at]
            verb = ("" if wording.gap(at) else " ") + (verb.upper() if shouts else verb)
            yield Edit(word.start, word.end, word.text.replace(word.text.strip("_"), verb))


def _capitalise(text: str) -> str:
    first = text.split()[0]
    return text[0].upper() + text[1:] if first.islower() else text  # not *eBay*
