"""Measure what rewriting does for search: BM25 over the sentences of XQuAD's English articles.

python scripts/measure_retrieval.py --data data --model en --keep xquad.jsonl
python scripts/measure_retrieval.py --data data --response xquad.jsonl

An article's paragraphs are resolved as one text, without its title. Each question searches the
sentences of all the articles, and is answered by the one in which its answer begins.
"""

import argparse
import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import data_folder
import numpy as np
from measure_rewriting import running, stored

import entcoref
from entcoref import Document

THRESHOLDS = 0.9, 0.8, 0.7, 0.5, 0.0
K1, B = 0.9, 0.4  # BM25's parameters


class Article(NamedTuple):
    title: str
    text: str
    questions: list[tuple[str, int]]  # each with the offset of its answer


def read_articles(path: Path) -> list[Article]:
    """A file in SQuAD's layout."""
    articles = []
    for article in json.loads(path.read_text("utf-8-sig"))["data"]:
        text, questions = "", []
        for paragraph in article["paragraphs"]:
            text += "\n\n" * bool(text)
            for each in paragraph["qas"]:
                questions.append((each["question"], len(text) + each["answers"][0]["answer_start"]))
            text += paragraph["context"]
        articles.append(Article(article["title"].replace("_", " "), text, questions))
    return articles


def terms(text: str) -> list[str]:
    """In lower case, and without the *s* of a plural or a possessive."""
    return [word.removesuffix("s") for word in re.findall(r"\w+", text.lower()) if word != "s"]


def ranks(passages: Sequence[str], questions: Sequence[tuple[str, int]]) -> np.ndarray:
    """For each question, where BM25 puts the passage that answers it: last among its equals."""
    bags = [Counter(terms(each)) for each in passages]
    lengths = np.array([bag.total() for bag in bags])
    damping = K1 * (1 - B + B * lengths / lengths.mean())
    postings: dict[str, dict[int, int]] = {}
    for number, bag in enumerate(bags):
        for term, count in bag.items():
            postings.setdefault(term, {})[number] = count
    found = []
    for question, answer in questions:
        scores = np.zeros(len(passages))
        for posting in filter(None, map(postings.get, terms(question))):
            holders, counts = list(posting), np.array(list(posting.values()))
            rarity = np.log(1 + (len(passages) - len(posting) + 0.5) / (len(posting) + 0.5))
            scores[holders] += rarity * counts * (K1 + 1) / (counts + damping[holders])
        found.append((scores >= scores[answer]).sum())
    return np.array(found)


def sentence_spans(document: Document) -> list[tuple[int, int]]:
    words = document.words
    return [(words[each.first].start, words[each.stop - 1].end) for each in document.sentences]


def measure(articles: list[Article], documents: list[Document], mode: str) -> None:
    pairs = [(document, sentence_spans(document)) for document in documents]
    titles: list[str] = []
    questions = []
    for article, (_, spans) in zip(articles, pairs, strict=True):
        for question, offset in article.questions:
            sentence = bisect_right(spans, offset, key=lambda span: span[0]) - 1
            questions.append((question, len(titles) + sentence))
        titles += [article.title] * len(spans)
    raw = [document.text[start:end] for document, spans in pairs for start, end in spans]

    def hits(*columns: Sequence[str]) -> np.ndarray:
        return ranks([" ".join(row) for row in zip(*columns, strict=True)], questions) == 1

    def recall(*columns: Sequence[str]) -> str:
        return f"{100 * hits(*columns).mean():.1f}"

    print(f"{len(questions):,} questions, {len(raw):,} sentences\n")
    print("| Text | Changed | Won; lost | Recall at 1 | With the title | And `entities` |")
    print("|---|---|---|---|---|---|")
    print(f"| as written | | | {recall(raw)} | {recall(titles, raw)} | |")
    before = hits(raw)
    for threshold in THRESHOLDS:
        rows = (each.chunks(spans=spans, threshold=threshold, mode=mode) for each, spans in pairs)
        chunks = [chunk for row in rows for chunk in row]
        texts = [chunk.text for chunk in chunks]
        names = [" ".join(entity.name for entity in chunk.entities) for chunk in chunks]
        changed, after = np.mean(np.array(texts) != np.array(raw)), hits(texts)
        print(
            f"| `threshold={threshold}` | {changed:.0%} "
            f"| {(after & ~before).sum()}; {(before & ~after).sum()} "
            f"| {recall(texts)} | {recall(titles, texts)} | {recall(titles, texts, names)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="a folder as in docs/data.md")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--model", default="en", help="resolves the articles (default: en)")
    source.add_argument("--response", type=Path, metavar="FILE", help="what --keep wrote")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="write the model's output here")
    parser.add_argument("--rewrite", choices=("standalone", "pronouns"), default="standalone")
    arguments = parser.parse_args()
    resolve = stored([arguments.response]) if arguments.response else running(arguments.model)
    with data_folder.skipping("XQuAD"):
        articles = read_articles(data_folder.file(arguments.data, "retrieval/xquad.en.json"))
        documents = resolve([article.text for article in articles])
        if arguments.keep:
            entcoref.write(documents, arguments.keep, "json")
        measure(articles, documents, arguments.rewrite)


if __name__ == "__main__":
    main()
