"""A pickle names the module of each class in it. This one was written by release 0.3.0."""

import pickle
from pathlib import Path

import entcoref


def test_a_pickled_markdown_document_opens_with_its_prose(tmp_path):
    stored = pickle.loads((Path(__file__).parent / "markdown.pickle").read_bytes())
    (tmp_path / "a.md").write_text(stored.text)
    (fresh,) = entcoref.read(tmp_path / "a.md")
    assert stored == fresh and "*Ada Holt*" in stored.text
    assert list(stored.source) == list(fresh.source)
