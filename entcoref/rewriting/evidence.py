"""How far a link can be trusted with a name, from its score and from what else it could mean.

A link that scores 0.7 is nearly always right where nothing else fits, and little better than a
guess where something does. So a score is raised to a power that grows with the competition. The
powers are round numbers that were chosen on GUM's dev split, with scripts/measure_rewriting.py.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from entcoref.lexicon import word_lists
from entcoref.lexicon.names import usual_gender
from entcoref.lexicon.titles import TITLES
from entcoref.rewriting.labels import Label
from entcoref.rewriting.wording import NOUNS, THIRD_PERSON, Reference, Wording

_ALONE, _LIKELY, _CONTESTED = 1, 3, 7  # these pass a threshold of 0.5 at 0.5, 0.8 and 0.91
_PARAGRAPH = 5  # sentences
_NEAR = 2  # sentences back, within which a description competes with other names of its type

_NOUN_FORMS = {
    noun: form
    for pair in word_lists("en", "gender")["pairs"]
    for noun, form in zip(pair.split("/"), ("he", "she"), strict=True)
    if noun not in word_lists("en", "names")["either_gender"]
}
_NO_NAMES = {*TITLES, "the"}
_FORM_OF = {"masculine": "he", "feminine": "she"}


class Evidence:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def of_pronoun(self, pronoun: Reference, noun: Reference | None, weakest: float) -> float:
        """`weakest` is the lowest score back to the noun, which is None if it precedes the text."""
        if pronoun.form not in THIRD_PERSON:
            return weakest**_LIKELY
        near = self._before(pronoun, 1)
        if noun and noun.at not in near:
            # One person can be *she* for a paragraph. An *it* that far from its noun has drifted.
            far = self._before(pronoun, _PARAGRAPH)
            is_alone = pronoun.form in ("he", "she") and noun.at in far
            is_alone = is_alone and not any(self._rivals(pronoun, range(noun.at, pronoun.at)))
            return weakest ** (_LIKELY if is_alone else _CONTESTED)
        if any(self._rivals(pronoun, near)):
            return weakest**_CONTESTED
        return weakest ** (_ALONE if noun else _LIKELY)

    def of_group(self, weakest: float) -> float:
        """The model says only that *they* is new. Who its members are is a guess."""
        return weakest**_CONTESTED

    def are_all(self, members: Sequence[Reference], they: Reference) -> bool:
        """Whether the text has just spoken of these people as such, and of no others."""
        wording, near, keys = self._wording, self._before(they, 1), {each.key for each in members}
        people = {each.key for each in wording.references_in(near) if wording.is_animate(each)}
        is_plain = all(each.at in near and not wording.is_nested(each) for each in members)
        return is_plain and people <= keys and not any(self._rivals(they, near))

    def of_noun(self, noun: Reference) -> float:
        """That a name or a description belongs to the earlier mentions of its entity."""
        wording = self._wording
        if noun.form == "name":
            bearers = (self._bearers[word] for word in self._name_words(noun))
            is_own = any(len(each) == 1 and each[noun.key] < noun.at for each in bearers)
            return noun.score ** (_LIKELY if is_own else _CONTESTED)
        near = wording.references_in(self._before(noun, _NEAR))
        alike = (e.key for e in near if e.form == "name" and e.entity.type == noun.entity.type)
        is_alone = any(each.key == noun.key for each in near) and {*alike} <= {noun.key}
        return noun.score ** (_LIKELY if is_alone else _CONTESTED)

    def disagrees(self, pronoun: Reference, label: Label) -> bool:
        """Whether the chain must be wrong, as where *she* is *my bank* or *Mr. Holt*."""
        wording, form = self._wording, pronoun.form
        if form == "it":
            return wording.usual_form(pronoun) in ("he", "she") and _is_person(pronoun)
        if form == "they":  # after *Tom Roy, 41, and his wife*, a model may take Tom for the two
            alone = label.is_name and label.plural is False and "and" not in label.words
            at = label.indices[0] if alone and label.indices else None
            return at is not None and _is_person(pronoun) and self._is_joined(at)
        if form not in ("he", "she"):
            return False
        # Only these types, since a model that never saw any gives them at random.
        is_body = (pronoun.entity.type or "").lower() in ("organization", "org", "place")
        if label.plural or (is_body and not usual_gender(label.words[0])):
            return True
        stated = _stated_form(label.words[0] if label.is_name else label.head, label.is_name)
        usual = wording.usual_form(pronoun)
        return (stated or (usual if usual in ("he", "she") else form)) != form

    def _is_joined(self, at: int) -> bool:
        """Whether *and* and another person follow the name that begins here."""
        wording = self._wording
        later = wording.references_in(range(at + 1, wording.sentence(at).stop))
        return any(wording.before(e.at)[-1:] == ["and"] and wording.is_animate(e) for e in later)

    def _before(self, reference: Reference, sentences: int) -> range:
        first = max(self._wording.sentence_number(reference.at) - sentences, 0)
        return range(self._wording.sentences[first].start, reference.at)

    def _rivals(self, pronoun: Reference, near: range) -> Iterator[Reference]:
        """Mentions of other entities that the pronoun agrees with."""
        wording, form = self._wording, pronoun.form
        references = wording.references_in(near)
        # Once she has been called *she*, someone of unknown gender hardly competes.
        goes_on = any((each.key, each.form) == (pronoun.key, form) for each in references)
        for each in references:
            if each.form not in NOUNS:
                agrees = each.form == form or (each.form, form) == ("other", "it")
            elif each.mention.number == "plural" or form == "they":
                agrees = each.mention.number == "plural" and form == "they"
            elif form == "it":
                agrees = not wording.is_animate(each)
            else:
                likely = self._likely_form(each)
                agrees = wording.is_animate(each) is not False
                agrees &= likely == form or not (likely or goes_on)
            if agrees and each.key != pronoun.key:
                yield each

    def _likely_form(self, noun: Reference) -> str | None:
        """A given name's usual gender only thins the rivals. It never forbids a link."""
        is_name = noun.form == "name"
        word = self._wording.spellings[noun.at if is_name else noun.span[-1]]
        guess = _FORM_OF.get(usual_gender(word) or "") if is_name else None
        return self._wording.usual_form(noun) or _stated_form(word, is_name) or guess

    def _name_words(self, name: Reference) -> Iterator[str]:
        written = map(self._wording.written, name.span[:4])
        return (w for w in written if w[0].isupper() and w.lower().rstrip(".") not in _NO_NAMES)

    @cached_property
    def _bearers(self) -> dict[str, dict[int, int]]:
        """For each word of a name, the entities that are called by it, and where first."""
        bearers: dict[str, dict[int, int]] = defaultdict(dict)
        for each in self._wording.references:
            for word in self._name_words(each) if each.form == "name" else ():
                bearers[word].setdefault(each.key, each.at)
        return bearers


def _stated_form(word: str, is_name: bool) -> str | None:
    """*He* or *she*, if a name's first word or a noun says which."""
    if not is_name:
        return _NOUN_FORMS.get(word)
    title = TITLES.get(word.rstrip("."))
    return _FORM_OF.get(title.gender or "") if title else None


def _is_person(reference: Reference) -> bool:
    return (reference.entity.type or "person").lower() in ("person", "per")
