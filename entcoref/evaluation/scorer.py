"""Scoring a response against a key, with the results of the official CorefUD scorer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from entcoref.document import Document
from entcoref.errors import warn
from entcoref.evaluation import metrics
from entcoref.evaluation.matching import Matching, choose_match, match_entities
from entcoref.evaluation.mention_scores import mention_overlap, zero_score
from entcoref.evaluation.metrics import Blanc, Score
from entcoref.evaluation.pairing import Documents, pair_documents

CONLL = ("muc", "bcub", "ceafe")  # the metrics whose mean F1 is the CoNLL score
METRICS = (*CONLL, "ceafm", "blanc", "lea", "mor", "zero")
MEASURES = ("recall", "precision", "f1")


@dataclass(frozen=True)
class Scores:
    """Every metric for a corpus, or for one of its `documents`, which has an `id`."""

    muc: Score
    bcub: Score
    ceafe: Score
    ceafm: Score
    blanc: Blanc
    lea: Score
    mor: Score
    zero: Score
    match: str
    id: str | None = None
    documents: tuple[Scores, ...] = field(default=(), repr=False)

    @property
    def conll(self) -> float:
        """The mean of the F1 of MUC, B³ and CEAF-e."""
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        """The fractions, as `entcoref score --json` prints them."""
        return {"conll": self.conll} | {
            name: {measure: getattr(getattr(self, name), measure) for measure in MEASURES}
            for name in METRICS
        }


def score(
    key: Documents,
    response: Documents,
    *,
    match: str | None = None,
    singletons: bool = False,
    zero_match: str = "dependent",
) -> Scores:
    """Score the response's entities against the key's. Each is a document, or several.

    `match` is "head", "partial" or "exact": head by default, and exact where there are no heads.
    Entities of one mention are dropped from both sides unless `singletons` is set. Zeros are
    matched by their dependencies ("dependent") or by their place among the words ("linear").
    """
    pairs = pair_documents(key, response)
    match = choose_match(pairs, match)
    documents, repeats = [], {}
    for ours, theirs in pairs:
        matching = match_entities(ours, theirs, match, singletons, zero_match)
        documents.append(_score_document(matching, match, ours.id))
        if matching.repeats:
            repeats[len(documents) - 1] = matching.repeats
    keys = [ours for ours, _ in pairs]
    if not has_mentions(keys):
        warn("the key marks no mentions, so every score is 0")
    elif not singletons and not any(document.chains for document in keys):
        warn("the key has no chains, only singletons, so every score is 0; --singletons keeps them")
    if repeats:
        warn(
            f"mentions that repeat another's span: {sum(repeats.values())}, "
            f"the first in document {documents[min(repeats)].id!r}"
        )
    return total(documents)


def has_mentions(documents: Iterable[Document]) -> bool:
    """Whether any of the documents is annotated at all."""
    return any(entity.mentions for document in documents for entity in document.entities)


def total(documents: Sequence[Scores]) -> Scores:
    """The scores of these documents as one corpus: counts are added, and then divided."""
    first, *rest = documents
    sums = {
        name: sum((getattr(each, name) for each in rest), getattr(first, name)) for name in METRICS
    }
    return Scores(**sums, match=first.match, documents=tuple(documents))


def macro_average(corpora: Iterable[Scores]) -> dict[str, Any]:
    """The mean of every figure over corpora, whatever their sizes, in the shape of `to_dict`."""
    rows = [corpus.to_dict() for corpus in corpora]
    return {"conll": sum(row["conll"] for row in rows) / len(rows)} | {
        name: {each: sum(row[name][each] for row in rows) / len(rows) for each in MEASURES}
        for name in METRICS
    }


def _score_document(matching: Matching, match: str, name: str) -> Scores:
    chains = matching.key, matching.response
    return Scores(
        muc=metrics.muc(*chains),
        bcub=metrics.b_cubed(*chains),
        ceafe=metrics.ceaf_e(*chains),
        ceafm=metrics.ceaf_m(*chains),
        blanc=metrics.blanc(*chains),
        lea=metrics.lea(*chains),
        mor=mention_overlap(matching),
        zero=zero_score(matching),
        match=match,
        id=name,
    )
