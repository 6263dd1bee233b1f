"""Writing a label where a pronoun or a description stood: its ending, capitals and verb."""

from collections.abc import Mapping

from entcoref.rewriting import english
from entcoref.rewriting.edit import spliced
from entcoref.rewriting.wording import FORMS, POSSESSIVES, Wording


class Fitting:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        text = wording.document.text
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"

    def inflected(self, index: int, text: str, plural: bool) -> str:
        """The text with *'s*, if the pronoun at `index` is a possessive."""
        word = self._wording.spellings[index]
        if word in POSSESSIVES or (word == "her" and self._her_is_possessive(index)):
            if text.endswith(("'s", "’s")):  # Macy's
                return text
            return text + self._apostrophe + ("" if plural and text[-1] in "sS" else "s")
        return text

    def clitics(self, index: int) -> dict[int, str]:
        """The verbs that are contracted onto a pronoun, in full."""
        verbs = {}
        for at, clitic in enumerate(self._wording.after(index)[:2], index + 1):
            if not (verb := english.full_verb(clitic, self._wording.after(at))):
                break
            verbs[at] = verb
        return verbs

    def placed(self, span: range, text: str, verbs: Mapping[int, str]) -> tuple[int, int, str]:
        """The stretch that holds these words and verbs, and what it becomes."""
        wording = self._wording
        first, last = wording.words[span.start], wording.words[span[-1]]
        written = wording.written(span.start)
        shouts = written.isupper() and len(written) > 1
        if shouts and len(span) == 1 and written.lower() in FORMS:
            text = text.upper()
        elif written[0].isupper() and (written != "I" or wording.may_be_capitalised(span.start)):
            text = _capitalise(text)
        if text.endswith(".") and wording.after(span[-1])[:1] == ["."]:  # *Inc.* ends the sentence
            text = text[:-1]
        start = first.start + len(first.text) - len(first.text.lstrip("_"))
        changes = [(start, last.end - len(last.text) + len(last.text.rstrip("_")), text)]
        for index, verb in verbs.items():
            word, old = wording.words[index], wording.written(index)
            verb = verb.upper() if old.isupper() else verb.title() if old[0].isupper() else verb
            space = "" if old[0].isalpha() or wording.gap(index) else " "
            changes.append((word.start, word.end, word.text.replace(old, space + verb)))
        changes.sort()
        start, end, final = changes[0][0], changes[-1][1], max([span[-1], *verbs])
        if wording.after(final)[:1] == ["n't"]:  # an edit does not end inside *don't*
            end = wording.words[final + 1].end
        return start, end, spliced(wording.document.text, changes, start, end)

    def _her_is_possessive(self, index: int) -> bool:
        """Ask the mentions first: is *her* the start of one, or does one start after it?"""
        wording = self._wording
        before, after = "".join(wording.before(index)[-1:]), wording.after(index)
        shortest = 3 if english.is_adverbial(before, after) else 2  # *her weekly* is no phrase
        begins_phrase = any(len(each.span) >= shortest for each in wording.references_at(index))
        if begins_phrase and after[:1] not in (["and"], ["or"], [","]):
            return True
        if wording.references_at(index + 1) and english.her_may_be_object(before, after):
            return False
        return english.her_is_possessive(before, after)


def _capitalise(text: str) -> str:
    first = text.split()[0]
    return text[0].upper() + text[1:] if first.islower() else text  # not *eBay*
