"""Streams whose people and speakers were kept beside the memory go on with them. See record.py.

The model knows one sentence, so these ask only what holds for any weights.
"""

import json
import runpy
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest

import entcoref
from entcoref.cues.items import hashed
from entcoref.names.people import Name

HERE = Path(__file__).parent
record = SimpleNamespace(**runpy.run_path(HERE / "record.py"))


@pytest.fixture(scope="module")
def resolver():
    model = HERE.parent / "2/run"
    return entcoref.load(model, precision="f32", slots=record.SLOTS, merge_threshold=1)


@pytest.fixture(params=[2, 3])
def resume(request, resolver):
    """Gives a stream, once it has been saved in today's format too, and its mentions' ids."""

    def resumed(name):
        stored = json.loads((HERE / f"recorded-{request.param}.json").read_text())[name]
        stream = resolver.stream(resume=HERE / f"{name}-{request.param}.dumps")
        stream = resolver.stream(resume=stream.dumps())
        assert list(map(asdict, stream.entities)) == stored["entities"]
        return stream, dict(stored["mentions"])

    return resumed


def ids(events, *texts):
    return [each.entity for each in events if each.event == "mention" and each.text in texts]


def test_evicted_speakers_and_rows_come_back_under_their_ids(resume):
    stream, before = resume("evicted")
    events = stream.feed(record.ROUND + "Nils: I thanked Rex and Ivy Lund.") + stream.close()
    known = *record.GUESTS, "Rex", "Ivy Lund"
    assert ids(events, *known) == [before[each] for each in known]
    assert [each.link for each in events if each.event == "mention" and each.link] == ["rex", "ivy"]
    opened = max(before.values()) + 1
    new = [*dict.fromkeys(e.entity for e in events if e.event == "mention" and e.entity >= opened)]
    assert ids(events, "Nils")[0] in new == list(range(opened, opened + len(new)))


def test_an_evicted_person_is_in_the_memory_again_with_their_name(resume):
    stream, before = resume("evicted")
    memory, hugo = stream._batch.state, Name("", ("hugo",))
    (slot,) = (memory.discourse.records.forms.keys[0] == hashed(str(hugo))).any(-1).nonzero()[0]
    assert not memory.slots.size[0, slot] and hugo in stream._follower.context.forms
    person = stream._follower.identities.ids[int(memory.ids[0, slot])]
    stream.feed("Hilda: I wrote.\n"), stream.flush()
    assert person == before["Ada wrote to Hugo"] in [each.id for each in stream.entities]


def test_a_quotation_that_was_open_keeps_its_start_and_its_speaker(resume):
    stream, before = resume("quotation")
    events = stream.feed('ered her."') + stream.close()
    (quotation,) = (each for each in events if each.event == "quotation")
    start = record.STREAMS["quotation"][0].index('"')
    assert (quotation.start, quotation.end, quotation.addressee) == (start, stream.fed, None)
    assert ids(events, "I") == [quotation.speaker] == [before["Ivy Lund"]]


def test_a_narrator_stays_the_narrator(resume):
    stream, before = resume("narrator")
    assert ids(stream.feed("ered her.\n\nI wrote.") + stream.close(), "I") == [before["I"]] * 2


def test_the_rest_of_a_turn_is_its_speakers_though_narration_waits_behind_it(resume):
    stream, _ = resume("turn")
    (hilda,) = stream._follower.identities.labels.values()
    assert ids(stream.close(), "I") == [hilda] * 5
