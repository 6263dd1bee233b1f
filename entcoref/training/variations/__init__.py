"""Changes to an annotated English document after which its annotation still holds.

`names` gives its people other names, `terms` defines a term for a party as a contract does, and
`first_person` lets an organisation write as *we*. All of them work through `editing`.
"""

from dataclasses import replace
from random import Random

from entcoref.document import Document
from entcoref.training.config import VariationConfig
from entcoref.training.variations.first_person import as_we
from entcoref.training.variations.names import renamed
from entcoref.training.variations.terms import with_terms

LONGEST_MESSAGE = 80  # words


def varied(document: Document, config: VariationConfig, rng: Random) -> Document:
    """The document with each variation that `rng` draws for it and that it allows."""
    if rng.random() < config.names:
        document = renamed(document, rng)
    if rng.random() < config.we:
        document = as_we(document, rng)
    if rng.random() < config.terms:
        document = with_terms(document, rng)
    if rng.random() < config.lower_case:
        document = in_lower_case(document)
    return document


def in_lower_case(document: Document) -> Document:
    """A text that could be a chat, being short or having speakers, as people type one.

    As in `swap_gender`, only `Word.text` changes, which is all that training reads.
    """
    if len(document.words) > LONGEST_MESSAGE and not any(s.speaker for s in document.sentences):
        return document
    return replace(document, words=tuple(w._replace(text=w.text.lower()) for w in document.words))
