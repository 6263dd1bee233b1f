import pytest

from entcoref import Document, Entity, Mention
from entcoref.naming import animacy, gender, representative
from entcoref.segmentation.segmenter import segment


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
