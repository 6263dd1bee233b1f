"""How many of the *I*s in mail are in their writer's chain, from raw text with no speakers given.

    python scripts/measure_mail.py --data data

An *I* is right if most of the names and addresses in its chain are those of its gold chain.
The corpus has lost its line ends, so it is read once with a sentence a line and once as one line.
"""

import argparse
from collections import Counter
from pathlib import Path

from data_folder import HELP, file

import entcoref
from entcoref import Document
from entcoref.text.lexicon.pronouns import PRONOUNS


def as_lines(key: Document) -> str:
    text = list(key.text)
    for sentence in key.sentences[1:]:
        text[key.words[sentence.first].start - 1] = "\n"
    return "".join(text)


def outcomes(key: Document, response: Document) -> Counter[str]:
    """A gold chain that names nobody gives no writer to find, and is not counted."""
    nouns = [
        (mention, entity.id)
        for entity in key.entities
        for mention in entity.mentions
        if mention.text.lower() not in PRONOUNS
    ]
    chains = {m.start: e for e in response.entities for m in e.mentions if m.text == "I"}
    counts = Counter[str]()
    for entity in key.entities:
        is_named = any(id == entity.id for _, id in nouns)
        for start in {each.start for each in entity.mentions if each.text == "I" and is_named}:
            votes = Counter(
                any(id == entity.id for _, id in touched)
                for each in (chains[start].mentions if start in chains else ())
                if (
                    touched := [n for n in nouns if n[0].start < each.end and each.start < n[0].end]
                )
            )
            counts["right" if votes[True] > votes[False] else "wrong" if votes else "unnamed"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help=HELP)
    parser.add_argument("--model", default="en")
    parser.add_argument("--split", default="dev", choices=("train", "dev"))
    arguments = parser.parse_args()
    path = file(arguments.data, f"conll2012/en_mail-{arguments.split}.conll")
    keys, resolver = list(entcoref.read(path, lenient=True)), entcoref.load(arguments.model)
    for name, texts in ("In lines", map(as_lines, keys)), ("As one line", (k.text for k in keys)):
        counts = sum(map(outcomes, keys, resolver.pipe(texts)), Counter())
        shares = (f"{100 * counts[each] / counts.total():.1f}% {each}" for each in sorted(counts))
        print(f"{name}: of {counts.total()}, {', '.join(shares)}")


if __name__ == "__main__":
    main()
