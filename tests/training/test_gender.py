import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.document import Document, Entity, Syntax
from entcoref.training.gender import swap_gender
from entcoref.training.gendered_words import FEMININE_NAMES, MASCULINE_NAMES


def annotated(text, *chains, type=None):
    """A chain is a list of (first word, stop); sentences are parted by a bar."""
    document = Document.from_words(sentence.split() for sentence in text.split("|"))
    return document.with_entities(
        Entity(id, tuple(document.mention(range(*span)) for span in chain), type)
        for id, chain in enumerate(chains)
    )


def swapped(document, seed=0):
    return [word.text for word in swap_gender(document, random.Random(seed)).words]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("She hurt herself .", "He hurt himself ."),
        ("They like her .", "They like him ."),
        ("They like her shop .", "They like his shop ."),
        ("They gave her a shop .", "They gave him a shop ."),
        ("His shop is his , not hers .", "Her shop is hers , not his ."),
        ("They saw her | Dogs barked", "They saw him Dogs barked"),
        ("THE KING met my aunt , sir", "THE QUEEN met my uncle , madam"),
        ("I miss Miss Bates and Mr. Cole", "I miss Mr. Bates and Mrs. Cole"),
    ],
)
def test_pronouns_nouns_and_titles_change_and_keep_their_case(before, after):
    assert swapped(annotated(before)) == after.split()


def test_a_pronoun_that_starts_a_longer_mention_is_possessive():
    document = annotated("I met her then partner", [(2, 3)], [(2, 5)])
    assert swapped(document)[2] == "his"


def test_tags_overrule_the_next_word():
    document = annotated("I gave her flowers")
    words = list(document.words)
    words[2] = words[2]._replace(syntax=Syntax(upos="PRON", deprel="iobj"))
    assert swapped(Document(words=tuple(words), sentences=document.sentences))[2] == "him"


def test_a_first_name_changes_everywhere_and_a_surname_nowhere():
    document = annotated(
        "Henry James met Emma | James liked Emma and Alice", [(0, 2), (4, 5)], [(3, 4), (6, 7)]
    )
    henry, james, _, emma, james_again, _, emma_again, _, alice = swapped(document)
    assert henry in FEMININE_NAMES
    assert james == james_again == "James"
    assert emma == emma_again != alice
    assert {emma, alice} <= set(MASCULINE_NAMES)


@pytest.mark.parametrize("name", ["Marilla", "George"])
def test_the_pronouns_decide_the_gender_of_a_name(name):
    document = annotated(
        f"Then {name} Cuthbert said she knew | So {name} left", [(1, 3), (4, 5), (7, 8)]
    )
    words = swapped(document)
    assert words[1] == words[7] and words[1] in MASCULINE_NAMES
    assert words[2:5] == ["Cuthbert", "said", "he"]


def test_a_first_name_is_found_at_the_start_of_a_sentence():
    words = swapped(annotated("Milt Dale said he knew | So Dale left", [(0, 2), (3, 4), (6, 7)]))
    assert words[0] in FEMININE_NAMES
    assert words[1] == words[6] == "Dale"


def test_a_ship_stays_as_it_is():
    document = annotated("Then Beagle lost her mast", [(1, 2), (3, 4)], type="object")
    assert swapped(document) == ["Then", "Beagle", "lost", "her", "mast"]


VOCABULARY = ["her", "His", "she", "Mr.", "Miss", "Emma", "Zork", "the", ",", "'s", "KING", ""]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=12), st.data())
def test_only_the_text_of_words_changes_and_the_seed_decides_it(words, data):
    document = Document.from_words([words])
    span = st.lists(st.integers(0, len(words)), min_size=2, max_size=2, unique=True).map(sorted)
    mentions = tuple(document.mention(range(*each)) for each in data.draw(st.lists(span)))
    document = document.with_entities([Entity(0, mentions)])
    result = swap_gender(document, random.Random(1))
    assert [word[1:] for word in result.words] == [word[1:] for word in document.words]
    assert (result.entities, result.sentences) == (document.entities, document.sentences)
    assert result == swap_gender(document, random.Random(1))


def test_an_unlisted_name_that_opens_a_sentence_changes_with_its_pronoun():
    after = swapped(annotated("Derrick left because he was tired", [(0, 1), (3, 4)]))
    assert (after[0] in FEMININE_NAMES, after[3]) == (True, "she")


def test_swapping_one_side_makes_gender_tell_two_candidates_apart():
    schema = annotated("The king paid the boy because he worked", [(0, 2)], [(3, 5), (6, 7)])
    variants = (swap_gender(schema, random.Random(seed), one_side=True) for seed in range(20))
    assert {" ".join(word.text for word in each.words) for each in variants} == {
        "The queen paid the boy because he worked",
        "The king paid the girl because she worked",
    }
