from dataclasses import replace

import datasets
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Quotation
from entcoref.corpora import features, to_document, to_row
from entcoref.document import Document, Entity, Mention, Sentence, Syntax, Word

text = st.text(max_size=3)
index = st.integers(0, 2**31 - 1)
label, position = st.none() | text, st.none() | index


def tuples(elements):
    return st.lists(elements, max_size=3).map(tuple)


syntax = st.builds(Syntax, text, text, text, position, text, tuples(st.tuples(position, text)))
words = st.builds(Word, text, index, index, st.booleans(), st.none() | syntax, label)
sentences = st.builds(Sentence, index, index, label, label, st.booleans())
mentions = st.builds(
    Mention,
    *(index, index, text, tuples(index), position, index, st.none() | st.floats(0, 1)),
    kind=st.sampled_from([None, "name", "zero"]),
    number=st.sampled_from([None, "plural"]),
    attributes=st.none() | st.dictionaries(text, text, max_size=2),
)
entities = st.builds(Entity, index, tuples(mentions), label, label)
documents = st.builds(
    Document, text, text, tuples(words), tuples(sentences), tuples(entities), label, label
)


def attributes(document):
    return [mention.attributes for entity in document.entities for mention in entity.mentions]


def dataset(*documents):
    return datasets.Dataset.from_list([to_row(each) for each in documents], features=features())


@settings(derandomize=True, max_examples=40, deadline=None)
@given(documents)
def test_a_document_comes_back_from_arrow_as_it_was(document):
    back = to_document(dataset(document)[0])
    assert back == document
    assert attributes(back) == attributes(document)


def test_map_can_rewrite_documents():
    plain = Document.from_words([["Ada", "hid", "her", "notes"]], speakers=["Byron"])
    chain = Entity(0, (plain.mention([0], head=0), plain.mention([2], head=2)), "person")
    annotated = plain.with_entities([chain])

    def annotate(row):
        return to_row(replace(to_document(row), entities=(chain,)))

    mapped = dataset(plain).map(annotate, features=features())
    assert mapped[0]["mentions"]["text"] == ["Ada", "her"]
    assert to_document(mapped[0]) == annotated


def test_a_row_keeps_members_and_quotations_and_an_older_row_still_opens(bracketed):
    plain = bracketed('[t Tom ] told [a Ann ] " Go " . [b They ] left .')
    tom, ann, both = plain.entities
    said = Quotation(13, 19, '" Go "', tom, None, 0.5)
    whole = replace(
        plain, entities=(tom, ann, replace(both, members=(tom, ann))), quotations=[said]
    )
    (row,) = datasets.Dataset.from_list([to_row(whole)], features=features())
    back = to_document(row)
    assert back.quotations == (said,)
    assert back.quotations[0].speaker is back.entities[0]
    assert [each.name for each in back.entities[2].members] == ["Tom", "Ann"]
    del row["quotations"], row["entities"]["members"]
    assert to_document(row) == plain
