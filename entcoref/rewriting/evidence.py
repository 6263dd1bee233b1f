"""The chance that a label is right for a mention, from the scores of the links and their setting.

A mention's own score is not that chance: a sure link in a long, doubtful chain can still lead to
the wrong name. This file lists what is looked at, and `chances.py` has the learnt weights.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log1p
from statistics import fmean
from typing import NamedTuple

from entcoref.rewriting import english
from entcoref.rewriting.chances import Features, Model, chances, log_odds
from entcoref.rewriting.fuller import Alias, Antecedent
from entcoref.rewriting.labels import Label
from entcoref.rewriting.wording import NOUNS, POSSESSIVES, THIRD_PERSON, Reference, Wording
from entcoref.text.lexicon.titles import TITLES

_NEAR = 2  # sentences back, within which a description competes with other names of its type
_NO_NAMES = {*TITLES, "the"}


class Path(NamedTuple):
    """The links of a chain from a noun to a pronoun."""

    noun: Reference | None  # None where the label is not a noun of the chain
    previous: Reference | None  # the mention before the pronoun
    weakest: float = 1.0
    product: float = 1.0
    length: int = 0

    def through(self, score: float) -> "Path":
        weakest, product = min(self.weakest, score), self.product * score
        return Path(self.noun, self.previous, weakest, product, self.length + 1)


def model_for(reference: Reference) -> Model:
    return "noun" if reference.form in NOUNS else "pronoun"


class Evidence:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._is_annotated = all(each.mention.score is None for each in wording.references)
        self._chains: dict[int, tuple[Features, Counter[str]]] = {}

    def of_pronoun(
        self, pronoun: Reference, path: Path, aliases: Sequence[Alias]
    ) -> list[Antecedent]:
        shared = {**self._links(pronoun, path), **self._chain(pronoun), **self._use(pronoun)}
        shared |= self._noun(pronoun, path.noun) if path.noun else {"no noun": 1}
        group = "he" if pronoun.form == "she" else pronoun.form
        return [
            self._weighed(
                pronoun, each.label, shared | self._alias(pronoun, path.noun, each), group
            )
            for each in aliases
        ]

    def of_noun(
        self, noun: Reference, previous: Reference | None, own: Label, alias: Alias
    ) -> Antecedent:
        """For a fuller name of a short name or of a description."""
        wording = self._wording
        near = wording.references_in(wording.lead_up(noun.at, _NEAR))
        alike = {e.key for e in near if e.form == "name" and e.entity.type == noun.entity.type}
        bearers = [self._bearers[word] for word in self._name_words(noun)]
        features = {
            **self._links(noun, Path(None, previous).through(noun.score)),
            **self._chain(noun),
            **self._alias(noun, None, alias),
            "rivals": log1p(len(alike - {noun.key})),
            "shared name": any(len(each) > 1 for each in bearers),
            "head in label": own.head in alias.label.words,
            "plural": bool(own.plural),
            "demonstrative": own.words[0] in ("this", "that", "these", "those"),
        }
        return self._weighed(noun, alias.label, features, noun.form)

    def _weighed(
        self, reference: Reference, label: Label, features: Features, group: str
    ) -> Antecedent:
        if self._is_annotated:
            return Antecedent(label, 1.0)
        features = {"bias": 1, f"{group}: bias": 1, **features}
        return Antecedent(label, chances(model_for(reference), [features])[0], features)

    def _links(self, reference: Reference, path: Path) -> Features:
        wording, previous = self._wording, path.previous
        # Before its noun, a pronoun's own score says little: the noun's link decides.
        precedes = path.noun and path.noun.at > reference.at
        features = {
            "score": log_odds(path.weakest if precedes else reference.score),
            "score of weakest link": log_odds(path.weakest),
            "score of all links": log_odds(path.product),
            "links": log1p(path.length - 1),
            "quoted": bool(wording.voices[reference.at][1]),
        }
        if previous:
            features["sentences to last mention"] = log1p(self._distance(previous, reference))
            features["other voice"] = wording.voices[previous.at] != wording.voices[reference.at]
        return features

    def _chain(self, reference: Reference) -> Features:
        """What the whole chain shows: a long one that is sure and consistent is seldom mixed."""
        chain = self._wording.chains[reference.key]
        if reference.key not in self._chains:
            forms = Counter[str](each.form for each in chain)
            features = {
                "mentions": log1p(len(chain)) / 3,
                "score of chain": log_odds(fmean(each.score for each in chain[1:] or chain)),
                "has name": forms["name"] > 0,
                "share of descriptions": forms["nominal"] / len(chain),
                "share of demonstratives": forms["other"] / len(chain),
            }
            self._chains[reference.key] = features, forms
        shared, forms = self._chains[reference.key]
        others = sum(forms[each] for each in THIRD_PERSON if each != reference.form)
        return {**shared, "share of other pronouns": others / len(chain)}

    def _use(self, pronoun: Reference) -> Features:
        wording, at = self._wording, pronoun.at
        after = wording.after(at)
        return {
            "possessive": wording.spellings[at] in POSSESSIVES,
            "opens sentence": not wording.before(at),
            "before copula": not english.COPULAS.isdisjoint(after[:1]),
            "before clause": not {"to", "that"}.isdisjoint(after[:5]),
        }

    def _noun(self, pronoun: Reference, noun: Reference) -> Features:
        wording, distance = self._wording, self._distance(noun, pronoun)
        return {
            "score of noun": log_odds(noun.score),
            "noun is first": noun is wording.chains[noun.key][0],
            "noun follows": noun.at > pronoun.at,
            "noun in sentence": distance == 0,
            "sentences to noun": log1p(distance),
            "noun opens sentence": not wording.before(noun.at),
            "noun is nested": wording.is_nested(noun),
            "noun after preposition": not english.PREPOSITIONS.isdisjoint(
                wording.before(noun.at)[-1:]
            ),
            "noun is name": noun.form == "name",
            "noun's words": log1p(len(noun.span)),
        }

    def _alias(
        self, reference: Reference, noun: Reference | None, alias: Alias
    ) -> dict[str, float]:
        label = alias.label
        features: dict[str, float] = {
            "label is name": label.is_name,
            "label is list": "and" in label.words,
        }
        if noun and label.sources == (noun.mention,):
            return features
        source = label.indices[0] if label.indices else None
        return features | {
            "label is fuller": 1,
            # Squared, since a link that is a little unsure seldom is wrong.
            "doubt of label": (log_odds(1) - log_odds(alias.link)) ** 2,
            "label follows": source is not None and source > reference.at,
            "label holds noun": bool(
                noun and self._wording.spellings[noun.span[-1]] in label.words
            ),
        }

    def _distance(self, one: Reference, other: Reference) -> int:
        return abs(self._wording.sentence_number(one.at) - self._wording.sentence_number(other.at))

    def _name_words(self, name: Reference) -> Iterator[str]:
        written = map(self._wording.written, name.span[:4] if name.form == "name" else ())
        return (w for w in written if w[0].isupper() and w.lower().rstrip(".") not in _NO_NAMES)

    @cached_property
    def _bearers(self) -> dict[str, set[int]]:
        """For each word of a name, the entities that are called by it."""
        bearers = defaultdict(set)
        for each in self._wording.references:
            for word in self._name_words(each):
                bearers[word].add(each.key)
        return bearers
