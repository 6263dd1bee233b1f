"""Stream states of format versions 3 and 4, which the model of version 2 wrote.

Each took the turn "Ada wrote to Tom." from Tom, with a cast, and was then fed CUT.
Never write them again.
"""

from pathlib import Path

import pytest

import entcoref

HERE = Path(__file__).parent
CUT = "\n\nFrom: Ada\nSubject: Tom\n\nI thanked him.\n\nFrom: Tom\nSubj"
REST = "ect: Ada\n\nI answered her."


@pytest.mark.parametrize("name", ["stream.state", "stream.dumps"])
@pytest.mark.parametrize("folder", ["streams-3", "streams-4"])
def test_a_stream_that_was_cut_off_inside_a_header_keeps_its_writers(folder, name):
    stream = entcoref.load(HERE / "2/run", precision="f32").stream(resume=HERE / folder / name)
    assert stream.fed == len("Ada wrote to Tom." + CUT)
    events = stream.feed(REST, "Tom") + stream.close()
    assert [each.link for each in events if getattr(each, "text", "") == "I"] == ["ada", "tom"]
