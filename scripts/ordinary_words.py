"""Writes entcoref/text/lexicon/ordinary.txt: English words that are seldom anybody's name.

    python scripts/ordinary_words.py --data data

They are counted in the raw texts that the models may be trained on.
"""

import argparse
import re
import textwrap
from collections import Counter
from pathlib import Path

import entcoref
from entcoref.text.lexicon.ordinary import FILE, SHORTEST, stems

SOURCES = "unlabelled/*.jsonl", "json/en_*-train.jsonl", "novels/more/*.txt"
LEAST, LEAD = 2, 3  # uses in lower case; times as many as with a capital
_INSIDE_A_SENTENCE = re.compile(r"(?<=[a-z,;][ \n])[A-Za-z][a-z]+(?![\w'’-])")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data, counts = parser.parse_args().data, Counter[str]()
    for path in sorted(path for source in SOURCES for path in data.glob(source)):
        for document in entcoref.read(path):
            counts.update(_INSIDE_A_SENTENCE.findall(document.text))
    words = {
        word
        for word, count in counts.items()
        if word.islower()
        and len(word) >= SHORTEST
        and count >= max(LEAST, LEAD * counts[word.title()])
    }
    kept: set[str] = set()
    for word in sorted(words, key=len):
        if kept.isdisjoint(stems(word)):
            kept.add(word)
    Path(str(FILE)).write_text(textwrap.fill(" ".join(sorted(kept)), 100) + "\n")
    print(f"{len(kept):,} words")


if __name__ == "__main__":
    main()
