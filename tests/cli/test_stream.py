import json
import os
import signal
from dataclasses import asdict

import pytest

from entcoref.cli import main
from entcoref.cli import stream as stream_command
from entcoref.errors import StreamError
from entcoref.runtime.locks import exclusive

TEXT = "Zoë waited there for Charles. He read her notes twice.\r\n" * 12


@pytest.fixture
def command(model_folder):
    return ["stream", "--model", str(model_folder), "--precision", "f32"]


@pytest.fixture
def stream(command, tmp_path, capsys):
    """Runs the command on these bytes, and gives its status, its events and its messages."""

    def run(data, *arguments):
        (tmp_path / "input.txt").write_bytes(data)
        status = main([*command, str(tmp_path / "input.txt"), *map(str, arguments)])
        captured = capsys.readouterr()
        return status, list(map(json.loads, captured.out.splitlines())), captured.err

    return run


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture(scope="module")
def expected(tiny_resolver):
    stream = tiny_resolver.stream()
    return [{"event": each.event, **asdict(each)} for each in stream.feed(TEXT) + stream.close()]


@pytest.mark.parametrize(
    ("saved", "named"), [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16")]
)
def test_each_event_is_a_line_of_json(stream, expected, saved, named):
    assert stream(TEXT.encode(saved), "--encoding", named) == (0, expected, "")
    assert " ".join(expected[0]) == "event entity start end text score name type kind link"


def test_a_state_carries_over_an_input_that_ends_inside_a_character(stream, state, expected):
    data = TEXT.encode()
    cut = data.rindex("ë".encode()) + 1
    _, first, _ = stream(data[:cut], "--state", state)
    _, second, message = stream(data[cut:], "--state", state, "--flush")
    assert first
    assert first + second == expected
    assert f"after {len(TEXT)} characters" in message


@pytest.mark.parametrize(
    "stop",
    [
        signal.SIGTERM,
        signal.SIGINT,
        signal.SIGHUP,
    ],
)
@pytest.mark.slow
def test_events_come_live_and_a_signal_saves_the_state(
    start, command, stream, state, tiny_resolver, expected, stop
):
    process = start(*command, "--state", state)
    process.stdin.write(TEXT[:500].encode())
    process.stdin.flush()
    lines = [process.stdout.readline()]  # while the input is still open
    process.send_signal(stop)
    lines += process.stdout.readlines()
    assert process.wait(timeout=60) == 0
    fed = tiny_resolver.stream(resume=state).fed
    _, rest, _ = stream(TEXT[fed:].encode(), "--state", state, "--flush")
    assert [*map(json.loads, lines), *rest] == expected


@pytest.mark.slow
def test_a_line_can_be_decided_at_once_and_a_closed_pipe_ends_quietly(start, command):
    process = start(*command, "--flush-lines")
    process.stdin.write(b"Ada thanked him.\n")
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["text"] == "Ada"
    process.stdout.close()
    process.stdin.write(b"Ada thanked him.\n")
    process.stdin.flush()
    assert process.wait(timeout=60) == 0
    assert process.stderr.read() == b""


def test_a_damaged_state_is_refused_and_left_as_it_is(stream, state):
    state.write_bytes(b"not a state")
    status, events, message = stream(TEXT.encode(), "--state", state)
    assert (status, events, state.read_bytes()) == (1, [], b"not a state")
    assert f"{state} is damaged" in message


def test_after_a_bad_byte_the_state_holds_what_the_message_says(stream, state, tiny_resolver):
    status, _, message = stream(TEXT.encode() * 4 + b"\xff", "--state", state)
    fed = tiny_resolver.stream(resume=state).fed
    assert status == 1
    assert fed > 0
    assert f"holds the first {fed} characters" in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--encoding", "klingon"], "unknown encoding 'klingon'"),
        (["--encoding", "hex"], "unknown encoding 'hex'"),
        (["--from-byte", "9999"], "is not a place in a file"),
        (["--state", "absent/state"], "cannot write in its folder"),
    ],
)
def test_a_mistake_is_found_before_any_event(stream, arguments, message):
    status, events, said = stream(TEXT.encode(), *arguments)
    assert (status, events) == (1, [])
    assert message in said


