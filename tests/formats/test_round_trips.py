import io
import re
import runpy
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document, Entity, read, write
from entcoref.formats import dump, parse

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")
quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)

WORDS = st.sampled_from(
    ["a", "Zoë", "#", "_", "-", "(", "1)", "|", "1.1", "Entity=(e1)", "한", '"']
)


@st.composite
def documents(draw):
    """Mentions of any shape: nested, crossing, repeated, with gaps and across sentences."""
    rows = draw(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=2))
    document = Document.from_words(rows)
    index = st.integers(0, len(document.words) - 1)
    unbroken = st.tuples(index, index).map(lambda ends: range(min(ends), max(ends) + 1))
    spans = unbroken | st.sets(index, min_size=1, max_size=4).map(sorted)
    chains = draw(st.lists(st.lists(spans, min_size=1, max_size=4), max_size=3))
    return document.with_entities(
        Entity(n, tuple(document.mention(words, draw(st.sampled_from(words))) for words in chain))
        for n, chain in enumerate(chains)
    )


def written(documents, format):
    """The file's text, and how many mentions the writer said that it dropped."""
    stream = io.StringIO()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        dump(documents, stream, format)
    said = " ".join(str(each.message) for each in caught)
    return stream.getvalue(), sum(map(int, re.findall(r"(\d+) (?:\w+ )?mention", said)))


def spans_of(document):
    return [[mention.words for mention in entity.mentions] for entity in document.entities]


def assert_same_but_for(dropped, before, after):
    assert [word.text for word in after.words] == [word.text for word in before.words]
    assert [each[:2] for each in after.sentences] == [each[:2] for each in before.sentences]
    old, new = spans_of(before), spans_of(after)
    assert all(any(set(chain) <= set(whole) for whole in old) for chain in new)
    assert len(new) <= len(old)
    assert sum(map(len, old)) - sum(map(len, new)) == dropped


@pytest.mark.parametrize("format", ["conllu", "conll2012", "e2e", "json"])
@quick
@given(documents())
def test_a_document_comes_back_less_what_was_said_to_be_dropped(format, document):
    text, dropped = written([document], format)
    [back] = parse(text.splitlines(), format, "f")
    assert_same_but_for(dropped, document, back)
    assert written([back], format) == (text, 0)


@quick
@given(documents())
@pytest.mark.slow
def test_udapi_reads_any_conllu_of_ours_as_we_do(document):
    theirs = pytest.importorskip("udapi").Document()
    text, _ = written([document], "conllu")
    theirs.from_conllu_string(text)
    index = {node: n for n, node in enumerate(theirs.nodes)}
    [ours] = parse(text.splitlines(), "conllu", "f")
    assert {
        frozenset((tuple(index[word] for word in m.words), index[m.head]) for m in entity.mentions)
        for entity in theirs.coref_entities
    } == {frozenset((m.words, m.head) for m in entity.mentions) for entity in ours.entities}


@pytest.mark.filterwarnings("ignore:f. holds no documents")
@quick
@given(st.text(st.characters(codec="utf-8"), max_size=30))
def test_any_text_survives_json_and_is_readable_in_the_other_formats(text):
    line, _ = written([Document(text)], "json")
    [back] = parse(line.splitlines(), "json", "f")
    assert back.text == text
    for format in ("conllu", "conll2012", "e2e"):
        found = parse(written([back], format)[0].splitlines(), format, "f")
        assert sum(len(document.words) for document in found) == len(back.words)


def test_a_short_fuzzing_run_finds_no_traceback():
    fuzz = runpy.run_path(str(ROOT / "scripts" / "fuzz_readers.py"))["fuzz"]
    outcomes = fuzz(runs=500, seed=0)
    assert outcomes["crashed"] == 0
    assert min(outcomes["read"], outcomes["refused"]) > 50


@needs_data
def test_published_conllu_comes_back_unchanged(tmp_path):
    paths = [*DATA.glob("corefud/*/*-dev.conllu"), *DATA.glob("formats/*.conllu")]
    assert paths
    for path in paths:
        write(read(path), tmp_path / "out.conllu")
        assert (tmp_path / "out.conllu").read_bytes() == path.read_bytes(), path


@needs_data
def test_a_book_keeps_its_chains_through_e2e_and_conllu_and_back():
    start = next(read(DATA / "conll2012" / "en_fantasy-long-dev.conll"))
    document, dropped = start, 0
    for format in ("e2e", "conllu", "conll2012"):
        text, count = written([document], format)
        [document], dropped = parse(text.splitlines(), format, "f"), dropped + count
    assert dropped <= 1
    assert_same_but_for(dropped, start, document)
