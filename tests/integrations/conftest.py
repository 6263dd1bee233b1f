import re
import socket

import pytest

from entcoref import Document, Entity, Mention

STORY = """# Boats

Ida Roy built a boat.

She agreed.

## Sale

Eva Lund came by.

She agreed.

Ida Roy agreed."""


class NearestName:
    """Stands in for a model: *She* is whoever was named last."""

    def pipe(self, texts):
        for text in texts:
            chains, name = {}, None
            for found in re.finditer("Ida Roy|Eva Lund|She", text):
                kind = "pronoun" if found[0] == "She" else "name"
                name = found[0] if kind == "name" else name
                chains.setdefault(name, []).append(Mention(*found.span(), found[0], kind=kind))
            entities = (Entity(n, tuple(each), "person") for n, each in enumerate(chains.values()))
            yield Document(text, language="en").with_entities(entities)


@pytest.fixture
def story():
    return STORY


@pytest.fixture
def resolver():
    return NearestName()


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """Both frameworks download tokenizers on first use, and may swallow the error."""
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("these tests have no network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for name in "NLTK_DATA", "TIKTOKEN_CACHE_DIR":  # without them, LlamaIndex uses its own copies
        monkeypatch.delenv(name, raising=False)
    yield
    assert not attempts
