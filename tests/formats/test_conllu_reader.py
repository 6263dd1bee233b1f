import pytest

from entcoref import EntcorefWarning, read
from entcoref.errors import FormatError
from entcoref.formats import parse


def sentence(*miscs, fields="eid-etype-head-other"):
    rows = [f"{n}\tw{n}\t_\t_\t_\t_\t0\t_\t_\t{misc}" for n, misc in enumerate(miscs, 1)]
    return [f"# global.Entity = {fields}", *rows, ""]


def test_the_text_is_rebuilt_from_tokens_spacing_and_paragraphs(toy):
    first, second = read(toy)
    assert first.text == (
        "Ana y Luis salieron del mercado.\n\nQuerían un puesto ayer barato para pintarlo."
    )
    assert (first.id, first.language, first.genre) == ("mercado", "es", "fiction")
    assert [(s.id, s.speaker) for s in first.sentences] == [
        ("mercado-1", "Inés"),
        ("mercado-2", None),
    ]
    assert (second.id, second.text) == ("perros", "Eva llama a sus perros")


def test_words_of_a_token_have_their_own_offsets_only_where_they_spell_it(toy):
    document = next(read(toy))
    covered = {word.text: document.text[word.start : word.end] for word in document.words}
    assert [covered[text] for text in ("de", "el", "pintar", "lo")] == [
        "del",
        "del",
        "pintar",
        "lo",
    ]


def test_an_empty_node_stands_at_the_next_word_and_knows_its_governor(toy):
    document = next(read(toy))
    zero = document.words[8]
    assert (zero.empty, zero.id, zero.start, zero.end) == (True, "0.1", 34, 34)
    assert zero.syntax.deps == ((9, "nsubj"),)
    assert document.words[15].syntax.deps == ((8, "dep"), (9, "advcl"))
    assert document.words[11].syntax.parent == 9


def test_nested_discontinuous_and_zero_mentions_have_their_words_and_heads(toy):
    entities = next(read(toy)).entities
    assert [[(m.words, m.head) for m in entity.mentions] for entity in entities] == [
        [((0, 1, 2), 0), ((8,), 8)],
        [((0,), 0)],
        [((2,), 2)],
        [((5, 6), 6)],
        [((10, 11, 13), 11), ((16,), 16)],
    ]
    assert [entity.type for entity in entities] == ["person"] * 3 + ["place", "object"]
    assert entities[1].mentions[0].attributes == {"identity": "Ana_Ruiz"}
    assert entities[1].link is None


def test_kind_and_number_come_from_the_head(toy):
    found = {m.text: (m.kind, m.number) for d in read(toy) for e in d.entities for m in e.mentions}
    assert found["Ana"] == ("name", "singular")
    assert found["Ana y Luis"] == ("name", "plural")
    assert found[""] == ("zero", "plural")
    assert found["lo"] == ("pronoun", "singular")
    assert found["sus perros"] == ("nominal", "plural")
    assert found["sus"] == ("pronoun", None)  # its Number is that of the dogs


@pytest.mark.parametrize(
    ("fields", "opening", "closing", "head"),
    [
        ("head-etype-eid", "2-place-e1", "e1", 1),
        ("GRP-etype-infstat", "1-place-new", "1", None),
        ("entity-GRP", "place-1", "place-1", None),
    ],
)
def test_fields_are_read_in_the_declared_order(fields, opening, closing, head):
    lines = sentence(f"Entity=({opening}", f"Entity={closing})", fields=fields)
    [entity] = next(parse(lines, "conllu", "f")).entities
    assert [(entity.type, m.words, m.head) for m in entity.mentions] == [("place", (0, 1), head)]


def test_one_span_in_two_entities_is_kept(chains):
    assert chains(next(parse(sentence("Entity=(e1)(e2)"), "conllu", "f"))) == [["w1"], ["w1"]]


def test_a_missing_declaration_is_assumed_aloud():
    with pytest.warns(EntcorefWarning, match="f:1: no global.Entity"):
        [document] = parse(sentence("Entity=(e1-place-1)")[1:], "conllu", "f")
    assert document.entities[0].type == "place"


@pytest.mark.parametrize(
    ("misc", "cause"),
    [
        ("Entity=e7)", "mention e7 is closed but never opened"),
        ("Entity=(e7--1", "mention e7 is opened but never closed"),
        ("Entity=(e7--2)", "mention e7 has head '2'"),
        ("Entity=(e7--x)", "mention e7 has head 'x'"),
        ("Entity=(e7[1/2]--1)", "discontinuous mention e7 lacks its part"),
        ("Entity=(e7[2/2]--1)", "mention e7.* lacks its earlier parts"),
        ("Entity=(-place-1)", "the mention .* has no entity id"),
        ("Entity=e7", "cannot read Entity='e7'"),
    ],
)
def test_a_broken_mention_is_an_error_or_if_lenient_skipped(misc, cause, chains):
    lines = sentence("Entity=(e1--1)", misc)
    with pytest.raises(FormatError, match=f"f:3: {cause}"):
        list(parse(lines, "conllu", "f"))
    with pytest.warns(EntcorefWarning, match=f"f:3: {cause}.*skipped"):
        [document] = parse(lines, "conllu", "f", lenient=True)
    assert chains(document) == [["w1"]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2 w _ _ _ _ 0 _ _ _", "expected 10 columns"),
        ("1\tw\t_\t_\t_\t_\t0\t_\t_\t_", "expected word 2, found ID '1'"),
        ("2\tw\t_\t_\t_\t_\t9\t_\t_\t_", "the parent '9' is not a word"),
        ("2\t\t_\t_\t_\t_\t0\t_\t_\t_", "the word's FORM is empty"),
        ("2-3\tw\t_\t_\t_\t_\t_\t_\t_\t_", "the sentence ends inside a multiword token"),
        ("# sent_id = 2", "a comment inside a sentence"),
    ],
)
def test_a_broken_row_is_an_error_even_if_lenient(row, cause):
    with pytest.raises(FormatError, match=f"f:3: {cause}"):
        list(parse([*sentence("_")[:-1], row], "conllu", "f", lenient=True))


def test_a_document_is_given_before_the_rest_of_the_file_is_read(toy):
    lines = iter(toy.read_text(encoding="utf-8").splitlines() * 50)
    assert next(parse(lines, "conllu", "f")).id == "mercado"
    assert len(list(lines)) > 1000
