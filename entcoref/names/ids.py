"""Ids that are made from names."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from entcoref.text.lexicon.normal import normal_form

_WORDS = 5  # of a name, that go into its id


class Ids:
    """Gives `nora-holt`, then `nora-holt-2`, and never one that is taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._numbers: dict[str, Iterator[int]] = {}

    def new(self, name: str, default: str) -> str:
        words = re.findall(r"[^\W_]+", normal_form(name).casefold())
        id = stem = "-".join(words[:_WORDS]) or default
        while id in self._taken:
            id = f"{stem}-{next(self._numbers.setdefault(stem, count(2)))}"
        self._taken.add(id)
        return id
