"""JSON arrays, a record's other fields, and open files."""

import io
import json
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entcoref import Document, EntcorefWarning, read, write
from entcoref.errors import FormatError
from entcoref.formats import parse

VALUES = st.recursive(
    st.none() | st.integers() | st.text('a[]{},"\\\n é'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(VALUES, min_size=1, max_size=4), st.sampled_from([None, 0, 2]), st.booleans())
def test_an_array_gives_its_records_however_it_is_laid_out(values, indent, as_array):
    records = [{"text": "Hi", "x": value} for value in values]
    text = "\n".join(
        json.dumps(each, indent=indent) for each in ([records] if as_array else records)
    )
    found = [(d.id, d.meta["x"]) for d in parse(text.split("\n"), "json", "f.json")]
    assert found == [(f"f-{number}", value) for number, value in enumerate(values, 1)]


def test_an_array_is_read_a_record_at_a_time():
    lines = iter(["[", *['{"text": "a"},'] * 100])
    next(parse(lines, "json", "f.json"))
    assert len(list(lines)) == 99


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"text": "a"},\n{"text":\n', "f.json:2: the JSON ends early"),
        ('[{"text": "a"}\n{"text": "b"}]', "f.json:2: not JSON: expected , or ]"),
        ('[\n{\n"text": a}]', "f.json:3: not JSON: Expecting value at column 9"),
        ('[{"text": "a"}, 3]', "f.json:1: record 2: it should be an object"),
    ],
)
def test_a_broken_array_is_named_with_its_line(text, message):
    with pytest.raises(FormatError, match=message):
        list(parse(text.splitlines(), "json", "f.json"))


@pytest.mark.parametrize("count", [0, 1, 2])
def test_the_extension_json_gets_an_array(count, tmp_path):
    write([Document("a")] * count, tmp_path / "out.json")
    assert [each["text"] for each in json.loads((tmp_path / "out.json").read_text())] == [
        "a"
    ] * count


def test_the_format_json_by_name_keeps_its_lines(tmp_path):
    write(Document("a"), tmp_path / "out.json", "json")
    assert json.loads((tmp_path / "out.json").read_text())["text"] == "a"


@pytest.mark.filterwarnings("ignore:.*ignoring")
def test_other_fields_come_out_again_and_survive_a_second_reading():
    others = {"url": None, "entities": {"tags": []}, "input_entities": 1, "quotations": ["q"]}
    document = Document.from_dict({"text": "Hi", **others})
    assert document.meta == others
    assert document.to_dict() == {
        **{"id": "document", "text": "Hi", "entities": [], "quotations": []},
        **{"format_version": 2, "url": None},
        **{"input_input_entities": {"tags": []}, "input_entities": 1, "input_quotations": ["q"]},
    }
    assert Document.from_dict(document.to_dict()).to_dict() == document.to_dict()


def test_a_format_without_room_for_other_fields_says_so():
    document = Document("Hi", meta={"url": "u"})
    with pytest.warns(EntcorefWarning, match="1 other field of a record"):
        write(document, io.StringIO(), "conllu")
    write(document, file := io.StringIO(), "e2e")
    assert next(parse([file.getvalue()], "e2e", "f")).meta == {"url": "u"}


@pytest.mark.filterwarnings("ignore:dropped what json")
def test_to_dict_is_the_json_object_and_from_dict_its_inverse(samples, toy):
    for document in *read(samples / "story.jsonl"), *read(samples / "talk.conll"):
        assert Document.from_dict(document.to_dict()) == document
    write(next(read(toy)), file := io.StringIO(), "json")
    assert json.loads(file.getvalue()) == next(read(toy)).to_dict()


@pytest.mark.parametrize("mode", ["w+", "w+b"])
@pytest.mark.parametrize("opener", [tempfile.TemporaryFile, tempfile.NamedTemporaryFile])
def test_an_open_file_is_written_and_read_and_left_open(opener, mode):
    with opener(mode, encoding=None if "b" in mode else "utf-8") as file:
        write(Document("Zoë", "z"), file, "json")
        file.seek(0)
        assert [(each.id, each.text) for each in read(file, "json")] == [("z", "Zoë")]
        assert not file.closed


def test_an_open_file_tells_its_format_by_its_name(toy):
    with toy.open("rb") as file:
        assert list(read(file)) == list(read(toy))
        with pytest.raises(FormatError, match="not open for writing"):
            write([], file)
    with pytest.raises(FormatError, match="the file is closed"):
        list(read(file))


@pytest.mark.parametrize(
    "call",
    [
        lambda: list(read(None)),
        lambda: list(read(io.StringIO("Hi"))),
        lambda: list(parse(None, "text", "f")),
        lambda: list(parse([b"Hi"], "text", "f")),
        lambda: write(None, io.StringIO(), "json"),
        lambda: write(["Hi"], io.StringIO(), "json"),
        lambda: write(Document("Hi", meta={"a": {1}}), io.StringIO(), "json"),
    ],
)
def test_a_wrong_argument_is_refused_in_our_words(call):
    with pytest.raises(FormatError):
        call()
