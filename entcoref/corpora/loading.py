"""Finding the corpora in a source, and reading their splits."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from entcoref.corpora import litbank
from entcoref.corpora.annotated import may_be_annotated, parse_annotated
from entcoref.corpora.cache import cached
from entcoref.corpora.layout import FORMATS, SPLITS, Place, arrange, file_format
from entcoref.corpora.sources import DataDir, Source, open_source
from entcoref.corpora.winograd import parse_schemas
from entcoref.document import Document
from entcoref.errors import CorpusError
from entcoref.formats import parse
from entcoref.formats.decoding import decode
from entcoref.formats.source import Origin

if TYPE_CHECKING:
    import datasets

log = logging.getLogger(__name__)

Corpora = dict[str, dict[str, list[Place]]]


def find_corpora(data_dir: DataDir = None) -> dict[str, tuple[str, ...]]:
    """The names of the corpora in `data_dir`, each with its splits. No corpus is parsed."""
    with open_source(data_dir) as source:
        corpora, left_out = _corpora(source)
    if left_out:
        log.info("left out, because the path names no split: %s", _some(left_out))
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
        quoted = litbank.quotation_files(source) if name == litbank.CORPUS else []
        for split, candidates in corpora[name].items():
            places = _choose(candidates, source.location)
            paths = [place.path for place in places]
            documents = chain.from_iterable(_read(source, at, encoding, lenient) for at in places)
            splits[split] = cached(
                [source.location, name, split, encoding, lenient],
                [(str(path), source.checksum(path)) for path in paths + quoted],
                litbank.with_published(documents, source) if quoted else documents,
            )
            if not len(splits[split]):
                raise CorpusError(f"{source.location}/{places[0].path}: holds no document")
        return splits


def _corpora(source: Source) -> tuple[Corpora, list[PurePosixPath]]:
    paths = [path for path in source.paths if not _is_other_json(source, path)]
    places, left_out = arrange(paths, source.name)
    if not places and left_out:
        raise CorpusError(
            f"{source.location}/{left_out[0]}: JSON is a corpus only if its name has a split, "
            f"as in {left_out[0].stem}-train.jsonl"
        )
    if not places:
        raise CorpusError(
            f"{source.location}: found no corpus file "
            '(.conllu, .conll, *_conll, .jsonlines, or .jsonl with "entities")'
        )
    corpora: Corpora = defaultdict(lambda: defaultdict(list))
    for place in sorted(places, key=lambda each: (each.corpus, SPLITS.index(each.split))):
        corpora[place.corpus][place.split].append(place)
    return corpora, left_out


def _is_other_json(source: Source, path: PurePosixPath) -> bool:
    if file_format(path) != "json":
        return False
    with source.open(path) as file:
        return not may_be_annotated(decode(file, str(path)))


def _choose(places: list[Place], location: str) -> list[Place]:
    """The files to read, when a split or one of its files exists in several versions."""
    whole = any(place.whole for place in places)

    def content(place: Place) -> str:
        return "" if whole else place.path.stem

    def rank(place: Place) -> tuple[int, bool]:
        # OntoNotes has each document twice, as `*_gold_conll` and `*_auto_conll`.
        return FORMATS.index(place.format), place.path.suffix.lower().endswith("auto_conll")

    best = {content(place): place for place in sorted(places, key=rank, reverse=True)}
    chosen = [place for place in places if rank(place) == rank(best[content(place)])]
    if len(chosen) > 1 and any(place.whole for place in chosen):
        one, other = chosen[:2]
        raise CorpusError(
            f"{location}: both {one.path} and {other.path} are the {one.split} split of "
            f"{one.corpus}; name a folder that holds only one of them"
        )
    if worse := [place for place in places if rank(place) != rank(best[content(place)])]:
        first, skipped = worse[0], _some([place.path for place in worse])
        used = best[content(first)].path
        log.info("%s %s: using %s and not %s", first.corpus, first.split, used, skipped)
    return chosen


def _some(paths: list[PurePosixPath]) -> str:
    return f"{paths[0]} and {len(paths) - 1} more" if len(paths) > 1 else str(paths[0])


def _read(source: Source, place: Place, encoding: str, lenient: bool) -> Iterator[Document]:
    name = f"{source.location}/{place.path}"
    # The reader takes the language from a name like this one, which the file may not have.
    language = Origin(f"{place.corpus}-{place.split}").language
    with source.open(place.path) as file:
        lines = decode(file, name, encoding)
        if place.format == "winograd":
            yield from (schema.annotated() for schema in parse_schemas(lines, name))
        elif place.format == "json":
            origin = Origin(name, lenient)
            origin.language = language  # which chooses the rules that cut the text into words
            yield from parse_annotated(lines, origin)
        else:
            for document in parse(lines, place.format, name, lenient=lenient):
                yield replace(document, language=document.language or language)
