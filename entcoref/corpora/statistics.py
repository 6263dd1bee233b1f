"""Counting what a split holds."""

from collections import Counter
from collections.abc import Iterable

from entcoref.document import Document

COUNTS = ("documents", "sentences", "words", "mentions", "zeros", "entities", "singletons")


def count(documents: Iterable[Document]) -> dict[str, int]:
    """An empty node is no word, and a zero is a mention whose head is an empty node."""
    totals: Counter[str] = Counter()
    for document in documents:
        mentions = [mention for entity in document.entities for mention in entity.mentions]
        heads = [mention.head for mention in mentions if mention.head is not None]
        totals.update(
            documents=1,
            sentences=len(document.sentences),
            words=sum(not word.empty for word in document.words),
            mentions=len(mentions),
            zeros=sum(document.words[head].empty for head in heads),
            entities=len(document.entities),
            singletons=len(document.entities) - len(document.chains),
        )
    return {name: totals[name] for name in COUNTS}
