import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document
from entcoref.errors import FormatError
from entcoref.text.layout.passages import Passage, is_unknown
from entcoref.text.segmenter import Segmenter, laid_out
from entcoref.text.splitter import MAX_RUN


def read(text):
    return laid_out(Document(text, language="en"))


def sentences(text):
    document = read(text).document
    return [" ".join(w.text for w in document.words[s.first : s.stop]) for s in document.sentences]


def authors(text, places):
    """At each place its author's key, and all that the layout calls them."""
    _, passages, labels = read(text)
    for at in places:
        key = [Passage(), *(each for each in passages if each.start <= at)][-1].author
        yield key, " ".join([key, *(each.name.lower() for each in labels if each.person == key)])


def assert_each_i_has_its_writer(text, writers):
    found = dict(zip(writers, authors(text, writers), strict=True))
    for at, (key, names) in found.items():
        writer = writers[at]
        if writer[0] in "-?":
            assert names == key
            assert is_unknown(key) if writer[0] == "?" else not key
        else:
            assert writer in names
        assert {writers[each] for each in found if found[each][0] == key} == {writer}


def test_each_i_is_in_a_passage_of_its_writer(layout):
    assert_each_i_has_its_writer(*layout)


@pytest.mark.parametrize(
    ("lead", "end"), [("\ufeff", "\r\n"), ("\n\n", "\x1b[0m\r"), ("", " \n\u200e")]
)
def test_the_way_a_text_was_saved_changes_no_writer(layout, lead, end):
    text, writers = layout
    moved = {len(lead + text[:at].replace("\n", end)): each for at, each in writers.items()}
    assert_each_i_has_its_writer(lead + text.replace("\n", end), moved)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Maya:", "Maya"),
        ("[10:32] Maya Chen:", "Maya Chen"),
        ("10:32 a.m. Maya:", "Maya"),
        ("Maya (00:01:02):", "Maya"),
        ("Maya (host):", "Maya"),
        ("DR. SMITH:", "DR. SMITH"),
        ("THE COURT:", "THE COURT"),
        ("Speaker 1:", "Speaker 1"),
        ("Q:", "Q"),
        ("maya_c:", "maya_c"),
        ("[2024-03-12 10:32:05] <maya>", "maya"),
        ("<maya>", "maya"),
        ("**Anne-Marie van Dijk:**", "Anne-Marie van Dijk"),
    ],
)
def test_a_turn_may_follow_a_line_with_no_stop(label, name):
    text = f"Tom: I wonder whether anybody has sent the report to them\n{label} I sent it."
    assert [text[each.start : each.end] for each in read(text).labels] == ["Tom", name]


@pytest.mark.parametrize(
    "text",
    [
        *["Note: I am late", "Subject: I quit", "From: Maya", "WARNING: I bite", "Step 1: I mix"],
        *["Chapter 2: I go", "https://a.example/i", "10:32 is late", "He said: I go", "<p>I am"],
        *["Maya said: I go", "John 3:16 says so", "C:\\Users", "Browser: I use the old one."],
        "There was little that he could find to say about that\nLucy: I was late.",
        "It was the same with Mr.\nQuill. So did Mr.\nVane. I told Mr.\nQuill. I did.",
        "BY MRS. QUILL\n\nI was born at sea.",
        "Yeah. I did.\n\nMm.\n\nYeah. I know.\n\nMm.\n\nRight. I see.\n\nRight. I do.",
        "Blimey. I did.\n\nWe all did.\n\nCrikey.\n\nSo I went.\n\nBlimey.\n\nCrikey.\n\nI know.",
        "From: Leeds\nTo: York\nDate: 3 May\n\nI paid for the ticket.",
    ],
)
def test_what_only_looks_like_a_label_has_no_author(text):
    _, passages, labels = read(text)
    assert (labels, [each for each in passages if each.author]) == ([], [])


def test_a_heading_among_turns_is_nobodys():
    text = "Ilse: I booked it.\nKofi: I drove.\nImpact: I paid.\nIlse: I won."
    (key, _), (last, _) = authors(text, [text.index("I paid"), text.index("I won")])
    assert is_unknown(key) and last == "ilse"


def test_times_numbers_and_margins_are_not_words():
    cues = "1\n00:00:01,000 --> 00:00:02,000\nWe took <i>the\n\n"
    cues += "2\n00:00:02,000 --> 00:00:03,000\nvan</i>."
    assert sentences(cues) == ["We took the van ."]
    assert sentences("[9:14] Ilse: Go.\n> We took the\n> van.") == [
        "Ilse : Go .",
        "We took the van .",
    ]


