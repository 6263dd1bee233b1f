"""Finding a name in a phrase, and holding two names against each other."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.names.bare import trimmed
from entcoref.names.gender import gender_of
from entcoref.names.matching import Match, match, near_keys, short_keys
from entcoref.names.parsing import name_within, parse, person_in, untitled
from entcoref.text.lexicon import word_set


@pytest.mark.parametrize(
    ("phrase", "is_person", "name"),
    [
        ("the Polish chemist Irena Sowa", True, "Irena Sowa"),
        ("Corvo founder Ann Holt, who left", True, "Ann Holt"),
        ("Tom Reed, Jr.", True, "Tom Reed, Jr."),
        ("Ann Holt's daughter", True, None),
        ("the Holts' Ann", True, "Ann"),
        ("a friend of Ann Holt", True, None),
        ("an independent Tarn", False, "Tarn"),
        ("northern Tarn", False, "northern Tarn"),
        ("Los Olmos, Texas", False, "Los Olmos, Texas"),
        ("the Bank of the West that failed", False, "Bank of the West"),
        ("Corvo, Inc.", False, "Corvo, Inc."),
        ("the 3rd Fleet", False, "3rd Fleet"),
    ],
)
def test_a_phrase_gives_the_name_of_what_it_refers_to(phrase, is_person, name):
    assert name_within(phrase, is_person) == name


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Dr. Ann Holt", "ANN HOLT", "SAME"),
        ("Bill Holt", "William Holt", "SAME"),
        ("Tarn's Prime Minister Ann Holt", "Ann Holt", "SAME"),
        ("Actor Tom Reed", "Tom Reed", "SAME"),
        ("Ann Holt of Corvo", "Ann Holt", "SAME"),
        ("Holt", "Ann Holt", "SHORT"),
        ("Mr. Love", "Tom Love", "SHORT"),
        ("Mr. James", "Henry James", "SHORT"),
        ("A. Holt", "Ann Holt", "SHORT"),
        ("Rosa Tindall", "Rosa M. Tindall", "SHORT"),
        ("Tom Reed", "Tom Reed Jr.", "SHORT"),
        ("Holt-Vane", "Ann Holt-Vane", "SHORT"),
        ("Ann", "Ann Holt", "PART"),
        ("Anne", "Queen Anne", "PART"),
        ("Ann Holt", "Holt", "UNRELATED"),
        ("Ann Holt", "Ann Vane", "UNRELATED"),
        ("Ann Holt", "Tom Holt", "CONFLICT"),
        ("Don Holt", "Tom Holt", "CONFLICT"),
        ("Mr. Holt", "Ann Holt", "CONFLICT"),
        ("Mrs. Tom Holt", "Tom Holt", "CONFLICT"),
        ("Paul Holt", "Paula Holt", "CONFLICT"),
        ("Rosa E. Tindall", "Rosa M. Tindall", "CONFLICT"),
        ("Tom Reed Sr.", "Tom Reed Jr.", "CONFLICT"),
        ("Henry VII", "Henry VIII", "CONFLICT"),
    ],
)
def test_two_peoples_names(one, other, expected):
    assert match(parse(one, True), parse(other, True)).name == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Corvo", "Corvo, Inc.", "SAME"),
        ("St. Olave", "Saint Olave", "SAME"),
        ("Red Kite", "RedKite", "SAME"),
        ("Salem OR", "Salem, OR", "SAME"),
        ("Salem, Ore.", "Salem, Oregon", "SAME"),
        ("CI", "Corvo Inc.", "SHORT"),
        ("D.O.T.", "the Department of Trade", "SHORT"),
        ("NT Police", "North Tarn Police", "SHORT"),
        ("Corvo", "Corvo University", "SHORT"),
        ("Tarn", "the People's Republic of Tarn", "SHORT"),
        ("Salem", "Salem, Oregon", "SHORT"),
        ("Tarn", "the Bank of Tarn", "PART"),
        ("Tarn", "Tarn City", "PART"),
        ("Tarnish", "Tarnish Airways", "PART"),
        ("Dot", "the Department of Trade", "UNRELATED"),
        ("Salem, Ohio", "Salem, Oregon", "CONFLICT"),
    ],
)
def test_two_things_names(one, other, expected):
    assert match(parse(one, False), parse(other, False)).name == expected


@pytest.mark.parametrize("text", ["the Doctor", "Mr. Vice President", "Prime Minister", "Mom"])
def test_what_anyone_may_be_called_is_no_name(text):
    assert parse(text, True) is None


def test_a_title_is_dropped_only_where_the_name_can_do_without_it():
    names = "Tarn President Ann Holt", "Dr. Holt", "Mrs. Tom Holt"
    assert [untitled(parse(n, True)).text for n in names] == ["Ann Holt", *names[1:]]


def test_a_title_overrules_pronouns_and_a_given_name_does_not():
    assert gender_of({"feminine": 2}, [person_in("Mr. Holt")]) == "masculine"
    assert gender_of({"feminine": 2, "masculine": 1}, [person_in("Charles")]) == "feminine"
    assert gender_of({"feminine": 2, "masculine": 1}, share=0.75) is None


PIECES = word_set(
    """Ann Holt A. Mr. King of the and Inc. Jr. III , ( ) " ' 's - . & in at President Bank
    3 de la 李 É … _ \u0301 North"""
)
phrases = st.lists(st.sampled_from([*sorted(PIECES), "", " "]), max_size=7).map(" ".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(phrases, phrases, st.booleans(), st.booleans())
def test_any_name_is_itself_and_an_index_finds_what_is_the_same(text, second, person, other_person):
    assert bool(trimmed(text)) == bool(text.strip()) or "_" in text
    person_in(text)
    one = parse(name_within(text, person) or text, person)
    other = parse(second, other_person)
    if one:
        assert match(one, one) == Match.SAME and untitled(one).key == one.key
        assert "" not in short_keys(one)
    if one and other and match(one, other) == Match.SAME:
        assert match(other, one) >= Match.SHORT
        assert near_keys(one) & near_keys(other)
