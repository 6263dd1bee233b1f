import pytest
from tokenizers import Tokenizer

from entcoref.encoder.subwords import LONGEST_WORD, Subwords


@pytest.fixture
def subwords(tokenizer_file):
    return Subwords.from_file(tokenizer_file)


def test_words_spelt_one_by_one_give_the_subwords_of_the_sentence(subwords, tokenizer_file):
    words = ["Ada", "hid", "her", "notes", "."]
    ours = [each for word in words for each in subwords.spell(word).ids]
    theirs = Tokenizer.from_file(str(tokenizer_file)).encode(" " + " ".join(words)).ids
    assert [subwords.opening, *ours, subwords.closing] == theirs


@pytest.mark.parametrize(
    "word", ["<s>", "</s>", "<pad>", "<mask>", "a</s>b", "[CLS]", "[SEP]", "[PAD]", "[MASK]"]
)
def test_a_special_token_in_the_text_is_only_text(subwords, word):
    ids = subwords.spell(word).ids
    assert ids
    assert {0, 1, 2, 4}.isdisjoint(ids)


@pytest.mark.parametrize("word", ["", " ", "\u200b", "\x00", "\ud800", "\u0301", "🙂"])
def test_every_word_has_a_subword_and_a_key(subwords, word):
    spelling = subwords.spell(word)
    assert spelling.ids
    assert 0 < spelling.key < 2**31


def test_a_very_long_word_is_read_at_both_ends(subwords):
    ids = subwords.spell("a" + "x" * 60 + "z").ids
    assert len(ids) == LONGEST_WORD
    assert ids != subwords.spell("b" + "x" * 60 + "z").ids
    assert ids != subwords.spell("a" + "x" * 60 + "y").ids


def test_letter_case_is_kept_apart_from_the_key():
    spellings = list(map(Subwords.hashed(100).spell, ["ada", "Ada", "ADA", "1843"]))
    assert [each.case for each in spellings] == [1, 2, 3, 4]
    assert spellings[0].key == spellings[1].key == spellings[2].key != spellings[3].key


@pytest.mark.parametrize(("typed", "plain"), [("’s", "'s"), ("Zoe\u0308", "Zoë"), ("“", '"')])
def test_the_encoder_sees_the_normal_form(subwords, typed, plain):
    assert subwords.spell(typed) == subwords.spell(plain)


def test_a_korean_noun_has_one_key_whatever_its_particles():
    spell = Subwords.hashed(64).spell
    assert len({spell(word).key for word in ("서울", "서울은", "서울의", "서울에서는")}) == 1
    assert len({spell(word).key for word in ("서울은", "부산은", "은", "이")}) == 4
