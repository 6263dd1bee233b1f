"""The corpora that are published as a word a row, as CoNLL-2012 files of one split each."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from entcoref.corpora.building.published import Files, Published, chosen
from entcoref.document import Document
from entcoref.errors import CorpusError
from entcoref.formats import parse, write

_LONG_TALES = {"Aladdin": r"all?add?in", "Alibaba": r"ali.?baba", "alice": r"(?<![a-z])alice"}


def litbank(source: Published) -> Files:
    """The training texts, and the quotations of those and of the dev texts."""
    numbers = chosen("en_litbank")
    texts = sorted(source.one(f"coref/conll/{each}_*.conll") for each in numbers["train"])
    joined = "".join(source.text(path).rstrip("\n") + "\n" for path in texts)
    yield "conll2012/en_litbank-train.conll", joined
    for number in numbers["train"] + numbers["dev"]:
        for ending in "ann", "txt":
            path = source.one(f"quotations/tsv/{number}_*.{ending}")
            yield f"quotations/litbank/{path.name}", source.content(path)


def mail(source: Published) -> Files:
    """Every fourth thread is a dev document."""
    paths = source.matching("data/LREC/train/*.conll")
    threads = ["".join(mail_thread(path.stem, source.lines(path))) for path in paths]
    yield "conll2012/en_mail-dev.conll", "".join(threads[::4])
    yield "conll2012/en_mail-train.conll", "".join(t for n, t in enumerate(threads) if n % 4)


def mail_thread(id: str, lines: Iterable[str]) -> Iterator[str]:
    """A published row has a word, its speaker, an entity's type and the coreference brackets."""
    yield f"#begin document ({id}); part 000\n"
    position = 0
    for line in map(str.strip, [*lines, ""]):
        if line and not line.startswith(("#begin document", "#end document")):
            word, speaker, _, brackets = line.split("\t")
            yield f"{id}\t0\t{position}\t{word}\t-\t-\t-\t-\t-\t{speaker}\t-\t{brackets}\n"
            position += 1
        elif position:
            yield "\n"
            position = 0
    yield "#end document\n"


def drama(source: Published) -> Files:
    """An act a document. Its speakers are labels in the text, and no column has them."""
    for split, acts in chosen("de_drama").items():
        documents = []
        for act in acts:
            (document,) = _read(source, source.one(f"conll/part/{act}.part.*CoNLL2012.conll"))
            unspoken = tuple(each._replace(speaker=None) for each in document.sentences)
            documents.append(replace(document, id=act, sentences=unspoken))
        yield f"conll2012/de_drama-{split}.conll", _written(documents)


def korean_novels(source: Published) -> Files:
    """Split by a story's number, which begins the name of its files."""
    passages: dict[str, list[Document]] = {}
    for path in source.matching("data/conll/reader_separate/*conll"):
        number = re.findall(r"\d+", path.name)[0].lstrip("0")
        passages.setdefault(number, []).extend(_read(source, path))
    for split, numbers in chosen("ko_novel").items():
        documents = (
            replace(document, id=f"koconovel_{number}_{count}")
            for number in numbers
            for count, document in enumerate(passages[number])
        )
        yield f"conll2012/ko_novel-{split}.conll", _written(documents)


def fantasy(source: Published) -> Files:
    """FantasyCoref's three long texts, and those of Grimm's tales whose numbers we chose."""
    documents = [
        document
        for path in source.matching("*")
        if re.match(rb"(?:\xef\xbb\xbf)?\s*#\s*begin document", source.content(path))
        for document in _read(source, path)
    ]

    def tale(pattern: str) -> Document:
        found = [each for each in documents if re.search(pattern, each.id, re.IGNORECASE)]
        if len({each.text for each in found}) != 1:
            raise CorpusError(f"FantasyCoref: {len(found)} documents' ids match {pattern}")
        return found[0]

    long = (replace(tale(pattern), id=name) for name, pattern in _LONG_TALES.items())
    yield "conll2012/en_fantasy-long-dev.conll", _written(long)
    grimm = (tale(rf"(?<!\d){number}_") for number in chosen("en_grimm")["train"])
    yield "conll2012/en_grimm-train.conll", _written(grimm)


def _read(source: Published, path: PurePosixPath) -> Iterator[Document]:
    """A bracket without a partner is left out, with a warning, so that training is not stopped."""
    documents = parse(source.lines(path), "conll2012", source.name(path), lenient=True)
    return (replace(each, source=None) for each in documents)


def _written(documents: Iterable[Document]) -> str:
    write(documents, stream := io.StringIO(), "conll2012")
    return stream.getvalue()
