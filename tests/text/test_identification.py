import pytest

from entcoref.text.identification import PREFIX, identify

TEXTS = {
    "en": "The baker opened her shop, and she was proud of it.",
    "fr": "Le boulanger a ouvert sa boutique et il en est très fier.",
    "es": "El panadero abrió su tienda y está muy orgulloso de ella.",
    "de": "Der Bäcker öffnete seinen Laden, und er ist sehr stolz auf ihn.",
    "nl": "De bakker opende zijn winkel en hij is er trots op.",
    "no": "Bakeren åpnet butikken sin, og han er stolt av å eie den.",
    "it": "Il fornaio ha aperto il suo negozio e ne è molto fiero.",
    "pt": "O padeiro abriu a sua loja e ele não quer mais sair.",
    "ru": "Пекарь открыл лавку, и он сказал, что это его гордость.",
    "uk": "Пекар відкрив крамницю, і він сказав, що це його гордість.",
    "ko": "제빵사는 가게를 열었다.",
    "zh": "面包师开了一家店。",
    "ja": "パン屋は店を開いた。",
    "ar": "فتح الخباز متجره في الصباح",
    "und": "მცხობელმა მაღაზია გახსნა",
}


@pytest.mark.parametrize("code", TEXTS)
def test_a_clear_sentence_gives_its_language(code):
    assert identify(TEXTS[code]) == code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Thanks!",
        "α = β",
        "Ana de la Torre, Jan van der Meer, Luis de los Ríos, Piet van het Hof",
        "Los Angeles\nLas Vegas\nEl Paso\nDes Moines\nLa Jolla",
        "for de in les: et = la(de); un[et] = y",
        "Ann whispered, “je ne sais pas ce que tu veux.”",
        "Ann wrote 'он сказал, что это его гордость'.",
        "It has a certain je ne sais quoi, as they say in la belle France.",
        "It is the Достопримечательность",
        "𝐁𝐢𝐠 𝐬𝐚𝐥𝐞 𝐭𝐨𝐝𝐚𝐲",
    ],
)
def test_english_is_never_called_something_else(text):
    assert identify(text) in (None, "en")


def test_a_text_in_two_languages_is_not_clear():
    assert identify(f"{TEXTS['en']} {TEXTS['fr']}") is None


def test_only_the_start_is_looked_at():
    assert identify(TEXTS["de"].ljust(PREFIX) + TEXTS["en"] * 1000) == "de"
