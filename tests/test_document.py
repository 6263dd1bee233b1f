import pytest

from entcoref import Document, Entity, Sentence
from entcoref.errors import FormatError

WORDS = [["Ada", "hid", "her", "notes"], [], ["Zoë", "found", "them"]]


@pytest.fixture
def document():
    return Document.from_words(WORDS, speakers=["A", "B", "C"])


def test_words_point_into_the_text_and_an_empty_sentence_is_dropped(document):
    assert document.text == "Ada hid her notes Zoë found them"
    assert [document.text[w.start : w.end] for w in document.words] == WORDS[0] + WORDS[2]
    assert document.sentences == (Sentence(0, 4, "A"), Sentence(4, 7, "C"))


def test_a_mention_knows_its_text_and_its_sentence(document):
    found = [document.mention(words) for words in ([2, 3], [4], [4, 6])]
    expected = [("her notes", 0), ("Zoë", 1), ("Zoë found them", 1)]
    assert [(each.text, each.sentence) for each in found] == expected


def test_entities_are_put_in_text_order_and_chains_leave_out_singletons(document):
    groups = [[4]], [[2]], [[6], [2, 3]], []
    found = document.with_entities(
        Entity(number, tuple(map(document.mention, group))) for number, group in enumerate(groups)
    )
    texts = [[m.text for m in entity.mentions] for entity in found.entities]
    assert texts == [["her notes", "them"], ["her"], ["Zoë"]]
    assert [entity.id for entity in found.chains] == [2]
    assert document.entities == ()


@pytest.mark.parametrize(
    ("sentences", "speakers", "message"),
    [
        (["Ada left"], None, "a list of words, not a string"),
        ([["Ada"]], ["A", "B"], "2 speakers for 1 sentences"),
    ],
)
def test_words_in_the_wrong_shape_are_refused(sentences, speakers, message):
    with pytest.raises(FormatError, match=message):
        Document.from_words(sentences, speakers=speakers)


def test_numbers_are_taken_as_ids_and_speakers():
    document = Document.from_words([["Hi"], ["Ho"]], id=3, speakers=[0, 2])
    assert (document.id, [each.speaker for each in document.sentences]) == ("3", ["0", "2"])


@pytest.mark.parametrize(
    "make",
    [
        lambda: Document(None),
        lambda: Document(b"Hi"),
        lambda: Document("Hi", language=1),
        lambda: Document("Hi", words=["Hi"]),
        lambda: Document("Hi", entities=None),
        lambda: Document("Hi", meta=[1]),
        lambda: Document.from_dict("Hi"),
        lambda: Document.from_dict({"text": b"Hi"}),
        lambda: Document.from_words(None),
        lambda: Document.from_words([None]),
        lambda: Document.from_words([[1]]),
        lambda: Document.from_words([["Hi"]], speakers=1),
        lambda: Document.from_words([["Hi"]], speakers=[[1]]),
    ],
)
def test_a_value_of_the_wrong_type_is_refused_in_our_words(make):
    with pytest.raises(FormatError):
        make()
