import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document
from entcoref.text.quotations import MAX_DASHED, MAX_OPEN, MAX_UNCLOSED, QuotationFinder, Stretch
from entcoref.text.segmenter import laid_out, segment


def read(document):
    finder = QuotationFinder()
    for sentence in document.sentences:
        words = document.words[sentence.first : sentence.stop]
        yield from ((words, each) for each in finder.read(words, sentence.new_paragraph))


def speech(document):
    return [document.text[ws[s.first].start : ws[s.stop - 1].end] for ws, s in read(document)]


def raw(text):
    return segment(Document(text))


def split(*sentences):
    return Document.from_words([sentence.split() for sentence in sentences])


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»", ("``", "''")])
def test_each_kind_of_mark_is_found_in_raw_and_in_split_text(marks):
    a, b = marks
    text = f"{a}Wait,{b} said Ada, {a}it is late.{b} She left."
    assert speech(raw(text)) == [f"{a}Wait,{b}", f"{a}it is late.{b}"]
    document = split(f"{a} Wait , {b} said Ada , {a} it is late . {b}", "She left .")
    assert speech(document) == [f"{a} Wait , {b}", f"{a} it is late . {b}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'Tis the boys' room, and they're goin' home in the '90s.", []),
        ("'The boys' room is goin' cold,' he said.", ["'The boys' room is goin' cold,'"]),
        ("Its motto, ‘dogs’, hung by the stairs’ foot. She sat.", []),
        ("‘Get ’em out,’ he said.", ["‘Get ’em out,’"]),
        ("'Tis late,' he said.", ["'Tis late,'"]),
        ('The so-called "experts" read "Gone with the Wind" and "I Love Lucy".', []),
        ('"Emma" is long. Her novel, "Bleak Days," is not.', []),
        ('A 12" record lay on a 3" shelf.', []),
        ('"It is 6" wide," he said.', ['"It is 6" wide,"']),
        ('He called it "the best day of my life".', ['"the best day of my life"']),
        ('"I read "Emma" twice," he said.', ['"I read "Emma" twice,"']),
        ('"It is late, he said. "Go home." She went.', ['"It is late, he said.', '"Go home."']),
    ],
)
def test_only_speech_is_found(text, expected):
    assert speech(raw(text)) == expected


def test_a_quotation_runs_over_sentences_and_holds_another():
    found = [each for _, each in read(raw("\"Sit. He said, 'Go. Now.' So I went.\""))]
    assert [(each.depth, each.begins, each.ends) for each in found] == [
        (1, True, False),
        (1, False, False),
        (2, True, False),
        (1, False, False),
        (2, False, True),
        (1, False, True),
    ]


def test_only_speech_that_was_left_open_is_resumed():
    assert [each for _, each in read(raw('"I came.\n\n"I saw."\n\n"Good."'))] == [
        Stretch(0, 4, 1, begins=True, ends=False, resumes=False),
        Stretch(0, 5, 1, begins=True, ends=True, resumes=True),
        Stretch(0, 4, 1, begins=True, ends=True, resumes=False),
    ]


def test_an_unclosed_mark_does_not_invert_what_follows():
    assert speech(raw('"I came.\n\nShe sat.\n\n"Go," he said.')) == ['"I came.', '"Go,"']
    document = split('" I came .', '" Go , " he said .', "She sat .")
    assert speech(document) == ['" I came .', '" Go , "']
    document = split('" I came .', *["She sat down there ."] * MAX_UNCLOSED)
    assert len(speech(document)) <= MAX_UNCLOSED / 5 + 1


def test_a_possessive_in_split_text_opens_nothing():
    assert (
        speech(split("The boys ' coats hung on the wall of the hall by our girls ' hats .")) == []
    )


def test_a_mark_after_a_colon_can_close():
    assert speech(split('They were " rich : " nobody knew why .', "She sat .")) == []


PIECES = [*"\"'“”‘’«».,:  ", "``", "''", "I", "Go", "said", "boys", "6", "--", "\n\n", ". "]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.booleans())
def test_stretches_nest_and_a_saved_finder_goes_on_exactly(pieces, is_split):
    document = raw("".join(pieces))
    if is_split:
        rows = [document.words[each.first : each.stop] for each in document.sentences]
        document = Document.from_words([[word.text for word in row] for row in rows])
    finder, found = QuotationFinder(), []
    for sentence in document.sentences:
        words = document.words[sentence.first : sentence.stop]
        finder = QuotationFinder(**json.loads(json.dumps(asdict(finder))))
        outer = inner = 0
        for each in finder.read(words, sentence.new_paragraph):
            found.append((words, each))
            assert inner <= each.first < each.stop <= (outer if each.depth == 2 else len(words))
            if each.depth == 1:
                assert each.first >= outer
                outer, inner = each.stop, each.first
            else:
                inner = each.stop
        assert len(finder.open) <= MAX_OPEN
    assert found == list(read(document))


def spoken(text, dashes=False):
    document, finder, found = segment(Document(text, language="en")), QuotationFinder(), []
    for sentence in document.sentences:
        words = document.words[sentence.first : sentence.stop]
        for each in finder.read(words, sentence.new_paragraph, dashes):
            found.append(text[words[each.first].start : words[each.stop - 1].end])
    return found


@pytest.mark.parametrize(("left", "right"), ["„“", "„”", "»«", "«»", "‚‘", "›‹"])
def test_marks_may_be_set_the_german_way(left, right):
    text = f"{left}I know,{right} said Ada. He left. {left}Wait. I am coming.{right} He did not."
    assert spoken(text) == [f"{left}I know,{right}", f"{left}Wait.", f"I am coming.{right}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("— Are you cold? asked Ada.", ["— Are you cold?"]),
        ("— Are you cold? Ada asked. She shivered.", ["— Are you cold?"]),
        ("—I am, he said softly. Are you?", ["—I am,", "Are you?"]),
        ("—I am —said Tom—. It is late.", ["—I am", "It is late."]),
        ("– Well, Tom said, I am not.", ["– Well,", "I am not."]),
        ("— Yes, Tom said that it was. It is.", ["— Yes, Tom said that it was.", "It is."]),
        ("He was cold — said Tom — and went.", []),
    ],
)
def test_speech_after_a_dash_runs_to_its_tag(text, expected):
    assert spoken(text, dashes=True) == expected
    assert spoken(text) == []


def test_a_dash_does_not_make_speech_of_a_whole_text_that_has_lost_its_paragraphs():
    text = "— The rain has come. " + "The river rose again. " * 40
    assert len(spoken(text, dashes=True)) == MAX_DASHED // 5
    assert len(spoken("It was May.\n\n" + text, dashes=True)) == 41


def test_a_corpus_without_paragraphs_has_no_dashed_speech():
    sentences = "It was May .", "— I am cold , said Owen .", "The river rose ."
    assert [each.kind for each in laid_out(raw("\n\n".join(sentences))).passages] == ["dashes"]
    assert not laid_out(split(*sentences)).passages
