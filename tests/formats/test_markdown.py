from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entcoref
from entcoref import read, write
from entcoref.errors import FormatError
from entcoref.formats import markdown
from entcoref.formats.source import Origin
from entcoref.text.segmenter import segment


def parsed(text):
    [document] = markdown.read([text], Origin("notes.md"))
    assert document.text == text
    return document


def sentences(text):
    document = parsed(text)
    return [" ".join(w.text for w in document.words[s.first : s.stop]) for s in document.sentences]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run it.\n```sh\nls it\n```\n\n    it = 1\n\n~~~\nit", ["Run it ."]),
        ("Call `it` or ``a`it``. `it` ends.", ["Call or .", "ends ."]),
        ('See [his *own* page](a/it "it") or <http://it.example>', ["See his own page or"]),
        ("[Ann][it] ![it](it.png) [sang](file:it)\n\n[it]: /it", ["Ann sang"]),
        ("---\ntitle: It\n\nby: her\n---\nAnn sang", ["Ann sang"]),
        ('+++\ntitle = "It"\n+++\nAnn sang', ["Ann sang"]),
        ("---\n\nAnn sang\n\n---\nBo hummed", ["Ann sang", "Bo hummed"]),
        (
            "# Ann #\nsang\n\nBo\n==\n- hummed\n- [x] and\n  left",
            ["Ann", "sang", "Bo", "hummed", "and left"],
        ),
        ("> [!NOTE]\n> Ann[^1]\n> sang\n\n[^1]: Not well", ["Ann sang", "Not well"]),
        ("| a | a |\n|-|-|\n| b \\| c | |\n| d |", ["a", "a", "b | c", "d"]),
        ("**Ann**'s un*kind* ~~old~~ 2 * 3 \\* A&amp;B", ["Ann 's unkind old 2 * 3 * A&B"]),
        ('A <b id="it">big</b><br>one <!-- it --><code>it</code>', ["A big one"]),
        (
            "<div>\n  <p>Ann\n  sang</p><p>Bo</p>\n</div>\n\n<pre>\nit\n\nit</pre>",
            ["Ann sang", "Bo"],
        ),
        (
            "---\n# One\n\nAnn said: Go.\n\nBo left.\n\n---\nEnd",
            ["One", "Ann said : Go .", "Bo left .", "End"],
        ),
        ("---\nBo left: he ran.\n---\nEnd", ["Bo left : he ran .", "End"]),
        ("---\n[Bo](b) left\n\n---\nEnd", ["Bo left", "End"]),
        ("---\n# draft\ntags:\n- it\nog:title: It: a tale.\nby: [\n  her\n]\n...\nEnd", ["End"]),
        ("---\nTitle: It\nLast updated: May\n---\nEnd", ["End"]),
        ("A[^1] b[^x.y]\n\n[^1]: Ann sang\n[^x.y]: Ibid", ["A b", "Ann sang", "Ibid"]),
        (
            "[^1]: Ann\nsang\n\n    Bo hummed\n\n        it = 1\n\nEnd",
            ["Ann sang", "Bo hummed", "End"],
        ),
        ("<table><tr><td><code>C:\\</code></td><td>Eve left</td></tr></table>", ["Eve left"]),
        ("<p>Ann ` sang &amp;\nBo ` hummed</p>", ["Ann ` sang & Bo ` hummed"]),
        ("<div>Ann<pre>it\n\n# it\n\nit</PRE>Bo</div>\n\nEnd", ["Ann", "Bo", "End"]),
        ("<div><pre>it\n\n    it</pre>\n\nEnd", ["End"]),
        ("Try <pre>\n\nEnd\n\n    <pre>it</pre>", ["Try", "End"]),
        ("<!--\nit\n\nit\n-->\nAnn\n![a](b)\nsang", ["Ann sang"]),
    ],
)
def test_only_prose_gives_words(text, expected, line_end):
    assert sentences(text.replace("\n", line_end)) == expected


def test_offsets_are_those_of_the_source():
    document = parsed("1. 1 [a](a) a\r\n   Zo&euml;")
    assert [word[:3] for word in document.words] == [
        ("1", 3, 4),
        ("a", 6, 7),
        ("a", 12, 13),
        ("Zoë", 18, 26),
    ]


def test_a_document_of_code_is_never_split_as_prose():
    assert segment(parsed("```\nit is\n```")).words == ()


def test_the_prose_can_be_split_again_by_another_language():
    document = replace(parsed("*du* `x`"), words=(), language="fr")
    assert [word[:3] for word in segment(document).words] == [("de", 1, 3), ("le", 1, 3)]


def test_json_keeps_the_words(tmp_path):
    document = parsed("# Zo&euml;\n\nShe ran `it`.")
    write(document, tmp_path / "out.jsonl")
    [again] = read(tmp_path / "out.jsonl")
    assert (again.words, again.sentences) == (document.words, document.sentences)


def test_limits_are_told_with_their_line():
    assert sentences(f"![a](data:{'x' * 100_001}) Hi") == ["Hi"]
    with pytest.raises(FormatError, match=r"notes\.md:3: a word is longer"):
        parsed("Hi\n\n" + "x" * 100_001)
    with pytest.raises(FormatError, match=r"notes\.md:2: .* nested too deeply"):
        parsed("Hi\n" + ">" * 200 + " there")


PIECES = [
    *"*_`~[]()<>|\\#!-&\n\r\t\0\xa0 ",
    *["Ann", "it", "it ", "\n\n", "> ", "- ", "1. ", "    ", "```", "**", "](it)", "[it]: a\n"],
    *[
        "<b>",
        "<div>",
        "<code>",
        "</code>",
        "<a:b>",
        "<ab:c>",
        "&amp;",
        "a|b\n-|-\n",
        "[^1]",
        "[^1]: ",
        "<pre>",
        "</pre>",
        "---\n",
        "  \n",
    ],
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_words_stand_in_order_where_the_source_has_them(text):
    words = parsed(text).words
    assert all(a.end <= b.start for a, b in pairwise(words))
    for word in words:
        written = iter(text[word.start : word.end])
        assert word.text and all(character in written for character in word.text)


def test_a_page_that_is_all_code_has_no_prose_after_a_trip_through_json(tmp_path):
    (tmp_path / "code.md").write_text("```\nfor it in items: print(it)\n```\n")
    (page,) = entcoref.read(tmp_path / "code.md")
    assert segment(entcoref.Document.from_dict(page.to_dict())).words == ()
