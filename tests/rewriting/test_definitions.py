import pytest

TYPES = {1: "organization", 2: "organization", 3: "person", 4: "place"}


@pytest.fixture
def alone(annotated):
    def last_paragraph(opening, marked, mode="standalone"):
        document = annotated(f"{opening}\n\n{marked}", types=TYPES)
        first, _, last = document.resolved_text(mode=mode).rpartition("\n\n")
        assert first == document.text.rpartition("\n\n")[0]
        return last

    return last_paragraph


@pytest.mark.parametrize(
    "opening",
    [
        '{Brill Foods}1n ("Seller") signs.',
        "{Brill Foods}1n (the “Seller”) signs.",
        "{Brill Foods}1n (hereinafter referred to as the 'Seller') signs.",
        "{Brill Foods}1n (the Seller) signs.",
        '{Brill Foods}1n (the "**Seller**") signs.',
        '{Brill Foods}1n\r\n("{Seller}1n") signs.',
        '{{Brill Foods}1n, a firm based in {Leeds}4n}1n ("Seller"), signs.',
        '{Brill Foods}1n of 4 Mill Lane, {Leeds}4n ("Seller") signs.',
        '"Seller" means {Brill Foods}1n.',
        "Seller: {Brill Foods}1n",
    ],
)
def test_a_term_is_given_its_name_however_it_is_defined(alone, opening):
    assert alone(opening, "The Seller must pay.") == "Brill Foods must pay."


PARTIES = 'Between {Brill Ltd.}1n ("Seller") and {Fern Inc.}2n ("Buyer").'


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Seller}1n pays {Buyer}1n.", "Brill Ltd. pays Fern Inc."),
        ("{Buyer}1n pays. {It}1 may object.", "Fern Inc. pays. Fern Inc. may object."),
        ("{Buyer's}2n agent tells Buyer.", "Fern Inc.'s agent tells Buyer."),
        ("Any buyer may object.", None),
        ("Ask the Buyer Council.", None),
        ("Ask {the Buyer council}5c.", None),
        ('The word "Buyer" is singular.', None),
        ("Run `Buyer` now.", None),
    ],
)
def test_a_definition_outweighs_the_links(alone, annotated, marked, expected):
    assert alone(PARTIES, marked) == (expected or annotated(marked).text)


def test_two_parties_are_parted_where_the_model_has_joined_them(alone):
    assert alone(PARTIES.replace("2n", "1n"), "Seller pays Buyer.") == "Brill Ltd. pays Fern Inc."


def test_the_mode_pronouns_leaves_the_term_and_names_its_pronoun(alone):
    assert alone(PARTIES, "{Buyer}2n pays {its}2 tax.", "pronouns") == "Buyer pays Fern Inc.'s tax."


@pytest.mark.parametrize(
    "opening",
    [
        '{Brill Foods}1n (see "Seller") signs.',
        '{Brill Foods}1n and {Fern}2n (each a "Seller") sign.',
        '{The firm in {Leeds}4n}1c ("Seller") signs.',
        "Seller: {Ida Roy}3n\nSeller: That is my name.",
    ],
)
def test_what_defines_no_name_changes_nothing(alone, opening):
    assert alone(opening, "The Seller must pay.") == "The Seller must pay."


def test_a_role_in_a_form_is_whoever_was_last_given_it(annotated):
    marked = "Tenant: {Ida Roy}1n   Flat: 4\n\nThe tenant left.\n\n"
    marked += "Tenant: {Leo Holt}2n\n\nWe rang the tenant. {Tenant}3c agreed."
    _, first, _, second = annotated(marked).resolved_text(mode="standalone").split("\n\n")
    assert (first, second) == ("Ida Roy left.", "We rang Leo Holt. Leo Holt agreed.")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{We}1 sell {our}1 soup.", "Brill Foods sells its soup."),
        ("{We}1're open.", "Brill Foods is open."),
        ("Do {we}1 deliver?", "Does Brill Foods deliver?"),
        ("Write to {us}1.", "Write to Brill Foods."),
        ("{Our}1 soup is hot.", "Brill Foods's soup is hot."),
        ("{We}1 all know it.", None),
        ("Let {us}1 see.", None),
        ("At {Brill Foods}1n {we}1 cook.", None),
        ("{We}5 sell soup.", None),
    ],
)
def test_an_organizations_we_is_given_its_name(alone, annotated, marked, expected):
    assert alone("{Brill Foods}1n is here.", marked) == (expected or annotated(marked).text)


def test_a_fields_word_in_another_sense_stays(alone):
    opening = "From: {Ida Roy}3n\nContact: {Ida Roy}3n\nChair: {Ida Roy}3n"
    marked = "From now on, sit on {the chair}4c. Contact us."
    assert alone(opening, marked) == "From now on, sit on the chair. Contact us."


def test_the_we_of_people_stays(alone):
    assert alone("{Ida Roy}3n is here.", "{We}3 sell soup.") == "We sell soup."


def test_a_defined_we_needs_no_link_but_is_not_that_of_a_quotation(alone):
    opening = '{Brill Foods}1n ("we," "us" or "our") runs this site.'
    assert alone(opening, "We keep our logs.") == "Brill Foods keeps its logs."
    assert alone(opening, 'Guests say "we agree".') == 'Guests say "we agree".'
