"""The lists of names and lines, and the choices that a template leaves open.

{x|y|}     one of the alternatives
$thing     an entry of that list, the same throughout the template; `$thing2` is drawn anew
"""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from random import Random

from entcoref.training.templates.filling import word_lists

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"\$([a-z_]+)\d?")


@cache
def lists() -> dict[str, tuple[str, ...]]:
    """The templates' word lists, and over them those of `names.txt` and `lines.txt`."""
    found = dict(word_lists())
    for file in "names.txt", "lines.txt":
        for section in (files(__package__) / file).read_text(encoding="utf-8").split("# ")[1:]:
            name, *entries = re.split(r"; |\n", section.strip())
            found[name] = tuple(entries)
    return found


def expanded(template: str, random: Random) -> str:
    """The template with all its choices made."""
    drawn: dict[str, str] = {}

    def entry(slot: re.Match[str]) -> str:
        return drawn.setdefault(slot[0], expanded(random.choice(lists()[slot[1]]), random))

    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda found: random.choice(found[1].split("|")), template)
    return _SLOT.sub(entry, template)
