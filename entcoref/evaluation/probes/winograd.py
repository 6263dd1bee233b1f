"""Winograd schemas, in XWinograd's layout (Tikhonov and Ryabinin 2021), in any language."""

import os
from collections.abc import Sequence

from entcoref.corpora.winograd import read_schemas
from entcoref.evaluation.probes.questions import Answer, Question
from entcoref.evaluation.probes.report import Report, accuracy, indecision


def read(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> list[Question]:
    # The resolver gets the text: the set's words are not ours (French l'escroc is one of them).
    return [
        Question(
            schema.document.text,
            (schema.pronoun.start, schema.pronoun.end),
            tuple((candidate.start, candidate.end) for candidate in schema.candidates),
            tuple(n == schema.answer for n in range(len(schema.candidates))),
            family=schema.document.id,
        )
        for schema in read_schemas(path, encoding=encoding)
    ]


def measure(answers: Sequence[Answer]) -> Report:
    chance = sum(1 / len(answer.chosen) for answer in answers) / len(answers)
    figures = {"accuracy": accuracy(answers)} | indecision(answers)
    return Report("winograd", len(answers), chance, figures)
