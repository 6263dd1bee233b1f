"""The manual's incremental architecture, taken from its page."""

import re
from pathlib import Path

import entcoref

PAGE = Path(__file__).parents[2] / "docs/extending.md"


def test_it_trains_streams_saves_and_resumes(saved, stories, chains, tmp_path, monkeypatch):
    (code,) = re.findall(r"```python\n(# centroids.py.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    assert len([line for line in code.splitlines() if line]) <= 40
    (tmp_path / "centroids.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    resolver = entcoref.load(saved("centroids:Centroids"), precision="f32", slots=16)
    story = stories[0]
    assert chains(resolver(story)) == chains(story)

    text, events, stream = f"{story.text} " * 8, [], resolver.stream()
    for start in range(0, len(text), 50):
        events += stream.feed(text[start : start + 50])
        stream.save(tmp_path / "state")
        stream = resolver.stream(resume=tmp_path / "state")
    assert events  # so a memory with entities in it was saved
    entities = {}
    for event in events + stream.close():
        entities.setdefault(event.entity, []).append((event.start, event.end))
    resolved = resolver(text).entities
    assert list(entities.values()) == [[(m.start, m.end) for m in e.mentions] for e in resolved]
