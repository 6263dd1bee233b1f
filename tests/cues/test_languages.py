"""Tags, vocatives, *I* and *you* in the languages other than English. No model is needed."""

import re

import pytest

from entcoref import Document
from entcoref.cues.cast import Cast
from entcoref.cues.context import Context
from entcoref.cues.items import Sort, Voice
from entcoref.cues.reader import close, lay_out
from entcoref.cues.scene import Phrase
from entcoref.cues.vocabulary import Vocabulary, vocabulary_of
from entcoref.text.lexicon import lexicons
from entcoref.text.segmenter import Placer, laid_out

# A mention is in brackets. Its kind, and whether it is plural and a person, go by its first sign.
MENTION = re.compile(r"\[([@=~+0]?)([^]]*)\]")
TRAITS = {
    "": ("pronoun", False, True),
    "@": ("name", False, True),
    "=": ("nominal", False, True),
    "~": ("pronoun", False, False),
    "+": ("pronoun", True, True),
    "0": ("zero", False, True),
}


class Read:
    def __init__(self, language, marked):
        text, context = MENTION.sub(r"\2", marked), Context()
        document, *layout = laid_out(Document(text, language=language))
        placer = Placer(*layout)
        for each in document.sentences:
            own = document.words[each.first : each.stop]
            read = context.tokeniser.read(own, each.new_paragraph, None, *placer.take(own))
            context.waiting += read
        phrases, self._texts = [], []
        for number, found in enumerate(MENTION.finditer(marked)):
            start = len(MENTION.sub(r"\2", marked[: found.start()]))
            end = start + len(found[2])
            words = [i for i, t in enumerate(context.waiting) if start < t.end and t.start < end]
            phrases.append(Phrase(number, words[0], words[-1], words[-1], *TRAITS[found[1]]))
            self._texts.append(found[2])
        laid = lay_out(context, 0, len(context.waiting), phrases, Cast(), language)
        self.items = laid.items
        self.quotations = [text[slice(*span)] for span in laid.ended + close(context)]

    def __getitem__(self, text):
        return next(i for i in self.items if not i.is_query and self._texts[i.mention] == text)

    def witnesses(self, pointer):
        """For each quotation, the words of the mention that it points at."""
        places = (each.pointers.get(pointer) for each in self.items if each.sort == Sort.SPEAKER)
        return [None if at is None else self._texts[self.items[at].mention] for at in places]


@pytest.mark.parametrize(
    ("language", "text", "tag"),
    [
        ("fr", "« Il pleut ! » s'écria [@Marie].", "Marie"),
        ("fr", "« Il pleut », murmura-t-[il].", "il"),
        ("fr", "« Il pleut, dit enfin [=le curé], et fort. »", "le curé"),
        ("fr", "— Il pleut, [lui] dit-[elle].", "elle"),
        ("fr", "[@Paul] leva la tête et dit : « Il pleut. »", "Paul"),
        ("fr", "« Il pleut, et [@Paul] dort. »", None),
        ("es", "—Llueve —dijo [@Ana].", "Ana"),
        ("es", "—Llueve —[0dijo] a [@Ana].", "dijo"),
        ("es", "«Llueve —contestó [ella]—, y mucho».", "ella"),
        ("de", "„Es regnet“, sagte [sie].", "sie"),
        ("de", "»Es regnet!« schimpfte [=der Bäcker].", "der Bäcker"),
        ("de", "Da sagte [@Anna]: „Es regnet.“", "Anna"),
        ("de", "„Wenn es regnet, sagt [er] nichts.“", None),
        ("nl", '"Het regent," zei [ze] zacht.', "ze"),
        ("nl", "– Het regent, zei [@Jan].", "Jan"),
        ("no", "«Det regner», sa [hun] lavt.", "hun"),
        ("no", "– Det regner, sier [@Kari Lund] til [=avisen].", "Kari Lund"),
        ("ko", "“비가 온다.” 하고 [@민수가] [@지은에게] 말했다.", "민수가"),
        ("ko", "“비가 온다.” [@지은에게] [=어머니께서] 대답하였다.", "어머니께서"),
        ("ko", "[@민수는] “비가 정말 많이 오나요?”라고 물었다.", "민수는"),
        ("ko", "“비가 온다.” [@민수는] 창문을 닫았다.", None),
    ],
)
def test_the_subject_of_a_tag_is_found(language, text, tag):
    assert Read(language, text).witnesses("tag") == [tag]


