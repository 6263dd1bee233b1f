import pytest

from entcoref.views.chapters import chapters

PROSE = "The tide went out, and\nthe boats lay on the mud."


def titles(*blocks, end="\n"):
    return [each.title for each in chapters("\n\n".join(blocks).replace("\n", end))]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "headings",
    [
        ("CHAPTER I.", "CHAPTER II."),
        ("Chapter One: The Quay", "Chapter Twenty-two"),
        ("Chapter 1\nThe Quay", "   CHAPTER\n   2"),
        ("Prologue", "PART THE FIRST"),
        ("I", "II."),
        ("Chapitre premier", "第二章 海"),
    ],
)
def test_usual_headings_are_found(headings, end):
    found = titles(headings[0], PROSE, headings[1], PROSE, end=end)
    assert found == [" ".join(each.split()) for each in headings]


@pytest.mark.parametrize(
    "other",
    ["Part two of the plan failed.", "Chapter 3 was the worst.", "17", "I", "```\n\n# note\n\n```"],
)
def test_prose_page_numbers_and_code_are_not_headings(other):
    assert titles("Chapter 1", PROSE, other, "Chapter 2", PROSE) == ["Chapter 1", "Chapter 2"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_table_of_contents_is_left_out(gap):
    contents = gap.join(f"Chapter {number}. Listed" for number in (1, 2, 3))
    body = (part for number in (1, 2, 3) for part in (f"Chapter {number}", PROSE))
    assert titles(contents, *body) == ["Chapter 1", "Chapter 2", "Chapter 3"]


def test_numbers_may_start_again_in_each_volume():
    volume = "I", PROSE, "II", PROSE
    assert titles("Book 1", *volume, "Book 2", *volume) == [
        *("Book 1", "I", "II"),
        *("Book 2", "I", "II"),
    ]


def test_a_text_with_a_paragraph_on_each_line_has_chapters_too():
    text = "\ufeffChapter 1\nIt rained.\nChapter 2\nIt stopped."
    assert [each.start for each in chapters(text)] == [0, text.index("Chapter 2")]


def test_markdown_headings_count_but_one_heading_divides_nothing():
    assert titles("# Tides", PROSE, "## Mud ##", PROSE) == ["Tides", "Mud"]
    assert titles("# Tides", PROSE) == []
