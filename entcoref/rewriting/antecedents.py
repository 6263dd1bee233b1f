"""Which name or noun a mention is given, and how sure that is.

A pronoun's score says that it belongs with what came just before it, and nothing of how that was
linked. So the words come from the nearest noun, or from a fuller name of that noun, and
`evidence.py` weighs all the links on the way.
"""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import takewhile

from entcoref.rewriting import english
from entcoref.rewriting.agreement import Agreement
from entcoref.rewriting.evidence import Evidence, Path
from entcoref.rewriting.fuller import Alias, Antecedent, can_expand, fuller_names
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
        self._labels, self._agreement = Labels(wording), Agreement(wording)
        self._evidence = Evidence(wording)
        self._known, self._speakers = known, Speakers(wording)
        self._aliases: dict[Reference, list[Alias]] = {}  # of each noun, the fullest first
        self._said_of: set[Reference] = set()
        self.options: dict[Reference, list[Antecedent]] = {}  # of each mention, the fullest first
        for chain in wording.chains.values():
            self._follow(chain, known.get(chain[0].entity.id))
        for chain in wording.chains.values():
            self._join_members(chain)
            if chain[0].entity.id not in known:
                self._name_speaker(chain)

    def of(self, reference: Reference) -> Antecedent | None:
        """The fullest label that is sure enough, for a pronoun, a short name or a description."""
        options = self.options.get(reference, ())
        return next((each for each in options if each.score >= self._threshold), None)

    def own_words(self, reference: Reference) -> range:
        """Those that a label replaces: all of *Dahl*, but not all of *Dahl, who took over*."""
        if reference in self._aliases:
            return reference.span[: len(self._aliases[reference][-1].label.words)]
        return reference.span if reference.defined_as else reference.span[:1]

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
            if each.defined_as:
                continue
            if adds and not is_quantified(wording, each) and (label := self._labels.of(each)):
                nouns[each] = label
        self._aliases.update(fuller_names(nouns, links, given))

        aliases = [Alias(given, 1.0)] if given else None
        early: list[Reference] = []  # pronouns before any noun
        path, reach = Path(None, None), 0
        for each in chain:
            path = path.through(links[each])
            if each.defined_as and (name := self._labels.of(each.defined_as)):
                self.options[each] = [Antecedent(name, 1.0)]
                if each.form in NOUNS:
                    aliases, path = [Alias(name, 1.0)], Path(each, each)
            elif each in nouns:
                aliases = self._aliases[each]
                self._expand(each, nouns[each], path.previous)
                path = Path(each, each)
                back = path.through(links[each])
                for pronoun in reversed(early):
                    back = back.through(links[pronoun])
                    self._offer(pronoun, back, aliases)
                early = []
            elif is_quantified(wording, each):
                aliases = []
            elif each.form in PERSONAL and each.at >= reach:  # not *the man who lost his hat*
                if aliases is None:
                    early.append(each)
                else:
                    self._offer(each, path, aliases)
            path = path._replace(previous=each)
            if each.form not in PERSONAL:
                reach = max(reach, each.span.stop)

    def _offer(self, pronoun: Reference, path: Path, aliases: list[Alias]) -> None:
        """Weigh those labels of its noun that a pronoun may take."""
        noun, disagrees = path.noun, self._agreement.disagrees
        if not aliases or (noun and pronoun.at in noun.span):
            return
        if disagrees(pronoun, aliases[-1].label):
            return
        if pronoun.form == "we" and not self._wording.is_organization(pronoun):
            return
        if pronoun.form not in THIRD_PERSON and noun:
            if not (pronoun.entity.id in self._known or self._speakers.is_known(pronoun)):
                return
            if noun.at not in self._wording.turn_labels:  # nobody is known as *the fool*
                aliases = [each for each in aliases if each.label.is_name]
        aliases = [each for each in aliases if not disagrees(pronoun, each.label)]
        if not noun and pronoun.entity.id in self._known:  # whoever knew it has weighed the link
            self.options[pronoun] = [Antecedent(each.label, pronoun.score) for each in aliases]
        else:
            self.options[pronoun] = self._evidence.of_pronoun(pronoun, path, aliases)

    def _expand(self, noun: Reference, own: Label, previous: Reference | None) -> None:
        self.options[noun] = [
            self._evidence.of_noun(noun, previous, own, each)
            for each in self._aliases[noun]
            if can_expand(self._wording, noun, own, each.label)
        ]

    def _join_members(self, chain: list[Reference]) -> None:
        """*They* is *Tom and Ann*, if no noun has named the two together."""
        first, members = chain[0], chain[0].entity.members
        if len(members) < 2 or first.form != "they" or self.of(first):
            return
        chains = (self._wording.chains.get(id(each), []) for each in members)
        latest = [last for each in chains if (last := _last_before(each, first))]
        found = [*filter(None, map(self._called, latest))]
        if len(found) < len(members) or not self._agreement.are_all(latest, first):
            return
        both = Alias(joined([each.label for each in found]), min(each.score for each in found))
        path = Path(None, max(latest, key=lambda each: each.at))
        for each in takewhile(lambda each: each.form == "they", chain):
            path = path.through(each.score)
            self._offer(each, path, [both])
            path = path._replace(previous=each)

    def _called(self, reference: Reference) -> Antecedent | None:
        own = (Antecedent(each.label, 1.0) for each in self._aliases.get(reference, [])[-1:])
        return self.of(reference) or next(own, None)

    def _name_speaker(self, chain: list[Reference]) -> None:
        """The input's word for who speaks outweighs a link."""
        for each, label in self._speakers.given(chain).items():
            stated = [Antecedent(label, 1.0)]
            if each.form != "i":
                path = Path(None, None).through(each.score)
                stated = self._evidence.of_pronoun(each, path, [Alias(label, 1.0)])
            self.options[each] = stated + self.options.get(each, [])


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
