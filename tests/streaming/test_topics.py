"""The ranking of a conversation's entities, on turns whose mentions are given."""

import json
import re

import pytest

from entcoref import Document, Entity
from entcoref.streaming.table import Form, KnownEntity, Table
from entcoref.streaming.topics import MOST_USES, Conversation, Said
from entcoref.streaming.turns import Turn
from entcoref.text.lexicon.pronouns import PRONOUNS

TYPES = {"p": "person", "o": "organization", "t": "object"}


class Chat:
    """`Ida_Roy/p1` is a mention of person 1. A pronoun with a new number is one left unlinked."""

    def __init__(self):
        self.table, self.conversation = Table(), Conversation()

    def turn(self, marked, speaker="user", merges=()):
        tokens = [re.fullmatch(r"(.+?)(?:/(\w)(\d+))?", each).groups() for each in marked.split()]
        document = Document.from_words([[w for text, *_ in tokens for w in text.split("_")]])
        for pair in merges:
            self.table.merge(*pair)
        entities, at = {}, 0
        for text, type, id in tokens:
            words, at = range(at, stop := at + len(text.split("_"))), stop
            if id:
                kind = "name" if text.istitle() else "nominal"
                kind = "pronoun" if text.lower() in PRONOUNS else kind
                mention = document.mention(words, at - 1, kind=kind, number="singular", score=0.9)
                earlier = entities[id].mentions if id in entities else ()
                entities[id] = Entity(int(id), (*earlier, mention), TYPES[type])
                self.table.add(int(id), Form(mention.text, kind, "singular", 0.9), TYPES[type])
        known = (KnownEntity(id, r.name, r.type, r.gender, r.count) for id, r in self.table.items())
        candidates = filter(None, (self.table[each.id].candidate(each) for each in known))
        document = document.with_entities(entities.values())
        said = Said(document, speaker, list(candidates), list(merges))
        heard = self.conversation.hear(said)
        return Turn(document.text, 0, [], heard.topic, heard.document, heard.labels, said)


@pytest.fixture
def chat():
    chat = Chat()
    chat.turn("Who was Ida_Roy/p1 ?")
    chat.turn("A chemist at Brill_Foods/o2 .", "guide")
    return chat


def test_a_pronoun_that_the_model_left_takes_up_the_topic(chat):
    assert chat.turn("Where was she/p9 born ?").resolved_text() == "Where was Ida Roy born ?"


def test_a_name_beats_a_description_that_the_model_chose(chat):
    chat.turn("Was she/p1 at school ?")
    chat.turn("Yes , a_good_student/p3 .", "guide")
    assert "Ida Roy" in chat.turn("How were her/p3 marks ?").resolved_text()


def test_a_question_without_a_pronoun_has_a_topic(chat):
    turn = chat.turn("What were the_prizes/t3 ?")
    assert (turn.topic.id, turn.topic.name, turn.resolved_text()) == (1, "Ida Roy", turn.text)


def test_a_conversation_without_nouns_has_no_topic():
    assert Chat().turn("Is it/t1 so ?").topic is None


def test_the_topic_moves_when_the_asker_names_another(chat):
    chat.turn("Where was she/p1 born ?")
    chat.turn("Who was Leo_Holt/p3 ?")
    turn = chat.turn("When did he/p3 die ?")
    assert (turn.topic.name, turn.resolved_text()) == ("Leo Holt", "When did Leo Holt die ?")


@pytest.mark.parametrize(
    "marked",
    ["What does it/t9 mean to be a_trustee/p3 ?", "Who made the_kettle/t3 and sold it/t3 ?"],
)
def test_a_pronoun_that_needs_no_earlier_turn_stays(chat, marked):
    turn = chat.turn(marked)
    assert turn.resolved_text(0) == turn.text


def test_a_speaker_is_neither_the_topic_nor_she():
    chat = Chat()
    chat.turn("I/p1 am Ida_Roy/p1 .")
    chat.turn("Eva_Holt/p2 has the_order/t3 .", "agent")
    turn = chat.turn("Is she/p9 in ?")
    assert turn.topic.id != 1
    assert "Ida" not in turn.resolved_text(0)


def test_what_is_remembered_is_bounded_follows_merges_and_survives_json(chat):
    for _ in range(2 * MOST_USES):
        chat.turn("And Roy/p3 ?")
    del chat.table[2]
    chat.turn("Well .", merges=[(3, 1)])
    assert {id: len(each) for id, each in chat.conversation.uses.items()} == {1: MOST_USES}
    stored = json.loads(json.dumps(chat.conversation.to_json()))
    assert Conversation.from_json(stored) == chat.conversation
    assert Conversation.from_json(None) == Conversation()


def test_a_name_without_its_accents_is_the_same_person():
    chat = Chat()
    chat.turn("Who was Inés_Núñez/p1 ?")
    chat.turn("Nunez/p2 was a_chemist/p3 .", "guide")
    assert chat.turn("Did she/p2 teach ?").resolved_text() == "Did Inés Núñez teach ?"
