import json
import textwrap
import unicodedata
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document
from entcoref.errors import FormatError, StreamError
from entcoref.text.lexicon.normal import normal_form
from entcoref.text.segmenter import segment
from entcoref.text.splitter import MAX_GAP, MAX_RUN, MAX_WORDS, Splitter

STORY = (Path(__file__).parents[2] / "examples" / "story.txt").read_text(encoding="utf-8")


def passages(text, language=None):
    splitter = Splitter(language)
    return splitter.feed(text) + splitter.flush()


def words(text, language=None):
    return " ".join(word.text for passage in passages(text, language) for word in passage.words)


@pytest.mark.parametrize("told", [True, False], ids=["language given", "language guessed"])
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Ada's cat can't and cannot go.", "Ada 's cat ca n't and can not go ."),
        ("en", "She'd've seen the girls' room", "She 'd 've seen the girls ' room"),
        ("en", "a well-known non-avian--yes", "a well - known non-avian -- yes"),
        ("en", "Mr. J. Lee, Ph.D., of the U.S.", "Mr. J. Lee , Ph.D. , of the U.S."),
        ("en", "It is $1,200.50 (4%) at 9:30...", "It is $ 1,200.50 ( 4 % ) at 9:30 ..."),
        ("en", "See (https://a.example/b-c?d=1).", "See ( https://a.example/b-c?d=1 ) ."),
        ("en", "Write to a.b-c@d.example.", "Write to a.b-c@d.example ."),
        ("en", "Al and Des ate the pie du jour", "Al and Des ate the pie du jour"),
        ("en", "“_You_ know _her_.”", "“ _You_ know _her_ . ”"),
        ("en", "Hi👩\u200d🔬👍🏽🇫🇷", "Hi 👩\u200d🔬 👍🏽 🇫🇷"),
        ("fr", "Qu’a-t-il dit aujourd'hui ?", "Qu’ a -t -il dit aujourd'hui ?"),
        ("fr", "Du pain jusqu'au rendez-vous", "De le pain jusqu' à le rendez-vous"),
        ("fr", "le chef des gardes avec des amis", "le chef de les gardes avec des amis"),
        ("es", "Vino al bar con Del Bosque", "Vino a el bar con Del Bosque"),
        ("es", "para decírselo y darle suerte", "para decir se lo y dar le suerte"),
        ("es", "¿Está Carlos haciéndolo?", "¿ Está Carlos haciendo lo ?"),
        ("ko", "고슬링은 자바(Java)를 선택했다.", "고슬링은 자바 ( Java ) 를 선택했다 ."),
        ("ru", "Он ушёл из-за неё.", "Он ушёл из-за неё ."),
        ("de", "Das ist das Haus des Lehrers", "Das ist das Haus des Lehrers"),
        ("hi", "वह किताब है।", "वह किताब है ।"),
        ("zh", "他来了。", "他 来 了 。"),
    ],
)
def test_words_follow_the_corpora(language, text, expected, told):
    assert words(text, language if told else None) == expected


