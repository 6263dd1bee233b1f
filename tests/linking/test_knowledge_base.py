import json
import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref.document import Document, Entity
from entcoref.errors import FormatError
from entcoref.linking import KnowledgeBase

ENTRIES = [
    ("marie", ["Marie Curie"], "Polish physicist and chemist who discovered radium"),
    ("pierre", ["Pierre Curie"], "French physicist, known for piezoelectricity"),
    ("byron", ["Lord Byron", "George Gordon Byron"], "English poet"),
    ("darwin", ["Charles Darwin", "Darwin"], None),
    ("zola", ["Émile Zola"], None),
    ("planet", ["Mercury"], "smallest planet, in orbit near the Sun"),
    ("metal", ["Mercury"], "liquid metal of thermometers"),
    ("apple", ["Apple"], "company"),
    ("york", ["York"], "city in England"),
    ("it", ["It"], "novel by an American writer"),
    ("usa", ["US"], None),
    ("aspirin", ["aspirin"], None),
]


def knowledge_base(folder, entries):
    rows = [{"id": id, "names": names, "description": about} for id, names, about in entries]
    (folder / "kb.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return KnowledgeBase.read(folder / "kb.jsonl")


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    return knowledge_base(tmp_path_factory.mktemp("kb"), ENTRIES)


def annotated(text, type="person"):
    """Mentions are [words]chain, headed by the starred or the last word. A bar ends a sentence."""
    document = Document.from_words(s.split() for s in re.sub(r"\[|\]\d|\*", "", text).split("|"))
    chains = {}
    for found in re.finditer(r"\[(.*?)\](\d)", text):
        first = len(text[: found.start()].replace("|", "").split())
        words = found[1].split()
        head = next((n for n, word in enumerate(words) if word[0] == "*"), len(words) - 1)
        kind = "name" if words[head].lstrip("*")[0].isupper() else "nominal"
        kind = "pronoun" if found[1].lower() in ("he", "she", "it") else kind
        mention = document.mention(range(first, first + len(words)), first + head, kind=kind)
        chains.setdefault(int(found[2]), []).append(mention)
    return document.with_entities(Entity(id, tuple(each), type) for id, each in chains.items())


def links(document):
    return [(entity.link, len(entity.mentions)) for entity in document.entities]


@pytest.mark.parametrize(
    ("mention", "type", "link"),
    [
        ("Marie Curie", "person", "marie"),
        ("MARIE CURIE", "person", "marie"),
        ("Dr. Marie Curie", "person", "marie"),
        ("M. Curie", "person", "marie"),
        ("*Marie Curie 's", "person", "marie"),
        ("*Marie Curie , who left", "person", "marie"),
        ("the *scientist Marie Curie", "person", "marie"),
        ("George Byron", "person", "byron"),
        ("Emile Zola", "person", "zola"),
        (unicodedata.normalize("NFD", "Émile Zola"), "person", "zola"),
        ("the U.S.", "place", "usa"),
        ("the aspirin", "substance", "aspirin"),
        ("Curie", "person", None),
        ("Irene Curie", "person", None),
        ("Erasmus Darwin", "person", None),
        ("Zola", "person", None),
        ("Marie Curie 's daughter", "person", None),
        ("a *friend of Marie Curie", "person", None),
        ("*Darwin and Zola", "person", None),
        ("New York", "place", None),
        ("the apple", "object", None),
        ("It", "object", None),
    ],
)
def test_a_mention_finds_the_entry_that_it_names(kb, mention, type, link):
    assert links(kb.link(annotated(f"We saw [{mention}]0 today", type))) == [(link, 1)]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("[Mercury]0 has a quick orbit", "planet"),
        ("A thermometer holds [Mercury]0", "metal"),
        ("[Mercury]0 is nice", None),
        ("[Curie]0 worked on radium", "marie"),
        ("Piezoelectricity was found | [Curie]0 was glad", "pierre"),
    ],
)
def test_the_context_chooses_between_entries_of_one_name(kb, text, link):
    assert links(kb.link(annotated(text, None))) == [(link, 1)]


@pytest.mark.parametrize(
    ("text", "link"),
    [("Curie", "marie"), ("Darwin , who sailed", "darwin"), ("Darwin 's dog", None)],
)
def test_a_mention_without_a_head_or_a_kind_is_read_by_its_capitals(kb, text, link):
    document = Document.from_words([text.split(), ["radium"]])
    mention = document.mention(range(len(text.split())))
    assert links(kb.link(document.with_entities([Entity(0, (mention,))]))) == [(link, 1)]


def test_the_chain_supplies_the_name_that_a_mention_lacks(kb):
    document = annotated("[Curie]0 met Pierre | [She]0 was [Marie Curie]0")
    assert links(kb.link(document, merge=False)) == [("marie", 3)]
    alone = kb.link(document, use_chains=False, merge=False)
    assert links(alone) == [(None, 1), (None, 1), ("marie", 1)]


def test_chains_with_one_link_become_one_under_the_first_id(kb):
    document = annotated("[Lord Byron]4 left | [George Gordon Byron]2 said [he]2 would")
    assert links(kb.link(document, merge=False)) == [("byron", 1), ("byron", 2)]
    (entity,) = kb.link(document).entities
    assert (entity.id, entity.link) == (4, "byron")
    assert [m.text for m in entity.mentions] == ["Lord Byron", "George Gordon Byron", "he"]


