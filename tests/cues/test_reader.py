"""What a text shows, before any model has decided anything."""

import json

import pytest

from entcoref.cues import forms
from entcoref.cues.items import MARKS, POINTERS, Cues, Sort, Voice, hashed
from entcoref.cues.reader import close
from entcoref.cues.row import NARRATOR
from entcoref.names.people import Fit


class Row:
    """Items by their words. The queries are SPEAKER and ADDRESSEE."""

    def __init__(self, windows):
        self.items, self.words, self._targets = [], [], {}
        for window in windows:
            words = [
                window.texts[item.mention]
                if not item.is_query
                else ("ADDRESSEE", "SPEAKER")[item.sets_speaker]
                for item in window.laid.items
            ]
            for item in window.laid.items:
                self._targets[id(item)] = {name: words[at] for name, at in item.pointers.items()}
            self.items += window.laid.items
            self.words += words

    def all(self, word):
        return [item for item, own in zip(self.items, self.words, strict=True) if own == word]

    def __getitem__(self, word):
        """The last of them."""
        return self.all(word)[-1]

    def pointed(self, word, pointer):
        """What each of them points at."""
        return [self._targets[id(item)].get(pointer) for item in self.all(word)]

    def marked(self, word, mark):
        return [mark in item.marks for item in self.all(word)]


@pytest.fixture
def read(windows_of):
    return lambda *turns, **settings: Row(windows_of(*turns, **settings)[0])


def test_a_tag_and_a_vocative_go_before_the_queries_and_those_before_the_speech(read):
    row = read('Paul left. "I trust you, Owen," said Nora. She sat.')
    assert row.words == ["Paul", "Nora", "Owen", "SPEAKER", "ADDRESSEE", "I", "you", "She"]
    assert [row[word].voice for word in ("Paul", "I", "She")] == [
        Voice.NARRATION,
        Voice.QUOTATION,
        Voice.NARRATION,
    ]


def test_each_kind_of_mention_has_its_sort(read):
    row = read(("Owen", "Nora saw you. I saw him, the sister and the book."))
    assert {word: row[word].sort for word in row.words} == {
        "SPEAKER": Sort.STATED,
        "ADDRESSEE": Sort.ADDRESSEE,
        "Nora": Sort.NAME,
        "you": Sort.SECOND,
        "I": Sort.FIRST,
        "him": Sort.THIRD,
        "the sister": Sort.DESCRIPTION,
        "the book": Sort.PLAIN,
    }


@pytest.mark.parametrize(
    ("text", "pointer"),
    [
        ('Owen waited. "I trust you," said Nora.', "tag"),
        ('Owen waited. "I trust you," Nora said quietly.', "tag"),
        ('Owen waited. "I trust you!" Nora shouted.', "tag"),
        ('Owen waited. Nora turned and said, "I trust you."', "tag"),
        ('Owen waited.\n\nNora said:\n\n"I trust you."', "tag"),
        ("Owen waited. ‘I trust you,’ said Nora.", "tag"),
        ('Owen waited. Nora said, "I trust you', "tag"),
        ('Owen waited.\n\nNora sat down. "I trust you."', "actor"),
        ('Owen waited.\n\nNora sat down.\n\n"I trust you."', "acting"),
        ('"I trust you," said Owen to Nora.', "told"),
        ('"I trust you, Nora."', "call"),
    ],
)
def test_a_quotations_queries_point_at_whom_the_words_around_it_show(read, text, pointer):
    row = read(text)
    assert row.pointed("SPEAKER", pointer) == row.pointed("ADDRESSEE", pointer) == ["Nora"]
    assert row.marked("SPEAKER", "tagged") == [pointer in ("tag", "told")]


def test_a_query_borrows_the_vector_of_its_first_i_or_you(read):
    row = read('"I trust you and my sister."\n\n"Good."')
    assert [row.all(each)[0].mention for each in ("SPEAKER", "ADDRESSEE")] == [
        row["I"].mention,
        row["you"].mention,
    ]
    assert row.marked("SPEAKER", "has_vector") == [True, False]


def test_speech_goes_on_within_a_paragraph_and_over_an_open_one(read):
    row = read('"One," said Nora.\n\n"Two." It rained. "Three.\n\n"Four."\n\n"Five."')
    assert row.marked("SPEAKER", "goes_on") == [False, False, True, True, False]
    assert row.marked("SPEAKER", "resumes") == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("first", "marks"),
    [
        ('"One," said Nora.', {"after_tag"}),
        ('"Come here, Paul."', {"after_call"}),
        ('"Why?"', {"after_question"}),
        ('"One."\n\nIt rained.', {"after_narration"}),
        ('"One."\n\n' + "It rained. " * 20, {"after_narration", "pause"}),
    ],
)
def test_a_quotation_is_marked_with_what_went_before_it(read, first, marks):
    telling = {"after_tag", "after_call", "after_question", "after_narration", "pause", "new_scene"}
    assert read(f'{first}\n\n"Two."')["SPEAKER"].marks & telling == marks


