"""Texts as rows of items, with a few word lists in place of a model's detector."""

import json
from itertools import groupby
from typing import NamedTuple

import pytest

from entcoref import Document
from entcoref.cues.cast import cast_of
from entcoref.cues.context import Context
from entcoref.cues.reader import Laid, lay_out
from entcoref.cues.scene import Phrase
from entcoref.text.lexicon import word_set
from entcoref.text.lexicon.pronouns import ADDRESSEE, HE, SHE, SPEAKER
from entcoref.text.segmenter import Placer, laid_out

NAMES = word_set("Mr. Mrs. Miss Poor Nora Owen Paul Rosa Holt Margaret Maggie Vane")
PRONOUNS = {*ADDRESSEE, *HE, *SHE, *SPEAKER, "jeg", "deg", "han", "hun"}
NOUNS = {"sister": True, "ladyship": True, "dear": True, "book": False}  # whether it is a person


class Window(NamedTuple):
    laid: Laid
    phrases: list[Phrase]
    texts: list[str]  # of the phrases
    first_word: int


def _phrases_of(words, more):
    """A noun's phrase begins a word before it. `more` are rows like these, at any place."""
    rows, at = [], 0
    for is_name, run in groupby(words, NAMES.__contains__):
        size = len(list(run))
        rows += [(at, at + size - 1, "name", False, True)] * is_name
        at += size
    for at, word in enumerate(words):
        if word.lower() in PRONOUNS:
            rows.append((at, at, "pronoun", False, True))
        elif at and word in NOUNS:
            rows.append((at - 1, at, "nominal", False, NOUNS[word]))
    rows += [(a, min(a + n, len(words) - 1), *rest) for a, n, *rest in more if a < len(words)]
    rows.sort(key=lambda row: (row[0], -row[1]))
    return [Phrase(number, a, b, b, *rest) for number, (a, b, *rest) in enumerate(rows)]


def _add(context, text, speaker=None):
    document, *layout = laid_out(Document(text, language="en"))
    placer = Placer(*layout)
    for each in document.sentences:
        own = document.words[each.first : each.stop]
        read = context.tokeniser.read(own, each.new_paragraph, speaker, *placer.take(own))
        context.waiting += read
    return context.waiting


@pytest.fixture(scope="session")
def tokens_of():
    return lambda text: _add(Context(), text)


@pytest.fixture(scope="session")
def windows_of():
    """Each turn is a text, or a speaker and a text. Also gives the context after the last.

    A turn is a window, or is cut every `size` words. Windows take their `languages` in turn.
    """

    def lay(*turns, languages=("en",), cast=(), size=1000, more=(), saving=False):
        context, windows, first, cast = Context(), [], 0, cast_of(cast)
        offset = 0
        for turn in turns:
            speaker, text = turn if isinstance(turn, tuple) else (None, turn)
            _add(context, "\n" * offset + text, speaker)
            offset += len(text)
            while words := [token.text for token in context.waiting[:size]]:
                phrases = _phrases_of(words, more)
                language = languages[len(windows) % len(languages)]
                laid = lay_out(context, first, len(words), phrases, cast, language)
                texts = [" ".join(words[each.first : each.last + 1]) for each in phrases]
                windows.append(Window(laid, phrases, texts, first))
                first += len(words)
                if saving:
                    context = Context.from_json(json.loads(json.dumps(context.to_json())))
        return windows, context

    return lay
