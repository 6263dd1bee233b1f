import json
from dataclasses import replace

import pytest

from entcoref import Document, EntcorefWarning, Entity, read, score, write
from entcoref.errors import FormatError
from entcoref.formats import parse
from entcoref.text.segmenter import segment


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def read_line(values, **options):
    [document] = parse([json.dumps(values)], "json", "f", **options)
    return document


def one_mention(text, /, **mention):
    return {"text": text, "entities": [{"mentions": [mention]}]}


def test_a_line_of_text_is_left_raw_and_keeps_its_id_and_language(samples, out):
    _, raw = read(samples / "story.jsonl")
    assert (raw.id, raw.text, raw.language, raw.words) == ("7", "Zoë est partie.", "fr", ())
    write(raw, out)
    assert json.loads(out.read_bytes())["id"] == 7


def test_mentions_given_by_offsets_get_words(samples):
    story = next(read(samples / "story.jsonl"))
    assert [(m.words, m.score) for m in story.entities[0].mentions] == [((0,), 0.99), ((2,), 0.97)]


def test_a_word_is_cut_where_a_mention_ends_inside_it():
    document = read_line(one_mention("Adaline ran", start=0, end=3))
    assert [word.text for word in document.words] == ["Ada", "line", "ran"]


def test_an_empty_span_is_a_zero():
    document = read_line(one_mention("Ayer vino", start=5, end=5))
    assert [word.empty for word in document.words] == [False, True, False]
    assert document.entities[0].mentions[0].words == (1,)


def test_resolved_raw_text_is_described_and_read_back_whole(out):
    document = segment(Document("Ada left.\u2028 Her notes stayed.", "story"))
    ada = document.mention([0], 0, score=0.5, kind="name", number="singular")
    her = document.mention([3], 3, score=0.25, kind="pronoun")
    document = document.with_entities([Entity(3, (ada, her), "person", "Q7259")])
    write(document, out)
    [line] = out.read_text(encoding="utf-8").splitlines()
    assert "sentences" not in json.loads(line)
    [entity] = json.loads(line)["entities"]
    assert {"id": 3, "name": "Ada", "type": "person", "link": "Q7259"}.items() <= entity.items()
    assert (entity["animacy"], entity["gender"]) == ("animate", "feminine")
    assert entity["mentions"][1] == {
        "start": 11,
        "end": 14,
        "text": "Her",
        "score": 0.25,
        "head": {"start": 11, "end": 14},
        "sentence": 1,
        "kind": "pronoun",
    }
    assert list(read(out)) == [document]


@pytest.mark.filterwarnings("ignore:dropped what json")
def test_a_corpus_keeps_its_words_and_scores_perfectly_against_itself(toy, out):
    write(read(toy), out)
    for before, after in zip(read(toy), read(out), strict=True):
        assert [word[:4] for word in after.words] == [word[:4] for word in before.words]
        assert replace(after, words=before.words) == before
    scores = score(read(toy), read(out), singletons=True)
    assert (scores.conll, scores.zero.f1) == (1, 1)


def test_entities_of_another_task_are_ignored_aloud():
    with pytest.warns(EntcorefWarning, match='f:1: ignoring "entities"'):
        assert read_line({"text": "Ada", "entities": [[0, 3, "PER"]]}).entities == ()


@pytest.mark.parametrize(
    ("mention", "cause"),
    [
        ({"start": 0, "end": 9}, "not within the text"),
        ({"start": 0, "end": 3, "text": "ran"}, "is 'ran', but its offsets give 'Ada'"),
        ({"start": 3, "end": 4}, "is not on words"),
        ({"start": 0, "end": 3, "head": {"start": 4, "end": 7}}, "not one of its words"),
    ],
)
def test_a_broken_mention_is_an_error_or_if_lenient_skipped(mention, cause):
    with pytest.raises(FormatError, match=f"f:1: a mention of entity 0 .*{cause}"):
        read_line(one_mention("Ada ran", **mention))
    with pytest.warns(EntcorefWarning, match=cause):
        assert read_line(one_mention("Ada ran", **mention), lenient=True).entities == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "not one whole JSON object a line"),
        ("[1]", "the line should be an object, but is a list"),
        ('{"body": "a"}', '"text" should be a string, but is missing'),
        ('{"text": null}', '"text" should be a string, but is null'),
        (r'{"text": "\ud83d"}', '"text" holds .* half of a character'),
        ('{"sentences": [["a"]]}', ".*try --input-format e2e"),
        ('{"text": "a", "format_version": 3}', "written by a newer entcoref"),
    ],
)
def test_a_broken_line_is_named_with_its_cause(line, cause):
    with pytest.raises(FormatError, match=f"f:1: {cause}"):
        list(parse([line], "json", "f"))
