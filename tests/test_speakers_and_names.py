"""What the bundled weights have learnt of speakers and names, on texts that leave no doubt."""

from itertools import product

import pytest


@pytest.fixture(scope="module")
def english(bundled):
    return bundled("en-fast")


def speakers(document):
    return [each.speaker and each.speaker.name for each in document.quotations]


def grouped(document, *words):
    """The mentions that have these words, in text order, with one letter for each entity."""
    found = sorted(
        (m.start, e.id) for e in document.entities for m in e.mentions if m.text in words
    )
    ids = [id for _, id in found]
    return "".join(chr(ord("a") + [*dict.fromkeys(ids)].index(id)) for id in ids)


def paragraphs(*each):
    return "\n\n".join(each)


OPENING = '"The ferry is late," said Nora.', '"It often is," said Owen.'
SPEAKERS = {
    "untagged speech takes turns": (
        [*OPENING, '"Shall we walk?"', '"It is too far."', '"Then we wait."'],
        ["Nora", "Owen", "Nora", "Owen", "Nora"],
    ),
    "narration turns to a newcomer": (
        [*OPENING, 'Rosa came in with the tickets. "It has been cancelled."'],
        ["Nora", "Owen", "Rosa"],
    ),
    "a tag's pronoun is the newcomer": (
        [*OPENING, "Rosa came in with the tickets.", '"It has been cancelled," she said.'],
        ["Nora", "Owen", "Rosa"],
    ),
    "the one who is called answers": (
        [*OPENING, '"Have you seen the timetable, Paul?"', '"No, I have not."'],
        ["Nora", "Owen", "Nora", "Paul"],
    ),
    "open speech keeps its speaker": (
        [
            '"Tell me the way," said Owen.',
            'Nora said, "First you cross the bridge.',
            '"Then you follow the river.',
            '"The mill is on the left."',
            '"Thank you."',
        ],
        ["Owen", "Nora", "Nora", "Nora", "Owen"],
    ),
    "speech within speech": (
        ["Nora said, \"I met Paul on the road. 'I am lost,' said Paul.\""],
        ["Nora", "Paul"],
    ),
    "dashes": (
        [
            "— Are you cold, Owen? asked Nora.",
            "— I am, said Owen.",
            "— Then I will light the fire.",
        ],
        ["Nora", "Owen", "Nora"],
    ),
}


@pytest.mark.parametrize("case", SPEAKERS)
def test_a_quotation_has_its_speaker(english, case):
    text, expected = SPEAKERS[case]
    assert speakers(english(paragraphs(*text))) == expected


# A text, some words, and which of their mentions are one person.
PEOPLE = {
    "you is the one who is there": (
        'Owen waited by the gate. "I trust you," said Nora.',
        "Owen, I, you, Nora",
        "abab",
    ),
    "the first you is whoever answers": (
        paragraphs('"Can you swim?" asked Nora.', '"No," said Owen.'),
        "you, Nora, Owen",
        "aba",
    ),
    "he is not the one who is called": (
        'Paul had left at noon. "Owen, where is he?" asked Nora.',
        "Paul, Owen, he",
        "aba",
    ),
    "a turn answers the last one": (
        "Nora: Did you lock the door?\nOwen: I did. Did you bring the key?\nNora: I forgot it.",
        "you, I",
        "aabb",
    ),
    "a speaker is named by another": (
        "Nora: I will be late.\nOwen: I can wait.\nPaul: I think Nora missed the bus.",
        "Nora, I",
        "aabca",
    ),
    "a mail is to its greeting": (
        "Hi Owen,\n\nI sent you the list.\n\nRegards,\nNora",
        "Owen, I, you, Nora",
        "abab",
    ),
    "a title shows a gender": (
        paragraphs("Mrs. Vane met Mr. Holt at the bank.", "She left first."),
        "Mrs. Vane, Mr. Holt, She",
        "aba",
    ),
    "one person has many names": (
        "Owen Holt kept the mill. Mr. Holt rose early. Owen liked the quiet. Holt never married.",
        "Owen Holt, Mr. Holt, Owen, Holt",
        "aaaa",
    ),
    "a title and a surname are the full name": (
        paragraphs(
            "Edwin Marlow opened the shop at eight.", "By noon Mr. Marlow had sold nothing."
        ),
        "Edwin Marlow, Mr. Marlow",
        "aa",
    ),
    "a family has many people": (
        "Mr. Holt carved the goose. Mrs. Holt poured the wine. Miss Holt played the piano.",
        "Mr. Holt, Mrs. Holt, Miss Holt",
        "abc",
    ),
    "brothers have their given names": (
        "Owen Holt kept the mill. Paul Holt kept the inn. Owen was poor. Paul was rich.",
        "Owen Holt, Paul Holt, Owen, Paul",
        "abab",
    ),
    "you is the one who is called": (
        paragraphs(*OPENING, '"Can you swim, Paul?" asked Nora.'),
        "Owen, you, Paul",
        "abb",
    ),
    "a narrator has had no turn": (
        "Nora: I sent the report.\nOwen: I read it.\n\nCHAPTER 2\n\nI resigned the next morning.",
        "I",
        "abc",
    ),
    "a nickname": (
        "Margaret Holt ran the school. Mr. Holt ran the mill. Everyone in town liked Maggie.",
        "Margaret Holt, Mr. Holt, Maggie",
        "aba",
    ),
    "a middle initial may be left out": (
        "Ida K. Brandt signed the lease. Ida Brandt then paid the deposit.",
        "Ida K. Brandt, Ida Brandt",
        "aa",
    ),
    "middle initials": (
        "Ida K. Brandt signed the lease. The cheque came from Ida L. Brandt.",
        "Ida K. Brandt, Ida L. Brandt",
        "ab",
    ),
}


@pytest.mark.parametrize("case", PEOPLE)
def test_people_are_told_apart_and_put_together(english, case):
    text, words, expected = PEOPLE[case]
    assert grouped(english(text), *words.split(", ")) == expected


@pytest.mark.slow
def test_a_person_returns_after_more_entities_than_the_memory_holds(english):
    starts = "Ash", "Brad", "Cal", "Dun", "Elm", "Fen", "Gar", "Hol", "Kir", "Lang"
    ends = "ford", "ton", "wick", "by", "mouth", "field", "bury", "ham", "port", "stead"
    towns = map("".join, product(starts, ["", "en", "ing"], ends))
    storms = [f"A storm hit the town of {town}." for town in towns]
    text = paragraphs("Edwin Marlow sailed for Lisbon.", *storms, "At last Edwin Marlow came home.")
    document = english(text)
    assert len(document.entities) > english._engine.model.config.decoding.slots
    assert grouped(document, "Edwin Marlow") == "aa"
