from dataclasses import replace

import pytest

from entcoref import Document, Entity, Mention
from entcoref.names.naming import animacy, gender, representative
from entcoref.text.segmenter import segment


def mentions(*texts, kind=None):
    return tuple(Mention(0, len(text), text, kind=kind) for text in texts)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["She", "the baker", "Nadia"], "Nadia"),
        (["Ada", "Ada Lovelace", "Lovelace", "Ada"], "Ada Lovelace"),
        (["Ada, who wrote the first program", "Ada"], "Ada"),
        (["poor dear Ada", "Ada"], "Ada"),
        (["Dear Ada", "Ada", "dear Ada"], "Ada"),
        (["Poor Ada’s", "Ada", "poor Ada"], "Ada"),
        (["Poor Ada", "Ada", "poor Ada’s"], "Ada"),
        (["Lady Byron", "Byron", "lady Byron"], "Lady Byron"),
        (["Van Gogh", "Gogh", "van Gogh"], "Van Gogh"),
        (["Ada Lovelace", "ada", "Lovelace"], "Ada Lovelace"),
        (["Ada’s", "Ada"], "Ada"),
        (["ADA", "Ada"], "Ada"),
        (["Bennet", "Mrs. Bennet", "Bennet"], "Mrs. Bennet"),
        (["Bennet", *["Mr. Bennet"] * 3, "Elizabeth Bennet"], "Mr. Bennet"),
        (["CAROLINE BINGLEY", *["Bingley"] * 4, *["Mr. Bingley"] * 3], "Mr. Bingley"),
        (["Ada Lovelace", "Ms. Lovelace", "Ms. Lovelace"], "Ada Lovelace"),
        (["Ada Lovelace", *["Lovelace"] * 5], "Ada Lovelace"),
        (["Actor Tom Reed", "Reed", "Tom Reed", "Tom Reed"], "Tom Reed"),
        (["Lady Catherine de Bourgh", "Jane", "Jane", "Jane Bennet"], "Jane Bennet"),
        (["It", "the shop that stood on the corner", "the shop", "the place"], "the shop"),
        (["", "Elle", "la reine"], "la reine"),
        (["", "he", "him"], "he"),
        ([""], ""),
    ],
)
def test_the_representative_is_a_whole_name_or_a_short_phrase(texts, expected):
    assert representative(mentions(*texts)).text == expected


def test_an_opening_capital_is_no_part_of_a_name_when_the_kinds_are_given():
    assert representative(mentions("Dear Ada", "Ada", "dear Ada", kind="name")).text == "Ada"


def test_a_given_kind_is_trusted_over_spelling():
    chain = mentions("Bakers", kind="nominal") + mentions("adidas", kind="name")
    assert representative(chain).text == "adidas"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Mary"], None),
        (["Mary", "He", "his", "her"], "masculine"),
        (["Sam", "_her_"], "feminine"),
        (["Sam", "he", "she"], None),
        (["Sam", "they"], None),
        (["the shop", "its"], "neuter"),
        (["IT"], None),
        (["Claude", "-elle"], "feminine"),
        (["Он"], "masculine"),
    ],
)
def test_gender_comes_from_pronouns_alone(texts, expected):
    assert gender(mentions(*texts)) == expected


@pytest.mark.parametrize(
    ("texts", "type", "expected"),
    [
        (["the dog", "it"], "animal", "animate"),
        (["the ship", "she"], "object", "inanimate"),
        (["Sam", "she"], None, "animate"),
        (["I"], None, "animate"),
        (["the shop", "it"], None, "inanimate"),
        (["la table", "elle"], None, None),
        (["Sam"], None, None),
    ],
)
def test_animacy_comes_from_the_type_or_else_the_pronouns(texts, type, expected):
    assert animacy(Entity(0, mentions(*texts), type)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [("Mary Somer-\n\n4\n\nville met Mary", [0, 1]), ("Mary then Somerville Mary", [0, 2])],
)
def test_a_name_holds_only_its_words(text, words):
    document = segment(Document(text))
    assert Entity(0, (document.mention(words), document.mention([3]))).name == "Mary Somerville"


