"""LitBank's quotations and their speakers (Sims and Bamman, 2020), put onto its documents.

They are published apart from the coreference. For each text, `NAME.txt` has a sentence a line, and
`NAME.ann` has two kinds of row, with tabs between the cells:

    QUOTE   Q1  first line  first word  last line  last word  text
    ATTRIB  Q1  Mr_Quill-4

A speaker's label is a description and a number. The number is often not that of the speaker's
chain in the coreference files, so the entity is found from the text: see `_entity_of`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple

from entcoref.corpora.sources import Source
from entcoref.document import Document, Entity, Mention, Quotation
from entcoref.errors import FormatError, warn
from entcoref.formats.decoding import decode
from entcoref.formats.source import quote
from entcoref.text.lexicon.pronouns import SPEAKER

CORPUS = "en_litbank"

_FOLDERS = ("quotations", "litbank"), ("quotations", "tsv")  # ours, and its repository's


class Attribution(NamedTuple):
    """A quotation's words, counted through the whole text, and the label of its speaker."""

    words: range
    text: str
    label: str | None


def quotation_files(source: Source) -> list[PurePosixPath]:
    """The `.ann` and `.txt` files in a folder of LitBank's quotations, at any depth."""
    inside = (path for path in source.paths if path.parts[-3:-1] in _FOLDERS)
    return sorted(path for path in inside if path.suffix in (".ann", ".txt"))


def with_published(documents: Iterable[Document], source: Source) -> Iterator[Document]:
    """LitBank's documents, each with the quotations that `source` holds for it."""
    files = {(_text_name(path.stem), path.suffix): path for path in quotation_files(source)}

    def lines(path: PurePosixPath) -> list[str]:
        with source.open(path) as file:
            return list(decode(file, f"{source.location}/{path}"))

    unknown = 0
    for document in documents:
        rows, text = (files.get((_text_name(document.id), end)) for end in (".ann", ".txt"))
        if rows and text:
            name = f"{source.location}/{rows}"
            attributions = parse_attributions(lines(rows), lines(text), name)
            document = with_quotations(document, attributions, name)
            unknown += sum(each.speaker is None for each in document.quotations)
        else:
            warn(f"{source.location}: {document.id} lacks the .ann or .txt file of its quotations")
        yield document
    if unknown:
        warn(f"{CORPUS}: quotations left without a speaker, whose chain cannot be told: {unknown}")


def parse_attributions(
    lines: Iterable[str], sentences: Iterable[str], name: str
) -> list[Attribution]:
    """The quotations in the `lines` of the `.ann` file `name`. `sentences` are its `.txt`'s."""
    starts = [0, *accumulate(len(each.split()) for each in sentences)]
    quotations, labels = {}, {}
    for number, line in enumerate(lines, 1):
        match [cell.strip() for cell in line.removeprefix("\ufeff").strip().split("\t")]:
            case [""]:
                pass
            case ["QUOTE", id, *place, text] if words := _words(place, starts):
                quotations[id] = words, text
            case ["ATTRIB", id, label]:
                labels[id] = label
            case _:
                raise FormatError(
                    f"{name}:{number}: expected QUOTE, an id, four positions within the .txt file "
                    "and the text, or ATTRIB, an id and a speaker, with tabs between them"
                )
    if unknown := sorted(labels.keys() - quotations.keys()):
        raise FormatError(f"{name}: {quote(unknown[0])} has a speaker, but no QUOTE row")
    return [Attribution(*each, labels.get(id)) for id, each in quotations.items()]


def with_quotations(document: Document, attributions: Sequence[Attribution], name: str) -> Document:
    """The document with these quotations. A speaker whose entity cannot be told is None."""
    spoken = defaultdict(list)
    for words, text, label in attributions:
        if [word.text for word in document.words[words.start : words.stop]] != text.split():
            warn(f"{name}: {document.id} has other words than {quote(text)} there; file skipped")
            return document
        spoken[label].append(words)
    speakers = {label: _entity_of(label, own, document) for label, own in spoken.items() if label}
    quotations = []
    for words, _, label in sorted(attributions, key=lambda each: each.words.start):
        start, end = document.words[words[0]].start, document.words[words[-1]].end
        speaker = speakers[label] if label else None
        quotations.append(Quotation(start, end, document.text[start:end], speaker))
    return replace(document, quotations=tuple(quotations))


def _text_name(id: str) -> str:
    """LitBank's own files end a text's name with `_brat`, and CorefUD's do not."""
    return id.removesuffix("_brat")


def _words(place: list[str], starts: list[int]) -> range | None:
    if len(place) != 4 or not all(map(str.isdecimal, place)):
        return None
    first_line, first, last_line, last = map(int, place)
    if not first_line <= last_line < len(starts) - 1:
        return None
    words = range(starts[first_line] + first, starts[last_line] + last + 1)
    return words if words.stop <= starts[last_line + 1] else None


def _entity_of(label: str, quotations: list[range], document: Document) -> Entity | None:
    """The entity that has the label's description as a mention.

    If none has, or several, it is the one that the most quotations point to, with an *I* inside
    them or a mention just after them, as in *said she*.
    """
    described = _letters(label.rpartition("-")[0])
    named = [
        entity
        for entity in document.entities
        if any(_letters(each.text) == described for each in entity.mentions)
    ]
    if len(named) == 1:
        return named[0]
    candidates = named or document.entities
    votes = Counter(
        number
        for words in quotations
        for number, entity in enumerate(candidates)
        if any(_points_to(mention, words, document) for mention in entity.mentions)
    )
    leaders = [number for number, count in votes.items() if count == max(votes.values())]
    return candidates[leaders[0]] if len(leaders) == 1 else None


def _points_to(mention: Mention, quotation: range, document: Document) -> bool:
    first = mention.words[0]
    if first in quotation:
        return mention.text.lower() in SPEAKER
    in_same_sentence = document.sentences[mention.sentence].first < quotation.stop
    return in_same_sentence and first - quotation.stop in (0, 1)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
