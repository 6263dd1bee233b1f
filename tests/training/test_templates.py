import os
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from entcoref.document import Document
from entcoref.training.templates import KINDS, frames, templated
from entcoref.training.templates.filling import Filler
from entcoref.training.templates.markup import TYPES, annotated, segment

MASCULINE, FEMININE = {"he", "him", "his", "himself"}, {"she", "her", "herself"}
ALWAYS_IN_A_MENTION = MASCULINE | FEMININE | {"i", "we", "you", "they", "them", "their", "its"}


@pytest.fixture(scope="module")
def documents():
    """Enough to use every frame."""
    count = len(KINDS) * max(len(frames(kind)) for kind in KINDS)
    return [templated(index) for index in range(count)]


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def test_every_frame_expands_to_short_clean_text(documents):
    for document in documents:
        assert re.fullmatch(r"[A-Z][A-Za-z ,.;?'()-]+[.?]", document.text), document.text
        assert not re.search(r"\b[B-DU-Z]\b|\b[a-z]+[A-Z]\b", document.text), document.text
        assert 12 <= len(document.text.split()) <= 35
        assert len(document.sentences) <= 4


def test_kinds_come_equally_often(documents):
    counts = Counter(document.id.split("-")[1] for document in documents)
    assert counts == dict.fromkeys(KINDS, len(documents) // len(KINDS))


def test_words_and_sentences_are_the_segmenters(documents):
    for document in documents:
        split = segment(Document(document.text, language="en"))
        assert (document.words, document.sentences) == (split.words, split.sentences)


def test_mentions_are_distinct_and_fully_described(documents):
    for document in documents:
        mentions = [mention for entity in document.entities for mention in entity.mentions]
        assert len({mention.words for mention in mentions}) == len(mentions), document.text
        assert {entity.type for entity in document.entities} <= set(TYPES.values())
        for mention in mentions:
            assert mention.head in mention.words
            assert mention.kind and mention.number
            assert mention.words[-1] < document.sentences[mention.sentence].stop


def test_no_pronoun_or_determiner_is_left_out(documents):
    for document in documents:
        covered = {at for each in document.entities for m in each.mentions for at in m.words}
        left = {word.text.lower() for at, word in enumerate(document.words) if at not in covered}
        assert not left & (ALWAYS_IN_A_MENTION | {"the", "a", "an"}), document.text


def test_a_chain_keeps_one_gender_and_it_is_no_person(documents):
    for document in documents:
        for entity in document.entities:
            forms = {mention.text.lower() for mention in entity.mentions}
            assert not (forms & MASCULINE and forms & FEMININE), document.text
            assert not (entity.type == "person" and forms & {"it", "its"}), document.text


def test_another_process_makes_the_same_documents(documents):
    code = (
        "from entcoref.training.templates import templated\n"
        "for index in range(30): print(templated(index).text)"
    )
    env = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert printed.splitlines() == [document.text for document in documents[:30]]


def test_a_coordination_is_plural_and_headed_by_its_first_part():
    document = annotated("[&1 [A: *Ida Berg] and [B: Mr. Roy]] sang. [1: they] bowed.")
    assert chains(document) == [["Ida Berg and Mr. Roy", "They"], ["Ida Berg"], ["Mr. Roy"]]
    firsts = [entity.mentions[0] for entity in document.entities]
    assert [(document.words[m.head].text, m.kind, m.number) for m in firsts] == [
        ("Ida", "name", "plural"),
        ("Ida", "name", "singular"),
        ("Roy", "name", "singular"),
    ]


def test_a_possessive_keeps_its_ending_and_a_bare_it_is_no_mention():
    document = annotated(Filler(Random(0)).fill("it snowed on [o1 [A: Ida]'s hat]. I dried it1."))
    assert chains(document) == [["Ida's hat", "it"], ["Ida's"], ["I"]]
    assert [entity.type for entity in document.entities] == ["object", "person", "person"]


def test_the_article_fits_the_word_after_it():
    document = annotated("[n a owl] had [a a idea] at [g a union].")
    assert document.text == "An owl had an idea at a union."


def test_an_unclosed_bracket_is_refused():
    with pytest.raises(ValueError, match="bad brackets"):
        annotated("[o the cup fell.")


def test_an_object_of_a_second_verb_is_not_the_subject_that_both_share():
    document = templated(KINDS.index("subjects"))
    people = [e for e in document.entities if e.type == "person" and len(e.mentions) > 1]
    ((named, pronoun),) = (e.mentions for e in people if e.mentions[-1].text in ("him", "her"))
    verbs = [
        i for i, w in enumerate(document.words) if w.text in ("found", "met", "spotted", "joined")
    ]
    assert verbs[0] < named.words[0] < pronoun.words[0]
