import jax.numpy as jnp
import numpy as np
import pytest

from entcoref.encoder.subwords import key_of
from entcoref.representation.arrays import take
from entcoref.representation.names import Name, agreement, gender, read_names, renamed
from entcoref.representation.words import Words


def name(marked):
    """The name in a mention whose head has a star."""
    texts = marked.replace("*", "").split()
    head = next(i for i, word in enumerate(marked.split()) if word.endswith("*"))
    keys = jnp.array([key_of(text.casefold()) for text in texts])
    capital = jnp.array([text[0].isupper() for text in texts])
    words = Words(None, keys, jnp.arange(len(texts)), None, None, None, capital)
    inside = np.ones((1, len(texts)), bool)
    return take(read_names(words, jnp.array([head]), inside, jnp.array([True])), 0)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Mr. Darcy*", "Darcy* 's", 1),
        ("Mr.* Darcy", "poor Mr. Darcy* of Pemberley", 1),
        ("Marie* Curie", "Curie*", 1),
        ("Mr. Darcy*", "Mr. Bingley*", -1),
        ("Mr. Bennet*", "Mrs. Bennet*", -1),
        ("Miss* Bennet", "Mrs. Bennet*", -1),
        ("Jane* Bennet", "Lydia* Bennet", -1),
        ("Miss*", "Jane*", 0),
        ("Ms.* Bennet", "Mr. Bennet*", -1),
        ("Ms. Bennet*", "Mrs. Bennet*", 1),
        ("Ms.* Bennet", "Miss* Bennet", 1),
        ("Dr.* Curie", "Marie* Curie", 1),
        ("Dr. Curie*", "Mrs. Curie*", 1),
        ("Aunt* Philips", "Uncle Philips*", -1),
        ("the Doctor*", "Doctor* Manette", 1),
        ("the Doctor*", "Lucie*", -1),
        ("Mr. King*", "Stephen* King", 1),
        ("King*", "Stephen King*", 1),
        ("Mr. King*", "Mrs. King*", -1),
        ("Luther King* Jr.", "Dr.* King", 1),
        ("Don* Smith", "Mr. Smith*", 1),
    ],
)
def test_names_agree_when_one_is_part_of_the_other(one, other, expected):
    assert agreement(name(one), name(other)) == agreement(name(other), name(one)) == expected


def test_a_slot_takes_the_form_that_is_used_most():
    slot = renamed(Name.none(), name("Elizabeth* Bennet"))
    assert agreement(name("Mrs. Bennet*"), slot) == 1
    for _ in range(3):
        slot = renamed(slot, name("Elizabeth*"))
    assert agreement(name("Mrs. Bennet*"), slot) == -1


def test_neither_a_pronoun_nor_one_wrong_name_renames_a_slot():
    slot = Name.none()
    for heard in name("Darcy*"), name("Mr. Darcy*"), Name.none(), name("Bingley*"):
        slot = renamed(slot, heard)
    assert agreement(name("Darcy*"), slot) == 1
    assert agreement(name("Miss Darcy*"), slot) == -1


def test_the_titles_that_saved_streams_hold_keep_their_numbers():
    forms = "Bennet*", "Mr. Bennet*", "Mrs.* Bennet", "Miss Bennet*"
    assert [name(each).title for each in forms] == [0, 1, 2, 3]


def test_a_slot_keeps_the_title_that_says_most():
    slot, genders = Name.none(), []
    for title in "Dr.", "Ms.", "Dr.", "Mrs.", "Ms.":
        slot = renamed(slot, name(f"{title} Curie*"))
        genders.append(np.sign(gender(slot, jnp.zeros(1, int), 0.0)))
    assert genders == [0, 1, 1, 1, 1]
    assert agreement(name("Miss Curie*"), slot) == -1
