import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from entcoref.cli import main

SAMPLES = Path(__file__).parents[1] / "formats" / "samples"
TOY = SAMPLES / "es_toy-corefud-dev.conllu"


@pytest.fixture
def convert(capsys):
    def run(*words):
        status = main(["convert", *map(str, words)])
        return status, *capsys.readouterr()

    return run


def ids(output):
    return [json.loads(line)["id"] for line in output.splitlines()]


def test_a_file_can_be_converted_onto_itself(convert, tmp_path):
    path = tmp_path / "a.conllu"
    path.write_bytes(TOY.read_bytes())
    assert convert(path, "-o", path) == (0, "", "")
    assert path.read_bytes() == TOY.read_bytes()


def test_a_pipe_gets_json_and_the_warning_goes_to_standard_error(convert):
    status, output, errors = convert(TOY)
    assert (status, ids(output)) == (0, ["mercado", "perros"])
    assert "warning: dropped what json cannot hold: 1 Bridge link" in errors


def test_options_override_both_extensions(convert, tmp_path):
    (tmp_path / "a.txt").write_bytes((SAMPLES / "talk.conll").read_bytes())
    options = ["--input-format", "conll2012", "--format", "e2e"]
    convert(tmp_path / "a.txt", "-o", tmp_path / "b.txt", *options)
    assert (tmp_path / "b.txt").read_text(encoding="utf-8").startswith('{"doc_key": "bc/talk_0"')


def test_standard_input_is_text_in_the_named_encoding(convert, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Zoë\r\n".encode("utf-16"))))
    assert json.loads(convert("-", "--encoding", "utf-16")[1])["text"] == "Zoë\r\n"


def test_a_folder_gives_its_known_files_in_order_but_not_the_output(convert, tmp_path):
    for name in ("b.txt", "a/b.TXT", ".git/c.txt", "d.png", "out.jsonl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Hello")
    _, _, errors = convert(tmp_path, "-o", tmp_path / "out.jsonl")
    assert ids((tmp_path / "out.jsonl").read_text()) == ["a/b", "b"]
    assert "d.png" in errors


def test_the_licence_of_a_corpus_is_not_one_of_its_documents(convert, tmp_path):
    (tmp_path / "LICENSE.txt").write_text("All rights reserved.")
    (tmp_path / "dev.conllu").write_bytes(TOY.read_bytes())
    assert ids(convert(tmp_path)[1]) == ["mercado", "perros"]


@pytest.mark.parametrize(
    ("format", "expected"),
    [("resolved", "Ada hid Ada's notes.\n\nZoë"), ("html", "</html>"), ("text", "notes.")],
)
def test_views_are_output_formats(convert, format, expected):
    status, output, _ = convert(SAMPLES / "story.jsonl", "--format", format)
    assert status == 0
    assert expected in output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.txt"], "absent.txt: no such file or folder"),
        (["a.xyz"], "a.xyz: cannot tell the format"),
        (["empty"], "empty: has no file with a known extension"),
        ([TOY, "-o", "b.xyz"], "b.xyz: cannot tell the format"),
        (["a.xyz", "--input-format", "conllu", "-o", "b.conll"], "a.xyz:1: expected 10 columns"),
    ],
)
def test_a_mistake_gives_one_message_and_no_file(convert, words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.xyz").write_text("Hello")
    Path("empty").mkdir()
    status, output, errors = convert(*words)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.xyz", "empty"]


def test_converting_imports_no_array_library(tmp_path):
    code = (
        "import sys, entcoref.cli; entcoref.cli.main(sys.argv[1:]); "
        "print(sorted({'numpy', 'jax'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, "convert", TOY, "-o", tmp_path / "out.jsonl"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[]\n"


def test_a_folder_is_read_without_the_file_that_standard_output_goes_to(tmp_path):
    (tmp_path / "a.txt").write_text("Ada left.")
    with (tmp_path / "out.jsonl").open("w") as out:
        command = [sys.executable, "-m", "entcoref", "convert", str(tmp_path), "--format", "json"]
        (tmp_path / "out.jsonl").write_text('{"text": "Written before."}\n')
        subprocess.run(command, stdout=out, check=True, timeout=60)
    assert "Written before" not in (tmp_path / "out.jsonl").read_text()
