from dataclasses import replace

import pytest

from entcoref import Document, EntcorefError, EntcorefWarning, Entity, Quotation
from entcoref.rewriting.rewriter import find_edits


@pytest.fixture
def alone(annotated):
    return lambda marked, **more: annotated(marked, **more).resolved_text(0.8, mode="standalone")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "{Ida Roy}1 sold {{her}1 boat}2 to {Leo}3. {She}1 was fond of {it}2.",
            "Ida Roy sold her boat to Leo. Ida Roy was fond of her boat.",
        ),
        ("{Ida}1 sold {{her}1 boat}2. {It}2 hit {her}1.", "Ida sold her boat. Ida's boat hit her."),
        (
            "{Ida}1 sold {{her}1 boat}2. {She}1 says {Eva}3 likes {it}2, so {she}3 paid.",
            "Ida sold her boat. Ida says Eva likes Ida's boat, so she paid.",
        ),
        ("{Ida}1 ran. When {she}1 fell, {Ida}1 cried.", "Ida ran. When she fell, Ida cried."),
        ("{Ida}1 ran. {She}1 was {a vet}1c.", "Ida ran. Ida was a vet."),
        ("{Ida}1 ran. {She}1w said {she}1 won.", "Ida ran. She said she won."),
    ],
)
def test_a_sentence_names_each_entity_once(alone, marked, expected):
    assert alone(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Roy}1 said {she}1 would.", "Ida Roy said she would."),
        ("{Roy's}1 plan failed.", "Ida Roy's plan failed."),
        ("{The firm}2 grew, and {its}2 debts too.", "Brill Foods grew, and its debts too."),
        ("We like {the firm}2's soup.", "We like Brill Foods's soup."),
        ("{Brill}2 grew.", "Brill Foods grew."),
        ("{Ida}1 agreed.", None),
        ("{Ms. Roy}1 agreed.", None),
        ("The {Roy}1 Prize went to Leo.", None),
        ("{The firm}2w grew.", None),
        ("{The Welsh firm}2c grew.", None),
        ("{The firm}2, {Brill Foods}2, grew.", None),
    ],
)
def test_a_surname_or_a_short_description_is_expanded(annotated, marked, expected):
    types = {1: "person", 2: "organization"}
    document = annotated("{Ida Roy}1 runs {Brill Foods}2. " + marked, types=types)
    opening = "Ida Roy runs Brill Foods. "
    assert document.resolved_text(0.8, mode="standalone") == (
        opening + expected if expected else document.text
    )


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{I}1 paid.", "Ida paid."),
        ("So {I}1'm late.", "So Ida is late."),
        ("{I}1 really try.", "Ida really tries."),
        ("{I}1 don't watch it.", "Ida doesn't watch it."),
        ("{I}1've lost {my}1 key.", "Ida has lost Ida's key."),
        ("{I}1 lost my key.", "Ida lost Ida's key."),
        ("Do {you}2 have it?", "Does Leo have it?"),
        ("Aren't {you}2 cold?", "Isn't Leo cold?"),
        ("Can {you}2 send {me}1 {your}2 map?", "Can Leo send Ida Leo's map?"),
        ("{You}2 wash it.", "Leo washes it."),
        ("It is for {you}2.", "It is for Leo."),
        ("{Sam and {I}1}3 swim.", "Sam and Ida swim."),
        ("Thank {you}2.", None),
        ("{You}2 know, it broke.", None),
        ("{I}1 blamed {myself}1.", None),
        ("{I}1 put it there.", None),
        ("{I}1 cook and sing.", None),
        ("They let {you}2 go.", None),
        ("{I}1'm Ida Roy.", None),
        ("{Leo}2, can {you}2 come?", None),
    ],
)
def test_i_and_you_go_into_the_third_person_or_stay_whole(annotated, marked, expected):
    document = annotated("{Leo}2: Hello.\n{Ida}1: " + marked)
    assert document.resolved_text(mode="standalone") == (
        f"Leo: Hello.\nIda: {expected}" if expected else document.text
    )
    assert document.resolved_text() == document.text


def test_a_speaker_whose_gender_is_known_is_named_once(alone):
    marked = '{Ida}1 shut {her}1 door. "{I}1 blamed {myself}1 for {my}1 luck."'
    assert alone(marked) == 'Ida shut her door. "Ida blamed herself for her luck."'


def test_a_speaker_is_named_again_beside_another_of_her_gender(alone):
    marked = '{Ida}1 and {her}1 aunt met {Eva}2 and {her}2 dog. "{I}1 gave {Eva}2 {my}1 hat."'
    assert alone(marked).endswith('"Ida gave Eva Ida\'s hat."')


def test_a_tag_says_who_speaks(alone):
    assert alone('{Ida}1 came. "{I}1 won," {she}1 said.') == 'Ida came. "I won," Ida said.'


def test_a_speaker_is_not_named_by_a_description(alone):
    assert alone("Ask {the fool}1. {I}1 know.") == "Ask the fool. I know."


@pytest.mark.parametrize(
    ("speaker", "expected"), [("Ida_Roy", "Ida Roy"), ("customer", "The customer"), (7, "I")]
)
def test_the_input_can_say_who_speaks(speaker, expected):
    document = Document.from_words([["I", "won", "."]], speakers=[speaker])
    document = document.with_entities([Entity(0, (document.mention([0]),))])
    assert document.resolved_text(mode="standalone") == f"{expected} won ."


