"""The discourse over a real memory, in a document and in a stream."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entcoref
from entcoref import Document
from entcoref.discourse.ledger import BATCH
from entcoref.errors import ConfigError, StreamError
from entcoref.inference import guidance
from entcoref.inference.guidance import Guide

TEXT = 2 * (
    '"I admire you," said Ada. Charles waited there for her.\n\n"I want the boat."\n\n'
    "Mary: I built an engine.\nTom: I trust you, Mary\n\n"
    "Charles read the letter. “I burnt it, Ada. " + "I sailed to Dover. " * 14 + "\n\n"
)


@pytest.fixture(scope="module")
def resolver(model_folder):
    return entcoref.load(model_folder, precision="f32", discourse=True, slots=6)


def known_from(events):
    """The entities, and each quotation with the first mentions of its two people."""
    entities, quotations, final = {}, [], {}
    for event in events:
        if event.event == "merge":
            entities[event.into] += entities.pop(event.entity)
            final = {k: event.into if v == event.entity else v for k, v in final.items()}
            final[event.entity] = event.into
        elif event.event == "mention":
            assert event.entity not in final
            entities.setdefault(event.entity, []).append((event.start, event.end, event.score))
        else:
            quotations.append(event)

    def first(entity):
        return None if entity is None else min(entities[final.get(entity, entity)])[0]

    spoken = [(q.start, q.end, first(q.speaker), first(q.addressee)) for q in quotations]
    return sorted(map(sorted, entities.values())), sorted(spoken)


@pytest.fixture(scope="module")
def expected(resolver):
    found = resolver(TEXT)
    entities = [sorted((m.start, m.end, m.score) for m in e.mentions) for e in found.entities]
    people = (
        [each and each.mentions[0].start for each in (q.speaker, q.addressee)]
        for q in found.quotations
    )
    spoken = [(q.start, q.end, *two) for q, two in zip(found.quotations, people, strict=True)]
    return sorted(entities), spoken


def test_quotations_have_their_marks_and_an_open_one_ends_with_its_paragraph(resolver):
    first, second, third, *_ = resolver(TEXT).quotations
    assert (first.text, second.text) == ('"I admire you,"', '"I want the boat."')
    assert third.text == "“I burnt it, Ada." + " I sailed to Dover." * 14


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.lists(st.integers(0, len(TEXT)), max_size=6).map(sorted))
def test_a_stream_gives_what_resolve_gives_however_it_is_cut_and_saved(
    resolver, expected, tmp_path_factory, cuts
):
    stream, events, path = resolver.stream(), [], tmp_path_factory.getbasetemp() / "guided.state"
    for start, end in pairwise([0, *cuts, len(TEXT)]):
        events += stream.feed(TEXT[start:end])
        stream.save(path)
        stream = resolver.stream(resume=path)
    assert known_from(events + stream.close()) == expected


def test_two_speakers_never_share_an_i(resolver):
    stream, events = resolver.stream(), []
    for speaker in "Ada", "Charles", "Mary", "Ada", "Charles":
        events += stream.feed("I built an engine. ", speaker) + stream.flush()
    ada, charles, mary, *again = [
        each.entity for each in events if getattr(each, "text", "") == "I"
    ]
    assert len({ada, charles, mary}) == 3
    assert again == [ada, charles]


def test_a_label_is_a_mention_of_its_speaker(resolver):
    chains = [
        [m.text for m in each.mentions] for each in resolver("Zed: I built an engine.").chains
    ]
    assert ["Zed", "I"] in chains


def test_a_state_resumes_only_as_it_was_made(resolver, tiny_resolver, tmp_path):
    resolver.stream().save(tmp_path / "state")
    with pytest.raises(StreamError, match="discourse=True"):
        tiny_resolver.stream(resume=tmp_path / "state")


def test_an_architecture_that_takes_no_hints_is_refused(model_folder, monkeypatch):
    monkeypatch.setattr(
        "entcoref.architectures.entity_ranking.model.EntityRanker.takes_priors", False
    )
    with pytest.raises(ConfigError, match="discourse needs entity-gru"):
        entcoref.load(model_folder, discourse=True)


def test_an_unsure_link_is_left_out_and_changes_no_other(model_folder, resolver, tmp_path):
    strict = entcoref.load(
        model_folder, precision="f32", discourse=True, slots=6, link_threshold=0.8
    )
    whole = {(m.start, m.end): (m.score, e) for e in resolver(TEXT).entities for m in e.mentions}
    found = strict(TEXT)
    assert sum(len(each.mentions) for each in found.entities) == len(whole)
    assert len(found.entities) > len({entity.id for _, entity in whole.values()})
    for entity in found.chains:
        assert len({whole[m.start, m.end][1].id for m in entity.mentions}) == 1
    sure = {
        span for span, (score, e) in whole.items() if score > 0.8 and e.mentions[0].start < span[0]
    }
    assert sure <= {(m.start, m.end) for entity in found.chains for m in entity.mentions}

    stream = strict.stream()
    events = stream.feed(TEXT[:400])
    stream = strict.stream(resume=stream.dumps())
    entities, _ = known_from(events + stream.feed(TEXT[400:]) + stream.close())
    assert entities == sorted(
        sorted((m.start, m.end, m.score) for m in each.mentions) for each in found.entities
    )


def test_doubt_about_a_names_head_does_not_lose_the_name(resolver):
    guide, words = (
        Guide(resolver._engine),
        Document.from_words([["Nora", "Holt", "met", "Pim"]]).words,
    )
    guide.discourse.add(words, True, None)
    scores = np.log([[0.3 / 0.7], [0.4 / 0.6], [0.4 / 0.6], [0.4 / 0.6]])
    chances = 1 / (1 + np.exp(-guide.pooled(scores)[:, 0]))
    assert chances == pytest.approx([0.3, 0.7, 0.4, 0.4])


def test_a_memory_that_widens_decides_as_a_wide_one_does(model_folder, monkeypatch, assert_same):
    """In a resumed stream too, on either side of the change."""
    resolver = entcoref.load(model_folder, precision="f32", discourse=True, slots=32)
    monkeypatch.setattr(guidance, "FEW", 28)
    widened, whole = resolver(TEXT), resolver.stream()
    assert len(widened.entities) > 28 - BATCH
    live, events = resolver.stream(), []
    for line in TEXT.splitlines(keepends=True):
        events += live.feed(line)
        live = resolver.stream(resume=live.dumps())
    assert events + live.close() == whole.feed(TEXT) + whole.close()
    monkeypatch.setattr(guidance, "FEW", 32)
    assert_same([widened], [resolver(TEXT)])
