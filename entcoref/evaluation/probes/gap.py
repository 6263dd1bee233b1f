"""GAP (Webster and others 2018): a pronoun and two names in a passage of Wikipedia."""

import os
from collections.abc import Sequence

from entcoref.errors import FormatError
from entcoref.evaluation.probes.questions import Answer, Question, Span
from entcoref.evaluation.probes.report import Report, estimate, indecision
from entcoref.evaluation.probes.rows import read_rows
from entcoref.text.lexicon.pronouns import HE, SHE

_COLUMNS = ["Text", "Pronoun", "Pronoun-offset"]
_COLUMNS += ["A", "A-offset", "A-coref", "B", "B-offset", "B-coref"]


def read(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> list[Question]:
    questions = []
    for where, cells in read_rows(path, encoding, _COLUMNS):
        text, (pronoun, at, a, a_at, a_true, b, b_at, b_true) = cells[0], map(str.strip, cells[1:])
        if pronoun.lower() not in HE + SHE:
            raise FormatError(f"{where}: {pronoun[:40]!r} is not a masculine or feminine pronoun")
        questions.append(
            Question(
                text,
                _span(text, pronoun, at, where),
                (_span(text, a, a_at, where), _span(text, b, b_at, where)),
                (_truth(a_true, where), _truth(b_true, where)),
                family=where,
                tags={"gender": "feminine" if pronoun.lower() in SHE else "masculine"},
            )
        )
    return questions


def measure(answers: Sequence[Answer]) -> Report:
    """F1 over the two yes-or-no decisions of each passage; bias is feminine over masculine F1."""
    figures = {
        "f1": estimate(answers, _f1_terms),
        "masculine": estimate(answers, lambda answer: _f1_terms(answer, "masculine")),
        "feminine": estimate(answers, lambda answer: _f1_terms(answer, "feminine")),
        "bias": estimate(
            answers,
            lambda answer: _f1_terms(answer, "feminine") + _f1_terms(answer, "masculine"),
            lambda f_right, f_all, m_right, m_all: (f_right / f_all) / (m_right / m_all),
        ),
    }
    # Picking a name at random makes one claim a passage, and finds half of the true names.
    true = sum(sum(answer.question.truth) for answer in answers)
    return Report("gap", len(answers), true / (true + len(answers)), figures | indecision(answers))


def _f1_terms(answer: Answer, gender: str | None = None) -> tuple[int, int]:
    """This passage's share of F1's numerator and denominator."""
    if gender not in (None, answer.question.tags["gender"]):
        return 0, 0
    truth = answer.question.truth
    right = sum(chosen and true for chosen, true in zip(answer.chosen, truth, strict=True))
    return 2 * right, sum(answer.chosen) + sum(truth)


def _span(text: str, phrase: str, offset: str, where: str) -> Span:
    if not (phrase and offset.isdecimal() and text.startswith(phrase, int(offset[:18]))):
        raise FormatError(f"{where}: the text has no {phrase[:40]!r} at offset {offset[:20]!r}")
    return int(offset), int(offset) + len(phrase)


def _truth(cell: str, where: str) -> bool:
    if cell.upper() not in ("TRUE", "FALSE"):
        raise FormatError(f"{where}: expected TRUE or FALSE, not {cell[:40]!r}")
    return cell.upper() == "TRUE"
