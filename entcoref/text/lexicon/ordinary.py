"""English words that are seldom a name, which tell the heading `Impact:` from the speaker `Ines:`.

scripts/ordinary_words.py writes the list.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from entcoref.text.lexicon import word_set
from entcoref.text.lexicon.names import usual_gender

FILE = files(__package__) / "ordinary.txt"
SHORTEST = 3  # letters
_PART = 4  # letters, the fewest in a stem or in half of a compound
_ENDINGS = {"s": "", "es": "", "ies": "y", "ed": "", "ing": "", "ers": "", "ment": "", "ness": ""}


def is_ordinary(word: str) -> bool:
    """For a listed word, two of them written together, a noun in *-tion*, and their inflections."""
    word, listed = word.lower(), _listed()
    if usual_gender(word):
        return False
    for form in word, *stems(word):
        cuts = range(_PART, len(form) - _PART + 1)
        if (
            form in listed
            or form.endswith("tion")
            or any({form[:at], form[at:]} <= listed for at in cuts)
        ):
            return True
    return False


def stems(word: str) -> Iterator[str]:
    for ending, replacement in _ENDINGS.items():
        stem = word.removesuffix(ending) + replacement
        if word.endswith(ending) and len(stem) >= _PART and stem[-1] + ending != "ss":
            yield stem


@cache
def _listed() -> frozenset[str]:
    return word_set(FILE.read_text(encoding="utf-8"))
