import pickle
import tomllib
from importlib import import_module
from itertools import count, islice
from pathlib import Path

import pytest

import entcoref
from entcoref.document import Entity

spacy = pytest.importorskip("spacy")
component = import_module("entcoref.spacy_component")

TEXT = "Ada Lovelace showed her notes to Babbage. She was proud of them."
CHAINS = {"coref_1": ["Ada Lovelace", "her", "She"], "coref_2": ["her notes", "them"]}


class FakeResolver:
    """Finds the phrases of TEXT in any words, two documents at a time."""

    def __init__(self, model, threads=None):
        self.model, self.threads, self.styles, self.seen = model, threads, [], []

    def pipe(self, documents, *, style):
        self.styles.append(style)
        while batch := list(islice(documents, 2)):
            self.seen += batch
            yield from map(self.resolve, batch)

    def resolve(self, document):
        texts = [word.text for word in document.words]
        return document.with_entities(
            Entity(
                id,
                tuple(
                    document.mention(range(at, at + len(phrase)), score=0.5, kind=kind(phrase))
                    for phrase in map(str.split, chain)
                    for at in range(len(texts))
                    if texts[at : at + len(phrase)] == phrase
                ),
                "person",
            )
            for id, chain in enumerate([*CHAINS.values(), ["Babbage"]])
        )


def kind(phrase):
    return "name" if phrase[-1] in ("Lovelace", "Babbage") else "pronoun"


@pytest.fixture(autouse=True)
def fake_model(monkeypatch):
    monkeypatch.setitem(vars(entcoref), "load", FakeResolver)


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("entcoref", config=config)
    return nlp


def chains(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def stored(doc):
    data = spacy.tokens.DocBin(docs=[doc]).to_bytes()
    return next(spacy.tokens.DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def test_each_chain_is_a_group_with_its_name_type_and_scores():
    doc = pipeline()(TEXT)
    assert chains(doc) == CHAINS
    attrs = {"entcoref": 1, "name": "Ada Lovelace", "type": "person", "scores": [0.5] * 3}
    assert doc.spans["coref_1"].attrs == attrs


def test_white_space_tokens_are_not_words_and_a_blank_pipeline_gets_sentences():
    nlp = pipeline()
    doc = nlp("\n  Ada \t Lovelace left. She\nsang.\n\nAll wept. ")
    assert chains(doc) == {"coref_1": ["Ada \t Lovelace", "She"]}
    (document,) = nlp.get_pipe("entcoref").resolver.seen
    sentences = [(s.first, s.stop, s.new_paragraph) for s in document.sentences]
    assert sentences == [(0, 4, True), (4, 7, False), (7, 10, True)]


def test_spacys_sentences_are_used_where_it_has_them():
    nlp = pipeline()
    words, starts = ["a", "b", "\n", "c", "\n"], [True, False, True, False, True]
    nlp(spacy.tokens.Doc(nlp.vocab, words=words, sent_starts=starts))
    (document,) = nlp.get_pipe("entcoref").resolver.seen
    assert [(s.first, s.stop) for s in document.sentences] == [(0, 2), (2, 3)]


def test_pipe_is_lazy_batched_and_in_order():
    nlp = pipeline()
    texts = (["", TEXT, " \n"][n % 3] for n in count())
    assert [chains(doc) for doc in islice(nlp.pipe(texts), 5)] == [{}, CHAINS, {}, {}, CHAINS]
    assert len(nlp.get_pipe("entcoref").resolver.styles) == 1


def test_a_saved_pipeline_keeps_its_settings(tmp_path):
    settings = {"style": "en_litbank", "prefix": "e", "singletons": True, "threads": 2}
    pipeline(model="en-fast", **settings).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert chains(nlp(TEXT))["e_3"] == ["Babbage"]
    resolver = nlp.get_pipe("entcoref").resolver
    assert (resolver.model, resolver.styles, resolver.threads) == ("en-fast", ["en_litbank"], 2)


def test_a_second_run_replaces_its_own_groups_only():
    doc = pipeline(singletons=True)(TEXT)
    doc.spans["coref_mine"] = [doc[:1]]
    assert chains(pipeline()(doc)) == CHAINS | {"coref_mine": ["Ada"]}


@pytest.mark.parametrize(
    "carried",
    [lambda doc: doc, stored, lambda doc: doc.copy(), lambda d: pickle.loads(pickle.dumps(d))],
)
def test_chains_survive_merged_tokens_and_then_storage(carried):
    doc = pipeline()(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[9:12])
    assert chains(carried(doc)) == CHAINS


def test_a_mention_follows_a_split_and_grows_to_a_token_that_swallows_it():
    doc = pipeline()(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["Love", "lace"], heads=[(doc[1], 1), doc[2]])
        retokenizer.merge(doc[3:5])
    assert chains(doc)["coref_1"] == ["Ada Lovelace", "her notes", "She"]
    assert len(doc.spans["coref_1"][0]) == 3


def test_a_stored_doc_follows_its_tokens_once_realigned():
    doc = stored(pipeline()(TEXT))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    assert chains(component.realign(doc))["coref_2"] == ["her notes", "them"]


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    module, name = project["entry-points"]["spacy_factories"]["entcoref"].split(":")
    assert getattr(import_module(module), name) is component.make_component
