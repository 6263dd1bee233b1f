"""Compare our words, sentences and English grammar rules with CorefUD files, and time them.

python scripts/measure_text.py [FILE... | --data data] [--time BOOK.txt]
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import data_folder

import entcoref
from entcoref import Document
from entcoref.rewriting import english
from entcoref.text.lexicon.pronouns import spelling
from entcoref.text.segmenter import segment

CORPORA = "en_gum", "en_litbank", "es_ancora", "fr_democrat", "ko_ecmt", "ru_rucor"
CORPORA += "no_narc", "nl_openboek", "de_potsdam", "de_drama"
STOP = re.compile(r"[.!?…][\s\"'»«”“’)]*$")


def units(document: Document) -> tuple[Counter, Counter]:
    """A document's words and sentences, as spans."""
    words = Counter((word.start, word.end) for word in document.words if not word.empty)
    sentences = Counter(
        (document.words[sentence.first].start, document.words[sentence.stop - 1].end)
        for sentence in document.sentences
    )
    return words, sentences


def f1_scores(documents: list[Document], language: str | None) -> list[float]:
    """Word and sentence F1. A unit is right if it starts and ends where the corpus's does."""
    right, total = [0, 0], [0, 0]
    for document in documents:
        ours = segment(Document(document.text, language=language))
        for level, (key, response) in enumerate(zip(units(document), units(ours), strict=True)):
            right[level] += (key & response).total()
            total[level] += key.total() + response.total()
    return [200 * hits / count for hits, count in zip(right, total, strict=True)]


def stops_f1(documents: list[Document], language: str) -> float:
    """F1 for the ends of sentences at a full stop or the like, where a reader sees one.

    Corpora also end them at a colon or a semicolon, or after a heading whose line end is lost.
    """
    right = total = 0
    for document in documents:
        key, response = (
            {end for _, end in units(each)[1] if STOP.search(document.text, max(end - 6, 0), end)}
            for each in (document, segment(Document(document.text, language=language)))
        )
        right, total = right + len(key & response), total + len(key) + len(response)
    return 200 * right / total


def judge_grammar(document: Document) -> Iterator[tuple[str, bool]]:
    """Whether each *her*, and each *'s* and *'d* after a pronoun, is read as its tags have it."""
    words = [word for word in document.words if not word.empty]
    spellings = [spelling(word.text) for word in words]
    lemmas = {"is": "be", "has": "have", "had": "have", "would": "would"}
    for at, word in enumerate(words):
        before, text, after = spellings[at - 1], spellings[at], spellings[at + 1 : at + 7]
        if text == "her":
            yield text, english.her_is_possessive(before, after) == ("Poss" in word.syntax.feats)
        elif text in ("'s", "'d") and before in ("he", "she", "it", "they"):
            yield text, lemmas[english.full_verb(text, after)] == word.syntax.lemma


def corpora(files: list[Path], data: Path | None) -> Iterator[tuple[str, list[Document]]]:
    """The files, or else the dev splits of CORPORA."""
    for path in files:
        yield path.stem, list(entcoref.read(path))
    for name in () if files else CORPORA:
        with data_folder.skipping(name):
            yield name, data_folder.documents(data, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="named as in CorefUD: fr_...conllu")
    parser.add_argument("--data", type=Path, help=data_folder.HELP)
    parser.add_argument("--time", type=Path, metavar="BOOK", help="an English text to time")
    arguments = parser.parse_args()
    print("| File | Words | Sentences | Ends at a stop | Words, guessed | Sentences, guessed |")
    print("|---|---|---|---|---|---|")
    verdicts = Counter()
    only_timing = arguments.time and not (arguments.files or arguments.data)
    for name, documents in () if only_timing else corpora(arguments.files, arguments.data):
        language = name.split("_")[0]
        scores = [*f1_scores(documents, language), stops_f1(documents, language)]
        scores += f1_scores(documents, None)
        print(f"| {name} |", " | ".join(f"{score:.1f}" for score in scores), "|")
        if name.startswith("en_"):
            verdicts.update(verdict for each in documents for verdict in judge_grammar(each))
    for text in sorted({text for text, _ in verdicts}):
        right, wrong = verdicts[text, True], verdicts[text, False]
        print(f"{text}: {right} of {right + wrong} right")
    if arguments.time:
        text = arguments.time.read_text(encoding="utf-8")
        for language in ("en", None):
            began = time.process_time()
            count = len(segment(Document(text, language=language)).words)
            print(
                f"language={language}: {count / (time.process_time() - began):,.0f} words a second"
            )


if __name__ == "__main__":
    main()
