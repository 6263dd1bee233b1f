"""Conversations whose questions people have rewritten, and how a rewriting is set beside theirs."""

import json
import re
from collections import Counter
from pathlib import Path

import data_folder

from entcoref.text.lexicon import word_set

PRONOUNS = word_set("he him his she her hers it its they them their theirs")
FUNCTION_WORDS = PRONOUNS | word_set(
    """a about an and are at by did do does for from had has have in is of on or s that the this to
    was were with"""
)

Turns = list[dict[str, str]]  # each has `speaker` and `text`, and a question also `rewrite`


def conversations(data: Path | None, name: str) -> list[Turns]:
    lines = data_folder.file(data, f"conversations/{name}.jsonl").read_text("utf-8-sig").split("\n")
    return [json.loads(line)["turns"] for line in lines if line.strip()]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def added(text: str, to: str = "") -> set[str]:
    """The content words of a text, in the singular, that another lacks."""
    content = {each.removesuffix("s") for each in words(text) if each not in FUNCTION_WORDS}
    return content - {each.removesuffix("s") for each in words(to)}


def is_alike(wanted: set[str], given: set[str]) -> bool:
    """Whether two sets of words have an F1 of a half or more."""
    return bool(wanted) and 4 * len(wanted & given) >= len(wanted) + len(given)


def verdict(question: str, theirs: str, ours: str, topic: str) -> Counter[str]:
    """Ours is judged where the person replaced a pronoun, and the topic where they only added."""
    wanted, given = added(theirs, question), added(ours, question)
    before, after = (sum(w in PRONOUNS for w in words(each)) for each in (question, theirs))
    if not wanted:
        return Counter()
    if after >= before:
        return Counter(elliptic=1, topic=is_alike(wanted, added(topic, question)))
    outcome = "right" if is_alike(wanted, given) else "wrong" if given else "left"
    return Counter(["pronoun", outcome])
