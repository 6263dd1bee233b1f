"""Which corpus and split each file belongs to, from its path alone."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from entcoref.formats import format_of

SPLITS = ("train", "dev", "test")
# Where a split exists in two formats, the earlier one holds more: heads and syntax, then parts.
# JSON comes after the others, since beside one of them it is likely to be a model's output.
FORMATS = ("conllu", "conll2012", "e2e", "json", "winograd")

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training", "minitrain"), "train"),
    **dict.fromkeys(("dev", "development", "minidev", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "minitest"), "test"),
}
_SPLIT = rf"(?P<split>{'|'.join(_SPLIT_WORDS)})(?P<shard>[-_.]?\d+)?"
_SPLIT_LAST = re.compile(rf"(?:(?P<rest>.*)[-_.])?{_SPLIT}", re.IGNORECASE)
_SPLIT_FIRST = re.compile(rf"{_SPLIT}[-_.](?P<rest>.*)", re.IGNORECASE)
_COREFUD_NAME = re.compile(r"[a-z]{2,3}_[a-z0-9_]+(?=-)")
_ONTONOTES = re.compile(r"(?:^|/)(english|chinese|arabic)/annotations/")
_LANGUAGES = {"english": "en", "chinese": "zh", "arabic": "ar"}


class Place(NamedTuple):
    """A file's place in a corpus."""

    path: PurePosixPath
    format: str
    corpus: str
    split: str
    whole: bool  # the name says that this file is all of its split


def file_format(path: PurePosixPath) -> str | None:
    """The format of a corpus file, or None for any other file."""
    if any(part.startswith(".") or part == "__MACOSX" for part in path.parts):
        return None
    # The other XWinograd files are test sets, which must never be found by a training run.
    if path.name.lower() == "en_dpr.tsv":
        return "winograd"
    format = format_of(path)
    return format if format in FORMATS else None


def arrange(paths: Iterable[PurePosixPath], root: str) -> tuple[list[Place], list[PurePosixPath]]:
    """Place the corpus files under a folder named `root`. Also give those that have no place.

    A file that names no split could be anyone's test set, so it is only taken for training
    data when no file beside it names one either. JSON never is: it may be uncorrected output.
    """
    formats = {path: format for path in sorted(paths) if (format := file_format(path))}
    places = {path: _place(path, format, root) for path, format in formats.items()}
    placed = [place for place in places.values() if place]
    if placed:
        return placed, [path for path, place in places.items() if not place]
    taken = [path for path, format in formats.items() if format != "json"]
    name = taken[0].stem if len(taken) == 1 else root
    placed = [
        Place(path, formats[path], _ontonotes(path) or name, "train", False) for path in taken
    ]
    return placed, [path for path, format in formats.items() if format == "json"]


def _place(path: PurePosixPath, format: str, root: str) -> Place | None:
    if format == "winograd":
        return Place(path, format, "en_dpr", "train", True)
    folders = [root, *path.parts[:-1]]
    if named := _SPLIT_LAST.fullmatch(path.stem) or _SPLIT_FIRST.fullmatch(path.stem):
        rest = named["rest"] or _last_name(folders)
        corpus = code[0] if (code := _COREFUD_NAME.match(rest)) else rest.removesuffix("-corefud")
        return Place(path, format, corpus, _SPLIT_WORDS[named["split"].lower()], not named["shard"])
    for depth, folder in reversed(list(enumerate(folders))):
        if split := _SPLIT_WORDS.get(folder.lower()):
            corpus = _ontonotes(path) or _last_name(folders[:depth])
            return Place(path, format, corpus, split, False)
    return None


def _last_name(folders: list[str]) -> str:
    names = [name for name in folders if name and name.lower() not in _SPLIT_WORDS]
    return names[-1] if names else "corpus"


def _ontonotes(path: PurePosixPath) -> str | None:
    found = _ONTONOTES.search(str(path))
    return found and f"{_LANGUAGES[found[1]]}_ontonotes"
