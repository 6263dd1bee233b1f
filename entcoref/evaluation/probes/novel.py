"""How often a word of a whole novel is in the right character's chain."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entcoref.document import Document
from entcoref.errors import FormatError
from entcoref.evaluation.probes.report import Report, bootstrap
from entcoref.formats import read as read_documents
from entcoref.formats.decoding import file_lines
from entcoref.text.lexicon.pronouns import HE, SHE

_FIRST_PERSON = re.compile(r"(?<![^\W_])(?:I|[Mm](?:e|y|ine|yself))(?![^\W_])")
_AFTER_TITLE = re.compile(r"\b(?:Mrs?\.?|Miss|Lady|Sir|Lord|Dr\.?)\s+\Z")
_KINDS = dict.fromkeys(("you", "your", "yours", "yourself"), "you") | dict.fromkeys(
    HE + SHE, "he/she"
)
NOBODY = -1
FIGURES = "names", "I", "you", "he/she", "speaker"
STRETCH = 10_000  # characters that are resampled together, since one mistake brings the next


class Novel(NamedTuple):
    document: Document
    places: list[tuple[str, int, str]]  # a figure, an offset, and who is meant there
    main: set[str]  # the characters that are not minor


def read(path: str | os.PathLike[str], encoding: str = "utf-8") -> Novel:
    """A key, and the text that lies beside it."""
    try:
        key = json.loads("".join(file_lines(path, encoding)).removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        raise FormatError(f"{path}: not JSON; name the novel's key, and not its text") from None
    (document,) = read_documents(Path(path).with_suffix(".txt"), encoding=encoding)
    try:
        places = list(_places(key, document.text))
        main = {each["name"] for each in key["characters"] if each["rank"] != "minor"}
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise FormatError(f"{path} is no novel's key ({error!r}); see docs/data.md") from None
    return Novel(document, [each for each in places if each[1] < len(document.text)], main)


def measure(key: Novel, novel: Document) -> Report:
    """A character's chain is the one that holds most of their names, and no one else's."""
    places = key.places
    chain, speaker = np.full((2, len(novel.text)), NOBODY)
    mentions = [(m, entity.id) for entity in novel.entities for m in entity.mentions]
    for mention, id in sorted(mentions, key=lambda pair: -len(pair[0].text)):  # the shortest wins
        chain[mention.start : mention.end] = id
    for quotation in reversed(novel.quotations):  # the outer one wins
        speaker[quotation.start : quotation.end] = (
            quotation.speaker.id if quotation.speaker else NOBODY
        )

    names = Counter((who, chain[at]) for kind, at, who in places if kind == "names")
    own: dict[str, int] = {}
    for (who, id), _ in names.most_common():
        if id != NOBODY and id not in own.values():
            own.setdefault(who, id)
    asked = key.main & {who for who, _ in names}
    table = np.zeros((len(novel.text) // STRETCH + 1, len(FIGURES), 2))  # right, and asked
    for kind, at, who in places:
        if who in asked:
            is_right = (speaker if kind == "speaker" else chain)[at] == own.get(who)
            table[at // STRETCH, FIGURES.index(kind)] += is_right, 1
    figures = {kind: bootstrap(table[:, column]) for column, kind in enumerate(FIGURES)}
    figures["mean"] = bootstrap(table[:, :-1].reshape(len(table), -1), _mean_share)
    return Report("novel", int(table[..., 1].sum()), 1 / max(len(asked), 1), figures)


def _mean_share(*counts: np.ndarray) -> np.ndarray:
    return np.mean(np.divide(counts[::2], counts[1::2]), axis=0)


def _places(key: dict[str, Any], text: str) -> Iterator[tuple[str, int, str]]:
    bearers = defaultdict(set)
    for character in key["characters"]:
        for alias in character["aliases"]:
            bearers[tuple(alias.split())].add(character["name"])
    longest_first = sorted(bearers, key=lambda words: -len(" ".join(words)))
    aliases = "|".join(r"\s+".join(map(re.escape, words)) for words in longest_first)
    for found in re.finditer(rf"(?<![^\W_])(?:{aliases})(?![^\W_]|\s[A-Z][a-z])", text):
        words = tuple(found[0].split())
        is_part = _AFTER_TITLE.search(text[max(found.start() - 9, 0) : found.start()])
        if len(bearers[words]) == 1 and not is_part and not found[0].startswith(("The ", "My ")):
            yield "names", found.end() - 1, min(bearers[words])
    for quotation in key["quotations"]:
        yield "speaker", quotation["spans"][0][0] + 1, quotation["speaker"]
        for start, end in quotation["spans"]:
            for found in _FIRST_PERSON.finditer(text, start, end):
                yield "I", found.start(), quotation["speaker"]
    for start, end, characters in key["mentions"]:
        if len(characters) == 1 and (kind := _KINDS.get(text[start:end].lower())):
            yield kind, start, characters[0]
