"""Who says what in a line of `entcoref stream --input-format json`."""

import json
from types import SimpleNamespace

import pytest

from entcoref.cli.turns import TurnReader
from entcoref.errors import EntcorefWarning, FormatError


def turns(*lines, lines_read=0):
    heard = []

    def turn(text, speaker):
        heard.append((speaker, text))
        return SimpleNamespace(events=[])

    reader = TurnReader(SimpleNamespace(turn=turn), "chat", "utf-8-sig", lines_read)
    for line in lines:
        reader.feed(line if isinstance(line, bytes) else json.dumps(line).encode())
    return heard


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ({"speaker": 7, "text": "Hi"}, [("7", "Hi")]),
        ({"role": "user", "text": "Hi"}, [("user", "Hi")]),
        ({"role": "user", "name": None, "content": "Hi"}, [("user", "Hi")]),
        ({"role": "user", "name": "Ada", "content": "Hi"}, [("Ada", "Hi")]),
        ({"speaker": "Ada", "role": "user", "name": "x", "text": "Hi"}, [("Ada", "Hi")]),
        ({"role": "a", "content": [{"type": "text", "text": "Hi"}, "Bye"]}, [("a", "Hi\n\nBye")]),
        ({"role": "model", "parts": [{"text": "Hi"}]}, [("model", "Hi")]),
        ({"role": "assistant", "content": None}, []),
        (b" \r\n", []),
    ],
)
def test_a_message_of_a_chat_api_is_a_turn(line, expected):
    assert turns(line) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ({"role": "a", "content": [{"type": "image_url"}, {"text": "Hi"}]}, [("a", "Hi")]),
        ({"role": "a", "content": None, "tool_calls": [{"id": "1"}]}, []),
        ({"role": "a", "tool_calls": [{"id": "1"}]}, []),
    ],
)
def test_what_is_not_text_is_left_out_with_a_warning(line, expected):
    with pytest.warns(EntcorefWarning, match="chat:1: leaving out"):
        assert turns(line) == expected


def test_turns_without_a_speaker_get_one_warning():
    with pytest.warns(EntcorefWarning, match='chat:2: no "speaker" or "role"') as said:
        turns({"role": "a", "text": "Hi"}, {"author": "b", "text": "Hi"}, {"text": "Hi"})
    assert len(said) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"messages": []}, "a line is one turn.*'messages'"),
        ({"role": "a", "content": 3}, '"content" should be a string or a list'),
        ({"role": "a", "content": [3]}, "a part should be a string"),
        ({"role": {}, "content": "Hi"}, '"role" should be a string'),
        ([], "the line should be an object"),
        (b"{", "not one whole JSON object"),
        (b'{"text": "\xe9"}', "cannot be decoded as utf-8;"),
    ],
)
def test_a_bad_line_is_named_by_its_place_in_the_whole_file(line, message):
    with pytest.raises(FormatError, match=f"chat:6: {message}"):
        turns(line, lines_read=5)
