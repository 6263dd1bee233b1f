"""Print a text's items in the order of the scan, each with its cues and the decision on it.

python scripts/trace_scan.py [--model en] TEXT
"""

import argparse
from collections.abc import Iterator

import entcoref
from entcoref import Document
from entcoref.cues.items import Item, Sort
from entcoref.inference.engine import Engine
from entcoref.inference.follower import Follower
from entcoref.training.discourse.describing import describe

SHOWN = "tag", "called", "subject", "goes_on", "after_call", "introduces", "label"


def rows(engine: Engine, text: str) -> Iterator[list[str]]:
    follower, state = Follower(engine.model), engine.initial_state(1, follows=True)
    for tokens, found, first_word, follower.language in describe(engine, Document(text)):
        follower.context.waiting = tokens
        prepared = follower.prepare(found, first_word, len(tokens))
        state, (decision,) = engine.follow(state, [prepared])
        spans = zip(
            prepared.found.first - first_word, prepared.found.last - first_word, strict=True
        )
        words = [text[tokens[first].start : tokens[last].end] for first, last in spans]
        names = [_name(item, words) for item in prepared.laid.items]
        for item, name, entity, score in zip(
            prepared.laid.items, names, decision.entity, decision.score, strict=True
        ):
            cues = [mark for mark in SHOWN if mark in item.marks]
            cues += [f"{pointer} is {names[at]}" for pointer, at in item.pointers.items()]
            yield [name, Sort(item.sort).name.lower(), ", ".join(cues), str(entity), f"{score:.2f}"]


def _name(item: Item, words: list[str]) -> str:
    if item.is_query:
        return "who speaks?" if item.sets_speaker else "to whom?"
    return f"*{words[item.mention]}*"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("text")
    parser.add_argument("--model", default="en")
    arguments = parser.parse_args()
    print("| Item | Sort | Cues | Entity | Score |\n|---|---|---|---|---|")
    for row in rows(entcoref.load(arguments.model, discourse=True)._engine, arguments.text):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
