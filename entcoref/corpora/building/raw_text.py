"""Text without annotation: for a teacher to label, and for the benchmarks."""

import json
import re
from collections.abc import Iterable

from entcoref.corpora.building.published import Converter, Files, Published, json_lines
from entcoref.errors import CorpusError
from entcoref.formats import parse

MEETINGS = 25
_NOISE = re.compile(r"\{\w+\}")  # such as {vocalsound}
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,?!])")


def news(source: Published) -> Files:
    """OneStopEnglish's articles at the advanced level, which have a paragraph a line."""
    articles = (map(str.strip, source.lines(path)) for path in source.matching("Adv-Txt/*.txt"))
    yield _file("news", ("\n\n".join(filter(None, lines)) for lines in articles))


def web(source: Published) -> Files:
    """The documents of all three splits of UD English EWT."""
    documents = (
        document
        for path in source.matching("en_ewt-ud-*.conllu")
        for document in parse(source.lines(path), "conllu", source.name(path))
    )
    yield _file("web", (each.text for each in sorted(documents, key=lambda each: each.id)))


def meetings(source: Published) -> Files:
    """QMSum's transcripts of AMI meetings, a labelled turn a line."""

    def transcript(turns: list[dict[str, str]]) -> str:
        said = ((each["speaker"], _NOISE.sub(" ", each["content"]).split()) for each in turns)
        lines = (f"{speaker}: {' '.join(words)}" for speaker, words in said if words)
        return _SPACE_BEFORE_MARK.sub("", "\n".join(lines))

    paths = source.matching("data/Product/train/*.json")[:MEETINGS]
    records = (json.loads(source.content(path)) for path in paths)
    yield _file("meetings", (transcript(each["meeting_transcripts"]) for each in records))


def book(name: str, heading: str, opening: str, ending: str) -> Converter:
    """Cuts a novel out of its e-book by its first and last words, which all editions share."""
    first, last = (r"\s+".join(map(re.escape, words.split())) for words in (opening, ending))

    def convert(source: Published) -> Files:
        path = source.one("*.txt")
        text = source.text(path).replace("\r\n", "\n")
        if not (novel := re.search(f"{first}.*{last}", text, re.DOTALL | re.IGNORECASE)):
            raise CorpusError(f"{source.name(path)}: does not run from {opening!r} to {ending!r}")
        yield f"books/{name}.txt", f"{heading}{novel[0]}\n"

    return convert


def _file(kind: str, texts: Iterable[str]) -> tuple[str, str]:
    records = ({"id": f"{kind}-{number}", "text": text} for number, text in enumerate(texts))
    return f"unlabelled/{kind}.jsonl", json_lines(records)
