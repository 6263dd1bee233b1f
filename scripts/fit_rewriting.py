"""Fit the weights with which rewriting judges its edits, and write entcoref/rewriting/weights.json.

python scripts/fit_rewriting.py --data data --cache runs/rewriting

Run it whenever the default model or a feature changes. It resolves training texts and
conversations, sets each possible edit beside the key, and fits a logistic regression for each kind
of edit. Only training splits that may be used commercially are read. With --cache, the model's
output is kept for the next run; give each model a folder of its own.
"""

import argparse
import json
import pickle
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import islice, starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import data_folder
import numpy as np
from measure_rewriting import Key
from questions import Turns, added, conversations, is_alike, words
from scipy import optimize, sparse
from search_sessions import answered, session

import entcoref
from entcoref import Document, Mention
from entcoref.rewriting import chances
from entcoref.rewriting.chances import Features, Model
from entcoref.rewriting.evidence import model_for
from entcoref.rewriting.rewriter import MODES, Rewriter
from entcoref.rewriting.wording import NOUNS, THIRD_PERSON
from entcoref.streaming.topics import Conversation, Said

WEIGHTS = Path(chances.__file__).with_name("weights.json")
NON_COMMERCIAL = re.compile(r"GUM_(?:essay|fiction|letter|podcast|whow|reddit)_")
SEEN = "seen bias"  # takes up how much better the model is on its training texts; it is not kept
# Features that can only speak for a label, or only against it, whatever a small sample shows.
FOR, AGAINST = ("score",), ("doubt", "rival", "sentences to", "other ", "links", "shared name")
CONVERSATIONS = 160  # the first of CANARD
SESSIONS, ANSWERED = 240, 60  # invented ones, without answers and with them


class Corpus(NamedTuple):
    name: str
    documents: slice  # those that are read
    is_seen: bool  # the model was trained on it, so its scores there are too sure
    is_complete: bool  # a mention that the key lacks is a mistake, and not just left unmarked


CORPORA = (
    Corpus("en_gum", slice(None, None, 2), is_seen=True, is_complete=True),
    Corpus("en_tne", slice(400), is_seen=False, is_complete=False),
    Corpus("en_mail", slice(None), is_seen=False, is_complete=False),
)


class Choice(NamedTuple):
    """Options, and which of them are right. If none is, the answer is *none of them*."""

    options: Sequence[Features]
    right: Sequence[bool]


class Step(NamedTuple):
    said: Said
    rewrite: str | None  # a person's, of a question


def edit_penalty(feature: str) -> float:
    """On its squared weight. The edits of one chain stand or fall together, so there is less
    evidence than it seems, and only the model's scores are left nearly free.
    """
    is_score = feature.startswith(("score", "doubt")) and feature != "score of noun"
    return 3 if is_score else {"bias": 1, SEEN: 20}.get(feature, 30)


def question_penalty(feature: str) -> float:
    """A weight for one pronoun, or for one kind of turn, has fewer examples than a shared one."""
    return 18 if ": " in feature else 6


def fit(choices: Sequence[Choice], penalty_of: Callable[[str], float]) -> dict[str, float]:
    """The weights under which `chances.chances` gives the right options the most chance."""
    rows = [row for each in choices for row in ({}, *each.options)]
    right = np.array([flag for each in choices for flag in (not any(each.right), *each.right)])
    owner = np.repeat(np.arange(len(choices)), [1 + len(each.options) for each in choices])
    columns = {name: at for at, name in enumerate(sorted({name for row in rows for name in row}))}
    cells = [
        (value, at, columns[name]) for at, row in enumerate(rows) for name, value in row.items()
    ]
    values, *places = zip(*cells, strict=True)
    matrix = sparse.csr_array((values, places), shape=(len(rows), len(columns)), dtype=float)
    penalty = np.array([penalty_of(name) for name in columns])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(matrix @ weights)
        every, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = matrix.T @ (odds / every[owner] - odds * right / good[owner])
        value = np.log(every / good).sum() + penalty @ weights**2 / 2
        return value, slope + penalty * weights

    bounds = [
        (0 if name.startswith(FOR) else None, 0 if name.startswith(AGAINST) else None)
        for name in columns
    ]
    best = optimize.minimize(loss, np.zeros(len(columns)), jac=True, bounds=bounds).x
    return {name: round(float(best[at]), 3) for name, at in columns.items()}


def edit_choices(
    corpus: Corpus, gold: Document, response: Document
) -> Iterator[tuple[Model, Choice]]:
    """Every label that could be written for a mention, as a choice between it and nothing."""
    key, rewriters = Key(gold), [Rewriter(response, 0, mode, {}) for mode in MODES]
    edits = (edit for r in rewriters for each in r.wording.sentences for edit in r.edits([each]))
    replaced = {(edit._mention.start, edit._mention.end) for edit in edits if edit._mention}
    for reference, options in rewriters[0].options.items():
        mention = reference.mention
        if (mention.start, mention.end) not in replaced:
            continue
        for label, _, features in options:
            is_marked = all(key.entity(each, response) for each in (mention, *label.sources))
            # The other corpora have no split antecedents, and seldom link *I* or *we* to a name.
            is_plain = len(label.sources) == 1 and reference.form in NOUNS + THIRD_PERSON
            is_judged = corpus.is_complete or (is_marked and is_plain)
            if features and is_judged:
                is_right = key.fits(mention, label.sources, label.text, response)
                features = {**features, SEEN: corpus.is_seen}
                yield model_for(reference), Choice([features], [is_right])


