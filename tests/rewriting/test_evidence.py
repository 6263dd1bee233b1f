import pytest


def names(document):
    return [edit.replacement for edit in document.edits(0.8)]


@pytest.mark.parametrize(
    ("surer", "less_sure"),
    [
        ("{Ida}1 met {Tom}2. {She}1m left.", "{Ida}1 met {Tom}2. {She}1w left."),
        ("{Ida}1 came. {She}1m left.", "{Ida}1 came. Rain fell. Night came. {She}1m left."),
        ("{Ida}1 came. {She}1m sat and {she}1 ate.", "{Ida}1 came. {She}1w sat and {she}1 ate."),
    ],
)
def test_a_weak_link_or_distance_lowers_the_chance(annotated, surer, less_sure):
    high, low = (annotated(each).edits(0)[-1].score for each in (surer, less_sure))
    assert 0 < low < high < 1


def test_chains_without_scores_are_taken_as_true(annotated):
    assert [edit.score for edit in annotated("{Ida}1 met {Eva}2. {She}1 left.").edits(1)] == [1]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Ida}1 came. {She}1w sat and {she}1w ate.", []),
        ("{Ida}1 came. {She}1w sat. {Ida}1 said {she}1 ate.", ["Ida"]),
        ("{Ida}1 came. {The vet}1 said {she}1 ate.", ["Ida"]),
        ("{Ida}1 came. {The vet}1w said {she}1 ate.", ["the vet"]),
        ("{A vet}1 said {she}1 ate. {Ida}1w left.", ["the vet"]),
        ("{Tom}1 came. {Bob}1 said {he}1 ate.", ["Bob"]),
        ("{Tom Roy}1 came. {Roy}1 said {he}1 ate.", ["Tom Roy"]),
        ("{Miss Ida Roy}1 came. {Roy}1 said {he}1 ate.", ["Roy"]),
        ("{Vienna}1 (German: {Wien}1) is old. {It}1 grew.", ["Vienna"]),
    ],
)
def test_the_name_is_the_fullest_that_sure_links_lead_to(annotated, marked, expected):
    assert names(annotated(marked)) == expected


@pytest.mark.parametrize(
    ("marked", "type"),
    [
        ("I wrote to {the council}1. {She}1 replied.", "organization"),
        ("{Mr. Holt}1 came. {She}1 sat.", "person"),
        ("{My aunt}1 came. {He}1 sat.", "person"),
        ("{The twins}1p came. {He}1 sat.", "person"),
        ("{Ida Roy, who is 41, and her son}1np came. {They}1 sat.", "person"),
        ("{Ida Roy}1ns, 41, and {Ben}2n came. {They}1 sat.", "person"),
    ],
)
def test_a_pronoun_that_disagrees_with_its_noun_stays(annotated, marked, type):
    assert names(annotated(marked, types={1: type, 2: type})) == []


def test_he_stays_in_a_chain_of_she(annotated):
    document = annotated("{Kim}1 said {she}1 won. {He}1 lost.")
    assert document.resolved_text() == "Kim said Kim won. He lost."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Ida}1 hired {a guide}2. {Their}3 trip began.", ["Ida and the guide's"]),
        ("{Ida}1 hired {a guide}2. {Their}3w trip began.", []),
        ("{Ida}1 sold {a guide}2 {some maps}4cp. {They}3 left.", []),
        ("{{Ida}1's dog}4 bit {a guide}2. {They}3 left.", []),
    ],
)
def test_they_is_its_members_if_nothing_else_fits(annotated, marked, expected):
    assert names(annotated(marked, members={3: [1, 2]})) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Three cooks}1 came. I met {them}1.", "the three cooks"),
        ("{Some cooks}1 came. I met {them}1.", "the cooks"),
        ("{Another cook}1 came. I met {him}1.", "the other cook"),
        ("{Ida Roy of Brill Foods}1n came. I met {her}1.", "Ida Roy"),
        ("{Joan of Arc}1n came. I met {her}1.", "Joan of Arc"),
        ("{{His}2 cook}1 came. I met {him}1.", "the cook"),
    ],
)
def test_a_noun_is_made_short_and_definite(annotated, marked, expected):
    assert names(annotated(marked, types={1: "person"})) == [expected]
