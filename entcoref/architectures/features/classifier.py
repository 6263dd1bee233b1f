"""A classifier from scikit-learn on hand-built features of the file's own parse.

It learns from each mention's closest antecedent and from the candidates of other entities, and
links a mention to the best candidate that it accepts (Bengtson and Roth 2008). What was fitted is
kept in arrays of fixed size, so that NumPy is all it takes to predict.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np
from flax import nnx
from jaxtyping import Array, Float
from scipy.sparse import csr_matrix
from scipy.special import expit

from entcoref.architectures.base import Architecture, Gold
from entcoref.architectures.features import templates
from entcoref.architectures.features.templates import FEATURES, KINDS, LEMMAS, VALUES, Table
from entcoref.config import DecodingConfig, NetworkConfig, linker_options
from entcoref.detectors.parse import require_parse
from entcoref.document import Document, Mention, text_order
from entcoref.errors import TrainingError
from entcoref.representation.mentions import Mentions
from entcoref.runtime.settings import setting

Arrays = dict[str, np.ndarray]
LEAVES = 1024  # a node's number must stay exact in a model that is stored in 16 bits
NODE_FIELDS = 5  # of a tree's node: feature, threshold, left child, right child and probability
CLOSE, HARD_BOOST = 2, 8  # mentions apart at most; how much more often a hard pair is kept
COLUMNS = (1 + KINDS * KINDS) * FEATURES * VALUES
READER = "the architecture `features`"


@dataclass(frozen=True)
class Options:
    classifier: Literal["logistic", "svm", "forest"] = "logistic"
    threshold: float = setting(0.2, 0.001, 0.999)
    negatives: int = setting(200_000, 1)
    c: float = setting(0.05, 1e-6)
    trees: int = setting(50, 1, 1000)


class FeatureClassifier(Architecture):
    def __init__(self, config: NetworkConfig, rngs: nnx.Rngs) -> None:
        self.options = linker_options(Options, config)
        self.animacy = nnx.Param(jnp.zeros(LEMMAS))
        # A linear model has a weight for each column, and then the bias.
        forest = self.options.classifier == "forest"
        shape = (NODE_FIELDS, self.options.trees, 2 * LEAVES) if forest else (COLUMNS + 1,)
        self.classifier = nnx.Param(jnp.zeros(shape))

    def loss(self, mentions: Mentions, gold: Gold) -> Float[Array, ""]:
        return jnp.zeros(())

    def learn(self, documents: Iterable[Document], seed: int) -> Arrays:
        if find_spec("sklearn") is None:
            raise TrainingError(f"{READER} needs scikit-learn: pip install 'entcoref[features]'")
        annotated = [document for document in documents if document.entities]
        for document in annotated:
            require_parse(document.words, f"{document.id}: {READER}")
        animacy = _animacy(annotated)
        pairs = _sample(annotated, animacy, self.options.negatives, np.random.default_rng(seed))
        fit = _fit_forest if self.options.classifier == "forest" else _fit_linear
        return {"animacy": animacy, "classifier": fit(*pairs, self.options, seed)}

    def cluster(
        self,
        mentions: Mentions,
        found: Sequence[Mention],
        document: Document,
        decoding: DecodingConfig,
    ) -> tuple[Sequence[int], Sequence[float]]:
        require_parse(document.words, f"{document.id}: {READER}")
        animacy, classifier = jax.device_get((self.animacy[...], self.classifier[...]))
        predict = forest_chances if self.options.classifier == "forest" else linear_chances
        threshold = max(self.options.threshold, decoding.link_threshold)
        table = Table(document, found, animacy)
        labels, latest, scores = [0], {0: 0}, [1.0]
        for index, candidates in enumerate(table.candidates()[1:], 1):
            rows = table.features(np.full_like(candidates, index), candidates)
            chances = predict(classifier, rows)
            best = chances.argmax()
            if chances[best] > threshold:
                labels.append(labels[candidates[best]])
                scores.append(chances[best])
                table.join(index, latest[labels[-1]])
            else:
                labels.append(index)
                scores.append(1 - chances[best])
            latest[labels[-1]] = index
        return labels, [
            score * (each.score or 0) for score, each in zip(scores, found, strict=True)
        ]


def linear_chances(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return expit(weights[_columns(rows)].sum(-1) + weights[-1])


def forest_chances(forest: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Walk all trees for all rows at once. A leaf is its own child."""
    feature, threshold, left, right, chance = forest.reshape(NODE_FIELDS, -1)
    pairs, roots = np.divmod(np.arange(len(rows) * forest.shape[1]), forest.shape[1])
    roots *= forest.shape[2]
    nodes, walking = roots.copy(), np.arange(len(roots))
    for _ in range(LEAVES):
        at = nodes[walking]
        lower = rows[pairs[walking], feature[at].astype(int)] <= threshold[at]
        nodes[walking] = onward = roots[walking] + np.where(lower, left[at], right[at]).astype(int)
        walking = walking[onward != at]
        if not len(walking):
            break
    return chance[nodes].reshape(len(rows), -1).mean(-1)