def test_a_contraction_shares_its_span_and_an_elision_divides_it():
    (passage,) = passages("l'eau du lac", "fr-CA")
    spans = [(word.start, word.end) for word in passage.words]
    assert spans == [(0, 2), (2, 5), (6, 8), (6, 8), (9, 12)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Lee met J. A. Smith in the U.S. Senate.", "He left."],
        ["She moved to the U.S.", "It was cold."],
        ['"Oh!" said he.', '"Go away.', 'Now!"', "She went."],
        ["No.", "It is No. 5.", "1. Mix it."],
        ["It ended.[1]", "It began. [2]", "Then... nothing."],
        ["hi there.", "how are you?"],
        ["« Tu viens ? »", "— Oui ! dit-il.", "Il part."],
        ["— Привет! — сказал он.", "Она ушла."],
        ["Llegó.", "¿Quién?", "그는 왔다.", "그녀는 갔다."],
        ['He said " Go . "', "She went ."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert [passage.text for passage in passages(" ".join(sentences))] == sentences


def test_chinese_sentences_need_no_space():
    assert [passage.text for passage in passages("他来了。「好！」走")] == [
        "他来了。",
        "「好！」",
        "走",
    ]


@pytest.mark.parametrize("blank", ["\n\n", "\r\n\r\n", "\r\r", "\n \t\n\n", "\u2029"])
def test_a_blank_line_ends_a_paragraph(blank):
    found = [(p.text, p.new_paragraph) for p in passages(f"Title{blank}One\r\nline. Two.")]
    assert found == [("Title", True), ("One\r\nline.", True), ("Two.", False)]


CLEAN = (
    "Zoë's well-known non-profit café isn't open. \"Mr. Lee, it's late!\" she said. Né à Sète, "
    "peut-être l'a-t-il dit au garçon. 그녀는 학교에 갔다. Él está diciéndolo del revés."
)


@pytest.mark.parametrize(
    "variant",
    [
        *(textwrap.fill(CLEAN, width) for width in range(14, 30, 2)),
        textwrap.fill(CLEAN, 20).replace("\n", " \r\n"),
        textwrap.fill(CLEAN, 20).replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("'", "’").replace(' "', " “").replace('"', "”"),
        unicodedata.normalize("NFD", CLEAN),
        "\ufeff" + CLEAN.replace("n", "n\xad").replace(". ", ".\u200b "),
    ],
)
def test_the_way_a_text_was_saved_changes_nothing(variant):
    def forms(text):
        return [[normal_form(word.text) for word in each.words] for each in passages(text)]

    assert forms(variant) == forms(CLEAN)


PIECES = [
    *"aZé.!?\"'’“«»()-_,1。」他\u0301\u200b\u200d\ud800\u2029\x00Ⓐ",
    *["\r", "\n", " ", " ", ". ", "-\n", "Mr.", "U.S. ", "The ", "du ", "le ", "al ", "y ", "n't"],
    *["\n\n", "\n\n12\n\n", "\f", "\xad\n"],
    *["\nAda: ", "\nada: ", "\n[1:21] ", "\n<ada> ", "Ada", ": "],
    *["[1] ", "No. ", " " * (MAX_GAP - 1), "so " * (MAX_WORDS - 2)],
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
languages = st.sampled_from([None, "en", "fr", "es", "ko"])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, languages, st.data())
def test_chunks_and_resuming_change_nothing(text, language, data):
    cuts = data.draw(st.lists(st.integers(0, len(text)), max_size=12))
    splitter, found = Splitter(language), []
    for start, end in pairwise([0, *sorted(cuts), len(text)]):
        found += splitter.feed(text[start:end])
        if data.draw(st.booleans()):
            splitter = Splitter.from_state(json.loads(json.dumps(splitter.state())))
    assert found + splitter.flush() == passages(text, language)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(texts, languages)
def test_words_cover_the_text_in_order(text, language):
    covered, last = set(), 0
    for passage in passages(text, language):
        assert 0 < len(passage.words) <= MAX_WORDS
        assert passage.text == text[passage.words[0].start : passage.words[-1].end]
        assert last <= passage.words[0].start
        last = passage.words[-1].end
        for word in passage.words:
            assert word.text and word.start < word.end
            covered.update(range(word.start, word.end))
    missed = {character for at, character in enumerate(text) if at not in covered}
    assert missed <= set(" \r\n\f\u2029\x00\xad\u200b\u200d12")  # the digits of a page number


def test_a_story_can_be_fed_a_character_at_a_time():
    splitter = Splitter("en")
    found = [passage for character in STORY for passage in splitter.feed(character)]
    assert found == passages(STORY, "en")[:-1]


def test_a_sentence_comes_out_with_the_first_letter_of_the_next():
    splitter = Splitter("en")
    assert splitter.feed("Ada left. ") == []
    assert [passage.text for passage in splitter.feed("S")] == ["Ada left."]


def test_feeding_goes_on_after_a_flush():
    splitter = Splitter("en")
    splitter.feed("Hello there\n")
    assert [passage.text for passage in splitter.flush()] == ["Hello there"]
    assert splitter.flush() == []
    splitter.feed("\nBye")
    (passage,) = splitter.flush()
    assert (passage.words[0].start, passage.new_paragraph) == (13, True)


@pytest.mark.parametrize("text", ["word " * 20_000, "字" * 20_000, "a," * 10_000], ids=range(3))
def test_a_text_with_no_full_stop_is_cut_into_sentences(text):
    sizes = [len(passage.words) for passage in passages(text)]
    assert (sum(sizes), max(sizes)) == (20_000, MAX_WORDS)


@pytest.mark.parametrize("chunk", [" " * 500, "\n" * 500, "\u200b " * 250, "and so " * 70])
def test_the_buffer_does_not_grow(chunk):
    splitter = Splitter()
    splitter.feed("Start ")
    for _ in range(100):
        splitter.feed(chunk)
        assert len(splitter.state()["text"]) < 2000


def test_a_huge_word_is_refused_and_nothing_is_taken():
    splitter = Splitter()
    splitter.feed("One. Tw")
    before = splitter.state()
    with pytest.raises(FormatError, match="without a space, from character 10"):
        splitter.feed("o. " + "x" * 5_000_000)
    assert splitter.state() == before


def test_the_limit_on_a_run_holds_across_chunks():
    splitter = Splitter()
    for _ in range(MAX_RUN):
        splitter.feed("x")
    with pytest.raises(FormatError):
        splitter.feed("x")
    assert splitter.flush()[0].words[0].end == MAX_RUN


@pytest.mark.parametrize("damage", [{"offset": -1}, {"text": 3}, {"text": "One. Two"}])
def test_a_damaged_state_is_refused(damage):
    with pytest.raises(StreamError, match="damaged"):
        Splitter.from_state(Splitter().state() | damage)


def test_a_document_gets_words_and_sentences():
    document = segment(Document("Hi. Go on.\n\nBye", language="en"))
    assert [word.text for word in document.words] == ["Hi", ".", "Go", "on", ".", "Bye"]
    found = [(each.first, each.stop, each.new_paragraph) for each in document.sentences]
    assert found == [(0, 2, True), (2, 5, False), (5, 6, True)]


def test_a_document_with_its_own_words_is_not_split_again():
    assert [word.text for word in segment(Document.from_words([["don't"]])).words] == ["don't"]


@pytest.mark.parametrize("text", ["", " \n\t\xa0", "\ufeff"])
def test_a_blank_text_has_no_sentences(text):
    assert segment(Document(text)).sentences == ()
