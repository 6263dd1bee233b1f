"""Many conversations take turns through one resolver, each kept as bytes between its turns.

python scripts/benchmark_conversations.py --data data

The turns are sentences of the spoken documents of GUM's training set, in their order.
"""

import argparse
import time
import warnings
from itertools import groupby
from pathlib import Path

import numpy as np
from data_folder import HELP, documents, skipping

import entcoref
from entcoref import Document

SENTENCES = 3  # the most in a turn


def turns_of(document: Document) -> list[tuple[str, str | None]]:
    turns, words = [], document.words
    for speaker, run in groupby(document.sentences, lambda sentence: sentence.speaker):
        sentences = list(run)
        for first in range(0, len(sentences), SENTENCES):
            some = sentences[first : first + SENTENCES]
            text = document.text[words[some[0].first].start : words[some[-1].stop - 1].end]
            turns.append((text, speaker))
    return turns


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, help=HELP)
    parser.add_argument("--model", default="en")
    parser.add_argument("--conversations", type=int, default=1000)
    parser.add_argument("--turns", type=int, default=20)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", entcoref.EntcorefWarning)
    with skipping("the benchmark"):
        spoken = [
            d for d in documents(arguments.data, "en_gum", "train") if d.genre == "conversation"
        ]
        run(arguments, [turn for document in spoken for turn in turns_of(document)])


def run(arguments: argparse.Namespace, turns: list[tuple[str, str | None]]) -> None:
    resolver, began = entcoref.load(arguments.model), time.perf_counter()
    resolver.warm_up()
    print(f"warm_up: {time.perf_counter() - began:.1f} s")
    starts = np.linspace(0, len(turns) - arguments.turns, arguments.conversations).astype(int)
    states: list[bytes | None] = [None] * len(starts)
    seconds, words = [], []
    for number in range(arguments.turns):
        for which, start in enumerate(starts):
            text, speaker = turns[start + number]
            began = time.perf_counter()
            chat = resolver.stream(resume=states[which])
            chat.turn(text, speaker).resolved_text()
            states[which] = chat.dumps()
            seconds.append(time.perf_counter() - began)
            words.append(len(text.split()))
    median, slow = 1000 * np.percentile(seconds, [50, 99])
    sizes = [len(state or b"") / 1000 for state in states]
    print(
        f"{len(seconds)} turns, of {np.mean(words):.0f} words on average and {max(words)} at most"
    )
    print(
        f"a turn, with resuming and dumping: median {median:.0f} ms, 99th percentile {slow:.0f} ms"
    )
    print(f"a state at the end: median {np.median(sizes):.0f} kB, largest {max(sizes):.0f} kB")


if __name__ == "__main__":
    main()
