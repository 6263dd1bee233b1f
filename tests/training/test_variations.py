import re
from dataclasses import replace
from random import Random

import pytest

from entcoref.training.config import VariationConfig
from entcoref.training.variations import in_lower_case, names, terms, varied
from entcoref.training.variations.editing import Edit, edited
from entcoref.training.variations.first_person import as_we
from entcoref.training.variations.wordlists import GIVEN_NAMES, NICKNAMES, SURNAMES, TERMS

FAMILY = """[a Mary Quill ] met [b Mr. Quill ] , [b [a her ] father* ] .
MaryQuill: Later [b he ] thanked [a Mary ] and wrote to [a M. Quill ] ."""


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def about_firms(document):
    """With every entity an organisation, and the kinds of mention that a corpus would give."""

    def kind(mention):
        return "pronoun" if mention.text.lower() in ("it", "its") else "name"

    return document.with_entities(
        replace(
            e, type="organization", mentions=tuple(replace(m, kind=kind(m)) for m in e.mentions)
        )
        for e in document.entities
    )


def test_mentions_and_sentences_move_with_edits(bracketed):
    document = bracketed("[a Jo Kerr ] left .\n[b [a Jo ] 's dog* ] saw [c [d York ] Minster ] .")
    edits = [Edit(1, 1, " Ann"), Edit(2, 2, " ([the boss])", 0), Edit(8, 10, "it")]
    after = edited(document, edits)
    assert after.text == "Jo Ann Kerr (the boss) left . Jo 's dog saw it ."
    assert chains(after) == [["Jo Ann Kerr", "the boss", "Jo"], ["Jo 's dog"], ["it"]]
    assert [each[:2] for each in after.sentences] == [(0, 9), (9, 15)]
    assert after.words[after.entities[1].mentions[0].head].text == "dog"


@pytest.mark.parametrize("seed", range(8))
def test_every_form_of_a_name_changes_alike(bracketed, monkeypatch, seed):
    monkeypatch.setattr(names, "MIDDLE_NAMES", 0)
    monkeypatch.setattr(names, "NICKNAMES", 0)
    after = names.renamed(bracketed(FAMILY), Random(seed))
    given, surname = chains(after)[0][0].split(" ", 1)
    assert given in set(GIVEN_NAMES[True]) - {"Mary"}
    assert surname in SURNAMES
    assert chains(after) == [
        [f"{given} {surname}", "her", given, f"{given[0]}. {surname}"],
        [f"Mr. {surname}", "her father", "he"],
    ]
    assert after.sentences[1].speaker == given + surname


def test_a_quoted_nickname_is_part_of_the_name_and_is_used_later(bracketed, monkeypatch):
    monkeypatch.setattr(names, "NICKNAMES", 1)
    full, _, short, _ = chains(names.renamed(bracketed(FAMILY), Random(0)))[0]
    assert short in NICKNAMES
    assert re.fullmatch(rf'\S+ ["“]{short}["”] .+', full)


def test_without_types_only_what_is_shown_to_be_a_person_is_renamed(bracketed):
    marked = "On [a Jasper Avenue* ] , [b Acme Chairman Okoro* ] said [b he ] left [c Peru ] ."
    document = bracketed(marked)
    document = document.with_entities(replace(each, type=None) for each in document.entities)
    street, (chairman, _), country = chains(names.renamed(document, Random(0)))
    assert (street, country) == (["Jasper Avenue"], ["Peru"])
    assert chairman.removeprefix("Acme Chairman ") in SURNAMES


def test_a_name_that_an_address_spells_stays(bracketed):
    document = bracketed("[a Mary Quill ] is at [a mquill@example.com ] .")
    assert chains(names.renamed(document, Random(0)))[0][0].endswith(" Quill")


@pytest.mark.parametrize("seed", range(8))
def test_a_term_is_defined_and_then_used_outside_quotations(bracketed, monkeypatch, seed):
    monkeypatch.setattr(terms, "KEPT_NAMES", 0)
    marked = """[a Kerr Mills ] grew .
    [a Kerr ] sold a [a Kerr ] van to fans of [a Kerr 's ] .
    " [a Kerr ] won , " they said ."""
    after = terms.with_terms(about_firms(bracketed(marked)), Random(seed))
    name, defined, subject, modifier, owner, quoted = chains(after)[0]
    term = subject.removeprefix("The ")
    assert term in TERMS["organization"]
    assert re.match(rf'Kerr Mills \((hereinafter )?(the )?["“]{term}["”]\) grew', after.text)
    assert term in defined
    assert owner == subject.replace("The ", "the ") + " 's"
    assert (name, modifier, quoted) == ("Kerr Mills", "Kerr", "Kerr")


def test_an_organisation_becomes_we_and_its_verbs_agree(bracketed):
    marked = """[a Kerr Mills ] grew .
    [a It ] now has [a its ] own van .
    [a Kerr ] hired staff .
    " I like [a it ] , " one said ."""
    after = as_we(about_firms(bracketed(marked)), Random(0))
    assert after.text.startswith("Kerr Mills grew . We now have our own van . We hired staff .")
    assert chains(after) == [["Kerr Mills", "We", "our", "We", "it"]]
    assert after.entities[0].mentions[1].number == "plural"


@pytest.mark.parametrize(
    "rest",
    ["[a It ] hired me .", "[a It ] won and is glad .", "[a It ] thrives on [a its ] vans ."],
)
def test_no_we_beside_another_first_person_or_an_unknown_verb(bracketed, rest):
    document = about_firms(bracketed(f"[a Kerr Mills ] grew .\n{rest}"))
    assert as_we(document, Random(0)) is document


def test_we_takes_a_passage_where_the_whole_text_has_a_first_person(bracketed):
    document = about_firms(bracketed("I read this .\n[a Kerr Mills ] grew .\n[a It ] hired ."))
    assert as_we(document, Random(0)).text == "Kerr Mills grew . We hired ."


def test_only_what_could_be_a_chat_is_put_in_lower_case(bracketed):
    line = "[a Ada ] sang .\n"
    for marked, first in (line, "ada"), (line * 40, "Ada"), (f"Bo: {line}" * 40, "ada"):
        assert in_lower_case(bracketed(marked)).words[0].text == first


@pytest.mark.parametrize("seed", range(10))
def test_variations_keep_every_chain_and_its_pronouns(tales, seed):
    for tale in tales.values():
        after = varied(tale, VariationConfig(names=1, terms=1), Random(seed))
        assert [each.id for each in after.entities] == [each.id for each in tale.entities]
        for old, new in zip(chains(tale), chains(after), strict=True):
            assert len(new) - len(old) in (0, 1)
            assert {each for each in old if each.islower()} <= set(new)
        assert all(after.text[w.start : w.end] == w.text for w in after.words if not w.empty)