@pytest.mark.parametrize("kind", [None, "name"])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Poor Ada"], "Ada"),
        (["dearest Ada"], "Ada"),
        (["Oh, my dear Ada", "Oh Ada"], "Ada"),
        (["MY DEAR ADA", "poor little Ada"], "Ada"),
        (["Poor Ada", "Poor Ada", "Ada"], "Ada"),
        (["Ada’s"], "Ada"),
        (["_Ada_'s", "_Ada_"], "Ada"),
        (["ADA:", "ADA:", "Ada"], "Ada"),
        (["Ada:"], "Ada"),
        (["Ada, who wrote it"], "Ada"),
        (["poor Mr.\nO’Hara's"], "Mr. O’Hara"),
        (["Little Dorrit"], "Little Dorrit"),
        (["the Gardiners"], "the Gardiners"),
        (["Paris, Texas"], "Paris, Texas"),
    ],
)
def test_an_entity_is_called_by_its_bare_name(texts, kind, expected):
    entity = Entity(0, mentions(*texts, kind=kind))
    assert (entity.name, entity.aliases) == (expected, (expected,))


@pytest.mark.parametrize(
    ("texts", "type", "expected"),
    [
        (["her cousin Ada"], "person", "Ada"),
        (["van Gogh"], "person", "van Gogh"),
        (["my dear Sir"], "person", "my dear Sir"),
        (["Poor Law"], "abstract", "Poor Law"),
        (["northern England"], "place", "northern England"),
        (["Macy's", "Macy's"], "organization", "Macy's"),
        (["Corvo's"], "organization", "Corvo"),
    ],
)
def test_what_is_part_of_a_name_depends_on_the_type(texts, type, expected):
    assert Entity(0, mentions(*texts, kind="name"), type).name == expected


def test_aliases_are_the_names_alone_and_the_commonest_comes_first():
    entity = Entity(0, mentions("Ada Byron", "she", "the poor girl", "Ada", "Ada's", "Miss Byron"))
    assert entity.aliases == ("Ada", "Ada Byron", "Miss Byron")
    assert Entity(0, mentions("the baker", "she")).aliases == Entity(0, ()).aliases == ()


def test_the_representative_is_a_clean_mention_where_there_is_one():
    assert representative(mentions("Poor Ada", "_Ada_", "Ada:", "Ada")).text == "Ada"


def test_a_rare_titled_name_does_not_outweigh_the_given_name_in_daily_use():
    texts = ["Nora"] * 20 + ["Nora Holt"] + ["Mrs. Vane"] * 3
    assert representative(mentions(*texts, kind="name")).text == "Nora Holt"


@pytest.mark.parametrize(
    ("language", "word", "gender"),
    [
        ("no", "hun", "feminine"),
        ("nl", "hun", None),
        ("nl", "hem", "masculine"),
        ("nl", "er", None),
        ("de", "er", "masculine"),
        ("en", "hem", None),
        (None, "ham", None),
        ("nb-NO", "ham", "masculine"),
    ],
)
def test_a_pronoun_is_read_in_its_documents_language(language, word, gender):
    document = replace(Document.from_words([[word]]), language=language)
    assert Entity(0, (document.mention([0]),)).gender == gender


@pytest.mark.parametrize(
    "broken",
    [
        "Mrs. Holt's)",
        "(Mrs. Holt",
        "Mrs. Holt,”",
        "Mrs. Holt--I",
        "Mrs. Holt! Nora",
        "Mrs. Holt of",
    ],
)
def test_a_rare_broken_form_is_not_the_name(broken):
    assert Entity(0, mentions(broken, *["Mrs. Holt"] * 3, kind="name")).name == "Mrs. Holt"


@pytest.mark.parametrize(
    ("rare", "usual", "expected"),
    [
        ("Wicked Nora", "Nora", "Nora"),
        ("Southern Tarn", "Tarn", "Tarn"),
        ("Kwame Osei", "Osei", "Kwame Osei"),
        ("Nora Holt", "Nora", "Nora Holt"),
    ],
)
def test_a_word_that_came_once_before_a_whole_name_is_no_part_of_it(rare, usual, expected):
    assert Entity(0, mentions(rare, *[usual] * 30, kind="name")).name == expected
