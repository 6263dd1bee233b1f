"""Dialogue, ordinals and clipped words outside English."""

import pytest

from entcoref import Document
from entcoref.text.identification import likeliest
from entcoref.text.segmenter import segment
from entcoref.text.splitter import Splitter

# A bar parts sentences, and a space words.
TEXTS = [
    ("es", "—¿Vienes? —preguntó Ana—. Es tarde.", "— ¿ Vienes ? — preguntó Ana — .|Es tarde ."),
    ("fr", "« Je pars ! » cria-t-il.\n— Non.", "« Je pars ! » cria -t -il .|— Non ."),
    ("no", "– Kommer du? spurte hun.\n– Nei.", "– Kommer du ? spurte hun .|– Nei ."),
    ("no", "Hun kom 17. mai, kl. 12. Ola ble.", "Hun kom 17. mai , kl. 12 .|Ola ble ."),
    ("no", "Det er bl.a. Ola. «Jeg blir.» Nei.", "Det er bl.a. Ola .|« Jeg blir . »|Nei ."),
    ("nl", "‘Nee,’ zei dhr. Vos. ’t Was laat.", "‘ Nee , ’ zei dhr. Vos .|’t Was laat ."),
    ("nl", ",,Ik ga naar 's-Hertogenbosch.''", ",, Ik ga naar 's-Hertogenbosch . ''"),
    ("de", "»Nein.« Er kam am 3. Mai. ›Ja.‹ Gut.", "» Nein . «|Er kam am 3. Mai .|› Ja . ‹|Gut ."),
    ("de", "Das ist u. a. 1 Mio. Euro. Gut.", "Das ist u. a. 1 Mio. Euro .|Gut ."),
    ("de", "Er ist in der Hauptstr. 4 zu Haus.", "Er ist in der Hauptstr. 4 zu Haus ."),
    ("de", "Es ist der Chor e. V. Er singt.", "Es ist der Chor e. V.|Er singt ."),
    ("fr", "Il y a dans la salle env. 40 amis.", "Il y a dans la salle env. 40 amis ."),
    ("es", "Ella vive en los EE. UU. desde mayo.", "Ella vive en los EE. UU. desde mayo ."),
    ("no", "Det er ikke Ola I. Berg.", "Det er ikke Ola I. Berg ."),
    ("en", "It is in the env. Bo and I. Ada too.", "It is in the env .|Bo and I .|Ada too ."),
    ("nl", '" Ik ga niet . Het is laat . " Hij zat .', '" Ik ga niet .|Het is laat . "|Hij zat .'),
    ("nl", 'Het is niet zo " , zei hij . " Ja . "', 'Het is niet zo " , zei hij .|" Ja . "'),
    ("no", "Hun gikk ikke av. Ola ble.", "Hun gikk ikke av .|Ola ble ."),
    ("nl", "Hij wist het al. Vos niet.", "Hij wist het al .|Vos niet ."),
    (
        "en",
        "See Roy et al. Ward ran the mill. Bo left.",
        "See Roy et al. Ward ran the mill .|Bo left .",
    ),
    ("ko", "“정말?” 하고 물었다. 그는 웃었다.", "“ 정말 ? ” 하고 물었다 .|그는 웃었다 ."),
    ("en", "I am 3. She is the one. 'Tis so.", "I am 3 .|She is the one .|' Tis so ."),
]


def shown(sentences):
    return "|".join(" ".join(word.text for word in words) for words in sentences)


@pytest.mark.parametrize("is_stated", [True, False])
@pytest.mark.parametrize(("language", "text", "expected"), TEXTS)
def test_words_and_sentences_follow_the_language(language, text, expected, is_stated):
    language = language if is_stated else None
    document = segment(Document(text, language=language))
    assert shown(document.words[each.first : each.stop] for each in document.sentences) == expected
    live, passages = Splitter(language), []
    for character in text:
        passages += live.feed(character)
        live = Splitter.from_state(live.state())
    assert shown(each.words for each in passages + live.flush()) == expected


def test_a_word_that_french_shares_does_not_bring_in_its_rules():
    assert [word.text for word in segment(Document("Kommer du snart")).words][1] == "du"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Kari så Ola. Hun smilte.", "no"),
        ("Anna zag Piet. Zij lachte.", "nl"),
        ("Marie voit Paul. Elle sourit.", "fr"),
        ("Ana vio a Luis. Ella sonrió.", "es"),
        ("Ada saw Tom. She smiled.", "en"),
        ("Ada Lovelace, 1843", None),
    ],
)
def test_a_short_text_gets_its_likeliest_language(text, language):
    assert likeliest(text, ("en", "es", "fr", "nl", "no")) == language
