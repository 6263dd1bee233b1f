import io

import pytest

from entcoref import Document, read

TEXT = "It holds nine jobs."


def paths(document):
    """The headings over each `TEXT`."""
    return [chunk.headings for chunk in document.chunks() if TEXT in chunk.text]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "@\n# Tarn\n@\n## Limits ##\n@\n#### Size\n@\n## Use\n@\n# Index\n@",
            ["", "Tarn", "Tarn/Limits", "Tarn/Limits/Size", "Tarn/Use", "Index"],
        ),
        ("Tarn\n====\n@\n\nKnown\nlimits\n---\n\n@", ["Tarn", "Tarn/Known limits"]),
        ("\ufeff# Tarn\n\n## Old\n\n## Limits\n\n@", ["Tarn/Limits"]),
        ("# The `run` *step* &amp; [more](a.md) {#run}\n@", ["The run step & more"]),
        ("# Tarn\n@\n\n#\n@", ["Tarn", ""]),
        ("# Tarn\n\n```sh\n# no heading\n```\n\n    # nor this\n\n> # Quoted\n\n@", ["Tarn"]),
        ("---\ntitle: Tarn\n# a comment\nyear: 2020\n---\n\n@", [""]),
        ("# Tarn\n\nA bare line\n\n@", ["Tarn"]),
        ("@\n\n== Life ==\n@\n\n=== Youth ===\n@", ["", "Life", "Life/Youth"]),
        (
            "Tarn\n\n@\n\nLimits\n\n@\n\nEveryday use\n\n@",
            ["Tarn", "Tarn/Limits", "Tarn/Everyday use"],
        ),
        ("Tarn\n\nLimits\n\n@", ["Tarn/Limits"]),
        ("Introduction\n\n@\n\nLimits\n\n@", ["Introduction", "Limits"]),
        ("Day 1\n\n@\n\nDay 2\n\n@", ["Day 1", "Day 2"]),
        ("@\n\n**Limits**\n@\n\nEVERYDAY USE\n@", ["", "Limits", "EVERYDAY USE"]),
        (
            "1. Scope\n\n@\n\n1.1 Size\n@\n\n2. Use\n\n@\n\nReferences\n\n@",
            ["1. Scope", "1. Scope/1.1 Size", "2. Use", "References"],
        ),
        (
            "PART ONE\n\n     CHAPTER I.\nThe Ford\n\n@\n\nChapter 2\n\nThe Mill\n\n@",
            ["PART ONE/CHAPTER I. The Ford", "PART ONE/Chapter 2/The Mill"],
        ),
        ('<h1 align="center">Tarn</h1>\n\n@\n\n## Limits\n@', ["Tarn", "Tarn/Limits"]),
        ("====\nTarn\n====\n\n@", ["Tarn"]),
        ("1. Scope\n@\n\n2. Use\n@", ["1. Scope", "2. Use"]),
        (
            "ARTICLE IV\nFEES\n\nSection 4.1 Rates\n\n@\n\nV. Term\n\n@\n\nAnnex A - Ports\n\n@",
            ["ARTICLE IV FEES/Section 4.1 Rates", "V. Term", "Annex A - Ports"],
        ),
        ("CHAPTER I\n\nIN WHICH WE\nSET OUT\n\n@", ["CHAPTER I"]),
        ("I\n\n@\n\nII\n\n@", ["I", "II"]),
        ("@" + " It is so." * 20 + "\nLimits\n@" + " It is so." * 20, ["", "Limits"]),
    ],
)
def test_a_passage_has_the_headings_that_it_stands_under(text, expected, line_end):
    text = text.replace("@", TEXT).replace("\n", line_end)
    assert ["/".join(each) for each in paths(Document(text))] == expected


@pytest.mark.parametrize(
    "above",
    [
        "It rained.\n\nBest wishes,\n\nIda Roy",
        "It rained.\n\nIda Roy\n--",
        "It rained.\n---",
        "It rained.\n\n1. Milk\n\n2. Eggs",
        "It rained.\n\nMilk\n\nEggs",
        "It rained.\n\n1. Milk\nA pint.\n2. Eggs\nSix.",
        "Section 5. The tenant pays.",
        "It rained.\n\n17",
        "It rained.\n\nThen at last she said",
        "It rained.\n\nPort   Tide",
        "It rained.\n\nA verse of two lines\nWith no stop",
        "Dear Ida",
        "Subject: Tides",
        "Ida Roy: Sounds good",
        "IDA\nGo.\n\nIDA\nGo.\n\nIDA",
        "#3 is the best",
        "```\nIt rained.\n\nSELECT\n\nIt rained.\n```",
    ],
)
def test_a_short_line_that_is_something_else_is_no_heading(above):
    assert paths(Document(f"{above}\n\n{TEXT}")) == [()]


def test_markdown_has_the_same_headings_after_it_was_stored():
    text = f"---\nyear: 2020\n---\nTarn\n====\n\n## `run()`\n{TEXT}"
    [document] = read(io.StringIO(text), "markdown")
    assert paths(document) == paths(Document.from_dict(document.to_dict())) == [("Tarn", "run()")]