@pytest.fixture
def interrupted(stream, state, monkeypatch):
    """Runs the command on TEXT until `stop` is called in its fifth chunk. Gives the events."""

    def run(stop):
        emit, calls = stream_command._emit, []

        def emit_and_stop(events):
            emit(events)
            calls.append(events)
            if len(calls) == 5:
                stop()

        with monkeypatch.context() as patch:
            patch.setattr(stream_command, "CHUNK", 101)
            patch.setattr(stream_command, "SAVE_SECONDS", 0)
            patch.setattr(stream_command, "_emit", emit_and_stop)
            return stream(TEXT.encode(), "--state", state)[1], len(calls[-1])

    return run


def hang_up():
    os.kill(os.getpid(), signal.SIGHUP)


def test_the_same_command_goes_on_where_it_was_interrupted(interrupted, stream, state, expected):
    first, _ = interrupted(hang_up)
    _, rest, message = stream(TEXT.encode(), "--state", state, "--flush")
    assert 0 < len(first) < len(expected)
    assert first + rest == expected
    assert "after byte 505" in message
    assert stream(TEXT.encode(), "--state", state, "--flush")[:2] == (0, [])


def test_after_a_crash_only_the_events_since_the_last_save_come_twice(
    interrupted, stream, state, expected
):
    def crash():
        raise OSError("the power went")

    first, unsaved = interrupted(crash)
    _, rest, _ = stream(TEXT.encode(), "--state", state, "--flush")
    assert first[: len(first) - unsaved] + rest == expected
    assert len(rest) < len(expected)


def test_a_half_read_file_is_known_after_a_move(interrupted, command, state, tmp_path, capsys):
    interrupted(hang_up)
    moved = (tmp_path / "input.txt").rename(tmp_path / "moved.txt")
    assert main([*command, str(moved), "--state", str(state)]) == 0
    assert f"after {len(TEXT)} characters" in capsys.readouterr().err


def test_a_half_read_file_that_was_edited_is_refused(interrupted, stream, state):
    interrupted(hang_up)
    assert stream(b"Ada left. " + TEXT.encode(), "--state", state)[:2] == (1, [])


def test_an_edited_log_is_refused_and_the_message_says_how_to_go_on(stream, state):
    log = "".join(f"Ada raed note {number}.\n" for number in range(30)).encode()
    stream(log, "--state", state)
    before, mended = state.read_bytes(), log.replace(b"raed", b"has read", 1)
    status, events, message = stream(mended + b"She left.\n", "--state", state)
    assert (status, events, state.read_bytes()) == (1, [], before)
    assert f"it seems to be {len(mended)}" in message
    message = stream(mended + b"She left.\n", "--state", state, "--from-byte", len(mended))[2]
    assert f"after {len(log) + 10} characters" in message
    message = stream(mended + b"She left.\nHe sat.\n", "--state", state)[2]
    assert f"after {len(log) + 18} characters" in message


def test_a_file_that_grew_gives_only_its_new_end(stream, state, expected):
    _, first, _ = stream(TEXT.encode()[:400], "--state", state)
    assert first + stream(TEXT.encode(), "--state", state, "--flush")[1] == expected


def test_another_file_that_says_the_same_is_the_text_that_follows(stream, command, state, capsys):
    stream(b"Yes. ", "--state", state)
    (other := state.with_name("other.txt")).write_text("Yes. ")
    main([*command, str(other), "--state", str(state)])
    assert "after 10 characters" in capsys.readouterr().err


def test_a_second_run_on_one_state_is_refused(stream, state):
    with exclusive(state.with_name(".state.lock"), "state", StreamError):
        status, events, message = stream(TEXT.encode(), "--state", state)
    assert (status, events, state.exists()) == (1, [], False)
    assert "in use by another run" in message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_lines_are_flushed_alike_in_any_encoding(stream, encoding):
    text = "Ada met Ċensu.\nShe thanked him.\r\nHe left"  # in UTF-16, Ċ has the byte of a line end
    expected = stream(text.encode(), "--flush-lines")
    assert expected[1]
    assert stream(text.encode(encoding), "--flush-lines", "--encoding", encoding) == expected


def test_utf_16_without_a_mark_is_not_taken_for_prose(stream):
    status, events, message = stream("Ada left. She ran.".encode("utf-16-le"))
    assert (status, events) == (1, [])
    assert "NUL character; name the file's encoding" in message


@pytest.mark.parametrize("name", ["a.jsonl", "a.CONLLU", "a.html"])
def test_a_file_that_is_not_prose_is_refused(command, tmp_path, capsys, name):
    (tmp_path / name).write_text('{"text": "Ada left."}')
    assert main([*command, str(tmp_path / name)]) == 1
    assert capsys.readouterr().out == ""
