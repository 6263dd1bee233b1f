"""Finding the corpora in a source, and reading their splits."""

from __future__ import annotations

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from entcoref.corpora.cache import cached
from entcoref.corpora.layout import FORMATS, SPLITS, Place, arrange
from entcoref.corpora.sources import DataDir, Source, open_source
from entcoref.corpora.winograd import parse_schemas
from entcoref.document import Document
from entcoref.errors import CorpusError, FormatError

if TYPE_CHECKING:
    import datasets

log = logging.getLogger(__name__)

Corpora = dict[str, dict[str, list[Place]]]


def find_corpora(data_dir: DataDir = None) -> dict[str, tuple[str, ...]]:
    """The names of the corpora in `data_dir`, each with its splits. No file is parsed."""
    with open_source(data_dir) as source:
        corpora, left_out = _corpora(source)
    if left_out:
        more = f" and {len(left_out) - 1} more" if len(left_out) > 1 else ""
        log.info("%s%s: left out, for the path names no split", left_out[0], more)
    return {name: tuple(splits) for name, splits in corpora.items()}


def load_corpus(
    name: str, data_dir: DataDir = None, *, encoding: str = "utf-8", lenient: bool = False
) -> datasets.DatasetDict:
    """The splits of a corpus, with a row for each document; `to_document` reads a row.

    `data_dir` is a zip, a folder, a file or the id of a dataset on the Hugging Face Hub.
    Without it, the corpus comes from the release that `entcoref corpus download` fetched.
    """
    with open_source(data_dir) as source:
        corpora, _ = _corpora(source)
        if name not in corpora:
            known = ", ".join(corpora)
            raise CorpusError(f"{source.location}: has no corpus {name!r}; it has {known}")
        import datasets

        splits = datasets.DatasetDict()
        for split, candidates in corpora[name].items():
            places = _choose(candidates, source.location)
            splits[split] = cached(
                [source.location, name, split, encoding, lenient],
                [(str(place.path), source.checksum(place.path)) for place in places],
                (each for place in places for each in _read(source, place, encoding, lenient)),
            )
        return splits


def _corpora(source: Source) -> tuple[Corpora, list[str]]:
    places, left_out = arrange(source.paths, source.name)
    if not places:
        raise CorpusError(
            f"{source.location}: found no corpus file (.conllu, .conll, *_conll or .jsonlines)"
        )
    corpora: Corpora = defaultdict(lambda: defaultdict(list))
    for place in sorted(places, key=lambda each: (each.corpus, SPLITS.index(each.split))):
        corpora[place.corpus][place.split].append(place)
    return corpora, [f"{source.location}/{path}" for path in left_out]


def _choose(places: list[Place], location: str) -> list[Place]:
    """The files to read, when there may be several versions of a split."""

    def rank(place: Place) -> tuple[int, bool]:
        # OntoNotes has each document twice, as `*_gold_conll` and `*_auto_conll`.
        return FORMATS.index(place.format), place.path.suffix.lower().endswith("auto_conll")

    best = min(map(rank, places))
    chosen = [place for place in places if rank(place) == best]
    first = chosen[0]
    if len(chosen) > 1 and any(place.whole for place in chosen):
        raise CorpusError(
            f"{location}: both {first.path} and {chosen[1].path} are the {first.split} split of "
            f"{first.corpus}; name a folder that holds only one of them"
        )
    if other := next((place for place in places if rank(place) != best), None):
        log.info("%s %s: using %s and not %s", first.corpus, first.split, first.path, other.path)
    return chosen


def _read(source: Source, place: Place, encoding: str, lenient: bool) -> Iterator[Document]:
    from entcoref.formats import parse

    name = f"{source.location}/{place.path}"
    code = re.match(r"([a-z]{2,3})_", place.corpus)
    with source.open(place.path) as file:
        try:
            lines = io.TextIOWrapper(file, encoding)
            if place.format == "winograd":
                yield from (schema.annotated() for schema in parse_schemas(lines, name))
                return
            for document in parse(lines, place.format, name, lenient=lenient):
                yield replace(document, language=document.language or (code[1] if code else None))
        except UnicodeError as error:
            raise FormatError(f"{name}: cannot be decoded as {encoding}: {error}") from None
