"""Which name or noun a mention is given, and how sure that is.

A pronoun's score says that it belongs with what came just before it, and nothing of how that was
linked. So the words come from the nearest noun, and the score from the weakest link on the way.
"""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate, takewhile

from entcoref.rewriting import english
from entcoref.rewriting.evidence import Evidence
from entcoref.rewriting.fuller import Antecedent, can_expand, fuller_names
from entcoref.rewriting.labels import (
    Label,
    Labels,
    given_label,
    is_quantified,
    joined,
)
from entcoref.rewriting.speakers import Speakers
from entcoref.rewriting.wording import NOUNS, PERSONAL, THIRD_PERSON, Reference, Wording


class Antecedents:
    def __init__(self, wording: Wording, threshold: float, known: Mapping[int, str]) -> None:
        self._wording, self._threshold = wording, threshold
        self._labels, self._evidence = Labels(wording), Evidence(wording)
        self._known, self._speakers = known, Speakers(wording)
        self._choices: dict[Reference, list[Antecedent]] = {}  # of each noun, the fullest first
        self._found: dict[Reference, Antecedent] = {}
        self._said_of: set[Reference] = set()
        for chain in wording.chains.values():
            self._follow(chain, known.get(chain[0].entity.id))
        for chain in wording.chains.values():
            self._join_members(chain)
            if chain[0].entity.id not in known:
                self._name_speaker(chain)

    def of(self, reference: Reference) -> Antecedent | None:
        """For a pronoun its noun, and for a short name or a description a fuller name."""
        return self._found.get(reference)

    def label(self, noun: Reference) -> Label:
        """The own words of a noun that has a fuller name."""
        return self._choices[noun][-1].label

    def introduces(self, reference: Reference) -> bool:
        """Whether this tells a reader who is meant, unlike the noun of *she was a vet*."""
        return reference.form in NOUNS and reference not in self._said_of

    def _follow(self, chain: list[Reference], known: str | None) -> None:
        wording, given = self._wording, given_label(known) if known else None
        subject = chain[0]
        for each in chain[1:]:
            if _is_said_of(wording, subject, each):
                self._said_of.add(each)
            else:
                subject = each
        # The first mention belongs by definition: its score says only that it is the first.
        links = {each: each.score if known or each is not chain[0] else 1.0 for each in chain}
        nouns: dict[Reference, Label] = {}
        for each in chain:
            adds = not (each in self._said_of and (nouns or given))
            if adds and not is_quantified(wording, each) and (label := self._labels.of(each)):
                nouns[each] = label
        trust = {each: self._evidence.of_noun(each) if links[each] < 1 else 1.0 for each in nouns}
        self._choices.update(fuller_names(nouns, trust, given))

        choices = [Antecedent(given, 1.0)] if given else None
        early: list[Reference] = []  # pronouns before any noun
        noun, weakest, reach = None, 1.0, 0
        for each in chain:
            weakest = min(weakest, links[each])
            if each in nouns:
                noun, choices, weakest = each, self._choices[each], 1.0
                self._expand(each, nouns[each])
                scores = accumulate((links[p] for p in reversed(early)), min, initial=links[each])
                for pronoun, score in zip(reversed(early), [*scores][1:], strict=True):
                    score = self._evidence.of_pronoun(pronoun, noun, min(score, pronoun.score))
                    self._choose(pronoun, noun, choices, score)
                early = []
            elif is_quantified(wording, each):
                choices = []
            elif each.form in PERSONAL and each.at >= reach:  # not *the man who lost his hat*
                if choices is None:
                    early.append(each)
                else:
                    self._choose(
                        each, noun, choices, self._evidence.of_pronoun(each, noun, weakest)
                    )
            if each.form not in PERSONAL:
                reach = max(reach, each.span.stop)

    def _choose(
        self, pronoun: Reference, noun: Reference | None, choices: list[Antecedent], trust: float
    ) -> None:
        """Take the fullest label that is sure enough."""
        if noun and pronoun.at in noun.span:
            return
        if choices and self._evidence.disagrees(pronoun, choices[-1].label):
            return
        if pronoun.form not in THIRD_PERSON and noun:
            if not (pronoun.entity.id in self._known or self._speakers.is_known(pronoun)):
                return
            if noun.at not in self._wording.turn_labels:  # nobody is known as *the fool*
                choices = [each for each in choices if each.label.is_name]
        for label, link in choices:
            if trust * link >= self._threshold and not self._evidence.disagrees(pronoun, label):
                self._found[pronoun] = Antecedent(label, trust * link)
                return

    def _expand(self, noun: Reference, own: Label) -> None:
        for each in self._choices[noun]:
            if each.score >= self._threshold and can_expand(self._wording, noun, own, each.label):
                self._found[noun] = each
                return

    def _join_members(self, chain: list[Reference]) -> None:
        """*They* is *Tom and Ann*, if no noun has named the two together."""
        first, members = chain[0], chain[0].entity.members
        if len(members) < 2 or first.form != "they" or first in self._found:
            return
        chains = (self._wording.chains.get(id(each), []) for each in members)
        latest = [last for each in chains if (last := _last_before(each, first))]
        found = [*filter(None, map(self._called, latest))]
        if len(found) < len(members) or not self._evidence.are_all(latest, first):
            return
        choices = [Antecedent(joined([each.label for each in found]), min(e.score for e in found))]
        weakest = 1.0
        for each in takewhile(lambda each: each.form == "they", chain):
            weakest = min(weakest, each.score)
            self._choose(each, None, choices, self._evidence.of_group(weakest))

    def _called(self, reference: Reference) -> Antecedent | None:
        sure = (each for each in self._choices.get(reference, ()) if each.score >= self._threshold)
        return next(sure, self._found.get(reference))

    def _name_speaker(self, chain: list[Reference]) -> None:
        """The input's word for who speaks outweighs a link."""
        for each, label in self._speakers.given(chain).items():
            score = 1.0 if each.form == "i" else self._evidence.of_pronoun(each, None, each.score)
            if score >= self._threshold:
                self._found[each] = Antecedent(label, score)


def _last_before(chain: list[Reference], place: Reference) -> Reference | None:
    count = bisect_left(chain, place.at, key=lambda each: each.at)
    return chain[count - 1] if count else None


def _is_said_of(wording: Wording, earlier: Reference, noun: Reference) -> bool:
    """Whether a noun only describes the mention before it: *she was a chemist*, *Ida, a poet*."""
    if noun.form not in NOUNS or noun.at not in wording.sentence(earlier.at):
        return False
    if noun.form == "name":  # *Vienna (German: Wien)*
        between = wording.spelt(range(earlier.span.stop, noun.at))
        return earlier.form == "name" and between.count("(") > between.count(")")
    before = [word for word in wording.before(noun.at) if not english.is_adverb(word)]
    if not english.COPULAS.isdisjoint(before[-1:]) or before[-1:] in (["became"], ["as"]):
        return True
    if earlier.form in NOUNS:
        return before[-1:] in ([","], ["("]) and earlier.span.stop >= noun.at - 1
    return earlier.span.stop == noun.at and not english.COPULAS.isdisjoint(before[-2:-1])
