"""What we know of each language's words: a TOML file for each, named by its code."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Lexicon(NamedTuple):
    """A file's keys. Its lists of words are strings, in lower case and divided by white space."""

    scripts: frozenset[str]  # as the names of Unicode's letters begin
    function_words: frozenset[str] = frozenset()  # the commonest
    compound_starts: frozenset[str] = frozenset()  # a hyphen after one is the word's own
    compound_ends: frozenset[str] = frozenset()  # and so is a hyphen before one of these


@cache
def lexicons() -> dict[str, Lexicon]:
    """Every language's lexicon, by its code."""
    found = {}
    for file in sorted(files(__name__).iterdir(), key=lambda each: each.name):
        if file.name.endswith(".toml"):
            values = tomllib.loads(file.read_text(encoding="utf-8"))
            scripts = frozenset(values.pop("scripts"))
            lists = {key: frozenset(words.split()) for key, words in values.items()}
            found[file.name.removesuffix(".toml")] = Lexicon(scripts, **lists)
    return found
