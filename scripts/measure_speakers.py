"""How often a model gives a quotation to the right speaker, on corpora that mark speakers.

python scripts/measure_speakers.py --data data [--model en] [--corpus en_litbank]

The model is given the corpus's words and mentions, and finds the chains, the quotations and their
speakers. A chain stands for the gold entity that it is paired with, as in CEAF. A quotation that
the model did not find is wrong.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from data_folder import HELP, Absent, documents, skipping
from scipy.optimize import linear_sum_assignment

import entcoref
from entcoref import Document


def outcomes(key: Document, response: Document) -> Iterator[tuple[bool, bool]]:
    """For each gold quotation with a speaker: whether it was found, and given to that speaker."""
    ours, theirs = ([{m.words for m in e.mentions} for e in d.entities] for d in (key, response))
    shared = np.array([[len(a & b) for b in theirs] for a in ours]).reshape(len(ours), len(theirs))
    paired = {
        key.entities[row].id: response.entities[column].id
        for row, column in zip(*linear_sum_assignment(shared, maximize=True), strict=True)
        if shared[row, column]
    }
    for gold in key.quotations:
        if gold.speaker:
            found = [
                each for each in response.quotations if each.start <= gold.start + 1 < each.end
            ]
            # Of a quotation and one inside it, the one whose length is nearer to the gold one's.
            best = min(found, key=lambda each: abs(len(each.text) - len(gold.text)), default=None)
            speaker = best and best.speaker
            yield bool(best), bool(speaker and speaker.id == paired.get(gold.speaker.id))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, help=HELP)
    parser.add_argument("--model", default="en")
    parser.add_argument("--corpus", default="en_litbank")
    arguments = parser.parse_args()
    with skipping(arguments.corpus):
        keys = documents(arguments.data, arguments.corpus)
        if not any(each.speaker for key in keys for each in key.quotations):
            raise Absent("its dev split has no quotation with a speaker; see docs/data.md")
        resolver = entcoref.load(arguments.model)
        style = arguments.corpus if arguments.corpus in resolver.styles else None
        unquoted = (replace(key, quotations=()) for key in keys)
        responses = resolver.pipe(unquoted, gold_mentions=True, style=style)
        rows = [row for pair in zip(keys, responses, strict=True) for row in outcomes(*pair)]
        found, right = 100 * np.mean(rows, axis=0)
        print(
            f"{arguments.model}: {arguments.corpus} dev, {len(rows)} quotations: "
            f"found {found:.1f}, speaker {right:.1f}"
        )


if __name__ == "__main__":
    main()
