import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document, EntcorefWarning, Entity
from entcoref.errors import ConfigError
from entcoref.formats import markdown
from entcoref.formats.source import Origin
from entcoref.text.segmenter import segment


@pytest.fixture
def rewrite(annotated):
    def rewrite(marked, language="en", **options):
        braced = marked.replace("[", "{").replace("]", "}")
        return annotated(braced, language).resolved_text(**options)

    return rewrite


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("I saw [her]1 shop.", "I saw Nadia's shop."),
        ("They like [her]1.", "They like Nadia."),
        ("They like [her]1 very much.", "They like Nadia very much."),
        ("I gave [her]1 the key.", "I gave Nadia the key."),
        ("I gave [her]1 [roses]2.", "I gave Nadia roses."),
        ("I gave [[her]1 money]2 away.", "I gave Nadia's money away."),
        ("It made [her]1 happy.", "It made Nadia happy."),
        ("I thanked [her]1 warmly.", "I thanked Nadia warmly."),
        ("He pays [her]1 weekly.", "He pays Nadia weekly."),
        ("He woke [[her]1 early]2 in May.", "He woke Nadia early in May."),
        ("He sent [her]1 weekly pay.", "He sent Nadia's weekly pay."),
        ("I met [her]1 family.", "I met Nadia's family."),
        ("I read [her]1 well-known book.", "I read Nadia's well-known book."),
        ("I saw [[her]1 and Tom]2.", "I saw Nadia and Tom."),
        ("Ask [her]1\n\nChapter 2", "Ask Nadia\n\nChapter 2"),
        ("The shop is [hers]1.", "The shop is Nadia's."),
    ],
)
def test_her_becomes_a_possessive_or_an_object(rewrite, marked, expected):
    assert rewrite(f"[Nadia]1 came. {marked}") == f"Nadia came. {expected}"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[She]1's tired.", "Nadia is tired."),
        ("[She's]1 here.", "Nadia is here."),
        ("[She]1 's here .", "Nadia is here ."),
        ("[She]1’s never been here.", "Nadia has never been here."),
        ("[She]1's sold the shop.", "Nadia has sold the shop."),
        ("[She]1'd like tea.", "Nadia would like tea."),
        ("[She]1'd already left.", "Nadia had already left."),
        ("[She]1'd've won.", "Nadia would have won."),
        ("[She]1'll win.", "Nadia will win."),
    ],
)
def test_a_contraction_is_spelt_out(rewrite, marked, expected):
    assert rewrite(f"[Nadia]1 came. {marked}") == f"Nadia came. {expected}"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[The girls]1 lost [their]1 way.", "The girls lost the girls' way."),
        ("[The children]1 lost [theirs]1.", "The children lost the children's."),
        ("[James]1 lost [his]1 way.", "James lost James's way."),
        ("[Ada's]1 cat bit [her]1 and [her]1 dog.", "Ada's cat bit Ada and Ada's dog."),
        ("[Ada]1 didn’t see [her]1 dog.", "Ada didn’t see Ada’s dog."),
    ],
)
def test_a_possessive_takes_the_right_ending(rewrite, marked, expected):
    assert rewrite(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[The bakery]1 shut. We miss [it]1.", "The bakery shut. We miss the bakery."),
        ("I saw [the bakery]1. [It]1 shut.", "I saw the bakery. The bakery shut."),
        ("[A girl]1 came and [she]1 sat.", "A girl came and the girl sat."),
        ("[Dogs]1c bark. I like [them]1.", "Dogs bark. I like dogs."),
        ("[French cooks]1c came. I met [them]1.", "French cooks came. I met French cooks."),
        ("I saw [The Hague]1n and like [it]1.", "I saw The Hague and like The Hague."),
        ("I use [eBay]1n. [It]1 works.", "I use eBay. eBay works."),
        ("[Ada]1 won. [SHE]1 WON!", "Ada won. ADA WON!"),
    ],
)
def test_capitals_fit_the_new_place(rewrite, marked, expected):
    assert rewrite(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Ada]1 shut [[her]1 shop]2. [It]2 burnt.", "Ada shut Ada's shop. Ada's shop burnt."),
        (
            "[The man who lost [his]1 hat]1 ran. [He]1 fell.",
            "The man who lost his hat ran. The man fell.",
        ),
        ("[Ada, a poet]1, ran. [She]1 fell.", "Ada, a poet, ran. Ada fell."),
        (
            "[Ada, Tom and Sam]1 ran. [They]1're in.",
            "Ada, Tom and Sam ran. Ada, Tom and Sam are in.",
        ),
    ],
)
def test_nested_and_long_mentions_are_used_once_and_in_short(rewrite, marked, expected):
    assert rewrite(marked) == expected


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ('I sold [the "Grey Tern]1". [It]1 sank.', "The Grey Tern sank."),
        ("I sold [the ‘Grey Tern]1’. [It]1 sank.", "The Grey Tern sank."),
        ('I sold [the "Grey Tern"]1. [It]1 sank.', 'The "Grey Tern" sank.'),
        ("I saw [the girls' school]1. [It]1 shut.", "The girls' school shut."),
        ("[Brill Inc.]1 cooks. We trust [it]1.", "We trust Brill Inc."),
        ("[Brill Inc.]1 cooks. Do we trust [it]1?", "Do we trust Brill Inc.?"),
        ("[Brill Inc.]1 cooks. Say “trust [it]1.”", "Say “trust Brill Inc.”"),
        ("[The band]1s came. Do [they]1 sing?", "Does the band sing?"),
        ("[The band]1s came. When did [they]1 sing?", "When did the band sing?"),
    ],
)
def test_punctuation_and_verbs_fit_the_name(rewrite, marked, ending):
    assert rewrite(marked).endswith(f" {ending}")


