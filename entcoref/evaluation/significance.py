"""Whether one system's CoNLL score differs from another's: a paired bootstrap over documents."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from entcoref.errors import ScoreError, warn
from entcoref.evaluation.scorer import CONLL, Scores

FORMAT_VERSION = 1
FEW_DOCUMENTS = 10
MOST_SAMPLES = 10_000_000
_BATCH, _CELLS = 10_000, 1_000_000  # the most samples, and samples × documents, held at once

Counts = Mapping[str, Any]


@dataclass(frozen=True)
class Difference:
    """The first system's CoNLL score less the second's, with its 95% interval."""

    difference: float
    low: float
    high: float
    p_value: float
    documents: int
    samples: int


def document_counts(*corpora: Scores) -> dict[str, Any]:
    """What `paired_bootstrap` needs of a run's scores, ready for JSON."""
    return {
        "format_version": FORMAT_VERSION,
        "documents": [
            {"id": document.id, "corpus": index}
            | {name: list(astuple(getattr(document, name))) for name in CONLL}
            for index, corpus in enumerate(corpora)
            for document in corpus.documents
        ],
    }


def paired_bootstrap(
    first: Counts | Sequence[Counts],
    second: Counts | Sequence[Counts],
    *,
    samples: int = 10_000,
    seed: int = 0,
) -> Difference:
    """Compare two systems by their `document_counts` on the same documents.

    Each sample draws documents with replacement, the same for both systems (Koehn 2004). A system
    may be a list of runs, such as seeds, whose scores are averaged. Corpora are drawn from one by
    one, and macro-averaged. (`scipy.stats.bootstrap` can pair, or draw by corpus, but not both.)
    """
    systems = [[each] if isinstance(each, Mapping) else list(each) for each in (first, second)]
    corpus_of = _check(systems, samples, seed)
    ours, theirs = (
        np.array([[[row[name] for name in CONLL] for row in run["documents"]] for run in runs])
        for runs in systems
    )  # each [run, document, metric, count]
    random = np.random.default_rng(seed)
    corpora = np.unique(corpus_of)
    observed, sampled = 0.0, np.zeros(samples)
    for corpus in corpora:
        a, b = ours[:, corpus_of == corpus], theirs[:, corpus_of == corpus]
        size = a.shape[1]
        everything = np.ones((1, size))
        observed += (_conll(a, everything) - _conll(b, everything))[0] / len(corpora)
        batch = max(1, min(_BATCH, _CELLS // size))
        for start in range(0, samples, batch):
            draws = random.multinomial(size, np.full(size, 1 / size), min(batch, samples - start))
            sampled[start : start + batch] += (_conll(a, draws) - _conll(b, draws)) / len(corpora)
    sampled = sampled.round(12)  # a rounding error is no win
    tail = min(np.sum(sampled <= 0), np.sum(sampled >= 0))
    # With n documents, chance alone puts all on one side 2 times in 2^n. A bootstrap cannot see
    # that: it would call a win on two documents out of two certain.
    p_value = min(1.0, max(2 * (tail + 1) / (samples + 1), 2.0 ** (1 - len(corpus_of))))
    low, high = np.quantile(sampled, [0.025, 0.975])
    return Difference(
        float(observed), float(low), float(high), float(p_value), len(corpus_of), samples
    )


def _conll(counts: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """For each row of `draws`, which says how often each document counts, the mean over runs."""
    sums = np.tensordot(draws.astype(float), counts, axes=(1, 1))  # [sample, run, metric, count]
    recall, precision = _ratio(sums[..., 0], sums[..., 1]), _ratio(sums[..., 2], sums[..., 3])
    return _ratio(2 * recall * precision, recall + precision).mean(axis=(1, 2))


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0)


def _check(systems: list[list[Counts]], samples: int, seed: int) -> np.ndarray:
    """Refuse what cannot be compared, and give the corpus of each document."""
    if not 1 <= samples <= MOST_SAMPLES:
        raise ScoreError(f"samples is {samples}; it must be from 1 to {MOST_SAMPLES:,}")
    if seed < 0:
        raise ScoreError(f"seed is {seed}; it must not be negative")
    if not all(systems):
        raise ScoreError("each system needs at least one run")
    runs = [run for system in systems for run in system]
    for run in runs:
        if run.get("format_version") != FORMAT_VERSION:
            found = run.get("format_version")
            raise ScoreError(f"the counts have format version {found!r}, not {FORMAT_VERSION}")
    names = [[(row["corpus"], row["id"]) for row in run["documents"]] for run in runs]
    if any(each != names[0] for each in names):
        raise ScoreError("the systems were not scored on the same documents, in the same order")
    if len(names[0]) < 2:
        raise ScoreError("a bootstrap over documents needs at least two documents")
    if len(names[0]) < FEW_DOCUMENTS:
        warn(f"with only {len(names[0])} documents, the bootstrap's interval is too narrow")
    return np.array([corpus for corpus, _ in names[0]])
