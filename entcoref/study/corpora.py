"""The documents that the systems are scored on."""

import hashlib
from dataclasses import replace
from pathlib import Path

from entcoref.config import NEUTRAL
from entcoref.corpora import find_corpora, load_corpus, to_document
from entcoref.document import Document, Entity
from entcoref.errors import ConfigError
from entcoref.evaluation.length import main_characters, pieces
from entcoref.model.storage import load_config
from entcoref.runtime.settings import suggest
from entcoref.study.config import Study, ViewConfig
from entcoref.training.config import CorpusConfig, DataConfig


class Shelf:
    """The corpora under `--data`. Each split is read once, however many views it has."""

    def __init__(self, data: str, lenient: bool) -> None:
        self._data, self._lenient = data, lenient
        self._splits = find_corpora(data)
        self._documents: dict[tuple[str, str, int], list[Document]] = {}
        self._digests: dict[tuple[str, str], str] = {}

    def having(self, split: str) -> list[str]:
        return [name for name, splits in self._splits.items() if split in splits]

    def training(self, config: DataConfig) -> list[str]:
        return list(config.corpora or self.having("train"))

    def digest(self, name: str, split: str) -> str:
        """Changes when the split's content does, wherever its files lie."""
        if name not in (names := self.having(split)):
            hint = f"; {suggest(name, names)}" if names else ""
            raise ConfigError(f"{self._data} has no {split} split of {name!r}{hint}")
        if (name, split) not in self._digests:
            (table,) = load_corpus(name, self._data, lenient=self._lenient)[split].cache_files
            with Path(table["filename"]).open("rb") as file:
                self._digests[name, split] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[name, split]

    def documents(self, view: ViewConfig) -> list[Document]:
        place = str(view.source), view.split, view.documents
        if place not in self._documents:
            rows = load_corpus(place[0], self._data, lenient=self._lenient)[view.split]
            count = min(view.documents or len(rows), len(rows))
            self._documents[place] = [to_document(rows[index]) for index in range(count)]
        documents = self._documents[place]
        if view.first_words:
            documents = [next(pieces(each, view.first_words), each) for each in documents]
        if view.main_entities:
            documents = [main_characters(each, view.main_entities) for each in documents]
        if view.pieces:
            documents = [piece for each in documents for piece in pieces(each, view.pieces)]
        return documents


def unlinked(document: Document) -> Document:
    """Each mention as an entity of its own, so that no system is ever shown a gold link."""
    mentions = (mention for entity in document.entities for mention in entity.mentions)
    return document.with_entities(
        Entity(number, (document.mention(each.words, each.head),))
        for number, each in enumerate(mentions)
    )


def views_of(study: Study, shelf: Shelf) -> dict[str, ViewConfig]:
    """The evaluation corpora, with every default filled in."""
    data, compare = study.base.data, study.compare
    trained = shelf.training(data)
    if not trained:
        raise ConfigError("--data holds no corpus with a train split")
    styles = {name: data.corpus.get(name, CorpusConfig()).style or name for name in trained}
    init = study.base.train.init
    known = [*(load_config(init).styles if init else [NEUTRAL]), *styles.values()]
    with_dev = [name for name in trained if name in shelf.having("dev")]
    names = compare.corpora or dict.fromkeys([*(data.dev or with_dev), *compare.corpus])
    if not names:
        raise ConfigError("no training corpus has a dev split; name some in compare.corpora")
    views = {}
    for name in names:
        view = compare.corpus.get(name, ViewConfig())
        source = view.source or name
        if view.style not in (None, *known):
            hint = suggest(str(view.style), known)
            raise ConfigError(f"compare.corpus.{name}.style cannot be {view.style!r}; {hint}")
        views[name] = replace(
            view,
            source=source,
            style=view.style or styles.get(source),
            documents=view.documents or data.dev_documents,
            first_words=view.first_words or compare.first_words,
            mentions=view.mentions or compare.mentions,
        )
    return views