def test_mentions_that_hold_each_other_do_not_loop(rewrite):
    text = rewrite("[[His]2 wife]1 met [[her]1 husband]2.")
    assert text.count("wife") + text.count("husband") <= 8


@pytest.mark.parametrize(
    "marked",
    [
        "[Ada]1 hurt [herself]1.",
        '"[I]1 like [you]2 and [your]2 hat," [Ada]1 told [Tom]2.',
        "[She]1 lost [her]1 hat.",
        "[This]1 is good and [it]1 works.",
        "[Ada]1 came. [She]1w sat.",
        "[She]1 came. [She]1 saw [Ada]1w.",
        "[The student]1s knows [they]1 are late.",
        "[The shop]1 is shut, isn't [it]1?",
        "[A cook]1 knows [his]1 or [her]1 oven.",
        "[The queen]1 came. [Her]1 Majesty sat.",
        '"[My father]1 came," said Ada. [He]1 sat.',
        "I want [to win]1c. [It]1 matters.",
        "",
    ],
)
def test_what_cannot_be_replaced_safely_stays(rewrite, marked):
    assert rewrite(marked, threshold=0.8) == re.sub(r"\[|\]\d[a-z]*", "", marked)


def test_the_threshold_can_be_lowered(rewrite):
    assert rewrite("[Ada]1 came. [She]1w sat.", threshold=0.3) == "Ada came. Ada sat."


def test_a_threshold_that_is_no_probability_is_refused(rewrite):
    with pytest.raises(ConfigError, match="from 0 to 1"):
        rewrite("Hello", threshold=50)


def test_all_other_characters_stay(rewrite):
    marked = "\t[Zoe\u0308\r\nLee]1  ran.\r\n\r\n“[_She_]1\xa0fell” 😀 "
    assert rewrite(marked) == "\tZoe\u0308\r\nLee  ran.\r\n\r\n“_Zoe\u0308 Lee_\xa0fell” 😀 "


