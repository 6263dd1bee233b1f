"""What holds for every format: files as people save them, limits, and safe writing."""

import json

import pytest

from entcoref import Document, EntcorefWarning, read, write
from entcoref.errors import FormatError
from entcoref.formats import limits, parse

NAMES = ["es_toy-corefud-dev.conllu", "talk.conll", "talk.jsonlines", "story.jsonl"]
HABITS = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n\n", b"\n\n \n\n") + b"\n\n",
    "no last newline": lambda data: data.rstrip(b"\n"),
    "trailing spaces": lambda data: data.replace(b"\n", b"  \n"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", NAMES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(name, habit, samples, tmp_path):
    stem, extension = name.split(".")
    saved = tmp_path / f"{stem}.{extension.upper()}"
    saved.write_bytes(HABITS[habit]((samples / name).read_bytes()))
    assert list(read(saved)) == list(read(samples / name))


@pytest.mark.parametrize("habit", HABITS)
def test_untidy_conllu_is_written_clean(habit, toy, tmp_path):
    (tmp_path / "in.conllu").write_bytes(HABITS[habit](toy.read_bytes()))
    write(read(tmp_path / "in.conllu"), tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_bytes() == toy.read_bytes()


@pytest.mark.parametrize("name", NAMES[:3])
def test_a_clean_file_is_written_back_byte_for_byte(name, samples, tmp_path):
    write(read(samples / name), tmp_path / name)
    assert (tmp_path / name).read_bytes() == (samples / name).read_bytes()


def test_text_loses_its_byte_order_mark_and_nothing_else(tmp_path):
    (tmp_path / "tale.txt").write_bytes("\ufeffOne \r\n\r\ncafe\u0301\r".encode())
    assert list(read(tmp_path / "tale.txt")) == [Document("One \r\n\r\ncafe\u0301\r", "tale")]


def test_a_decoding_error_names_the_line_and_the_option(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes(b"plain\n" * 5000 + "café".encode("cp1252"))
    with pytest.raises(FormatError, match=r"old.txt:5001: cannot be decoded as utf-8.*--encoding"):
        list(read(path))
    assert next(read(path, encoding="cp1252")).text.endswith("café")
    with pytest.raises(FormatError, match="'klingon' is not a known text encoding"):
        list(read(path, encoding="klingon"))


def test_the_advice_for_utf_16_without_a_mark_ends_the_problem(tmp_path):
    path = tmp_path / "wide.txt"
    path.write_bytes("Ada left.".encode("utf-16-le"))
    with pytest.raises(FormatError, match="utf-16-le"):
        list(read(path))
    with pytest.raises(FormatError, match="no byte-order mark, so add -le"):
        list(read(path, encoding="utf-16"))
    assert next(read(path, encoding="utf-16-le")).text == "Ada left."


def test_python_is_told_of_its_own_argument_for_the_format(tmp_path):
    (path := tmp_path / "notes.data").touch()
    for call in lambda: list(read(path)), lambda: write([], path):
        with pytest.raises(FormatError, match=r"name it with format=$"):
            call()


@pytest.mark.parametrize(
    ("name", "language"),
    [("cs_pdt-corefud-dev", "cs"), ("de_nathan-long-dev", "de"), ("my_corpus-dev", None)],
)
def test_only_a_corpus_file_name_tells_the_language(name, language):
    assert next(parse(["a -"], "conll2012", f"data/{name}.conll")).language == language


@pytest.mark.parametrize(
    ("format", "line"),
    [
        ("text", "a %s b"),
        ("json", '{"text": "%s"}'),
        ("e2e", '{"sentences": [["%s"]]}'),
        ("conll2012", "d 0 0 %s -"),
        ("conllu", "1\t%s\t_\t_\t_\t_\t0\t_\t_\t_"),
    ],
)
def test_a_word_of_five_megabytes_is_refused(format, line):
    with pytest.raises(FormatError, match=r"^f:1: a word is longer than .* 100,000 characters$"):
        list(parse([line % ("x" * 5_000_000)], format, "f"))


@pytest.mark.parametrize("format", ["json", "e2e"])
def test_deeply_nested_json_is_refused(format):
    with pytest.raises(FormatError, match="f:1: the JSON is nested too deeply"):
        list(parse(["[" * 200_000 + "]" * 200_000], format, "f"))


def test_mentions_nested_too_deep_are_refused():
    values = {"sentences": [["a"] * 1000], "clusters": [[[0, n]] for n in range(1000)]}
    with pytest.raises(FormatError, match="f:1: mentions are nested over 200 deep"):
        list(parse([json.dumps(values)], "e2e", "f"))


def test_a_line_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE", 10)
    (tmp_path / "a.txt").write_text("short\nrather too long\n")
    with pytest.raises(FormatError, match=r"a.txt:2: the line is over the limit of 10"):
        list(read(tmp_path / "a.txt"))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(FormatError, match="f:2"):
        write(parse(['{"text": "a"}', "{"], "json", "f"), path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.jsonl", "old")]


@pytest.mark.parametrize("name", NAMES)
def test_an_empty_corpus_file_is_pointed_out(name, tmp_path):
    (tmp_path / name).touch()
    with pytest.warns(EntcorefWarning, match="holds no documents"):
        assert list(read(tmp_path / name)) == []
