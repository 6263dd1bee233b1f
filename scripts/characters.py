"""How often a word of a novel is in the right character's chain. docs/data.md describes the key."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from entcoref import Document
from entcoref.lexicon.pronouns import HE, SHE

_FIRST_PERSON = re.compile(r"(?<![^\W_])(?:I|[Mm](?:e|y|ine|yself))(?![^\W_])")
_AFTER_TITLE = re.compile(r"\b(?:Mrs?\.?|Miss|Lady|Sir|Lord|Dr\.?)\s+\Z")
_KINDS = dict.fromkeys(("you", "your", "yours", "yourself"), "you") | dict.fromkeys(
    HE + SHE, "he/she"
)
NOBODY = -1


def scores(key: dict[str, Any], novel: Document) -> dict[str, float]:
    """Shares for names, I, you and he/she, their mean, and the share of right speakers."""
    places = [(kind, at, who) for kind, at, who in _places(key, novel.text) if at < len(novel.text)]
    chain, speaker = np.full((2, len(novel.text)), NOBODY)
    mentions = [(m, entity.id) for entity in novel.entities for m in entity.mentions]
    for mention, id in sorted(mentions, key=lambda pair: -len(pair[0].text)):  # the shortest wins
        chain[mention.start : mention.end] = id
    for quotation in reversed(novel.quotations):  # the outer one wins
        speaker[quotation.start : quotation.end] = (
            quotation.speaker.id if quotation.speaker else NOBODY
        )

    names = Counter((who, chain[at]) for kind, at, who in places if kind == "names")
    own: dict[str, int] = {}
    for (who, id), _ in names.most_common():
        if id != NOBODY and id not in own.values():
            own.setdefault(who, id)
    asked = {each["name"] for each in key["characters"] if each["rank"] != "minor"}
    asked &= {who for who, _ in names}
    right = defaultdict(list)
    for kind, at, who in places:
        if who in asked:
            right[kind].append((speaker if kind == "speaker" else chain)[at] == own.get(who))
    shares = {kind: float(np.mean(right[kind])) for kind in ("names", "I", "you", "he/she")}
    return shares | {"mean": sum(shares.values()) / 4, "speaker": float(np.mean(right["speaker"]))}


def _places(key: dict[str, Any], text: str) -> Iterator[tuple[str, int, str]]:
    bearers = defaultdict(set)
    for character in key["characters"]:
        for alias in character["aliases"]:
            bearers[tuple(alias.split())].add(character["name"])
    longest_first = sorted(bearers, key=lambda words: -len(" ".join(words)))
    aliases = "|".join(r"\s+".join(map(re.escape, words)) for words in longest_first)
    for found in re.finditer(rf"(?<![^\W_])(?:{aliases})(?![^\W_]|\s[A-Z][a-z])", text):
        words = tuple(found[0].split())
        is_part = _AFTER_TITLE.search(text[max(found.start() - 9, 0) : found.start()])
        if len(bearers[words]) == 1 and not is_part and not found[0].startswith(("The ", "My ")):
            yield "names", found.end() - 1, min(bearers[words])
    for quotation in key["quotations"]:
        yield "speaker", quotation["spans"][0][0] + 1, quotation["speaker"]
        for start, end in quotation["spans"]:
            for found in _FIRST_PERSON.finditer(text, start, end):
                yield "I", found.start(), quotation["speaker"]
    for start, end, characters in key["mentions"]:
        if len(characters) == 1 and (kind := _KINDS.get(text[start:end].lower())):
            yield kind, start, characters[0]
