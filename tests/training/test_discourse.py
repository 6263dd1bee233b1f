"""Fitting the discourse's weights, over the tiny model."""

import jax
import numpy as np
import pytest

import entcoref
from entcoref import Document, Entity, Mention, Quotation
from entcoref.architectures.base import NONE
from entcoref.cues.items import Sort
from entcoref.cues.tokens import Tokeniser
from entcoref.inference.deciding import Found
from entcoref.representation.arrays import take
from entcoref.representation.mentions import NAME, PRONOUN, Mentions, Traits
from entcoref.text.segmenter import segment
from entcoref.training.discourse import fitting, rollouts
from entcoref.training.discourse.describing import describe
from entcoref.training.discourse.lessons import Described, Key
from entcoref.training.discourse.rounds import Round, Text, train

TEXT = '"I know," said Ada.\n\n"So do I," said Tom.\n\n"Do you?"'
WHO = {"Ada": 0, "Tom": 1, "you": 1}


def annotated(size):
    """The text's key, and its window with a mention for each name and pronoun."""
    document, tokeniser = segment(Document(TEXT, language="en")), Tokeniser()
    tokens = [
        token
        for each in document.sentences
        for token in tokeniser.read(
            document.words[each.first : each.stop], each.new_paragraph, None
        )
    ]
    places = np.array([at for at, token in enumerate(tokens) if token.text in (*WHO, "I")])
    spans = [Mention(tokens[at].start, tokens[at].end, tokens[at].text) for at in places]
    ada, tom = Entity(0, tuple(spans[:2])), Entity(1, tuple(spans[2:]))
    quotations = (
        Quotation(at := TEXT.index(speech), at + len(speech), speech, *people)
        for speech, *people in [
            ('"I know,"', ada, None),
            ('"So do I,"', tom, ada),
            ('"Do you?"', ada, tom),
        ]
    )
    key = Key(Document(TEXT, entities=(ada, tom), quotations=tuple(quotations)))
    kinds, none = (
        np.array([NAME if m.text[1:].islower() and m.text != "you" else PRONOUN for m in spans]),
        0 * places,
    )
    blank = Mentions.padding(len(places), size)
    mentions = blank._replace(kind=kinds, start=places, end=places)
    found = Found(
        places, places, places, places, none, Traits(kinds, none, none), none + 1.0, None, mentions
    )
    return key, [Described(tokens, found, 0, "en")]


def speakers(lesson):
    rows = zip(lesson.prepared.laid.items, lesson.answers, strict=True)
    return [(answer, "tag" in item.pointers) for item, answer in rows if item.sort == Sort.SPEAKER]


def test_a_query_is_answered_by_its_quotation():
    key, windows = annotated(4)
    (lesson,) = key.lessons(windows)
    assert speakers(lesson) == [(0, True), (1, True), (0, False)]
    rows = zip(lesson.prepared.laid.items, lesson.answers, strict=True)
    assert [answer for item, answer in rows if item.sort == Sort.ADDRESSEE] == [NONE, 0, 1]


def test_a_hidden_tag_leaves_its_answer():
    key, windows = annotated(4)
    (lesson,) = key.lessons(windows, hidden=1)
    assert speakers(lesson) == [(0, False), (1, False), (0, False)]
    assert not any("has_vector" in item.marks for item in lesson.prepared.laid.items)


@pytest.mark.slow
def test_fitting_teaches_who_speaks(model_folder):
    engine = entcoref.load(model_folder, precision="f32", discourse=True)._engine
    assert [t.text for each in describe(engine, Document(TEXT)) for t in each.tokens] == [
        word.text for word in segment(Document(TEXT, language="en")).words
    ]
    linker, config = engine.model.network.linker, engine.model.config
    key, windows = annotated(config.model.mention_size)
    (weights,) = train(linker, config.decoding, [Text(key, windows)] * 4, [Round(1, 1, 60)])
    ((questions, _),) = rollouts.roll_out(
        linker, weights, config.decoding, key.lessons(windows), 1.0, jax.random.key(0)
    )
    asked = take(questions, questions.sort == Sort.SPEAKER)
    before, after = (
        fitting._ranking_loss(take(each.ranking, Sort.SPEAKER), asked)
        for each in (fitting.untrained(0), weights)
    )
    assert after < before / 2
