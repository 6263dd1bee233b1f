"""The forms in which names and descriptions are compared."""

import re
import unicodedata

from entcoref.text.lexicon import listed

_ACCENTS = re.compile("[\u0300-\u036f\xad]")
_POSSESSIVE = re.compile(r"['’]s$")
# Anything but space and punctuation. + # & stay, for C++ and AT&T.
_WORD = re.compile(r"""[^\s!"$%'()*,\-./:;<=>?@\[\\\]^_`{|}~«»¿¡·\u2000-\u206f]+""")
_INITIALS = re.compile(r"(?<=\b\w) (?=\w\b)")

FUNCTION_WORDS = listed("stop_words")


def split(text: str) -> list[str]:
    """The words, without letter case, accents or punctuation."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def plain(name: str) -> str:
    """The same for *Mr. Holt*, *Mr Holt* and *MR. HOLT*."""
    return " ".join(split(name))


def words_of(name: str) -> list[str]:
    """The words of a name, without a leading *the* or a final *'s*."""
    words = split(_POSSESSIVE.sub("", name))
    return words[1:] if len(words) > 1 and words[0] == "the" else words


def key(name: str) -> str:
    """What spellings of one name share: *the U.S.* and *US*, *Zoë's* and *Zoe*."""
    words = words_of(name)
    joined = " ".join(words)
    return _INITIALS.sub("", joined) if 1 in map(len, words) else joined


def surname(key: str) -> str | None:
    """The last word of a key of several, unless it is a phrase such as *gospel of matthew*."""
    given, _, last = key.rpartition(" ")
    is_phrase = " of " in key or " and " in key or last in FUNCTION_WORDS
    return last if given and not is_phrase else None


def stems(text: str) -> set[str]:
    """The words that carry meaning, cut so that *physics* meets *physicist* in any language."""
    return {
        word.removesuffix("s")[:6]
        for word in split(text)
        if len(word) > 2 and word not in FUNCTION_WORDS
    }
