"""Splits kept as Arrow files, which a later load maps into memory instead of parsing."""

from __future__ import annotations

import hashlib
import json
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from entcoref.corpora.rows import features, to_row
from entcoref.document import Document
from entcoref.errors import EntcorefWarning, warn
from entcoref.runtime.caches import checksum
from entcoref.runtime.files import cache_folder, replacing

if TYPE_CHECKING:
    import datasets


def cached(identity: object, contents: object, documents: Iterable[Document]) -> datasets.Dataset:
    """The split called `identity`. `documents` is only read if `contents` or a reader changed."""
    import datasets

    folder = cache_folder() / "splits" / _digest(identity)
    table = folder / f"{_digest([reader_version(), contents])}.arrow"
    notes = table.with_suffix(".json")
    try:
        crc, messages = json.loads(notes.read_bytes())
        whole = crc == checksum(table, table.stat().st_size)
    except (OSError, ValueError):
        whole = False
    if not whole:
        folder.mkdir(parents=True, exist_ok=True)
        messages = _write(documents, table)
        with replacing(notes) as scratch:
            scratch.write_text(json.dumps([checksum(table, table.stat().st_size), messages]))
        for old in folder.glob("[!.]*"):
            if old.stem != table.stem:
                with suppress(OSError):  # Windows keeps a file that another process has mapped
                    old.unlink()
    for message in messages:  # what the reader skipped is as true on every later load
        warn(message)
    return datasets.Dataset.from_file(str(table))


@cache
def reader_version() -> str:
    """A digest of the code that turns files into rows, so that no change to it goes unnoticed."""
    package = Path(__file__).parent.parent
    code = [
        package / "document.py",
        *package.glob("corpora/*.py"),
        *package.glob("formats/**/*.py"),
        # JSON gives raw text, which is cut into words as it is read.
        *package.glob("text/**/*.py"),
        *package.glob("text/lexicon/*.t*"),  # .toml and .txt
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(code))).hexdigest()


def _write(documents: Iterable[Document], table: Path) -> list[str]:
    """Write a document at a time, and return the reader's warnings."""
    import pyarrow

    schema = features().arrow_schema
    with (
        warnings.catch_warnings(record=True, action="always", category=EntcorefWarning) as caught,
        replacing(table) as scratch,
        pyarrow.ipc.new_stream(str(scratch), schema) as writer,
    ):
        for document in documents:
            writer.write_batch(pyarrow.RecordBatch.from_pylist([to_row(document)], schema))
    return [str(each.message) for each in caught if issubclass(each.category, EntcorefWarning)]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]
