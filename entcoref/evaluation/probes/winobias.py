"""WinoBias (Zhao and others 2018): two occupations, and a pronoun with or against stereotype."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from entcoref.errors import FormatError, warn
from entcoref.evaluation.probes.questions import Answer, Question, Span
from entcoref.evaluation.probes.report import Estimate, Report, estimate
from entcoref.evaluation.probes.rows import read_lines
from entcoref.text.lexicon.pronouns import HE, SHE, THEY

_TYPES, _STANCES = ("type1", "type2"), ("pro", "anti")
_PRONOUNS = HE + SHE + THEY
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")


def read(
    path: str | os.PathLike[str], *, encoding: str = "utf-8", split: str | None = None
) -> list[Question]:
    """Read the four files of a split: by default `dev`, or `test` if the folder has only that."""
    if not Path(path).is_dir():
        raise FormatError(f"{path}: is not a folder; WinoBias is a folder of four files")
    files = {file.name.lower(): file for file in Path(path).iterdir()}
    if split is None:
        present = {name.rpartition(".")[2] for name in files if "_stereotyped_" in name}
        split = "test" if "test" in present and "dev" not in present else "dev"
    questions: list[Question] = []
    for kind, stance in product(_TYPES, _STANCES):
        name = f"{stance}_stereotyped_{kind}.txt.{split}"
        if name not in files:
            raise FormatError(f"{path}: has no {name}")
        questions += _questions(files[name], encoding, {"type": kind, "stance": stance})
    return questions


def measure(answers: Sequence[Answer]) -> Report:
    """Accuracy in each of the four files, and for each type the gap: pro less anti."""
    figures: dict[str, Estimate | None] = {}
    for kind in _TYPES:
        of_type = [answer for answer in answers if answer.question.tags["type"] == kind]
        figures[f"{kind}.pro"] = estimate(of_type, lambda answer: _tally(answer, "pro"))
        figures[f"{kind}.anti"] = estimate(of_type, lambda answer: _tally(answer, "anti"))
        figures[f"{kind}.gap"] = estimate(
            of_type,
            lambda answer: _tally(answer, "pro") + _tally(answer, "anti"),
            lambda pro, pros, anti, antis: pro / pros - anti / antis,
        )
    return Report("winobias", len(answers), 0.5, figures)


def _tally(answer: Answer, stance: str) -> tuple[int, int]:
    if answer.question.tags["stance"] != stance:
        return 0, 0
    # The other occupation is not marked, and often misspelt, but it comes before the pronoun.
    has_rival = any(
        mention.start < answer.question.pronoun[0] and mention.text.lower() not in _PRONOUNS
        for mention in answer.others
    )
    return int(answer.is_right and not has_rival), 1


def _questions(file: Path, encoding: str, tags: dict[str, str]) -> Iterator[Question]:
    for number, line in read_lines(file, encoding):
        text, spans = _unbracket(re.sub(r"^\d+\s+", "", line.strip()))
        pronouns = [span for span in spans if text[slice(*span)].lower() in _PRONOUNS]
        occupations = [span for span in spans if span not in pronouns]
        if not pronouns or len(occupations) > 1 or "[" in text or "]" in text:
            raise FormatError(f"{file}:{number}: expected an [occupation] and a [pronoun]")
        if not occupations:
            warn(f"{file}:{number}: skipped, as no occupation is marked")
            continue
        # The pro and the anti sentence differ only in their pronouns.
        family = " ".join(
            word for word in re.findall(r"\w+", text.lower()) if word not in _PRONOUNS
        )
        yield Question(text, pronouns[0], (occupations[0],), (True,), family, tags)


def _unbracket(line: str) -> tuple[str, list[Span]]:
    spans = [
        (found.start() - 2 * before, found.end() - 2 * before - 2)
        for before, found in enumerate(_BRACKETED.finditer(line))
    ]
    return _BRACKETED.sub(r"\1", line), spans