def test_a_surname_joins_the_one_person_whom_the_document_names_in_full(kb):
    assert links(kb.link(annotated("[Pierre Curie]0 came | [Curie]1 sat"))) == [("pierre", 2)]
    both = kb.link(annotated("[Pierre Curie]0 met [Marie Curie]1 | [Curie]2 sat"))
    assert links(both) == [("pierre", 1), ("marie", 1), (None, 1)]


def test_chains_of_different_gender_stay_apart(kb):
    document = annotated("[Mrs. Darwin]0 met [Charles Darwin]1 and [he]1 bowed")
    assert links(kb.link(document)) == [(None, 1), ("darwin", 2)]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("[Marie Curie]0 met [Lord Byron]1 | [The physicist]2 smiled", "marie"),
        ("[Marie Curie]0 met [Lord Byron]1 | [The old poet]2 smiled", "byron"),
        ("[Marie Curie]0 , [the chemist]2 , smiled", "marie"),
        ("[Marie Curie]0 met [Pierre Curie]1 | [The French physicist]2 smiled", "pierre"),
        ("[Marie Curie]0 met [Pierre Curie]1 | [The physicist]2 smiled", None),
        ("[Marie Curie]0 thanked [the physicist]2", None),
        ("[Marie Curie]0 came | [A physicist]2 smiled", None),
        ("[Marie Curie]0 came | [The other physicist]2 smiled", None),
        ("[Marie Curie]0 came | [The radium]2 glowed", None),
        ("[Marie Curie]0 came" + " | Time passed" * 6 + " | [The physicist]2 smiled", None),
    ],
)
def test_a_description_tells_whom_a_definite_noun_means(kb, text, link):
    document = annotated(text)
    noun = document.entities[-1].mentions[0]
    (entity,) = (each for each in kb.link(document).entities if noun in each.mentions)
    assert (entity.link, len(entity.mentions)) == (link, 2 if link else 1)
    assert kb.link(document, merge=False).entities[-1].link is None


def test_one_of_thousands_with_a_name_is_found_by_its_description_or_not_at_all(tmp_path):
    entries = [(n, ["John Smith"], "clerk") for n in range(3000)]
    entries[1500] = ("keeper", ["John Smith"], "clerk and beekeeper")
    kb = knowledge_base(tmp_path, entries)
    assert links(kb.link(annotated("[John Smith]0 took up beekeeping"))) == [("keeper", 1)]
    assert links(kb.link(annotated("[John Smith]0 was a clerk"))) == [(None, 1)]


def test_a_file_may_have_a_mark_blank_lines_numbers_as_ids_and_another_encoding(tmp_path):
    path = tmp_path / "kb.jsonl"
    for encoding, start in [("utf-8", "\ufeff"), ("cp1252", "")]:
        path.write_bytes(f'{start}\r\n{{"id": 7, "names": ["Zoë"]}}\r\n\r\n'.encode(encoding))
        assert links(KnowledgeBase.read(path, encoding).link(annotated("[Zoë]0"))) == [("7", 1)]
    with pytest.raises(FormatError, match=":2: cannot be decoded as utf-8"):
        KnowledgeBase.read(path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b",', "not JSON"),
        ('["b"]', "one object"),
        ('{"names": ["B"]}', '"id" must be'),
        ('{"id": "a", "names": ["B"]}', "on an earlier line"),
        ('{"id": "b", "names": "B"}', '"names" must be a list'),
        ('{"id": "b", "names": ["B"], "description": 1}', '"description" must be'),
        (json.dumps({"id": "b", "names": ["B" * 1001]}), "over the limit"),
    ],
    ids=range(7),
)
def test_a_faulty_line_is_named(tmp_path, line, cause):
    (tmp_path / "kb.jsonl").write_text('{"id": "a", "names": ["A"]}\n' + line)
    with pytest.raises(FormatError, match=rf"kb\.jsonl:2: .*{cause}"):
        KnowledgeBase.read(tmp_path / "kb.jsonl")


WORDS = [
    "Marie",
    "Curie",
    "Mr.",
    "Darwin",
    "the",
    "physicist",
    "she",
    "'s",
    ",",
    "of",
    "…",
    " ",
    "",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=10), st.booleans(), st.data())
def test_linking_keeps_every_mention_and_uses_a_link_once(kb, words, use_chains, data):
    document = Document.from_words([words])
    entities = []
    for id in range(data.draw(st.integers(0, 5))):
        first = data.draw(st.integers(0, len(words) - 1))
        span = range(first, data.draw(st.integers(first + 1, len(words))))
        head = data.draw(st.sampled_from([None, *span]))
        kind = data.draw(st.sampled_from([None, "name", "nominal"]))
        entities.append(Entity(id, (document.mention(span, head, kind=kind, score=id),)))
    linked = kb.link(document.with_entities(entities), use_chains=use_chains)
    scores = sorted(m.score for entity in linked.entities for m in entity.mentions)
    assert scores == list(range(len(entities)))
    used = [entity.link for entity in linked.entities if entity.link]
    assert len(used) == len(set(used))


def test_linking_does_not_import_jax():
    code = "import sys, entcoref.linking; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
