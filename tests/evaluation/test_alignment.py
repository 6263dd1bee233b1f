from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from entcoref import score
from entcoref.errors import ScoreError
from entcoref.evaluation.alignment import project

pytestmark = pytest.mark.filterwarnings("error", "ignore:the key marks no mentions")


def texts(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def test_mentions_and_heads_move_to_the_words_and_sentences_of_the_key(annotated):
    key = annotated("l'~homme vint | il rit", [(0, 1, 1), 3])
    response = annotated("l'homme vint il rit", {0: 0.9, 2: 0.8})
    result = project(response, key)
    assert (result.words, result.sentences) == (key.words, key.sentences)
    found = [(m.words, m.head, m.sentence, m.score) for m in result.entities[0].mentions]
    assert found == [((0, 1), 1, 0, 0.9), ((3,), 3, 1, 0.8)]


def test_a_predicted_zero_keeps_its_governor_and_matches_by_it(annotated):
    key = annotated("Ada vino~. | canta *3:nsubj bien", [0, 4])
    response = annotated("Ada vino. | *3:nsubj canta bien", [0, 2])
    result = project(response, key)
    assert [word.text for word in result.words] == ["Ada", "vino", ".", "_", "canta", "bien"]
    assert [sentence[:2] for sentence in result.sentences] == [(0, 3), (3, 6)]
    assert score(key, result).zero.f1 == 1


def test_the_zeros_of_the_key_are_not_given_away(annotated):
    key = annotated("Ada *2:nsubj canta", [0, 1])
    assert not any(word.empty for word in project(annotated("Ada canta"), key).words)


def test_of_mentions_that_land_on_one_word_the_closest_stays_and_the_rest_are_wrong(annotated):
    key = annotated("New-York * it", [0, 2], [1])
    response = annotated("New~-~York it", [(0, 2, 2), 3], [0])
    result = project(response, key)
    assert sorted(texts(result)) == [[""], ["New-York", "it"]]
    assert score(key, result, singletons=True).bcub.precision == 2 / 3


def test_a_response_with_offsets_alone_is_carried_over(annotated):
    key = annotated("the man left | he ran", [(0, 1, 1), 3])
    result = project(replace(key, words=(), sentences=()), key)
    assert [mention.words for mention in result.entities[0].mentions] == [(0, 1), (3,)]


def test_another_text_is_refused(annotated):
    with pytest.raises(ScoreError, match="not made from the key's text"):
        project(annotated("a b"), annotated("a c"))


splits = st.lists(st.sampled_from(["", "~"]), min_size=4, max_size=4)
gaps = st.lists(st.sampled_from([" ", " | ", " * ", " | * "]), min_size=3, max_size=3)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(splits, gaps, splits, gaps, st.data())
def test_no_mention_is_lost_or_repeated_however_the_text_is_split(annotated, a, b, c, d, data):
    def written(cuts, spaces):
        return "".join(f"x{cut}y{gap}" for cut, gap in zip(cuts, [*spaces, ""], strict=True))

    index = st.integers(0, len(annotated(written(c, d)).words) - 1)
    spans = data.draw(st.sets(st.tuples(index, index).map(lambda p: (min(p), max(p), max(p)))))
    response = annotated(written(c, d), list(spans)[::2], list(spans)[1::2])
    key = annotated(written(a, b))
    result = project(response, key)
    mentions = [mention for entity in result.entities for mention in entity.mentions]
    assert len({mention.words for mention in mentions}) == len(mentions) == len(spans)
    assert all(mention.head in mention.words for mention in mentions)
    assert score(key, result, singletons=True).bcub.in_response == len(spans)
    assert score(response, project(response, response), singletons=True).bcub.found == (
        pytest.approx(len(spans))
    )
