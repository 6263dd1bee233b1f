"""What the measuring scripts read under --data. docs/data.md gives its layout."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from entcoref import Document, EntcorefError
from entcoref.corpora import find_corpora, load_corpus, to_document

HELP = "a folder as in docs/data.md, or a CorefUD zip (default: the downloaded release)"


class Absent(EntcorefError):
    """The data has no such corpus or file."""


def documents(data: Path | None, corpus: str, split: str = "dev") -> list[Document]:
    if split not in find_corpora(data).get(corpus, ()):
        raise Absent(f"{data or 'CorefUD'} has no {split} split of {corpus}; see docs/data.md")
    return list(map(to_document, load_corpus(corpus, data)[split]))


def file(data: Path | None, name: str) -> Path:
    if data is None or not (data / name).exists():
        raise Absent(f"{data or 'CorefUD'} has no {name}; see docs/data.md")
    return data / name


@contextmanager
def skipping(part: str) -> Iterator[None]:
    """Go on after a part whose data is absent. Data that cannot be read ends the script."""
    try:
        yield
    except Absent as error:
        print(f"skipped {part}: {error}", file=sys.stderr)
    except EntcorefError as error:
        raise SystemExit(str(error)) from None
