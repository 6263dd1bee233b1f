import pytest

from entcoref import Document
from entcoref.views.paragraphs import paragraphs


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_hard_wrapping_is_undone_and_a_chat_keeps_its_lines(end):
    text = "Ada hid\nher notes.\n \n\nAda: hello\nCharles: hello\n".replace("\n", end)
    found = {offset: each.wrapped for offset, each in paragraphs(Document(text)).items()}
    assert found == {0: True, text.index("Ada:"): False}


def test_a_change_of_speaker_begins_a_paragraph():
    document = Document.from_words([["Hi"], ["there"], ["Yes"]], speakers=["Ada", "Ada", "Bo"])
    assert {at: each.speaker for at, each in paragraphs(document).items()} == {0: "Ada", 9: "Bo"}


@pytest.mark.parametrize("unit", ["She ran on. ", "word ", "字"])
def test_a_text_without_line_breaks_is_divided_at_the_best_places_it_has(unit):
    offsets = [*paragraphs(Document(unit * 20_000)), len(unit) * 20_000]
    assert all(offset % len(unit) == 0 for offset in offsets)
    assert max(offsets[n + 1] - offsets[n] for n in range(len(offsets) - 1)) <= 4000


def test_a_wrapped_line_may_begin_in_italics():
    assert paragraphs(Document("Ada hid\n_her_ notes."))[0].wrapped
