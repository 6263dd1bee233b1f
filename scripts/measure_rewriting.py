"""Measure how many of rewriting's names are right, and how many pronouns get one.

python scripts/measure_rewriting.py --data data --model en
python scripts/measure_rewriting.py --data data --response gum.jsonl --response cases.jsonl
python scripts/measure_rewriting.py --data data --questions cast-dev canard-dev

The key is GUM's dev split. A replacement is right if the key's chain for the replaced mention
holds the mention that the words came from, or one with the same words. A response is
`entcoref resolve`'s output for the same texts, which it is matched to by their text.
With --questions, conversations are measured instead, against people's own rewritings.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import data_folder
import questions

import entcoref
from entcoref import Document, Entity, Mention
from entcoref.names.naming import kind_of
from entcoref.rewriting.edit import THRESHOLD, Edit

THIRD_PERSON = re.compile(r"(?i)he|him|his|she|hers?|its?|they|them|theirs?")
THRESHOLDS = 0.0, 0.5, 0.7, 0.8, 0.9
BINS = 0, 0.5, 0.7, 0.8, 0.9, 0.95, 1

Resolve = Callable[[Sequence[str]], list[Document]]


class Key:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._by_head: dict[int, list[tuple[Mention, Entity]]] = {}
        self._by_end: dict[int, list[tuple[Mention, Entity]]] = {}  # those without a head
        for entity in document.entities:
            for mention in entity.mentions:
                self._by_head.setdefault(_head(mention, document), []).append((mention, entity))
                if mention.head is None:
                    self._by_end.setdefault(mention.end, []).append((mention, entity))

    def pronouns(self) -> set[int]:
        """The offsets of third-person pronouns with a name or a noun earlier in their chain."""
        found = set()
        for entity in self.document.entities:
            noun = next((m for m in entity.mentions if kind_of(m) in ("name", "nominal")), None)
            later = (m for m in entity.mentions if noun and m.start > noun.start)
            found.update(m.start for m in later if THIRD_PERSON.fullmatch(m.text))
        return found

    def entity(self, mention: Mention, response: Document) -> Entity | None:
        """Of the key's mentions with the same head, the one with the nearest span decides."""

        def misfit(pair: tuple[Mention, Entity]) -> int:
            return abs(pair[0].start - mention.start) + abs(pair[0].end - mention.end)

        same = self._by_head.get(_head(mention, response))
        if self._by_end and mention.head is not None:  # a flat phrase ends in its head
            ends = {mention.end, response.words[mention.head].end}
            same = [pair for end in sorted(ends) for pair in self._by_end.get(end, ())]
        return min(same, key=misfit)[1] if same else None

    def is_right(self, edit: Edit, response: Document) -> bool:
        assert edit._mention
        return self.fits(edit._mention, edit._sources, edit.replacement, response)

    def fits(
        self, mention: Mention, sources: Sequence[Mention], text: str, response: Document
    ) -> bool:
        """Whether `text`, which has the words of `sources`, can stand for the mention."""
        if not (entity := self.entity(mention, response)):
            return False
        found = [self.entity(each, response) for each in sources]
        if len(found) > 1:  # *Tom and Ann*, put together from two entities
            return {*map(id, found)} == {*map(id, entity.members)}
        spellings = {_words(each.text) for each in entity.mentions}
        return any(each is entity for each in found) or _words(text) in spellings


def _head(mention: Mention, document: Document) -> int:
    return mention.start if mention.head is None else document.words[mention.head].start


def _words(text: str) -> tuple[str, ...]:
    words = re.findall(r"\w+", re.sub(r"['’]s?$", "", text.lower()))
    return tuple(word for word in words if word not in ("a", "an", "the"))


def count(key: Key, response: Document, threshold: float, mode: str) -> Counter[str]:
    wanted, counts = key.pronouns(), Counter[str]()
    counts["pronouns"] = len(wanted)
    for edit in response.edits(threshold, mode=mode):
        assert edit._mention
        kind = "pronoun" if THIRD_PERSON.fullmatch(edit._mention.text) else "other"
        counts[kind] += 1
        counts[f"{kind} right"] += key.is_right(edit, response)
        counts["covered"] += edit._mention.start in wanted
    return counts


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}, {part / whole:.1%}" if whole else "none"