def test_a_long_mention_is_cut_after_its_head():
    document = segment(Document("The old mill on the road to the sea burnt. We miss it."))
    chain = document.mention(range(9), head=2, kind="nominal"), document.mention([13], head=13)
    text = document.with_entities([Entity(0, chain)]).resolved_text()
    assert text.endswith("We miss the old mill.")


@pytest.mark.parametrize("told", [True, False], ids=["language given", "language guessed"])
@pytest.mark.parametrize(
    ("language", "marked", "expected"),
    [
        (
            "fr",
            "[Marie]1 est là. [Elle]1 dit qu'[elle]1 a [son]1 sac, dit[-elle]1.",
            "Marie est là. Marie dit qu'elle a son sac, dit-elle.",
        ),
        ("es", "[Ana]1 y el gato. [Ella]1 [lo]2 vio.", "Ana y el gato. Ana lo vio."),
        ("ru", "[Анну]1 ждали. [Она]1 пришла.", "Анну ждали. Она пришла."),
        ("de", "[Anna]1 ist da und sie kommt [her]1.", "Anna ist da und sie kommt her."),
    ],
)
def test_other_languages_get_what_is_safe_and_a_warning(rewrite, language, marked, expected, told):
    with pytest.warns(EntcorefWarning, match="English only"):
        assert rewrite(marked, language if told else None) == expected


@pytest.mark.filterwarnings("error")
def test_english_is_recognised_without_a_language(rewrite):
    assert rewrite("[Nadia]1 shut [her]1 shop.", None) == "Nadia shut Nadia's shop."


@pytest.mark.filterwarnings("ignore::entcoref.EntcorefWarning")
@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.data())
def test_any_chains_leave_the_other_words_in_place(data):
    pieces = [
        "her ",
        "She",
        "it ",
        "'s ",
        "Ada ",
        "the ",
        "_",
        ", ",
        '"',
        ". ",
        "they ",
        "il ",
        "-",
        "I ",
        "you ",
        "`",
        "**",
    ]
    text = "".join(data.draw(st.lists(st.sampled_from(pieces), min_size=1, max_size=15)))
    document = segment(Document(f"7 {text} 9", language=data.draw(st.sampled_from(["en", "fr"]))))
    index = st.integers(1, len(document.words) - 2)
    chains = {}
    for first, size, entity, kind in data.draw(
        st.lists(
            st.tuples(index, st.integers(1, 3), st.booleans(), st.sampled_from([None, "name"]))
        )
    ):
        span = range(first, min(first + size, len(document.words) - 1))
        chains.setdefault(entity, []).append(document.mention(span, first, kind=kind))
    entities = tuple(Entity(id, tuple(chain)) for id, chain in chains.items())
    mode = data.draw(st.sampled_from(["pronouns", "standalone"]))
    result = replace(document, entities=entities).resolved_text(mode=mode)
    assert result.startswith("7 ") and result.endswith(" 9")
    assert result.count("Ada") >= text.count("Ada") or mode == "standalone"
    assert result.count("`") == text.count("`")


def chained(document, *mentions):
    return document.with_entities([Entity(0, tuple(map(document.mention, mentions)))])


def test_a_name_from_a_printed_page_is_written_whole():
    text = "Mary Somer-\n\n4\n\n\fville left. Mary ran. She fell."
    document = chained(segment(Document(text, language="en")), [0, 1], [4], [7])
    assert document.resolved_text() == text.replace("She", "Mary Somerville")


def test_a_name_from_markdown_is_written_without_its_markup():
    text = "[Mary](a.md) **Somerville** left. She ran `she`."
    [document] = markdown.read([text], Origin("a.md"))
    assert chained(document, [0, 1], [4]).resolved_text() == text.replace("She", "Mary Somerville")


def test_the_gap_of_a_discontinuous_mention_is_no_part_of_the_name():
    document = Document.from_words([["A", "cat", "came", "with", "stripes", "and", "it", "sat"]])
    assert chained(document, [0, 1, 3, 4], [6]).resolved_text().endswith("the cat with stripes sat")
