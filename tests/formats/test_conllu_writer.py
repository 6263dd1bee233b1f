import re
from dataclasses import replace

import pytest

from entcoref import Document, EntcorefWarning, Entity, Word, read, write
from entcoref.document import Syntax


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.conllu"


def with_chains(document, *chains):
    entities = (
        Entity(n, tuple(document.mention(words, words[-1]) for words in chain))
        for n, chain in enumerate(chains)
    )
    return document.with_entities(entities)


def without_coreference(path):
    text = re.sub(r"# global.Entity.*\n", "", path.read_text(encoding="utf-8"))
    return re.sub(r"(Entity|Bridge|SplitAnte)=[^|\n]*\|?", "", text).replace("\t\n", "\t_\n")


def test_unchanged_documents_come_back_byte_for_byte(toy, out):
    write(read(toy), out)
    assert out.read_bytes() == toy.read_bytes()


def test_new_entities_replace_the_coreference_and_nothing_else(toy, out, validate, chains):
    first, second = read(toy)
    write([with_chains(first, [(0,), (16,)]), with_chains(second, [(3, 4)])], out)
    assert without_coreference(out) == without_coreference(toy)
    assert not re.search("Bridge|SplitAnte|Ana_Ruiz", out.read_text(encoding="utf-8"))
    assert [chains(document) for document in read(out)] == [[["Ana", "lo"]], [["sus perros"]]]
    assert validate(out) == []


def test_udapi_finds_the_mentions_that_were_written(toy, out, validate):
    udapi = pytest.importorskip("udapi")
    write([replace(d, entities=d.entities[::-1]) for d in read(toy)], out)
    theirs = udapi.Document()
    theirs.from_conllu_string(out.read_text(encoding="utf-8"))
    assert [[(m.span, m.head.form) for m in e.mentions] for e in theirs.coref_entities] == [
        [("1-3", "Ana"), ("0.1", "_")],
        [("1", "Ana")],
        [("3", "Luis")],
        [("6-7", "mercado")],
        [("2-3,5", "puesto"), ("8", "lo")],
        [("1", "Eva"), ("4", "sus")],
        [("4-5", "perros")],
    ]
    assert theirs.coref_entities[1].mentions[0].other["identity"] == "Ana_Ruiz"
    assert validate(out) == []


def test_a_later_document_written_alone_takes_its_declaration_along(toy, out, validate):
    write(list(read(toy))[1], out)
    assert out.read_text(encoding="utf-8").splitlines()[:2] == [
        "# newdoc id = perros",
        "# global.Entity = eid-etype-head-other-identity",
    ]
    assert validate(out) == []


def test_entity_ids_of_two_files_are_kept_apart(toy, out):
    udapi = pytest.importorskip("udapi")
    with pytest.warns(EntcorefWarning, match="hold: 1 Bridge link$"):
        write([*read(toy), *read(toy)], out)
    theirs = udapi.Document()
    theirs.from_conllu_string(out.read_text(encoding="utf-8"))
    assert len(theirs.coref_entities) == 14


def test_an_added_zero_becomes_an_empty_node_and_renumbers_those_behind_it(toy, out, validate):
    document = next(read(toy))
    zero = Word("_", 34, 34, empty=True, syntax=Syntax(upos="PRON", deps=((16, "nsubj"),)))
    words, (one, two) = document.words, document.sentences
    document = replace(
        document,
        words=(*words[:8], zero, *words[8:]),
        sentences=(one, two._replace(stop=two.stop + 1)),
    )
    write(with_chains(document, [(0,), (8,)]), out)
    text = out.read_text(encoding="utf-8")
    assert "0.1\t_\t_\tPRON\t_\t_\t_\t_\t7:nsubj\tEntity=(e1--1)\n0.2\t_\t_\tPRON" in text
    assert "\t0.2:dep|1:advcl\t" in text
    assert validate(out) == []


def without_deps(tmp_path):
    """Two documents of two sentences with a tree only. The first has gained a zero."""
    lines = []
    for number in range(4):
        lines += [f"# newdoc id = d{number}"] * (number % 2 == 0)
        lines += [
            f"# sent_id = s{number}",
            "# text = Vino",
            "1\tVino\t_\tVERB\t_\t_\t0\troot\t_\t_",
            "",
        ]
    (tmp_path / "in.conllu").write_text("\n".join(lines) + "\n")
    first, second = read(tmp_path / "in.conllu")
    zero = Word("_", 0, 0, empty=True, syntax=Syntax(upos="PRON", deps=((1, "nsubj"),)))
    sentences = first.sentences[0]._replace(stop=2), first.sentences[1]._replace(first=2, stop=3)
    return with_chains(
        replace(first, words=(zero, *first.words), sentences=sentences), [(0,)]
    ), second


def test_an_added_zero_fills_deps_from_the_tree_in_every_sentence(tmp_path, out, validate):
    write(without_deps(tmp_path), out)
    assert out.read_text().count("\t0\troot\t0:root\t") == 4
    assert validate(out) == []


def test_deps_that_come_too_late_for_the_file_get_a_warning(tmp_path, out):
    with pytest.warns(EntcorefWarning, match="d0: its empty nodes need DEPS"):
        write(without_deps(tmp_path)[::-1], out)


def test_raw_text_is_segmented_and_valid(out, validate):
    text = "Elle parle du cafe\u0301.\r\n\r\nL'eau   bout."
    write([Document(text, language="fr"), Document("Hello there.")], out)
    assert validate(out) == []
    assert "3-4\tdu\t" in out.read_text(encoding="utf-8")
    assert [d.text for d in read(out)] == ["Elle parle du café.\n\nL'eau bout.", "Hello there."]


def test_no_head_is_made_up(samples, out, validate):
    write(read(samples / "talk.conll"), out)
    assert {m.head for d in read(out) for e in d.entities for m in e.mentions} == {None}
    assert validate(out) == []


def test_what_cannot_be_held_is_dropped_and_counted(out, validate, chains):
    document = Document.from_words([["a", "b", "c"], ["d"]])
    document = with_chains(document, [(0, 1), (1, 2), (2, 3)], [(0, 1), (3,)])
    with pytest.warns(EntcorefWarning) as caught:
        write([document, Document(" ")], out)
    assert str(caught[0].message) == (
        "dropped what conllu cannot hold: 1 mention across sentences, "
        "1 mention repeating the span of another, 1 mention crossing another of the same entity, "
        "1 document without words"
    )
    assert [chains(each) for each in read(out)] == [[["a b"], ["d"]]]
    assert validate(out) == []


def test_a_type_cannot_break_the_brackets(out):
    document = Document.from_words([["a"]])
    write(document.with_entities([Entity(0, (document.mention([0], 0),), "x-(y)|z")]), out)
    assert next(read(out)).entities[0].type == "x%2D%28y%29%7Cz"
