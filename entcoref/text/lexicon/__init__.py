"""Each language's words: a TOML file named by its code, with the keys of docs/text.md."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


def word_set(words: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(words.split())


@cache
def lexicons() -> dict[str, dict[str, Any]]:
    """Every language's lists, by its code."""
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
        for file in sorted(files(__name__).iterdir(), key=lambda each: each.name)
        if file.name.endswith(".toml")
    }


@cache
def listed(*keys: str, language: str | None = None) -> frozenset[str]:
    """The words under any of these keys, in one language or in all."""
    chosen = [lists for code, lists in lexicons().items() if language in (None, code)]
    return word_set(" ".join(lists.get(key, "") for lists in chosen for key in keys))


@cache
def word_lists(language: str, table: str) -> dict[str, frozenset[str]]:
    return {key: word_set(words) for key, words in lexicons()[language][table].items()}
