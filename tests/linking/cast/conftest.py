import re

import pytest

from entcoref import Document, Entity, Quotation
from entcoref.formats.alignment import Locator, fit_words

_MARK = re.compile(r"\[(\w+) |\]|<(\w*)>(\w*) |/>")


@pytest.fixture(scope="session")
def story():
    """`[ann She]` is a mention, and `<ann>tom "Hi"/>` Ann's speech to Tom. `both` is a plural."""

    def make(marked, id="story", links=None):
        text, at, opened, mentions, speeches = "", 0, [], {}, []
        for mark in _MARK.finditer(marked):
            text, at = text + marked[at : mark.start()], mark.end()
            if mark[0] not in ("]", "/>"):
                opened.append((mark, len(text)))
                continue
            opening, start = opened.pop()
            if opening[1]:
                mentions.setdefault(opening[1], []).append((start, len(text)))
            else:
                speeches.append((start, len(text), opening[2], opening[3]))
        text += marked[at:]
        document = fit_words(Document(text, id), [s for each in mentions.values() for s in each])
        locator, entities = Locator(document), {}
        for label, spans in mentions.items():
            number = "plural" if label == "both" else "singular"
            found = tuple(document.mention(locator.words(*s), number=number) for s in spans)
            type = "place" if label == "town" else "person"
            entities[label] = Entity(len(entities), found, type, (links or {}).get(label))
        quotations = tuple(
            Quotation(start, end, text[start:end], entities.get(speaker), entities.get(addressee))
            for start, end, speaker, addressee in speeches
        )
        document = document.with_entities(entities.values())
        return Document(**vars(document) | {"quotations": quotations})

    return make