def test_my_husband_is_another_man_in_another_turn(annotated):
    document = annotated("{Ida}1: {{My}1 husband}2 rang.\n{Leo}3: Has {he}2 paid?")
    assert document.resolved_text().endswith("Leo: Has Ida's husband paid?")


def test_they_stays_beside_its_members(alone):
    marked = "{Ida}1 told {Leo}2 that {they}3 had won. {They}3 left."
    assert alone(marked, members={3: [1, 2]}) == "Ida told Leo that they had won. Ida and Leo left."


def test_another_language_names_each_entity_once(alone):
    with pytest.warns(EntcorefWarning, match="English only"):
        text = alone("{Marie}1 part si {elle}1 peut. {Elle}1 rit si {elle}1 veut.", language="fr")
    assert text == "Marie part si elle peut. Marie rit si elle veut."


def test_an_edit_says_what_was_replaced_and_how_surely(annotated):
    document = annotated("{Ida}1 won. {She}1m's glad.")
    [edit] = document.edits(0, mode="standalone")
    assert (edit.start, edit.end, edit.replacement) == (9, 14, "Ida is")
    assert (document.edits(edit.score - 0.001), document.edits(edit.score + 0.001)) == ([edit], [])
    assert edit.entity is document.entities[0]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [((), {"mode": "all"}, "'pronouns' or 'standalone'"), (["standalone"], {}, "write mode=")],
)
def test_a_wrong_mode_is_refused(arguments, options, message):
    with pytest.raises(EntcorefError, match=message):
        Document("Hello").resolved_text(*arguments, **options)


@pytest.mark.parametrize(
    ("name", "marked", "expected"),
    [
        ("the Brill toaster", "Is {it}1 red?", ["the Brill toaster"]),
        (
            "The Brill toaster",
            "Is {its}1 cord long? {It}1 is.",
            ["the Brill toaster's", "The Brill toaster"],
        ),
        ("a toaster", "Is {it}1 red?", ["the toaster"]),
        ("the Brill toaster", "Is {the toaster}1c red?", ["the Brill toaster"]),
        ("the Brill toaster", "Is {the Brill toaster}1c red, or {it}1?", []),
        ("two filters", "Are {they}1 here?", ["the two filters"]),
        ("Ida Roy", "Ask {Roy}1n if {she}1 can.", ["Ida Roy"]),
        ("Ida Roy", "Ask {her}1w.", []),
        ("the courier", "{They}1 are late.", []),
        ("He", "Ask {him}1.", []),
        ("every guest", "Ask {him}1.", []),
        ("", "Ask {him}1.", []),
    ],
)
def test_a_name_can_be_known_from_before_the_text(annotated, name, marked, expected):
    edits = find_edits(annotated(marked), mode="standalone", known={1: name})
    assert [edit.replacement for edit in edits] == expected


@pytest.mark.parametrize(
    ("participants", "expected"), [(True, ["Ida wants", "Fern"]), (False, ["Fern"])]
)
def test_the_participants_of_a_turn_can_be_left(annotated, participants, expected):
    document, known = annotated("{I}1 want {it}2."), {1: "Ida", 2: "Fern"}
    edits = find_edits(document, mode="standalone", known=known, participants=participants)
    assert [edit.replacement for edit in edits] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Ida}1 is out. {I}1 know.", []),
        ("Hi {Leo}2,\n\n{I}1 owe it to {you}2.\n\nRegards,\n{Ida}1", ["Ida owes", "Leo"]),
        ("{Leo}2: Hi.\n{Sam}3: Hi.\n{Ida}1: Can {you}2 come?", []),
        ("{Agent}2: Hi.\n{Customer}1: {I}1 paid.", ["The customer"]),
        ("{Agent}2: Hi.\n{Customer}1: This is {Ida}1.\n{Agent}2: Did {you}1 pay?", ["Ida"]),
    ],
)
def test_i_and_you_are_replaced_only_where_the_text_shows_who_they_are(annotated, marked, expected):
    assert [edit.replacement for edit in annotated(marked).edits(mode="standalone")] == expected


@pytest.mark.parametrize(("speaker", "expected"), [(0, ["Ida"]), (1, [])])
def test_i_in_a_quotation_must_be_its_speaker(annotated, speaker, expected):
    document = annotated('{Ida}1 met {Leo}2. "{I}1 won."')
    said = Quotation(13, 21, '"I won."', document.entities[speaker])
    edits = replace(document, quotations=(said,)).edits(mode="standalone")
    assert [edit.replacement for edit in edits] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("From: {Roy, Ida}1n\nSubject: Van\n\nIt is late. {I}1 paid.", "Ida Roy paid."),
        ("[9:14] {+1 (555) 010-4477}1n: It is late. {I}1 paid.", "I paid."),
        ("{Q.}2n Who paid?\n{A.}1n It is late. {I}1 paid.", "I paid."),
    ],
)
def test_a_sender_is_named_as_they_are_spoken_of_or_not_at_all(alone, marked, expected):
    assert alone(marked).endswith(f"It is late. {expected}")


@pytest.mark.parametrize(
    ("name", "expected"), [("Brill Foods", "Brill Foods sells"), ("The Rovers", "We sell")]
)
def test_we_takes_a_name_that_only_looks_plural(annotated, name, expected):
    marked = f'{{{name}}}1np ("we") made soup. {{We}}1 sell bread.'
    text = annotated(marked, types={1: "organization"}).resolved_text(mode="standalone")
    assert text.endswith(f"{expected} bread.")
