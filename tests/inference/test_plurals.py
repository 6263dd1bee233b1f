from dataclasses import replace

import pytest

from entcoref import Document, Entity
from entcoref.inference.plurals import with_split_antecedents
from entcoref.text.lexicon.pronouns import PRONOUNS


def described(mention):
    word = mention.text.lower()
    kind = "pronoun" if word in PRONOUNS else "name"
    return replace(mention, kind=kind, number="plural" if word in ("they", "we") else "singular")


@pytest.mark.parametrize(
    ("marked", "members"),
    [
        ("[a Ida ] rang [b Hugo ] .\n [x They ] argued .", ["Ida", "Hugo"]),
        ("[a I ] rang [b Hugo ] , and [x we ] argued .", ["I", "Hugo"]),
        ("[a Ida ] rang [b Hugo ] .\n [x We ] heard .", []),
        ("[a I ] rang [b Hugo ] .\n [x They ] heard .", []),
        ("[a Ida ] , [a you ] know [b Hugo ] .\n [x They ] heard .", []),
        ("[a Ida ] saw [dover Dover ] .\n [x They ] waved .", []),
        ("[a Ida ] rang [b Hugo ] .\n It rained .\n [x They ] argued .", []),
    ],
)
def test_a_plural_without_an_antecedent_stands_for_the_people_just_met(bracketed, marked, members):
    entities = [
        replace(each, mentions=tuple(map(described, each.mentions)))
        for each in bracketed(marked).entities
    ]
    *_, plural = with_split_antecedents(entities)
    assert [member.mentions[0].text for member in plural.members] == members


@pytest.mark.parametrize("label", ["User :", "[ 9:41 pm ] User :", "User ( 9:41 ) :"])
def test_they_does_not_include_the_speaker_of_the_turn(label):
    words = f"{label} Ida rang Hugo and they argued".split()
    document = Document.from_words([words])
    entities = [
        Entity(at, (described(document.mention([at])),), "person")
        for at in map(words.index, ["User", "Ida", "Hugo", "they"])
    ]
    *_, plural = with_split_antecedents(entities, document.text)
    assert [member.name for member in plural.members] == ["Ida", "Hugo"]
