"""Keeping what a model was trained on out of its scores. docs/models.md describes the rule."""

import sys
from collections.abc import Sequence
from pathlib import Path

from data_folder import Absent, documents

from entcoref import Document, Resolver
from entcoref.evaluation.probes.questions import Question
from entcoref.model.trained_on import TrainedOn

# A text is left out if the model saw this much of it. Less may be a stock phrase or a quotation.
SHARE, WORDS = 0.25, 100


def warn_of_gaps(model: str, record: TrainedOn | None) -> None:
    for name in record.unrecorded if record else [model]:
        _say(
            f"{name} has no record of its training texts, so the scores of {model} may include some"
        )


def unseen_documents(resolver: Resolver, data: Path | None, corpus: str) -> list[Document]:
    """A corpus's dev split, less what the model was trained on."""
    record, dev = _record(resolver), documents(data, corpus)
    shares = ((each, record.share_seen(each.text, corpus)) for each in dev)
    kept = [each for each, share in shares if share < SHARE and share * len(each.words) < WORDS]
    saw = "may have been" if corpus in record.held_out else "was"
    _tell(corpus, len(kept), len(dev), f"documents, which the model {saw} trained on")
    return kept


def unseen_questions(resolver: Resolver, name: str, asked: Sequence[Question]) -> list[Question]:
    """A challenge set, less all variants of any sentence that the model was trained on."""
    record = _record(resolver)
    seen = {each.family for each in asked if record.share_seen(each.text) >= SHARE}
    kept = [each for each in asked if each.family not in seen]
    _tell(name, len(kept), len(asked), "questions, which the model was trained on")
    return kept


def is_unseen_novel(resolver: Resolver, name: str, text: str) -> bool:
    """LitBank has the first pages of many novels. That is told, but loses no novel its place."""
    if share := _record(resolver).share_seen(text):
        fate = "left out" if share >= SHARE else "scored whole"
        _say(f"{name}: {fate}; the model was trained on about {share:.1%} of it")
    return share < SHARE


def _record(resolver: Resolver) -> TrainedOn:
    return resolver._engine.model.trained_on or TrainedOn()


def _tell(name: str, kept: int, total: int, what: str) -> None:
    if not kept:
        raise Absent(f"{name} has only {what}")
    if kept < total:
        _say(f"{name}: left out {total - kept} of {total} {what}")


def _say(message: str) -> None:
    print(message, file=sys.stderr)
