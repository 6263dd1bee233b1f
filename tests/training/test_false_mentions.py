import numpy as np

from entcoref.architectures.base import NONE, Gold
from entcoref.representation.mentions import Mentions, Spans
from entcoref.representation.words import Words
from entcoref.training.false_mentions import interleaved


def spans(*firsts):
    first = np.array(firsts)
    return Spans(first, first, first, 0 * first, 0 * first, 0.0 * first, first >= 0)


def mentions(*starts):
    return Mentions.padding(len(starts), 2)._replace(
        start=np.array(starts), valid=np.ones(len(starts), bool)
    )


def test_false_mentions_take_their_places_and_the_links_of_the_others_follow():
    words = Words(*[None] * 5, segment=np.array([1] * 6 + [2] * 6 + [3] * 2), capital=None)
    entity, none = np.array([5, 5, 5, 9]), np.full(4, NONE)  # the first was carried
    gold = Gold(
        np.array([0, 0, 0, 1]), entity, entity > 0, np.array([-1, 0, 1, -1]), entity, none, none
    )
    found, gold = interleaved(
        words, spans(1, 4, 8), mentions(-9, 1, 4, 8), gold, spans(7, 2, 13), mentions(7, 2, 13)
    )
    assert found.start.tolist() == [-9, 1, 2, 4, 7, 8, 13]
    assert found.valid.tolist() == [True] * 6 + [False]  # its window has no document
    assert gold.real.tolist() == [True, True, False, True, False, True, False]
    assert gold.previous.tolist() == [-1, 0, -1, 1, -1, -1, -1]
    assert gold.document[:6].tolist() == [0, 0, 0, 0, 1, 1]
    assert len(set(gold.entity.tolist())) == 5
