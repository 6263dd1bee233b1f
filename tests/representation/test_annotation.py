from dataclasses import replace

from entcoref.document import Entity
from entcoref.encoder.config import EncoderConfig
from entcoref.encoder.subwords import Subwords
from entcoref.encoder.windows import windows_of
from entcoref.representation.annotation import Outline
from entcoref.representation.mentions import UNKNOWN


def marked(document):
    """(head, first, last, zero) of the mentions in each window of 62 words."""
    windows = windows_of(document, Subwords.hashed(100), EncoderConfig(window=64, context=0))
    return [[each[:4] for each in Outline(document).marked_in(window)] for window in windows]


def test_an_outer_mention_comes_before_those_inside_it(bracketed):
    document = bracketed("[both [tom Tom* ] and [mary Mary ] ] left")
    assert marked(document) == [[(0, 0, 2, 0), (0, 0, 0, 0), (2, 2, 2, 0)]]


def test_a_zero_stands_at_the_next_word_and_before_a_mention_there(bracketed):
    document = bracketed("Then [a Ø ] [b her ] saw [c Ø ] [d Ø ] go")
    found = [(head, zero) for head, _, _, zero in marked(document)[0]]
    assert found == [(1, 1), (1, 0), (3, 1), (3, 2)]


def test_a_zero_at_the_end_of_a_sentence_stays_in_it(bracketed):
    document = bracketed("She left [a Ø ] \n He came")
    assert [each.anchor for each in Outline(document).empties] == [1]


def test_of_a_discontinuous_mention_the_part_with_the_head_is_seen(bracketed):
    assert marked(bracketed("[a so ] it [+ very long* ] was")) == [[(3, 2, 3, 0)]]


def test_a_mention_without_a_head_keeps_its_span(bracketed, without_heads):
    assert marked(without_heads(bracketed("See [a the boat ]"))) == [[(UNKNOWN, 1, 2, 0)]]


def test_a_mention_over_a_windows_edge_is_seen_once_with_its_head(bracketed):
    document = bracketed("la " * 60 + "[a the old red boat* ] sank")
    assert marked(document) == [[], [(63, 62, 63, 0)]]


def test_a_span_in_two_entities_is_seen_once(bracketed):
    document = bracketed("[ada Ada ] left")
    twice = replace(document, entities=(*document.entities, Entity(1, (document.mention([0]),))))
    assert marked(twice) == [[(0, 0, 0, 0)]]