def _columns(rows: np.ndarray) -> np.ndarray:
    """Each feature alone, and in conjunction with the kinds of both mentions."""
    rows = rows.astype(np.int32)
    alone = rows + VALUES * np.arange(FEATURES, dtype=np.int32)
    return np.hstack([alone, alone + (1 + KINDS * rows[:, :1] + rows[:, 1:2]) * FEATURES * VALUES])


def _animacy(documents: Sequence[Document]) -> np.ndarray:
    """A lexicon from the corpus's entity types. One document is not evidence enough for a word."""
    votes: dict[int, dict[int, bool]] = defaultdict(dict)
    for number, document in enumerate(documents):
        for entity in document.entities:
            if animacy := entity.animacy:
                for mention in entity.mentions:
                    lemma = templates.lemma_of(document, templates.head_of(document, mention))
                    votes[lemma % LEMMAS][number] = animacy == "animate"
    lexicon = np.zeros(LEMMAS, np.float32)
    for lemma, cast in votes.items():
        if len(cast) > 1:
            animate = 2 * sum(cast.values()) > len(cast)
            lexicon[lemma] = templates.ANIMATE if animate else templates.INANIMATE
    return lexicon


def _sample(
    documents: Sequence[Document], animacy: np.ndarray, negatives: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, labels and weights. A negative pair weighs as much as those that it stands for."""
    count = sum(len(entity.mentions) for each in documents for entity in each.entities)
    rate = min(1, negatives / (count * templates.NEAREST))
    parts = []
    for document in documents:
        marked = [(m, i) for i, each in enumerate(document.entities) for m in each.mentions]
        mentions, numbers = zip(*sorted(marked, key=lambda each: text_order(each[0])), strict=True)
        table, entity = Table(document, mentions, animacy), np.array(numbers)
        latest: dict[int, int] = {}
        for index, number in enumerate(numbers):
            if number in latest:
                table.join(index, latest[number])
            latest[number] = index
        candidates = table.candidates()
        anaphors = np.repeat(np.arange(len(mentions)), list(map(len, candidates)))
        antecedents = np.concatenate(candidates)
        same = entity[anaphors] == entity[antecedents]
        closest = np.flatnonzero(same)[np.unique(anaphors[same], return_index=True)[1]]
        # Pairs that are close or share a head are the hard ones, and are all the more often kept.
        hard = (anaphors - antecedents <= CLOSE) | table.same_head(anaphors, antecedents)
        chance = np.where(same, 0, np.where(hard, min(1, HARD_BOOST * rate), rate))
        chance[closest] = 1
        kept = rng.random(len(chance)) < chance
        rows = table.features(anaphors[kept], antecedents[kept])
        parts.append((rows, same[kept], 1 / chance[kept]))
    rows, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    if labels.all() or not labels.any():
        raise TrainingError(f"{READER} needs both pairs that corefer and pairs that do not")
    return rows, labels, weights


def _fit_linear(
    rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, options: Options, seed: int
) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    columns = _columns(rows)
    used = np.flatnonzero(np.bincount(columns.ravel()))
    renumbered = np.zeros(COLUMNS, np.int32)
    renumbered[used] = np.arange(len(used))
    starts = np.arange(len(rows) + 1, dtype=np.int32) * columns.shape[1]
    matrix = csr_matrix((np.ones(columns.size), renumbered[columns].ravel(), starts))
    scale, shift = 1.0, 0.0
    if options.classifier == "svm":
        model = LinearSVC(C=options.c / 10, dual=False, tol=1e-3, random_state=seed)
        margins = model.fit(matrix, labels, weights).decision_function(matrix)
        platt = LogisticRegression().fit(margins[:, None], labels, weights)  # margin to logit
        scale, shift = platt.coef_.item(), platt.intercept_.item()
    else:
        model = LogisticRegression(C=options.c, solver="liblinear", tol=1e-3, random_state=seed)
        model.fit(matrix, labels, weights)
    fitted = np.zeros(COLUMNS + 1, np.float32)
    fitted[used], fitted[-1] = scale * model.coef_[0], scale * model.intercept_[0] + shift
    return fitted


def _fit_forest(
    rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, options: Options, seed: int
) -> np.ndarray:
    from sklearn.ensemble import RandomForestClassifier

    # A tree draws its own sample of the rows by their weights, which would lose most positives.
    model = RandomForestClassifier(
        options.trees, max_leaf_nodes=LEAVES, bootstrap=False, n_jobs=-1, random_state=seed
    )
    return forest_arrays(model.fit(rows, labels, weights))


def forest_arrays(model: Any) -> np.ndarray:
    forest = np.zeros((NODE_FIELDS, len(model.estimators_), 2 * LEAVES), np.float32)
    for number, tree in enumerate(each.tree_ for each in model.estimators_):
        nodes, leaf = np.arange(tree.node_count), tree.children_left < 0
        children = np.where(leaf, nodes, [tree.children_left, tree.children_right])
        chance = tree.value[:, 0, 1]
        forest[:, number, nodes] = tree.feature.clip(0), tree.threshold, *children, chance
    return forest
