"""A stream as a conversation: turns, the table of entities, and a state in bytes."""

import json
import logging
from dataclasses import asdict

import jax
import pytest

import entcoref
from entcoref.cli import main
from entcoref.errors import FormatError, StreamError
from entcoref.streaming.table import Form, Table

TURNS = [
    ("Mary bought a boat.", "Ada"),
    ("She sailed the boat to Dover.", "Charles"),
    ("I admire you. Charles read the letter.", "Ada"),
    ("He mended it.", "Tom"),
]


@pytest.fixture(scope="module")
def resolver(model_folder):
    return entcoref.load(model_folder, precision="f32", discourse=True, slots=6)


def test_a_turn_is_spelt_out_from_the_earlier_ones(note_model):
    chat = entcoref.load(note_model, precision="f32").stream()
    first, second = chat.turn("Ada wrote to Tom."), chat.turn("She thanked him.")
    assert first.resolved_text() == "Ada wrote to Tom."
    assert (second.start, second.resolved_text()) == (17, "Ada thanked Tom.")
    assert [(e.text, e.name) for e in second.events] == [("She", "Ada"), ("him", "Tom")]
    assert [(e.name, e.gender, e.count) for e in chat.entities] == [
        ("Ada", "feminine", 2),
        ("Tom", "masculine", 2),
    ]


def test_dumping_after_each_turn_changes_nothing(resolver):
    kept, data = resolver.stream(), None
    for text, speaker in TURNS:
        chat = resolver.stream(resume=data and memoryview(data))
        ours, theirs = kept.turn(text, speaker), chat.turn(text, speaker)
        assert list(map(asdict, ours.events)) == list(map(asdict, theirs.events))
        assert (ours.resolved_text(), kept.entities) == (theirs.resolved_text(), chat.entities)
        assert ours.topic == theirs.topic
        assert ours.topic is None or ours.topic in chat.entities
        data = chat.dumps()


def test_damaged_bytes_and_a_bad_turn_are_refused(resolver):
    chat = resolver.stream()
    for data in chat.dumps()[:-20], b"", b"words":
        with pytest.raises(StreamError, match="the state is damaged"):
            resolver.stream(resume=data)
    with pytest.raises(FormatError, match="not NoneType"):
        chat.turn(None)
    assert chat.turn("").events == []


def test_a_speaker_is_known_by_the_cast_or_else_by_their_label(resolver):
    chat = resolver.stream(cast=[{"id": "u7", "names": ["Ada King"], "gender": "feminine"}])
    for speaker, name in ("u7", "Ada King"), ("clerk", "clerk"), ("Ada King", "Ada King"):
        assert chat.turn("I built an engine.", speaker).events[0].name == name
    assert [e.gender for e in chat.entities if e.link] == ["feminine"]


def test_the_table_does_not_outgrow_the_memory(model_folder):
    chat = entcoref.load(model_folder, precision="f32", slots=2).stream()
    events = [each for turn in TURNS for each in chat.turn(*turn).events if each.event == "mention"]
    assert len(chat.entities) == 2 < len({each.entity for each in events})
    assert (events[0].text, events[0].kind, events[0].type) == ("Mary", "name", "person")


def test_a_merge_joins_what_the_table_knows():
    table = Table()
    table.add(0, Form("the clerk", "nominal", "singular", 1.0), "person")
    table.add(1, Form("poor Nora Holt", "name", "singular", 1.0), "person")
    table.add(1, Form("she", "pronoun", "singular", 1.0), "person")
    table.merge(1, 0)
    assert [(id, r.name, r.gender, r.count) for id, r in table.items()] == [
        (0, "Nora Holt", "feminine", 3)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("discourse", [True, False])
def test_no_turn_compiles_after_warming_up(model_folder, caplog, discourse):
    resolver = entcoref.load(model_folder, precision="f32", discourse=discourse, slots=17)
    jax.clear_caches()
    with jax.log_compiles(), caplog.at_level(logging.WARNING, "jax"):
        resolver.warm_up()
        assert "Compiling" in caplog.text
        caplog.clear()
        for cast in None, [{"id": 1, "names": ["Dover"]}]:
            data = None
            for text, speaker in [*TURNS, ("I admire you. " * 40, "Ada"), ("Oh.", None)]:
                chat = resolver.stream(resume=data, cast=cast)
                chat.turn(text, speaker)
                data = chat.dumps()
    assert "Compiling" not in caplog.text


def test_the_command_reads_a_turn_a_line_and_goes_on_after_a_bad_one(
    model_folder, tiny_resolver, tmp_path, capsys
):
    lines = [json.dumps({"speaker": speaker, "text": text}) for text, speaker in TURNS]
    path = tmp_path / "chat.jsonl"
    command = ["stream", str(path), "--input-format", "json", "--model", str(model_folder)]
    command += ["--precision", "f32", "--state", str(tmp_path / "state")]
    path.write_bytes("\r\n".join([*lines[:2], "", '{"txt": 1}', ""]).encode("utf-8-sig"))
    assert main(command) == 1
    first = capsys.readouterr()
    assert "txt" in first.err
    path.write_bytes("\r\n".join([*lines[:2], "", *lines[2:]]).encode("utf-8-sig"))
    assert main(command) == 0
    chat = tiny_resolver.stream()
    expected = [{"event": e.event, **asdict(e)} for t in TURNS for e in chat.turn(*t).events]
    assert list(map(json.loads, (first.out + capsys.readouterr().out).splitlines())) == expected
