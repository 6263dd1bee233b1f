"""Short cases, each wholly right or wrong. docs/data.md describes their file."""

import re
from typing import Any

from entcoref import Document, Resolver
from entcoref.text.segmenter import segment


def is_right(resolver: Resolver, case: dict[str, Any]) -> bool:
    """Whether the marked spans fall into entities just as their numbers do."""
    text, marked, turns = "", [], []
    for speaker, turn in case.get("turns") or [(None, case["text"])]:
        turns.append((len(text), speaker))
        parts = re.split(r"\[([^][]+)\](\d)", turn)
        for before, span, number in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            text += before + span
            marked.append((len(text) - len(span), len(text), number))
        text += parts[-1] + "\n\n"
    document = segment(Document(text, language="en"))
    sentences = tuple(
        each._replace(speaker=max(t for t in turns if t[0] <= document.words[each.first].start)[1])
        for each in document.sentences
    )
    found = resolver(Document(text, words=document.words, sentences=sentences))
    mentions = [(len(m.text), m.start, m.end, e.id) for e in found.entities for m in e.mentions]
    pairs = set()
    for start, end, number in marked:
        covering = [each for each in mentions if each[1] <= start and end <= each[2]]
        pairs.add((number, min(covering)[-1] if covering else -1 - start))
    return all(len({pair[side] for pair in pairs}) == len(pairs) for side in (0, 1))
