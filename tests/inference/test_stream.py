import json
from dataclasses import replace
from itertools import pairwise

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entcoref
from entcoref import Resolver
from entcoref.errors import FormatError, StreamError
from entcoref.inference.engine import Engine
from entcoref.streaming.table import MOST_FORMS
from entcoref.text.layout.lines import REACH, WIDTH

TEXT = (
    "Ada showed her notes to Charles. He read them twice.\r\nSmiled at her. Zoë 🙂 thanked "
    "him.\r\n\r\nTom and Mary bought a well-\nmade boat. “They painted it,” said Mr. Babbage. "
    + "Charles waited there for her and " * 14
    + "she sailed the boat to Dover. Mary burnt the letter"
)
seeded = settings(derandomize=True, deadline=None, max_examples=15)


def cuts(whole):
    ends = st.lists(st.integers(0, len(whole)), max_size=8).map(sorted)
    return ends.map(lambda at: [whole[a:b] for a, b in pairwise([0, *at, len(whole)])])


def fed_at_once(resolver, text):
    stream = resolver.stream()
    return stream.feed(text) + stream.close()


def entities(events):
    """What a reader of the events knows at the end. No id may come back after a merge."""
    found, merged = {}, set()
    for event in events:
        assert event.entity not in merged
        if event.event == "merge":
            merged.add(event.entity)
            found[event.into] += found.pop(event.entity)
        else:
            found.setdefault(event.entity, []).append(event)
    return as_sets(found.values())


def as_sets(groups):
    return {frozenset((m.start, m.end, m.text, m.score) for m in group) for group in groups}


def resolved(resolver, text):
    return as_sets(entity.mentions for entity in resolver(text).entities)


@pytest.fixture(scope="module")
def expected(tiny_resolver):
    return fed_at_once(tiny_resolver, TEXT)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("stream") / "state"


def test_the_events_give_the_entities_that_resolve_gives(tiny_resolver, expected):
    assert len(expected) > 30
    assert entities(expected) == resolved(tiny_resolver, TEXT)


@seeded
@given(cuts(TEXT), st.booleans())
def test_no_chunking_and_no_resume_changes_an_event(tiny_resolver, expected, path, chunks, stops):
    stream, events = tiny_resolver.stream(), []
    for chunk in chunks:
        events += stream.feed(chunk)
        if stops:
            stream.save(path)
            stream = tiny_resolver.stream(resume=path)
    assert stream.fed == len(TEXT)
    assert events + stream.close() == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bytes_may_be_cut_and_saved_inside_a_character(tiny_resolver, expected, path, encoding):
    stream, events = tiny_resolver.stream(), []
    for byte in TEXT.encode(encoding):
        before = stream.fed
        events += stream.feed_bytes(bytes([byte]), encoding)
        if stream.fed == before < 90:
            stream.save(path)
            stream = tiny_resolver.stream(resume=path)
    assert events + stream.close() == expected


def test_bytes_that_are_no_text_are_refused(tiny_resolver):
    stream = tiny_resolver.stream()
    with pytest.raises(FormatError, match=r"cannot decode.*--encoding"):
        stream.feed_bytes(b"Zo\xeb left")
    stream.feed_bytes("Zoë".encode()[:-1])
    with pytest.raises(FormatError, match="ends inside a character"):
        stream.close()