def test_a_header_gives_its_people_and_its_subject_a_sentence_each():
    text = "From: Ilse Brandt <ib@example.org>\nDate: 3 May\n"
    text += "To: Abe, Ren; Kofi\nSubject: Re: Van Hire\nRen Abe paid."
    assert sentences(text) == [
        "Ilse Brandt ib@example.org",
        "Abe , Ren Kofi",
        "Van Hire",
        "Ren Abe paid .",
    ]
    assert [(each.person, each.name) for each in read(text).labels] == [
        ("ilse brandt", "Ilse Brandt"),
        ("ilse brandt", ""),
        ("ren abe", "Ren Abe"),
        ("kofi", "Kofi"),
    ]


def test_an_address_is_the_same_person_in_every_message():
    text = "From: ib@example.org\nTo: ka@example.org\nSubject: A\n\nYes.\n\n"
    text += "From: Kofi <KA@example.org>\nTo: Ilse Brandt <ib@example.org>\nSubject: B\n\nNo."
    first, second = read(text).passages
    assert (first.author, first.addressee) == (second.addressee, second.author)


def test_a_text_that_brings_its_words_has_a_line_for_each_sentence():
    rows = [["From", ":", "Ilse", "Brandt"], ["Subject", ":", "Van"], ["I", "paid", "."]]
    assert [each.author for each in laid_out(Document.from_words(rows)).passages] == ["ilse brandt"]
    assert laid_out(Document.from_words(rows, speakers="aaa")).passages == []


def test_a_known_speaker_who_writes_a_name_and_a_colon_calls_someone():
    segmenter = Segmenter("en")
    segmenter.restart(given=True)
    (only,) = segmenter.feed("Tom: I need the van.", final=True)
    assert (only.passage, only.labels) == (None, ())


def test_a_refused_chunk_changes_nothing():
    segmenter = Segmenter("en")
    segmenter.feed("Ilse: I booked it.\nKofi: I")
    before = segmenter.state()
    with pytest.raises(FormatError, match="without a space"):
        segmenter.feed(" drove.\n" + "x" * (MAX_RUN + 1))
    assert segmenter.state() == before


def in_chunks(text, size):
    segmenter, found = Segmenter("en"), []
    for at in range(0, len(text), size):
        found += segmenter.feed(text[at : at + size])
        segmenter = Segmenter.from_state(json.loads(json.dumps(segmenter.state())))
    return found + segmenter.flush()


def test_a_layout_is_the_same_if_saved_after_every_few_characters(layout):
    assert in_chunks(layout[0], 3) == Segmenter("en").feed(layout[0], final=True)


PIECES = [
    *["\n", "\n", "\n\n", "\r\n", "\u2029", " ", ". ", "> ", "— ", "1", "2 ", "-- ", "\u200e"],
    *["Ada: ", "kofi: ", "[1:21] ", "<a> ", "<v Ada>", "Ada Vane", "KOFI", "Q. ", "A. ", "I ran"],
    *["From: ", "To: ", "Subject: ", "a@example.org", "On 3 May, Ada wrote:", "Dear Ada,", "Best,"],
    *["0:01.000 --> 0:02.000", "WEBVTT", "9:14 AM", "? said Ada", "Original Message", "so " * 50],
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=24).map("".join), st.integers(1, 40))
def test_any_text_is_read_alike_in_any_chunks_and_its_parts_lie_in_order(text, size):
    whole = Segmenter("en").feed(text, final=True)
    assert in_chunks(text, size) == whole
    starts = [word.start for each in whole for word in each.words]
    assert starts == sorted(starts)
    for each in whole:
        assert each.text == text[each.words[0].start : each.words[-1].end]
        assert all(text[label.start : label.end].strip() for label in each.labels)


def test_a_narrator_may_label_their_own_turn():
    text = "I read it again.\n\nKofi: I am late.\nMe: I know."
    assert [key for key, _ in authors(text, [0, text.index("I am"), text.index("I know")])] == [
        "",
        "kofi",
        "",
    ]


def test_a_stored_mention_of_a_time_keeps_its_words():
    text = "[10:32] Ilse: I paid."
    mentions = [{"start": 1, "end": 6}]
    (entity,) = Document.from_dict(
        {"text": text, "entities": [{"id": 0, "mentions": mentions}]}
    ).entities
    assert [(each.text, len(each.words)) for each in entity.mentions] == [("10:32", 1)]
