"""Which nouns a pronoun can stand for, by gender, number and animacy."""

from collections.abc import Sequence

from entcoref.rewriting.labels import Label
from entcoref.rewriting.wording import NOUNS, Reference, Wording
from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.titles import TITLES

_NOUN_FORMS = {
    noun: form
    for pair in word_lists("en", "gender")["pairs"]
    for noun, form in zip(pair.split("/"), ("he", "she"), strict=True)
    if noun not in word_lists("en", "names")["either_gender"]
}
_FORM_OF = {"masculine": "he", "feminine": "she"}


class Agreement:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def are_all(self, members: Sequence[Reference], they: Reference) -> bool:
        """Whether the text has just spoken of these people as such, and of no others."""
        wording, keys = self._wording, {each.key for each in members}
        near = wording.lead_up(they.at, 1)
        people = {each.key for each in wording.references_in(near) if wording.is_animate(each)}
        is_plain = all(each.at in near and not wording.is_nested(each) for each in members)
        others = (each for each in wording.references_in(near) if each.key != they.key)
        has_rival = any(
            each.mention.number == "plural" if each.form in NOUNS else each.form == "they"
            for each in others
        )
        return is_plain and people <= keys and not has_rival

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


def _stated_form(word: str, is_name: bool) -> str | None:
    """*He* or *she*, if a name's first word or a noun says which."""
    if not is_name:
        return _NOUN_FORMS.get(word)
    title = TITLES.get(word.rstrip("."))
    return _FORM_OF.get(title.gender or "") if title else None


def _is_person(reference: Reference) -> bool:
    return (reference.entity.type or "person").lower() in ("person", "per")
