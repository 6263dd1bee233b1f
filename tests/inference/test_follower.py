"""The discourse over a real memory, in a document and in a stream."""

import json
from itertools import pairwise, product

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entcoref
from entcoref import Document, Resolver
from entcoref.architectures.entity_ranking.model import EntityRanker
from entcoref.cues import forms
from entcoref.cues.tokens import Tokeniser
from entcoref.errors import ConfigError, StreamError
from entcoref.inference import deciding, engine, identities
from entcoref.inference.known import pooled

TEXT = 2 * (
    '"I admire you," said Ada. Charles waited there for her.\n\n"I want the boat."\n\n'
    "Mary: I built an engine.\nTom: I trust you, Mary\n\n"
    "Charles read the letter. “I burnt it, Ada. " + "I sailed to Dover. " * 14 + "\n\n"
)
MIXED = [TEXT, "Mary: I want the boat.\nTom: I trust you.", "", '"No," said Ada.', TEXT[60:], "so."]
CAST = [{"id": "ada", "names": ["Ada"], "gender": "feminine"}, {"id": "tom", "names": ["Tom"]}]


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
    stream, events, path = resolver.stream(), [], tmp_path_factory.getbasetemp() / "followed.state"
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


def test_another_architecture_is_refused_the_discourse_and_a_cast(tiny_resolver, monkeypatch):
    for module in "engine", "follower":
        other = type("Other", (EntityRanker,), {})
        monkeypatch.setattr(f"entcoref.inference.{module}.EntityRanker", other)
    with pytest.raises(ConfigError, match="discourse needs entity-gru"):
        entcoref.load(tiny_resolver._engine.model.source, discourse=True)
    with pytest.raises(ConfigError, match="a cast needs entity-gru"):
        tiny_resolver("Ada left.", cast=CAST)


def test_an_unsure_link_is_left_out_and_changes_no_other(model_folder, resolver, tmp_path):
    whole = {(m.start, m.end): (m.score, e) for e in resolver(TEXT).entities for m in e.mentions}
    # The model is trained anew on each machine, so its own scores say what is unsure.
    threshold = sorted(score for score, _ in whole.values())[len(whole) * 3 // 4]
    strict = entcoref.load(
        model_folder, precision="f32", discourse=True, slots=6, link_threshold=threshold
    )
    found = strict(TEXT)
    assert sum(len(each.mentions) for each in found.entities) == len(whole)
    assert len(found.entities) > len({entity.id for _, entity in whole.values()})
    for entity in found.chains:
        assert len({whole[m.start, m.end][1].id for m in entity.mentions}) == 1
    sure = {
        span
        for span, (score, e) in whole.items()
        if score > threshold and e.mentions[0].start < span[0]
    }
    assert sure <= {(m.start, m.end) for entity in found.chains for m in entity.mentions}

    stream = strict.stream()
    events = stream.feed(TEXT[:400])
    stream = strict.stream(resume=stream.dumps())
    entities, _ = known_from(events + stream.feed(TEXT[400:]) + stream.close())
    assert entities == sorted(
        sorted((m.start, m.end, m.score) for m in each.mentions) for each in found.entities
    )


def test_doubt_about_a_names_head_does_not_lose_the_name():
    words = Document.from_words([["Nora", "Holt", "met", "Pim"]]).words
    scores = np.log([[0.3 / 0.7], [0.4 / 0.6], [0.4 / 0.6], [0.4 / 0.6]])
    chances = 1 / (1 + np.exp(-pooled(scores, Tokeniser().read(words, True, None))[:, 0]))
    assert chances == pytest.approx([0.3, 0.7, 0.4, 0.4])


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each call into the scan."""
    made, follow, decide = [], deciding.follow, deciding.decide

    def only_describing(*arguments):
        *_, found = result = decide(*arguments)
        assert found.decision is None
        return result

    monkeypatch.setattr(deciding, "follow", lambda *a: made.append(a) or follow(*a))
    monkeypatch.setattr(deciding, "decide", only_describing)
    return made


def test_the_linker_is_called_once_for_each_window(resolver, calls):
    windows = []
    assert next(resolver.pipe([TEXT], cast=CAST, progress=windows.append)).quotations
    assert len(calls) == len(windows) > 3
    stream = resolver.stream(cast=CAST)
    stream.feed(TEXT), stream.close()
    assert len(calls) == 2 * len(windows)


def people(document):
    spoken = ((each.start, each.end, each.speaker, each.addressee) for each in document.quotations)
    links = [each.link for each in document.entities]
    return links, [(start, end, *(each and each.id for each in two)) for start, end, *two in spoken]


@pytest.mark.slow
def test_texts_in_lanes_share_each_call_and_get_what_they_get_alone(resolver, calls, assert_same):
    alone, windows = [], []
    for text in MIXED:
        calls.clear()
        alone.append(resolver(text, cast=CAST))
        windows.append(len(calls))
    calls.clear()
    together = list(Resolver(resolver._engine, lanes=8).pipe(MIXED, cast=CAST))
    assert len(calls) == max(windows) < sum(windows)
    assert_same(together, alone)
    assert list(map(people, together)) == list(map(people, alone))


@pytest.mark.slow
def test_that_call_lowers_for_cuda_and_tpu_with_true_f32(resolver, monkeypatch):
    follow, calls = deciding.follow.__wrapped__, []
    monkeypatch.setattr(deciding, "follow", lambda *arguments: calls.append(arguments) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        list(Resolver(resolver._engine, lanes=8).pipe(MIXED, cast=CAST))
    ((*arrays, decoding),) = calls
    cues = arrays[-1].cues
    assert len(cues.role) == 8 and cues.role.any() and cues.label.any() and cues.is_query.any()
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    step = jax.jit(lambda *arrays: follow(*arrays, decoding))
    module = jax.export.export(step, platforms=["cuda", "tpu"])(*arrays).mlir_module()
    assert "stablehlo.while" in module and "callback" not in module
    products = [line for line in module.splitlines() if "stablehlo.dot_general" in line]
    assert {"[HIGHEST, HIGHEST]" in line for line in products} == {True}


@pytest.mark.slow
def test_leaving_out_the_slots_that_a_first_window_cannot_fill_changes_nothing(
    model_folder, calls, monkeypatch, assert_same
):
    resolver = entcoref.load(model_folder, precision="f32", discourse=True, slots=80)
    quick = resolver(TEXT, cast=CAST)
    assert [state is None for _, _, state, *_ in calls[:2]] == [True, False]
    monkeypatch.setattr(engine, "SHORT", 0)
    whole = resolver(TEXT, cast=CAST)
    assert_same([quick], [whole])
    assert people(quick) == people(whole)


def test_a_state_does_not_grow_with_new_speakers_and_names(resolver, monkeypatch):
    monkeypatch.setattr(forms, "MOST_FORMS", 8)
    monkeypatch.setattr(identities, "MOST_LABELS", 8)
    stream, sizes = resolver.stream(), []
    for name in map("".join, product("BDFGKLMN", "aeiou", "lmn")):
        stream.turn(f'I met Ada {name}. "I admire you," said Tom {name}.', name)
        assert len(stream.entities) <= 6 + 8
        sizes.append(len(json.dumps(stream._record())))
    assert max(sizes[80:]) < 1.1 * max(sizes[20:50])