@pytest.mark.parametrize(
    ("language", "text", "told"),
    [
        ("fr", "« Entrez », [lui] dit-[elle].", "lui"),
        ("fr", "« Entrez », dit [@Marie] à [@Paul].", "Paul"),
        ("de", "„Herein“, sagte [er] zu [@Anna].", "Anna"),
    ],
)
def test_a_tag_may_name_the_addressee(language, text, told):
    assert Read(language, text).witnesses("told") == [told]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "« Viens ici, [@mon cher Paul]. »"),
        ("es", "«¡[@Paul], ven aquí!»"),
        ("de", "„[@Lieber Paul], komm her.“"),
        ("nl", '"Kom hier, [@Paul]."'),
    ],
)
def test_a_name_that_stands_apart_is_called(language, text):
    read = Read(language, text)
    assert [each.form for each in read.items if "called" in each.marks] == [" paul"]


def test_a_tag_inside_its_quotation_is_said_by_the_narrator():
    read = Read("fr", "« [Tu] mens, dis-[je] à [@Paul], et [ma] mère le sait. »")
    assert [(read[each].sort, read[each].voice) for each in ("Tu", "je", "ma")] == [
        (Sort.SECOND, Voice.QUOTATION),
        (Sort.FIRST, Voice.NARRATION),
        (Sort.FIRST, Voice.QUOTATION),
    ]
    assert read.witnesses("call") == [None]


@pytest.mark.parametrize(
    ("language", "text", "quotations"),
    [
        ("es", "—Llueve —dijo Ana—. Hace frío.", ["—Llueve", "Hace frío."]),
        ("nl", "– Het regent, zei Jan. Hij ging weg.", ["– Het regent,"]),
        ("fr", "— Ah ! madame, dit-il, il pleut.", ["— Ah ! madame, dit-il, il pleut."]),
        ("fr", "— Toi ? dit-il. Je pars.", ["— Toi ?", "Je pars."]),
        ("fr", "Il dit : « Je pars ». La porte claqua.", ["« Je pars »"]),
        ("fr", "Invités :\n\n- Paul, sa mère\n- Marie, la voisine", []),
        ("en", "— Cards, dice and wine, said Owen.", ["— Cards, dice and wine,"]),
        ("en", "— Are you cold? papa asked.", ["— Are you cold?"]),
    ],
)
def test_speech_ends_where_its_language_ends_it(language, text, quotations):
    assert Read(language, text).quotations == quotations


def test_sie_is_you_only_by_a_capital_inside_a_sentence():
    sorts = [
        Read("de", text)[word].sort
        for text, word in [
            ("„Kommen [Sie] her.“", "Sie"),
            ("„[Sie] kommt her.“", "Sie"),
            ("„Da kommt [sie] her.“", "sie"),
            ("„Herein“, sagte [sie].", "sie"),
        ]
    ]
    assert sorts == [Sort.SECOND, Sort.PLAIN, Sort.PLAIN, Sort.TAG]


def test_a_gender_that_is_only_grammar_shows_nobodys():
    read = Read("fr", "[@Paul] prit [sa] clé. [~Elle] tomba, et [+ils] rirent. [Il] sortit.")
    assert [each for each in ("sa", "Elle", "ils", "Il") if read[each].sort == Sort.THIRD] == ["Il"]
    assert "then_she" not in read["Paul"].marks


def test_a_german_noun_is_no_name_for_its_capital():
    read = Read("de", "[@Fischer] sah hinaus. Dort stand [=der Fischer].")
    assert (read["Fischer"].sort, read["der Fischer"].sort) == (Sort.NAME, Sort.DESCRIPTION)


def test_i_is_no_narrator_beside_speech_that_has_lost_its_paragraph():
    assert Read("nl", "Het regende. [Ik] ging weg.")["Ik"].sort == Sort.FIRST
    assert Read("nl", "Jan kwam. – [Ik] ga weg.")["Ik"].sort == Sort.PLAIN
    assert Read("de", "Es ist spät. KARL. [Ich] gehe.")["Ich"].sort == Sort.PLAIN


@pytest.mark.parametrize("language", [code for code in lexicons() if "cues" in lexicons()[code]])
def test_a_table_of_cues_has_verbs_and_no_misspelt_key(language):
    assert vocabulary_of(language).verbs
    assert lexicons()[language]["cues"].keys() <= {*Vocabulary._fields, "given_titles"}


def test_a_pronoun_for_one_person_that_shows_no_gender_is_left_to_the_model():
    read = Read("fr", "[@Paul] entre, et on [lui] donne ce que [+nous] avons.")
    assert (read["lui"].sort, read["nous"].sort) == (Sort.PLAIN, Sort.OTHER)