def test_events_are_at_most_a_window_a_sentence_and_a_part_of_a_line_behind(tiny_resolver):
    stream, sentence = tiny_resolver.stream(), "Charles waited there for her. "
    decided = 0
    for _ in range(40):
        decided = max([decided, *(event.end for event in stream.feed(sentence))])
        assert stream.fed - decided < len(sentence) * (64 // 6 + 2) + WIDTH + REACH


def test_flush_decides_now_and_what_follows_still_sees_the_past(tiny_resolver, monkeypatch):
    encoder, windows = tiny_resolver._engine.encoder, []
    encode = encoder.encode
    monkeypatch.setattr(
        encoder, "encode", lambda new, *rest: windows.extend(new) or encode(new, *rest)
    )
    stream = tiny_resolver.stream()
    assert stream.feed("Ada showed her notes to Charles.") == []
    first = stream.flush()
    assert stream.flush() == []
    second = stream.feed(" He read them twice.") + stream.flush()
    ids = {event.text: event.entity for event in first}
    assert [(each.text, each.start) for each in second] == [("He", 33), ("them", 41)]
    assert [each.entity for each in second] == [ids["Charles"], ids["her notes"]]
    earlier, later = (each.table[0, 1:-1].tolist() for each in windows)
    assert later[: len(earlier)] == earlier


def test_speakers_count_as_in_a_document(tiny_resolver, tales, path):
    talk, stream, events = tales["talk"], tiny_resolver.stream(), []
    for sentence in talk.sentences:
        for word in talk.words[sentence.first : sentence.stop]:
            events += stream.feed(word.text + " ", sentence.speaker)
        stream.save(path)
        stream = tiny_resolver.stream(resume=path)
    assert entities(events + stream.close()) == resolved(tiny_resolver, talk)


def test_merges_and_evictions_give_the_entities_that_resolve_gives(model_folder):
    eager = entcoref.load(model_folder, precision="f32", slots=3, merge_threshold=0)
    events = fed_at_once(eager, TEXT * 2)
    merges = [event for event in events if event.event == "merge"]
    assert merges
    assert all(merge.into < merge.entity for merge in merges)
    assert len(entities(events)) > 3
    assert entities(events) == resolved(eager, TEXT * 2)


@pytest.mark.parametrize("unit", ["Ada met Tom{}. ", "Charles{} and ", " \n" * 4])
def test_the_state_does_not_grow_with_the_text(tiny_resolver, path, unit):
    stream, sizes = tiny_resolver.stream(), []
    for start in range(1000, 2500, 100):
        stream.feed("".join(map(unit.format, range(start, start + 100))))
        assert len(stream.entities) <= 32
        assert all(len(row.forms) <= MOST_FORMS for row in stream._reporter.table.values())
        stream.save(path)
        sizes.append(path.stat().st_size - len(json.dumps(stream._reporter.table.to_json())))
    assert max(sizes[5:]) < max(sizes[:5]) + 1500


def test_a_damaged_state_is_refused_and_left_as_it_is(tiny_resolver, path):
    tiny_resolver.stream().save(path)
    damaged = path.read_bytes()[:-20]
    path.write_bytes(damaged)
    with pytest.raises(StreamError, match="state is damaged"):
        tiny_resolver.stream(resume=path)
    assert path.read_bytes() == damaged


def test_what_is_no_state_is_refused(tiny_resolver, model_folder, tmp_path):
    with pytest.raises(StreamError, match="is a checkpoint, not a stream state"):
        tiny_resolver.stream(resume=model_folder / "checkpoint.safetensors")
    with pytest.raises(StreamError, match="is not a stream state"):
        tiny_resolver.stream(resume=model_folder / "model.safetensors")
    with pytest.raises(StreamError, match="No such file"):
        tiny_resolver.stream(resume=tmp_path / "absent")


def test_a_state_of_another_model_or_style_is_refused(tiny_resolver, trained, path):
    tiny_resolver.stream(style="en_plain").save(path)
    other = replace(
        trained[0], network=jax.tree.map(lambda a: np.asarray(a) + 1, trained[0].network)
    )
    with pytest.raises(StreamError, match="made by another model"):
        Resolver(Engine(other, "f32")).stream(resume=path)
    with pytest.raises(StreamError, match="style en_plain, not en_tales"):
        tiny_resolver.stream(resume=path, style="en_tales")


def test_a_refused_chunk_leaves_the_stream_as_it_was(tiny_resolver, expected):
    stream = tiny_resolver.stream()
    events = stream.feed(TEXT[:100])
    for chunk, speaker in (b"bytes", None), ("x" * 100_001, None), ("x" * 100_001, "Ada"):
        with pytest.raises(FormatError):
            stream.feed(chunk, speaker)
    assert events + stream.feed(TEXT[100:]) + stream.close() == expected


def test_a_closed_stream_takes_no_more(tiny_resolver):
    stream = tiny_resolver.stream()
    assert stream.close() == stream.close() == []
    with pytest.raises(StreamError, match="closed"):
        stream.feed("Ada")
