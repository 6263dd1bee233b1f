import pytest

from entcoref.cues.mentions import numerals, opening_pronouns


@pytest.mark.parametrize("heading", ["I", "I.", "CHAPTER I", "Part I: Home"])
def test_a_chapters_number_is_no_mention(tokens_of, heading):
    tokens = tokens_of(f"{heading}\n\nI read the part I like, and so did I.")
    assert numerals(tokens) == [int(" " in heading)]


def test_an_i_that_opens_a_sentence_before_its_verb_is_one(tokens_of):
    assert opening_pronouns(tokens_of("I left. Henry I ruled.\n\nI\n\nit began")) == [0]
