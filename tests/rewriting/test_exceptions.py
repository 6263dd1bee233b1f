import io

import pytest

from entcoref import Document, Entity, read

MODES = "pronouns", "standalone"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "marked",
    [
        "{Every tenant}1 signed. {He}1 then paid {his}1 rent.",
        "{No driver}1 admits that {she}1 speeds.",
        "No {driver}1c admits that {she}1 speeds.",
        "{Nobody}1c left {their}1 seat.",
        "{Not everyone}1c knows {his}1 part.",
        "{Each of the cooks}1 has {her}1 knife.",
        "{Ida}1 came. {Any cook}1 knows {her}1 oven.",
        "{Somebody}1c rang. {He}1 hung up.",
        "{A man}1 rang. Was {he}1 {Leo Marsh}2?",
        "{A man}1 rang. Isn't {he}1 Leo?",
        "{A girl}1 rang. {She}1's probably {Emily}1n.",
        "{Ida}1 rang. {Her}1 name is Ida Roy.",
        "{A dog}1 came. We called {him}1 Rex.",
        "{A dog}1 came. {He}1 was known as Rex.",
        "I see {a kettle}1. Is {it}1 a kettle?",
        "{It}1 is {a kettle}1c.",
        "{She}1n woke. {Her}1 cat had gone.",
        "{She's}1n late. {Her}1 cat had gone.",
        "{The plan}1 is here. {It}1 is important to read on.",
        "{The plan}1 is here. {It}1 seems that we agree.",
        "What does {it}1 mean to be {a trustee}1c?",
        "{The plan}1 is here. How long does {it}1 take to drive there?",
        "{The plan}1 is here. What is {it}1 like to fly?",
        "{The plan}1 is here. Is {it}1 raining?",
    ],
)
def test_no_name_is_given_to_a_bound_or_an_identified_pronoun(annotated, marked, mode):
    assert annotated(marked).edits(mode=mode) == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{No Doubt}1n played. We saw {them}1.", "We saw No Doubt."),
        ("{Leo}1 rang. {He}1 is Ida's brother.", "Leo is Ida's brother."),
        ("{Leo}1 rang. {He}1 is French.", "Leo is French."),
        ("{Leo}1 rang. {He}1 is {a vet}1c. {He}1 left.", "Leo is a vet. Leo left."),
        ("{The plan}1 is here. {It}1 seems to work.", "The plan seems to work."),
        ("{The plan}1 is here. What does {it}1 mean to you?", "the plan mean to you?"),
    ],
)
def test_what_only_looks_like_an_exception_is_replaced(annotated, marked, expected):
    assert annotated(marked).resolved_text().endswith(expected)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "code",
    [
        "Run `grep {it}1` now.",
        "```\nfor {it}1 in all: pass\n```",
        "~~~sh\necho {it}1\n",
        "    x = {it}1 + 1\n    y = x\n",
        "\trm {it}1\n",
        "Try <code>{it}1</code>.",
        "<!-- {it}1 -->",
        'See [this](a.md "about {it}1").',
        "See [this]({it}1).",
        "See [this][{it}1].\n\n[it]: a.md",
        "See [about {it}1].\n\n[about it]: a.md",
        "Call show({it}1) or set {it}1 = 3.",
    ],
)
def test_code_and_link_targets_in_a_plain_string_stay(annotated, code, line_end):
    document = annotated(f"{{Fern}}1 is new. Get {{it}}1.\n\n{code}".replace("\n", line_end))
    assert document.resolved_text() == document.text.replace("Get it", "Get Fern")


@pytest.mark.parametrize(
    "marked",
    [
        "    {Ida}1 came.\n\n    Then {she}1 left.\n",
        "{Ida}1 came.\n\n\tThen {she}1 sat by\nthe fire.",
        "{Ida}1 came. `Stop!' {she}1 said. `Now!'",
        "{Ida}1 came.\n\n> Then {she}1 left.",
        "{Ida}1 came. See [what {she}1 wrote](a.md).",
    ],
)
def test_prose_that_looks_like_markup_is_rewritten(annotated, marked):
    document = annotated(marked)
    assert document.resolved_text() == document.text.replace("she", "Ida")


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("{The **Clerks**}1", "the Clerks"),
        ("{The **Clerks}1**", "the Clerks"),
        ("Ask {the [help desk](https://example.org/it)}1", "the help desk"),
        ("Ask {the [help desk}1](a.md)", "the help desk"),
        ("{The <b>old</b> ~~mill~~}1", "the old mill"),
        ("> Ask {the help\n> desk}1", "the help desk"),
        ("{The `Reader` class}1", "the Reader class"),
        ("{*Ida*'s shop}1", "Ida's shop"),
    ],
)
def test_no_markup_is_copied_into_a_name(annotated, marked, name):
    [edit] = annotated(marked + ".\n\nWe like {it}1.").edits()
    assert edit.replacement == name


def test_markup_around_a_pronoun_stays(annotated):
    assert annotated("{Ida}1 won. **{She}1**'s in.").resolved_text() == "Ida won. **Ida** is in."


def test_markdown_is_rewritten_alike_after_a_trip_through_json():
    [page] = read(io.StringIO("**Fern** is new.\n\n    Use it.\n\nGet it."), "markdown")
    page = page.with_entities([Entity(0, (page.mention([0]), page.mention([5])))])
    for document in page, Document.from_dict(page.to_dict()):
        assert document.resolved_text() == "**Fern** is new.\n\n    Use it.\n\nGet Fern."


def test_an_asterisk_does_not_hide_the_foot_of_a_page(annotated):
    document = annotated("{Mary Somer-\n\n4\n\n\fville}1 left.* {She}1 fell.")
    assert document.resolved_text().endswith("Mary Somerville fell.")
