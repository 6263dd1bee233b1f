"""The corpora of a run: their documents, their styles, and what each of them labels."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from entcoref.corpora import find_corpora, load_corpus, to_document
from entcoref.document import Document
from entcoref.encoder.params import Pretrained
from entcoref.errors import ConfigError, TrainingError
from entcoref.evaluation.length import pieces, stretch
from entcoref.runtime.settings import suggest
from entcoref.training.config import CorpusConfig, DataConfig
from entcoref.training.counterfactuals import counterfactuals, has_counterfactual
from entcoref.training.examples import Example, examples_of
from entcoref.training.gender import swap_gender
from entcoref.training.variations import varied
from entcoref.training.winogrande import read_winogrande

log = logging.getLogger(__name__)
TEMPLATES, WINOGRANDE = "templates", "winogrande"  # the names of those corpora
EXCERPT_WORDS = 36  # about, in one to three sentences
CASTS = 16  # how many different counterfactuals each schema gives


@dataclass
class Source:
    """One corpus's training documents, which are read and prepared when they are first drawn."""

    name: str
    config: CorpusConfig
    document: Callable[[int], Document]
    count: int
    words: int
    singletons: bool  # whether the corpus marks them
    excerpted: bool = False
    paired: bool = False  # its examples are two versions of one text, a window each
    _prepared: dict[tuple[int, int, bool, bool], list[Example]] = field(default_factory=dict)

    @property
    def style(self) -> str:
        return self.config.style or self.name

    def excerpts(self) -> "Source":
        """The same corpus in texts of a few sentences. Users bring those, and corpora have none."""
        weight = self.config.weight * self.config.excerpts
        return Source(
            f"{self.name} excerpts",
            replace(self.config, style=self.style, weight=weight, counterfactuals=0),
            lambda index: self.document(index % self.count),
            max(self.words // EXCERPT_WORDS, 1),
            self.words,
            self.singletons,
            excerpted=True,
        )

    def counterfactuals(self, style: str | None) -> "Source":
        """The corpus's Winograd schemas about occupations, in both genders and in `style`."""
        schemas = list(filter(has_counterfactual, map(self.document, range(self.count))))
        if not schemas:
            raise ConfigError(
                f"data.corpus.{self.name}.counterfactuals needs single sentences with he or she"
            )
        weight = self.config.weight * self.config.counterfactuals
        return Source(
            f"{self.name} counterfactuals",
            replace(self.config, style=style or self.style, weight=weight, partial=True),
            lambda index: schemas[index % len(schemas)],
            CASTS * len(schemas),
            CASTS * 2 * sum(len(schema.words) for schema in schemas),
            singletons=False,
            paired=True,
        )

    def examples(
        self, index: int, swapped: bool, speakers: bool, pretrained: Pretrained, version: int = 0
    ) -> list[Example]:
        """The windows of one version of a document, which is the same in every run."""
        if self.paired:
            pair = counterfactuals(self.document(index), random.Random(index))
            return [examples_of(each, pretrained)[0] for each in pair]
        if (index, version, swapped, speakers) not in self._prepared:
            document = self.document(index)
            is_english = document.language in (None, "en")
            if swapped and is_english:
                document = swap_gender(document, random.Random(index), self.config.partial)
            if self.excerpted:
                rng, count = random.Random(index), len(document.sentences)
                first = rng.randrange(count)
                document = stretch(document, first, min(first + rng.randint(1, 3), count))
            if labels := self.config.non_speakers:
                document = _without_speakers(document, labels)
            if self.config.vary and is_english:
                rng = random.Random(f"{self.name} {index} {version}")
                document = varied(document, self.config.vary, rng)
            if not speakers:
                document = _without_speakers(document)
            examples = examples_of(document, pretrained, self.config.head_words)
            spoken = any(each.speaker for each in document.sentences)
            for variant in (speakers,) if spoken or not speakers else (True, False):
                self._prepared[index, version, swapped, variant] = examples
        return self._prepared[index, version, swapped, speakers]


def _without_speakers(document: Document, labels: Sequence[str] | None = None) -> Document:
    """Without the speakers that have these labels, or else without any."""
    sentences = tuple(
        each._replace(speaker=None) if labels is None or each.speaker in labels else each
        for each in document.sentences
    )
    return replace(document, sentences=sentences)


def open_sources(config: DataConfig, data: str, cache: str | None = None) -> list[Source]:
    """The training corpora: those that the config names, or else all that `data` holds."""
    available = [name for name, splits in find_corpora(data).items() if "train" in splits]
    if not available:
        raise TrainingError(f"{data} holds no corpus with a train split")
    names = config.corpora or available
    taught = [Path(text).stem for text in config.teacher_texts]
    taught += [TEMPLATES] * bool(config.templates) + [WINOGRANDE] * bool(config.winogrande)
    for name in (*names, *config.corpus):
        if name not in available and name not in taught:
            raise ConfigError(f"{data} has no train split of {name!r}; {suggest(name, available)}")
    sources = [
        _from_dataset(name, config, load_corpus(name, data, lenient=config.lenient)["train"])
        for name in names
    ]
    sources += [_from_teacher(Path(data, text), config, cache) for text in config.teacher_texts]
    sources += [_from_templates(config)] if config.templates else []
    sources += (
        [_from_winogrande(Path(data, config.winogrande), config)] if config.winogrande else []
    )
    sources += [source.excerpts() for source in sources if source.config.excerpts]
    sources += [
        source.counterfactuals(config.style) for source in sources if source.config.counterfactuals
    ]
    for source in sources:
        log.info("%s: %d documents, %d words", source.name, source.count, source.words)
    return sources


def dev_documents(
    config: DataConfig, data: str, sources: list[Source]
) -> dict[str, list[Document]]:
    """The dev split of each corpus in `data.dev`, or else of each training corpus that has one."""
    available = [name for name, splits in find_corpora(data).items() if "dev" in splits]
    names = [each.name for each in sources if each.name in available]
    documents = {}
    for name in names if config.dev is None else config.dev:
        if name not in available:
            raise ConfigError(f"{data} has no dev split of {name!r}; {suggest(name, available)}")
        split = load_corpus(name, data, lenient=config.lenient)["dev"]
        count = min(config.dev_documents or len(split), len(split))
        documents[name] = [to_document(split[index]) for index in range(count)]
    return documents


def _from_dataset(name: str, config: DataConfig, dataset: Any) -> Source:
    import pyarrow.compute as arrow

    settings = config.corpus.get(name, CorpusConfig())
    if settings.genres:
        dataset = _of_genres(name, dataset, settings.genres)
    table = dataset.with_format("arrow")[:]
    words = arrow.sum(arrow.list_value_length(arrow.struct_field(table["words"], "start"))).as_py()
    members = arrow.struct_field(table["mentions"], "entity").to_pylist()
    if not any(members):
        raise TrainingError(f"the train split of {name} has no mentions to learn from")
    entities = sum(len(set(each)) for each in members)
    repeated = sum(len({a for a, b in pairwise(each) if a == b}) for each in members)
    singletons = repeated < 0.9 * entities if settings.singletons is None else settings.singletons
    if size := settings.piece_words:
        cut = [piece for row in dataset for piece in pieces(to_document(row), size)]
        return Source(name, settings, cut.__getitem__, len(cut), words, singletons)
    return Source(
        name, settings, lambda index: to_document(dataset[index]), len(dataset), words, singletons
    )


def _of_genres(name: str, dataset: Any, wanted: Sequence[str]) -> Any:
    genres = list(dataset["genre"])
    known = sorted(filter(None, set(genres)))
    for genre in wanted:
        if genre not in known:
            advice = suggest(genre, known) if known else "it gives no genres"
            raise ConfigError(f"the train split of {name} has no genre {genre!r}; {advice}")
    if left := [genre for genre in known if genre not in wanted]:
        log.info("%s: leaving out %s", name, ", ".join(left))
    return dataset.select([i for i, genre in enumerate(genres) if genre in wanted])


def _from_templates(config: DataConfig) -> Source:
    from entcoref.training.templates import templated

    documents = list(map(templated, range(config.templates)))
    return _from_documents(TEMPLATES, config.corpus.get(TEMPLATES, CorpusConfig()), documents)


def _from_winogrande(path: Path, config: DataConfig) -> Source:
    settings = replace(config.corpus.get(WINOGRANDE, CorpusConfig()), partial=True)
    return _from_documents(WINOGRANDE, settings, read_winogrande(path))


def _from_teacher(path: Path, config: DataConfig, cache: str | None) -> Source:
    from entcoref.training.distillation import annotated

    if config.teacher is None:
        raise ConfigError("data.teacher_texts needs a data.teacher")
    settings = config.corpus.get(path.stem, CorpusConfig())
    documents = annotated(path, config.teacher, settings.teacher_words, cache)
    return _from_documents(path.stem, settings, documents)


def _from_documents(name: str, settings: CorpusConfig, documents: list[Document]) -> Source:
    words = sum(len(document.words) for document in documents)
    return Source(name, settings, documents.__getitem__, len(documents), words, True)
