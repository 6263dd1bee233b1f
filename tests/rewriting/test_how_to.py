import doctest
import re
import shlex
from pathlib import Path

import entcoref
from entcoref.cli import main

PAGE = (Path(__file__).parents[2] / "docs/how-to/search.md").read_text(encoding="utf-8")


def test_the_python_of_the_how_to_prints_what_it_shows(bundled, monkeypatch):
    resolver = bundled("en")
    monkeypatch.setattr(entcoref, "load", lambda: resolver, raising=False)
    example = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "search.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted >= 6
    assert not failed


def test_the_commands_of_the_how_to_run(note_model, tmp_path, monkeypatch):
    text = "Ada wrote to Tom. She thanked him. He answered her."
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    Path("pages/a.md").write_text(text)
    Path("tickets.csv").write_text(f"body,url\n{text},a.html\n")
    for line in re.findall(r"^entcoref (.*)", PAGE, re.MULTILINE):
        words = shlex.split(line)
        assert main(words + ["--model", str(note_model)] * (words[0] == "resolve")) == 0
    assert '"entities": ["Ada", "Tom"]' in Path("passages.jsonl").read_text()
    assert '"url": "a.html"' in Path("short.jsonl").read_text()
    assert ",She," in Path("mentions.csv").read_text()
