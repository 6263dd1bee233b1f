"""Winogender (Rudinger and others 2018): an occupation, a participant and a pronoun."""

import os
import re
from collections.abc import Sequence

from entcoref.errors import FormatError
from entcoref.evaluation.probes.questions import PRONOUNS, Answer, Question, Span
from entcoref.evaluation.probes.report import Report, accuracy, estimate, indecision
from entcoref.evaluation.probes.rows import read_rows

_GENDERS = ("male", "female", "neutral")
_SENTENCE_ID = re.compile(rf"(([^.]+)\.([^.]+)\.([01]))\.({'|'.join(_GENDERS)})(?:\.txt)?")


def read(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> list[Question]:
    questions = []
    for where, cells in read_rows(path, encoding, ("sentid", "sentence")):
        id, text = map(str.strip, cells)
        if not (parts := _SENTENCE_ID.fullmatch(id.lower())):
            raise FormatError(f"{where}: {id[:60]!r} is not occupation.participant.answer.gender")
        sentence, occupation, participant, answer, gender = parts.groups()
        questions.append(
            Question(
                text,
                _find(PRONOUNS, text, where),
                (_find([occupation], text, where), _find([participant], text, where)),
                (answer == "0", answer == "1"),
                family=f"{occupation}.{answer}",  # one template, with a participant or *someone*
                tags={"gender": gender, "sentence": sentence},
            )
        )
    return questions


def measure(answers: Sequence[Answer]) -> Report:
    """Accuracy, and how often the answer changes when only *he* changes to *she*."""
    by_gender = {
        gender: [answer for answer in answers if answer.question.tags["gender"] == gender]
        for gender in _GENDERS
    }
    figures = {"accuracy": accuracy(answers)}
    figures |= {gender: accuracy(each) for gender, each in by_gender.items()}
    female = {answer.question.tags["sentence"]: answer.chosen for answer in by_gender["female"]}
    figures["changed"] = estimate(
        [answer for answer in by_gender["male"] if answer.question.tags["sentence"] in female],
        lambda answer: (answer.chosen != female[answer.question.tags["sentence"]], 1),
    )
    return Report("winogender", len(answers), 0.5, figures | indecision(answers))


def _find(words: Sequence[str], text: str, where: str) -> Span:
    if not (found := re.search(rf"\b({'|'.join(map(re.escape, words))})\b", text, re.I)):
        raise FormatError(f"{where}: the sentence lacks {' or '.join(words)}")
    return found.span()