def question_choices(conversation: Sequence[Step]) -> Iterator[tuple[Model, Choice]]:
    """An entity is right if its name has about the words that a person added to the question."""
    state = Conversation()
    missing = [added(each.rewrite or "", each.said.document.text) for each in conversation]
    for number, (said, rewrite) in enumerate(conversation):
        for model, word, candidates, features in state.hear(said).rankings:
            if word and rewrite:
                wanted = in_place_of(word, said.document.text, rewrite)
            elif not word and (rewrite or number % 4 == 0):  # the questions, and some answers
                # Where nothing was added, the next question shows the topic.
                wanted = next(filter(None, missing[number : number + 3]), None)
            else:
                continue
            if wanted is not None:
                right = [is_alike(wanted, added(each.label)) for each in candidates]
                yield model, Choice(features, right)


def in_place_of(pronoun: Mention, question: str, rewrite: str) -> set[str] | None:
    """The words that a person wrote for a pronoun: none if it stayed, None if that is unclear."""
    at, new = len(words(question[: pronoun.start])), added(rewrite, question)
    changes = SequenceMatcher(None, words(question), words(rewrite), autojunk=False).get_opcodes()
    kind, _, _, first, stop = next(each for each in changes if each[1] <= at < each[2])
    if kind == "equal":  # *Did Ida sell her shop?* says nothing against Ida
        return None if new else set()
    return added(" ".join(words(rewrite)[first:stop]), question) or new or None


def sessions_with_answers(data: Path) -> Iterator[Turns]:
    news = islice(entcoref.read(data_folder.file(data, "unlabelled/news.jsonl")), 60)
    sentences = [each for text in news for each in re.split(r"(?<=[a-z][.?]) (?=[A-Z])", text.text)]
    sentences, chance = [each for each in sentences if "\n" not in each], random.Random(0)
    for seed in range(SESSIONS, SESSIONS + ANSWERED):
        yield answered(session(seed), sentences, chance)


class Outputs:
    """What the coreference model makes of the training data, from the cache if it is there."""

    def __init__(self, model: str, folder: Path) -> None:
        self._resolver, self._folder = cache(lambda: entcoref.load(model)), folder
        folder.mkdir(parents=True, exist_ok=True)

    def documents(self, name: str, keys: Sequence[Document]) -> list[Document]:
        if not (path := self._folder / f"{name}.jsonl").exists():
            entcoref.write(self._resolver().pipe(each.text for each in keys), path)
        return list(entcoref.read(path))

    def conversations(self, name: str, turns: Iterable[Turns]) -> list[list[Step]]:
        if not (path := self._folder / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(list(map(self._said, turns))))
        return [list(starmap(Step, each)) for each in pickle.loads(path.read_bytes())]

    def _said(self, turns: Turns) -> list[tuple[Said, str | None]]:
        chat = self._resolver().stream()
        return [(chat.turn(t["text"], t["speaker"])._said, t.get("rewrite")) for t in turns]


def fit_all(examples: Iterable[tuple[Model, Choice]], penalty_of: Callable[[str], float]) -> None:
    """Fit each model that has examples, and let the package use the result at once."""
    choices = defaultdict(list)
    for model, choice in examples:
        choices[model].append(choice)
    for model, each in choices.items():
        fitted = fit(each, penalty_of).items()
        chances.weights()[model] = {k: v for k, v in fitted if v and k != SEEN}
        print(
            f"{model}: {len(each):,} examples, {sum(any(e.right) for e in each):,} with an answer"
        )


def fit_edits(data: Path, outputs: Outputs) -> None:
    examples = []
    for corpus in CORPORA:
        keys = data_folder.documents(data, corpus.name, "train")
        keys = [each for each in keys if not NON_COMMERCIAL.match(each.id)][corpus.documents]
        for key, response in zip(keys, outputs.documents(corpus.name, keys), strict=True):
            examples += edit_choices(corpus, key, response)
    fit_all(examples, edit_penalty)


def fit_questions(data: Path, outputs: Outputs) -> None:
    """In rounds, since a turn's features depend on how earlier pronouns were resolved."""
    talks = [
        *outputs.conversations("sessions", map(session, range(SESSIONS))),
        *outputs.conversations("canard", conversations(data, "canard-train")[:CONVERSATIONS]),
        *outputs.conversations("answered", sessions_with_answers(data)),
    ]
    chances.weights()["question"] = {"linked": 1.0, "raised last": 3.0}  # a first guess
    for some in talks[::2], talks[1::2], talks:
        fit_all((choice for each in some for choice in question_choices(each)), question_penalty)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="a folder as in docs/data.md")
    parser.add_argument("--model", default="en", help="whose output is judged (default: en)")
    parser.add_argument("--cache", type=Path, help="a folder for that output")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        outputs = Outputs(arguments.model, arguments.cache or Path(temporary))
        fit_edits(arguments.data, outputs)
        fit_questions(arguments.data, outputs)
    WEIGHTS.write_text(json.dumps(chances.weights(), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except entcoref.EntcorefError as error:
        raise SystemExit(str(error)) from None