def test_speech_within_speech_has_a_voice_and_queries_of_its_own(read):
    row = read("Nora said, \"I met Owen. 'I am lost,' said Paul.\"")
    assert [each.voice for each in row.all("I")] == [Voice.QUOTATION, Voice.INNER]
    assert row.pointed("SPEAKER", "tag") == ["Nora", "Paul"]
    assert row["Paul"].voice == row["SPEAKER"].outer == Voice.QUOTATION


def test_speech_between_dashes_has_its_tags(read):
    row = read("— Are you cold, Owen? asked Nora.\n\n— I am, said Owen.\n\n— Then I will go.")
    assert row.pointed("SPEAKER", "tag") == ["Nora", "Owen", None]
    assert row.pointed("ADDRESSEE", "call") == ["Owen", None, None]


def test_a_quotation_begins_and_ends_once_whatever_windows_it_lies_in(windows_of):
    text = '"I am cold. So are you. Come in," said Nora.\n\n"No. Never'
    for size in 3, 100:
        windows, context = windows_of(text, size=size)
        ended = [span for each in windows for span in each.laid.ended] + close(context)
        assert [text[slice(*span)] for span in ended] == [text[:33], '"No. Never']
        assert [at for each in windows for at in each.laid.begun] == [at for at, _ in ended]


def test_a_quotation_that_began_in_another_language_is_asked_about_where_english_begins(windows_of):
    text = '"Io ho freddo. Come in now. I am cold," said Nora.'
    windows, _ = windows_of(text, size=5, languages=("it", "en", "en", "en"))
    assert [span for each in windows for span in each.laid.ended] == [(0, text.index(" said"))]
    assert [at for each in windows for at in each.laid.begun] == [0]


def test_a_label_states_who_speaks_and_is_their_mention(read):
    row = read("[9:01] Nora: I saw Owen go\n[9:02] Paul: Did you?\n[9:03] Nora: I did.")
    assert [each.label for each in row.all("SPEAKER")] == ["nora", "paul", "nora"]
    assert {each.sort for each in row.all("SPEAKER")} == {Sort.STATED}
    assert (row["Paul"].label, row["Owen"].label, row["I"].voice) == ("paul", None, Voice.TURN)


def test_a_given_speaker_is_stated_once_for_their_turn_and_has_their_name(read):
    row = read(("Nora", "I saw you."), ("Nora", "I did."), ("agent 7", "I think Nora is late."))
    assert [each.label for each in row.all("SPEAKER")] == ["Nora", "agent 7"]
    assert row["Nora"].related == [(row.all("SPEAKER")[0].form, Fit.SAME)]


def test_a_third_speaker_ends_a_conversation_of_two(read):
    row = read(*((name, "I agree.") for name in ("Nora", "Owen", "Nora", "Paul")))
    assert row.marked("SPEAKER", "two_party") == [True, True, True, False]


def test_each_sentence_of_a_turn_may_call_someone_else(read):
    row = read(("Rosa", "Owen, you drive. Paul, you pay."))
    assert row.words == ["SPEAKER", "Owen", "ADDRESSEE", "you", "Paul", "ADDRESSEE", "you"]
    assert row.pointed("ADDRESSEE", "call") == ["Owen", "Paul"]


def test_a_message_is_from_its_signature_and_to_its_greeting(read):
    row = read("Hi Owen,\n\nI sent you the list.\n\nRegards,\nNora")
    assert row["Nora"].label == row["SPEAKER"].label is not None
    assert row["Owen"].label == row["ADDRESSEE"].label == "owen"
    assert "in_message" in row["you"].marks


def test_a_header_states_the_addressee(read):
    row = read("From: Nora Holt\nTo: Owen Vane\nSubject: list\n\nI sent you the list.")
    assert (row["SPEAKER"].label, row["ADDRESSEE"].label) == ("nora holt", "owen vane")


def test_an_i_outside_all_speech_is_the_narrators(read):
    row = read('I waited. "I am late," said Nora.\n\nOwen: I know.\nPaul: Good.')
    assert [each.label for each in row.all("I")] == [NARRATOR, None, None]


@pytest.mark.parametrize(
    ("words", "introduces"),
    [
        ("I'm Nora", True),
        ("I am Nora", True),
        ("my name is Nora", True),
        ("I am Nora's aunt", False),
    ],
)
def test_a_speaker_may_give_their_name(read, words, introduces):
    assert read(("agent", f"Hello, {words}.")).marked("Nora", "introduces") == [introduces]


