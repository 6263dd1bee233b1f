import json
import signal
from dataclasses import asdict

import pytest

from entcoref.cli import main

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
    assert list(expected[0]) == ["event", "entity", "start", "end", "text", "score"]


def test_a_state_carries_over_an_input_that_ends_inside_a_character(stream, state, expected):
    data = TEXT.encode()
    cut = data.rindex("ë".encode()) + 1
    _, first, _ = stream(data[:cut], "--state", state)
    _, second, message = stream(data[cut:], "--state", state, "--flush")
    assert first
    assert first + second == expected
    assert f"after {len(TEXT)} characters" in message


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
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
        (["--state", "absent/state"], "cannot write in its folder"),
    ],
)
def test_a_mistake_is_found_before_any_event(stream, arguments, message):
    status, events, said = stream(TEXT.encode(), *arguments)
    assert (status, events) == (1, [])
    assert message in said
