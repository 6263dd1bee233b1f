"""A document as CoNLL-2012 and e2e see it: overt words, and unbroken spans of them."""

from itertools import accumulate
from typing import NamedTuple

from entcoref.document import Document
from entcoref.formats.conllu.reader import ConlluSource
from entcoref.formats.losses import Losses, Placed, has_gap, placed_mentions, without_repeats


class Flat(NamedTuple):
    sentences: list[list[str]]
    speakers: list[str | None]
    mentions: list[Placed]


def flatten(document: Document, losses: Losses) -> Flat:
    words = document.words
    sentences, speakers = [], []
    for sentence in document.sentences:
        if row := [word.text for word in words[sentence.first : sentence.stop] if not word.empty]:
            sentences.append(row)
            speakers.append(sentence.speaker)
    position = list(accumulate((not word.empty for word in words), initial=0))
    mentions = []
    for each in placed_mentions(document.entities):
        overt = tuple(position[index] for index in each.words if not words[index].empty)
        if not overt:
            losses.add("zero mention(s)")
        elif has_gap(overt):
            losses.add("discontinuous mention(s)")
        else:
            mentions.append(each._replace(words=overt))
    mentions = without_repeats(mentions, losses)
    if isinstance(document.source, ConlluSource) and document.source.is_unchanged_in(document):
        losses.add("head(s)", sum(each.mention.head is not None for each in mentions))
        losses.add("entity type(s)", sum(bool(entity.type) for entity in document.entities))
        losses.add_links(document)
    losses.add_relations(document)
    return Flat(sentences, speakers, mentions)
