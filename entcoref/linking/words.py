"""The forms in which names and descriptions are compared."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\xad]")
_POSSESSIVE = re.compile(r"['’]s$")
# Anything but space and punctuation. + # & stay, for C++ and AT&T.
_WORD = re.compile(r"""[^\s!"$%'()*,\-./:;<=>?@\[\\\]^_`{|}~«»¿¡·\u2000-\u206f]+""")
_INITIALS = re.compile(r"(?<=\b\w) (?=\w\b)")

FUNCTION_WORDS = frozenset(
    _WORD.findall("""
    a an the this that these those i me my we us our you your he him his she her it its they them
    their who whom whose which what where when there here and or but not of in on at to by for from
    with about after before between during into near over under as than is are was were be been has
    have had also all any some one more most other such will would can could
    le la les un une des du de et il elle qui que dans pour sur el los las una del y en por con para
    """)
)


def split(text: str) -> list[str]:
    """The words, without letter case, accents or punctuation."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(text.casefold())


def key(name: str) -> str:
    """What spellings of one name share: *the U.S.* and *US*, *Zoë's* and *Zoe*."""
    words = split(_POSSESSIVE.sub("", name))
    joined = " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)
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
