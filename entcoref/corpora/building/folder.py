"""Fetching each part, converting it, and saying whether its files are the same as ours."""

import csv
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from gzip import BadGzipFile
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from entcoref.corpora.building.fetching import Download, commit_of, fetch
from entcoref.corpora.building.parts import PARTS
from entcoref.corpora.building.published import Converter, Published
from entcoref.corpora.sources import open_source
from entcoref.errors import CorpusError, EntcorefError
from entcoref.runtime.files import replacing

# What a converter raises when a source is not laid out as it expects.
_SURPRISES = LookupError, ValueError, TypeError, SyntaxError, EOFError, csv.Error, BadGzipFile


class Built(NamedTuple):
    """A part that is now in the folder, or else the `error` that kept it out."""

    part: str
    paths: tuple[str, ...] = ()
    differing: tuple[str, ...] = ()  # from the files behind the bundled models and the manual
    commit: str | None = None
    error: str | None = None


def build(folder: Path, parts: Iterable[str], mirror: str | None = None) -> Iterator[Built]:
    """A part that fails writes nothing, and does not stop the others."""
    folder.mkdir(parents=True, exist_ok=True)
    fetched: dict[Download, Path] = {}
    unreachable: dict[Download, str] = {}  # with the first part that needed each
    for name in parts:
        download, convert = PARTS[name]
        try:
            if download not in fetched:
                if (first := unreachable.setdefault(download, name)) != name:
                    raise CorpusError(f"needs the same download as {first}")
                fetched[download] = fetch(download, mirror)
            contents = _converted(fetched[download], convert)
            _write(folder, contents)
        except EntcorefError as error:
            yield Built(name, error=str(error))
        else:
            differing = tuple(path for path in contents if not is_ours(path, contents[path]))
            yield Built(name, tuple(contents), differing, commit_of(fetched[download]))


def is_ours(path: str, content: bytes) -> bool:
    return f"{hashlib.sha256(content).hexdigest()}  {path}" in _checksums()


@cache
def _checksums() -> set[str]:
    """The lines that `sha256sum` printed in our own data folder."""
    return set((files(__package__) / "ours.sha256").read_text(encoding="utf-8").splitlines())


def _converted(download: Path, convert: Converter) -> dict[str, bytes]:
    with open_source(download) as source:
        try:
            return {
                path: content.encode() if isinstance(content, str) else content
                for path, content in convert(Published(source))
            }
        except _SURPRISES as error:
            raise CorpusError(f"{download}: is not laid out as expected: {error!r}") from None


def _write(folder: Path, contents: dict[str, bytes]) -> None:
    missing = {}
    for path, content in contents.items():
        target = folder / path
        if not target.exists():
            missing[target] = content
        elif target.read_bytes() != content:
            raise CorpusError(f"{target}: exists, with other content; remove it to build it again")
    for target, content in missing.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as scratch:
            scratch.write_bytes(content)