def measure_gum(data: Path | None, resolve: Resolve, show: bool) -> None:
    keys = [Key(each) for each in data_folder.documents(data, "en_gum")]
    pairs = list(zip(keys, resolve([key.document.text for key in keys]), strict=True))

    def total(threshold: float, mode: str) -> Counter[str]:
        return sum((count(*pair, threshold, mode) for pair in pairs), Counter[str]())

    print("| Threshold | Replacements that are right | Pronouns that are replaced |\n|---|---|---|")
    for threshold in THRESHOLDS:
        n = total(threshold, "pronouns")
        right, covered = share(n["pronoun right"], n["pronoun"]), share(n["covered"], n["pronouns"])
        print(f"| {threshold} | {right} | {covered} |")
    print("\n| Score | Replacements | Their mean score | Right |\n|---|---|---|---|")
    judged = [(e.score, key.is_right(e, each)) for key, each in pairs for e in each.edits(0)]
    for low, high in pairwise(BINS):
        if inside := [pair for pair in judged if low <= min(pair[0], 0.9999) < high]:
            score, right = map(fmean, zip(*inside, strict=True))
            print(f"| {low} to {high} | {len(inside)} | {score:.1%} | {right:.1%} |")
    n = total(THRESHOLD, "standalone")
    print(
        f"\nstandalone, right of third-person pronouns: {share(n['pronoun right'], n['pronoun'])}"
    )
    print(f"standalone, right of its other replacements: {share(n['other right'], n['other'])}")
    for key, response in pairs if show else ():
        for edit in response.edits(THRESHOLD):
            if not key.is_right(edit, response):
                text, start, end = response.text, edit.start, edit.end
                marked = (
                    f"{text[max(start - 120, 0) : start]}[{text[start:end]}]{text[end : end + 30]}"
                )
                print(f"{edit.score:.2f} {edit.replacement!r} in {marked!r}")


def measure_cases(data: Path | None, resolve: Resolve, show: bool) -> None:
    lines = data_folder.file(data, "cases/rewriting.jsonl").read_text("utf-8-sig").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    results = [each.resolved_text(THRESHOLD) for each in resolve([case["text"] for case in cases])]
    wrong = [
        text for text, case in zip(results, cases, strict=True) if text not in case["accepted"]
    ]
    print(f"short texts with an accepted result: {len(cases) - len(wrong)} of {len(cases)}")
    for text in wrong if show else ():
        print(repr(text))


def measure_questions(data: Path | None, name: str, model: str, show: bool) -> None:
    conversations, n = questions.conversations(data, name), Counter[str]()
    resolver = entcoref.load(model)
    for turns in conversations:
        chat = resolver.stream()
        for each in turns:
            turn = chat.turn(each["text"], each["speaker"])
            if "rewrite" in each:
                ours, topic = turn.resolved_text(), (turn.topic and turn.topic.name) or ""
                n += (found := questions.verdict(turn.text, each["rewrite"], ours, topic))
                if show and (found["wrong"] or found["left"]):
                    print(f"{ours!r}, not {each['rewrite']!r}")
    for outcome in "right", "wrong", "left":
        print(f"{name}, {outcome}: {share(n[outcome], n['pronoun'])}")
    print(f"{name}, topic: {share(n['topic'], n['elliptic'])}")


def stored(paths: Sequence[Path]) -> Resolve:
    def resolve(texts: Sequence[str]) -> list[Document]:
        found = {each.text: each for path in paths for each in entcoref.read(path)}
        if missing := sum(text not in found for text in texts):
            raise data_folder.Absent(f"--response lacks {missing} of its {len(texts)} texts")
        return [found[text] for text in texts]

    return resolve


def running(model: str) -> Resolve:
    load = cache(lambda: entcoref.load(model))
    return lambda texts: list(load().pipe(texts))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, help=data_folder.HELP)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--model", default="en", help="resolves the raw texts (default: en)")
    source.add_argument(
        "--response",
        type=Path,
        action="append",
        metavar="FILE",
        help="stored output; may be repeated",
    )
    parser.add_argument("--show", action="store_true", help="also print what is wrong")
    parser.add_argument("--questions", nargs="+", metavar="NAME", help="files of conversations/")
    arguments = parser.parse_args()
    if arguments.questions:
        for name in arguments.questions:
            with data_folder.skipping(name):
                measure_questions(arguments.data, name, arguments.model, arguments.show)
        return
    resolve = stored(arguments.response) if arguments.response else running(arguments.model)
    for part, measure in ("GUM", measure_gum), ("the short texts", measure_cases):
        with data_folder.skipping(part):
            measure(arguments.data, resolve, arguments.show)


if __name__ == "__main__":
    main()
