"""Stream states of format version 4, which the model of version 2 wrote. Never write them again.

Each took the turn "Ada wrote to Tom." from Tom, with a cast, and was then fed CUT.
"""

from pathlib import Path

import pytest

import entcoref

HERE = Path(__file__).parent
CUT = "\n\nFrom: Ada\nSubject: Tom\n\nI thanked him.\n\nFrom: Tom\nSubj"
REST = "ect: Ada\n\nI answered her."


@pytest.mark.parametrize("name", ["stream.state", "stream.dumps"])
def test_a_stream_that_was_cut_off_inside_a_header_keeps_its_writers(name):
    stream = entcoref.load(HERE.parent / "2/run", precision="f32").stream(resume=HERE / name)
    assert stream.fed == len("Ada wrote to Tom." + CUT)
    events = stream.feed(REST, "Tom") + stream.close()
    assert [each.link for each in events if getattr(each, "text", "") == "I"] == ["ada", "tom"]