def test_a_name_comes_with_the_earlier_ones_that_have_to_do_with_it(read):
    row = read("Margaret Holt came.", "Paul came. Mr. Holt came.", "Poor Maggie came. Paul left.")
    assert row["Poor Maggie"].related == [(row["Margaret Holt"].form, Fit.GIVEN)]
    assert row["Mr. Holt"].related == [(row["Margaret Holt"].form, Fit.CONFLICT)]
    assert row.marked("Paul", "new_name") == [True, False]


@pytest.mark.parametrize(
    ("text", "word", "mark"),
    [
        ("Mrs. Vane left.", "Mrs. Vane", "title_f"),
        ("Paul left.", "Paul", "given_m"),
        ("Vane shut her book.", "Vane", "then_she"),
        ("The sister left.", "The sister", "noun_f"),
        ("Then he left.", "he", "he"),
    ],
)
def test_what_shows_a_gender_is_marked(read, text, word, mark):
    assert read(text)[word].marks & set(MARKS[MARKS.index("he") : MARKS.index("cast_f")]) == {mark}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rosa left. Soon Nora shut her book.", "Nora"),
        ("Rosa saw that Nora shut her book.", None),
        ("Rosa left. Soon Nora saw her there.", None),
        ('Nora said, "Take her book."', None),
    ],
)
def test_a_possessive_points_at_the_only_person_before_it(read, text, expected):
    assert read(text).pointed("her", "possessor") == [expected]


@pytest.mark.parametrize(("noun", "owner"), [("her sister", "her"), ("her ladyship", None)])
def test_a_person_points_at_their_owner(read, noun, owner):
    assert read(f"Nora hugged {noun}.").pointed(noun, "owner") == [owner]


def test_a_cast_gives_a_speech_and_its_tags_pronoun_to_their_row(read):
    cast = [{"id": "r", "names": ["Rosa"], "speaks": [[16, 28]]}]
    row = read('Nora met Rosa.\n\n"I am cold," she said.', cast=cast)
    assert [word for word in row.words if row[word].role == "r"] == ["Rosa", "she", "SPEAKER"]


def test_no_quotation_is_followed_in_a_language_without_cues(read):
    row = read('Owen waited. "I trust you," said Nora.', languages=["it"])
    assert row.words == ["Owen", "I", "you", "Nora"]


def test_another_languages_own_pronouns_count_there_alone(read):
    text = "Nora: Jeg ser deg.\nOwen: Hun kommer."
    norwegian, italian = (read(text, languages=[each]) for each in ("no", "it"))
    words = "Jeg", "deg", "Hun"
    assert [norwegian[each].sort for each in words] == [Sort.FIRST, Sort.SECOND, Sort.THIRD]
    assert {italian[each].sort for each in words} == {Sort.PLAIN}


def test_without_a_language_only_the_cast_is_applied(read):
    row = read('Nora: "I see you," said Owen.', languages=[""], cast=[{"id": 1, "names": ["Owen"]}])
    assert row.words == ["Nora", "I", "you", "Owen"]
    assert [(each.sort, each.label, each.role) for each in row.items] == [
        *[(Sort.PLAIN, None, None)] * 3,
        (Sort.PLAIN, None, "1"),
    ]


def test_the_arrays_say_what_the_items_say(read):
    row = read('Nora left. "Go," said Nora.')
    cues = Cues.of(row.items, 6)
    assert cues.is_query.tolist() == [False, False, True, True, False, False]
    assert cues.has("tag").tolist() == [False, True, False, False, False, False]
    assert cues.pointers[:, POINTERS.index("tag")].tolist() == [-1, -1, 1, 1, -1, -1]
    assert cues.form[0] == cues.form[1] == cues.related[1, 0] == hashed(row["Nora"].form) != 0
    assert cues.fits[1, :2].tolist() == [Fit.SAME, 0]


def test_a_context_goes_on_from_json(windows_of):
    turns = ['Nora said, "I fear you, Owen', '"Why?"', "Paul: I heard.\nRosa: So did I.", "I hid."]
    for size in 4, 100:
        assert (
            windows_of(*turns * 2, size=size, saving=True)[0]
            == (windows_of(*turns * 2, size=size)[0])
        )


def test_a_context_does_not_grow(windows_of, monkeypatch):
    monkeypatch.setattr(forms, "MOST_FORMS", 8)
    turns = [(f"Guest {a}{b}", '"Wait," said Nora.') for a in "bcdfg" for b in "aeiou"]
    sizes = [len(json.dumps(windows_of(*turns[:count])[1].to_json())) for count in (12, 25)]
    assert sizes[0] == sizes[1]
