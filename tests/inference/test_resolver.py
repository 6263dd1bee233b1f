import pickle
import textwrap
import unicodedata
from dataclasses import replace
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entcoref
from entcoref import Document, Entity, Resolver
from entcoref.corpora import to_document
from entcoref.document import text_order
from entcoref.errors import ConfigError, FormatError, ModelError

STORY = (
    'Ada showed her notes to Charles. He read them twice. "Zoë\'s café is in Dover," she said.\n\n'
    "Tom and Mary bought a boat. They painted it. Smiled at her. Charles waited there for her.\n\n"
) * 3


def words_of(document):
    return [[m.words for m in entity.mentions] for entity in document.entities]


def mentions_of(document):
    return [mention for entity in document.entities for mention in entity.mentions]


def assert_valid(document):
    assert [entity.id for entity in document.entities] == list(range(len(document.entities)))
    assert document == document.with_entities(document.entities)
    mentions = mentions_of(document)
    assert len({m.words for m in mentions}) == len(mentions)
    for mention in mentions:
        sentence = document.sentences[mention.sentence]
        assert sentence.first <= mention.words[0] <= mention.words[-1] < sentence.stop
        assert document.text[mention.start : mention.end] == mention.text
        assert mention.head in mention.words
        assert 0 <= mention.score <= 1
        assert (mention.kind == "zero") == (mention.start == mention.end)
        assert not any(m.start < mention.start < m.end < mention.end for m in mentions)


def test_raw_text_is_resolved(tiny_resolver):
    document = tiny_resolver("Ada showed her notes to Charles. He read them twice.")
    found = [[m.text for m in entity.mentions] for entity in document.entities]
    assert found == [["Ada", "her"], ["her notes", "them"], ["Charles", "He"]]


@pytest.mark.parametrize(
    "text", ["", " \r\n\t ", "\ufeff", "Ada", "🙂 👩‍👩‍👧", "</s> <s>", "\x00", "\ud800", "x" * 5000]
)
def test_edge_inputs_give_a_valid_result(tiny_resolver, text):
    document = tiny_resolver(text)
    assert document.text == text
    assert_valid(document)


def test_a_text_without_a_mention_has_no_entity(tiny_resolver):
    assert tiny_resolver("twice.").entities == ()


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.sampled_from(sorted({*STORY.split(" "), "the", "letter"})), max_size=120))
def test_any_order_of_words_gives_a_valid_result(tiny_resolver, words):
    assert_valid(tiny_resolver(" ".join(words)))


@pytest.mark.slow
def test_a_sentence_longer_than_a_window_is_read_to_its_end(tiny_resolver):
    document = tiny_resolver(Document.from_words([["Charles", "waited", "there"] * 70]))
    assert {m.head for m in mentions_of(document)} >= set(range(0, 210, 3))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\n\n".join(textwrap.fill(each, 23) for each in text.split("\n\n")),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", " \t "),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\ufeff" + text,
    ],
    ids=["wrapped", "crlf", "no-break", "spaced", "curly", "decomposed", "bom"],
)
def test_how_a_text_was_saved_changes_no_chain(tiny_resolver, saved):
    clean, found = tiny_resolver(STORY), tiny_resolver(saved(STORY))
    assert found.text == saved(STORY) != STORY
    assert words_of(found) == words_of(clean) != []
    assert [m.score for m in mentions_of(found)] == [m.score for m in mentions_of(clean)]
    assert_valid(found)


def test_a_document_keeps_its_own_words(tiny_resolver):
    document = Document.from_words([["Ada's", "boat."], ["New York"]], id="mine")
    found = tiny_resolver(document)
    assert (found.id, found.words, found.sentences) == ("mine", document.words, document.sentences)


@pytest.fixture
def mixed(tales):
    return [*tales.values(), "", "Ada left.", STORY, "twice.", "He read them."]


def test_packing_and_batching_change_nothing(tiny_resolver, mixed, assert_same):
    assert_same(tiny_resolver.pipe(mixed), map(tiny_resolver, mixed))


@pytest.mark.slow
def test_several_lanes_change_nothing(tiny_resolver, mixed, assert_same):
    assert_same(Resolver(tiny_resolver._engine, lanes=4).pipe(mixed), map(tiny_resolver, mixed))


def test_padding_changes_nothing(tiny_resolver, tales, assert_same, monkeypatch):
    expected = tiny_resolver(tales["notes"])
    monkeypatch.setattr("entcoref.inference.encoding.padded_length", lambda _, window: window)
    monkeypatch.setattr("entcoref.inference.engine.padded_count", lambda count: 64)
    assert_same([tiny_resolver(tales["notes"])], [expected])


def test_pipe_is_lazy_and_keeps_the_order(tiny_resolver):
    endless = (Document("Ada left.", str(number)) for number in count())
    found = [document.id for document in islice(tiny_resolver.pipe(endless), 70)]
    assert found == list(map(str, range(70)))


def test_progress_counts_every_word(tiny_resolver, tales):
    told = []
    list(tiny_resolver.pipe([tales["voyage"], "Ada left."], progress=told.append))
    assert sum(told) == len(tales["voyage"].words) + 3


