"""The normal form of a word: what the encoder sees, however the text was typed or saved."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

# Soft hyphens, zero-width characters, direction marks and the byte-order mark.
INVISIBLE = (
    "\xad\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)

_PLAIN = str.maketrans(
    dict.fromkeys(INVISIBLE, "")
    | dict.fromkeys("‘’‚‛ʼ´`", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | {"…": "...", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_TREEBANK_ESCAPES = {
    "''": '"',
    ",,": '"',  # Dutch and German print, typed
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "/.": ".",
    "/?": "?",
}
_MARKS = frozenset(".,;:!?\"'()-—")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SURROGATES = re.compile("[\ud800-\udfff]")
_UNREADABLE = "\ufffd"
_SLICE = 1000


def normal_form(word: str) -> str:
    """Spell a word with composed accents, straight quotes and nothing invisible. Never empty."""
    if word in _MARKS or (word.isascii() and word.isalnum()):
        return word
    word = _SURROGATES.sub(_UNREADABLE, word.translate(_PLAIN))
    # In slices, because composing takes quadratic time on a long pile of accents.
    slices = (word[at : at + _SLICE] for at in range(0, len(word), _SLICE))
    word = "".join(unicodedata.normalize("NFC", part) for part in slices)
    word = _SPACES.sub(" ", word).strip()
    word = word.strip("_ ") or word  # _italics_
    return _TREEBANK_ESCAPES.get(word, word) or _UNREADABLE


def outline(run: str) -> tuple[str, list[int]]:
    """One plain character for each that a reader sees, and the offsets between them in `run`.

    Rules that match the outline need not know about accents, curly quotes or invisible characters.
    """
    if run.isascii() and {*run}.isdisjoint("_`\r\n"):
        return run, list(range(len(run) + 1))
    bounds: list[int] = []
    joined = False
    for at, character in enumerate(run):
        if character == "_":
            opens = run[at + 1 : at + 2].isalnum() and not joined
            if opens or not bounds:
                bounds.append(at)
            joined = opens or joined or at == 0
        elif not bounds or not _clings(character):
            if not joined:
                bounds.append(at)
            joined = False
        elif character == "\u200d":  # joins emoji into one
            joined = unicodedata.category(run[at + 1 : at + 2] or " ") == "So"
    bounds.append(len(run))
    seen = (run[start : min(end, start + 8)] for start, end in pairwise(bounds))
    return "".join(map(_plain_character, seen)), bounds


@lru_cache(maxsize=4096)
def _clings(character: str) -> bool:
    """Whether a character is part of the one before it."""
    return (
        unicodedata.category(character).startswith("M")
        or character in INVISIBLE
        or character.isspace()  # in a word that was wrapped after its hyphen
        or "\u1160" <= character <= "\u11ff"  # the vowel or last consonant of decomposed Hangul
        or "\U0001f3fb" <= character <= "\U0001f3ff"  # an emoji's skin tone
    )


@lru_cache(maxsize=4096)
def _plain_character(seen: str) -> str:
    form = normal_form(seen)
    return "…" if form.startswith("...") else form[0]
