import re
from pathlib import Path

import pytest

import entcoref

PAGE = (Path(__file__).parents[2] / "docs/passages.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("section", "module", "field"),
    [
        ("LangChain", "langchain_core.documents", "page_content"),
        ("LlamaIndex", "llama_index.core", "text"),
    ],
)
def test_the_manuals_example_runs(section, module, field, story, resolver, monkeypatch):
    monkeypatch.setattr(entcoref, "load", lambda: resolver, raising=False)
    names = {"documents": [pytest.importorskip(module).Document(**{field: story})]}
    exec(re.search(rf"## {section}\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    assert [each.metadata["headings"] for each in names["pieces"]] == ["Boats"]
