"""Generated scenes: their annotation agrees with their text and with the layout reader."""

import re
from random import Random

import pytest

import entcoref
from entcoref.text.segmenter import laid_out
from entcoref.training.scenes import scene
from entcoref.training.scenes.marks import annotated
from entcoref.training.scenes.stage import Stage

FIRST, SECOND = {"i", "me", "my", "mine", "myself"}, {"you", "your", "yours", "yourself"}
HE, SHE = {"he", "him", "his", "himself"}, {"she", "her", "herself"}


@pytest.fixture(scope="module")
def scenes():
    return [scene(index) for index in range(240)]


def mentions(document, forms):
    return [(m, e) for e in document.entities for m in e.mentions if m.text.lower() in forms]


def quotation_around(mention, document):
    around = [each for each in document.quotations if each.start < mention.start < each.end]
    return around[-1] if around else None


def test_a_number_always_gives_the_same_scene(scenes):
    assert scene(17) == scenes[17]
    assert len({each.text for each in scenes}) == len(scenes)


def test_marks_give_mentions_heads_and_speakers():
    document = annotated('⟪0,1|"⟦0|I⟧ know ⟦2|⟦1|your⟧ aunt⟧,"⟫ said ⟦0|Dr. *Ito⟧.')
    assert document.text == '"I know your aunt," said Dr. Ito.'
    found = [
        [(each.text, document.words[each.head].text, each.kind) for each in entity.mentions]
        for entity in document.entities
    ]
    assert found == [
        [("I", "I", "pronoun"), ("Dr. Ito", "Ito", "name")],
        [("your aunt", "aunt", "nominal")],
        [("your", "your", "pronoun")],
    ]
    (quotation,) = document.quotations
    assert quotation.text == '"I know your aunt,"'
    assert (quotation.speaker.id, quotation.addressee.id) == (0, 1)


def test_a_you_with_no_known_hearer_is_no_mention():
    stage = Stage(Random(0))
    document = annotated(stage.fill("you know me.", S=stage.person(), H=None))
    assert [each.name for each in document.entities] == ["me"]


def test_nothing_of_a_template_is_left_in_the_text(scenes):
    for document in scenes:
        assert not re.search(r"[⟦⟧⟪⟫⟨⟩{}|$*^]|=>|\b(he|him|his)[A-D]\b", document.text)
        assert 15 <= len(document.text.split()) <= 250


def test_i_and_you_in_a_quotation_are_its_speaker_and_its_addressee(scenes):
    checked = 0
    for document in scenes:
        for forms, role in (FIRST, "speaker"), (SECOND, "addressee"):
            for mention, entity in mentions(document, forms):
                if quotation := quotation_around(mention, document):
                    assert getattr(quotation, role) is entity
                    checked += 1
        assert all(each.speaker and each.speaker != each.addressee for each in document.quotations)
    assert checked > 100


def test_nobody_is_both_he_and_she(scenes):
    for document in scenes:
        men, women = ({e.id for _, e in mentions(document, forms)} for forms in (HE, SHE))
        assert not men & women


def test_each_author_of_a_turn_or_message_is_one_person(scenes):
    for document in scenes[1::4] + scenes[2::4]:
        passages = laid_out(document).passages
        pairs = set()
        for mention, entity in mentions(document, FIRST):
            if not quotation_around(mention, document):
                authors = ["", *(each.author for each in passages if each.start <= mention.start)]
                pairs.add((document.sentences[mention.sentence].speaker or authors[-1], entity.id))
        assert len(pairs) == len(dict(pairs)), document.text


def test_speakers_and_quotations_survive_a_file(scenes, tmp_path):
    entcoref.write(scenes[:40], tmp_path / "scenes.jsonl")
    for before, after in zip(scenes[:40], entcoref.read(tmp_path / "scenes.jsonl"), strict=True):
        assert after.quotations == before.quotations
        speakers = [[s.speaker for s in each.sentences if s.speaker] for each in (before, after)]
        assert speakers[0] == speakers[1]
    assert any(each.sentences[0].speaker for each in scenes[:40])