def test_the_inputs_annotation_is_never_looked_at(tiny_resolver, tales):
    for document in tales.values():
        bare = replace(
            document, entities=(), words=tuple(w._replace(syntax=None) for w in document.words)
        )
        wrong = document.with_entities([Entity(0, (document.mention([1, 2], 2),))])
        expected = tiny_resolver(document).entities
        assert tiny_resolver(bare).entities == tiny_resolver(wrong).entities == expected


def test_speakers_tell_one_i_from_another(tiny_resolver, tales):
    talk, alone = tales["talk"], tales["monologue"]
    assert talk.words == alone.words
    assert words_of(tiny_resolver(talk)) == words_of(talk)
    assert words_of(tiny_resolver(alone)) == words_of(alone) != words_of(talk)


@pytest.mark.parametrize("heads", [True, False])
def test_gold_mentions_are_linked_as_they_are(tiny_resolver, tales, without_heads, heads):
    for document in tales.values():
        given = document if heads else without_heads(document)
        # Their entities are hidden, so that the links must be the model's.
        given = given.with_entities([Entity(0, tuple(mentions_of(given)))])
        found = tiny_resolver(given, gold_mentions=True)
        assert words_of(found) == words_of(document)
        assert [m.head for m in mentions_of(found)] == [m.head for m in mentions_of(document)]


@pytest.mark.parametrize(
    "marked",
    [
        "[a [a Ada ] thanked* ] [b twice ] .",
        "[a Ada ] thanked [a Ada ] [a Ø ]",
        "[a the [b red ] ] old [+ boat* ] sank",
        "la " * 55 + "[a the old red boat of [b Charles ] and of [c Ada ] sank ] .",
        "[a Ø* left ] .",
    ],
)
def test_no_gold_mention_is_lost_and_all_stay_in_text_order(tiny_resolver, bracketed, marked):
    given = bracketed(marked)
    found = tiny_resolver(given, gold_mentions=True)
    spans = [
        [m.words for m in sorted(mentions_of(each), key=text_order)] for each in (found, given)
    ]
    assert spans[0] == spans[1]
    assert found == found.with_entities(found.entities)
    assert [entity.id for entity in found.entities] == list(range(len(found.entities)))


def test_an_empty_node_that_is_given_can_be_a_mention(tiny_resolver, tales):
    found = tiny_resolver(tales["notes"], add_zeros=True)
    assert found.words == tales["notes"].words
    assert [m.text for m in found.entities[2].mentions] == ["Charles", "He", "", "him"]


def test_zeros_are_added_to_raw_text_but_to_given_words_only_on_request(tiny_resolver, tales):
    text = tales["notes"].text
    split = Document.from_words([[*line.split(), "."] for line in text[:-2].split(" . ")])
    assert tiny_resolver(split).words == split.words
    for found in tiny_resolver(text), tiny_resolver(split, add_zeros=True):
        assert_valid(found)
        assert words_of(found) == words_of(tales["notes"])
        zero = found.entities[2].mentions[2]
        assert zero.start == zero.end == text.index("Smiled")
        ((verb, _),) = found.words[zero.head].syntax.deps
        assert found.words[verb].text == "Smiled"


def test_a_style_changes_the_conventions(tiny_resolver, tales):
    default = tiny_resolver(tales["twins"])
    assert default == tiny_resolver(tales["twins"], style="en_tales")
    assert default != tiny_resolver(tales["twins"], style="en_plain")


def test_bf16_gives_the_same_chains(model_folder, tales):
    found = entcoref.load(model_folder, precision="bf16")(tales["notes"])
    assert words_of(found) == words_of(tales["notes"])


def test_a_removed_setting_is_ignored_with_a_warning(model_folder):
    with pytest.warns(entcoref.EntcorefWarning, match="doubtful_threshold no longer exists"):
        resolver = entcoref.load(model_folder, doubtful_threshold=0.2)
    assert pickle.dumps(resolver) == pickle.dumps(entcoref.load(model_folder))


def test_mistakes_get_a_clear_error(tiny_resolver, model_folder):
    with pytest.raises(ModelError, match="no style 'en_tale'; did you mean 'en_tales'"):
        tiny_resolver.pipe([], style="en_tale")
    with pytest.raises(FormatError, match="a string or a Document, not bytes"):
        tiny_resolver(b"Ada left.")
    with pytest.raises(FormatError, match="pipe takes many texts"):
        tiny_resolver.pipe("Ada left.")
    with pytest.raises(FormatError, match="raw text has no gold mentions"):
        tiny_resolver("Ada left.", gold_mentions=True)
    with pytest.raises(FormatError, match="words but no sentences"):
        tiny_resolver(replace(Document.from_words([["Ada"]]), sentences=()))
    with pytest.raises(ConfigError, match="did you mean 'slots'"):
        entcoref.load(model_folder, slot=9)
    with pytest.raises(ConfigError, match="precision cannot be 'f64'"):
        entcoref.load(model_folder, precision="f64")


def test_a_dataset_is_resolved_with_map_shard_by_shard(tiny_resolver, corpus_folder):
    def resolve(batch):
        return {"chains": [len(each.chains) for each in tiny_resolver.pipe(batch["text"])]}

    dataset = entcoref.load_corpus("en_tales", corpus_folder)["train"]
    shards = [
        dataset.shard(2, index).map(resolve, batched=True, keep_in_memory=True) for index in (0, 1)
    ]
    expected = [len(tiny_resolver(to_document(row).text).chains) for row in dataset]
    assert [each for shard in shards for each in shard["chains"]] == expected
    assert all(expected)
