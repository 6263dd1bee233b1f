"""A name as a text writes it, without the marks, endearments and clauses that came with it."""

import re

from entcoref.text.lexicon import listed, word_set
from entcoref.text.lexicon.names import usual_gender
from entcoref.text.lexicon.titles import SURE_TITLES

LEADING_WORDS = SURE_TITLES | {"the", "m"}
OPENING_ARTICLES = word_set("a an the this that these those my your his her its our their un une")
POSSESSIVE = re.compile(r"(?: ?['’]s|(?<=s) ?['’])$", re.IGNORECASE)
# *Northern England* is not England, with or without a capital.
REGION = re.compile(
    r"(?:north|south|east|west)[\w-]*|central|upper|lower|greater|inner|outer|downtown", re.I
)

_PARTICLES = word_set("the of de du des del la le el van von der den di da bin al y & for upon")
_ITALICS = re.compile(r"(?<!\w)_(?!_)|(?<!_)_(?!\w)")
# A turn's colon, or a clause: not the rest of *Paris, Texas* or of *Ada, Tom, and Sam*.
_AFTER_A_NAME = re.compile(
    r" ?[,:]$|(?: ?[,;—] ?| - )(?=[a-z])(?!and |n?or )| (?:who|whose|which) "
)
_ENDEARMENTS = listed("endearments")  # no part of a person's name, even with a capital
_EPITHETS = listed("epithets")  # but these may be: *Little Dorrit*
_PAIRS = ("(", ")"), ("[", "]"), ("“", "”"), ("«", "»")
_DANGLING = re.compile(r" (?:of|and|the|to|with)$")
_LOOSE = " ,;:—–"
_MOST_MARKS = 8  # at one end of a name
_INSIDE = re.compile(r"""--|\.\.|[;!?—…*]|\.['’]| ['‘’](?!s\b)""")


def trimmed(text: str) -> str:
    """On one line, without italics, stray marks or a clause: *Ada* of *_Ada_, who wrote it*."""
    text = without_stray_marks(_ITALICS.sub("", " ".join(text.split())))
    if text.partition(",")[0].lower() in _ENDEARMENTS:  # *Oh, my dear Jane* has no clause
        text = text.replace(",", "", 1)
    return without_stray_marks(_AFTER_A_NAME.split(text, maxsplit=1)[0] or text)


def without_stray_marks(text: str) -> str:
    """Without a comma, dash or unmatched bracket or quotation mark at its ends, or a last *of*."""
    rest = _DANGLING.sub("", text)
    for _ in range(_MOST_MARKS):
        before, rest = rest, rest.strip(_LOOSE).removeprefix("--").removesuffix("--")
        for opening, closing in _PAIRS:
            if rest.count(opening) != rest.count(closing):
                rest = rest.strip(opening + closing)
        if rest.count('"') % 2:
            rest = rest.strip('"')
        if rest == before:
            break
    return rest or text


def is_broken(text: str) -> bool:
    """Whether it holds marks that few names do, or a bracket or quotation mark without a mate."""
    unpaired = any(text.count(opening) != text.count(closing) for opening, closing in _PAIRS)
    return unpaired or text.count('"') % 2 == 1 or bool(_INSIDE.search(text))


def only_describes(text: str, name: str) -> bool:
    """Whether a text is a name with a word before it that is no part of it.

    So are *Naughty Cecil* and *Northern Italy*, as far as the spelling tells.
    """
    first, _, rest = text.partition(" ")
    is_name = usual_gender(first) or first.lower().rstrip(".") in LEADING_WORDS
    return rest == name and not is_name and bool(usual_gender(name) or REGION.fullmatch(first))


def without_address(text: str, is_person: bool = False) -> str:
    """*Jane* of *Oh, my dear Jane*; and of *her cousin Jane*, if that is known to be her name."""
    words = text.split()
    keys = [word.lower().rstrip(",!") for word in words]
    count = 0
    for word, key in zip(words[:-1], keys, strict=False):
        describes = is_person and word[0].islower() and (key == "the" or key not in _PARTICLES)
        if not (describes or key in _ENDEARMENTS or key in _EPITHETS):
            break
        count += 1
    if _ENDEARMENTS.isdisjoint(keys[:count]):
        # Not *Little Dorrit*, *the Doctor* or *my Toyota*.
        modifiers = (word for word in words[:count] if word not in OPENING_ARTICLES)
        count *= any(map(str.islower, modifiers))
    rest = words[count:]
    is_name = count and is_bare_name(rest) and keys[count] not in ("of", "for")
    is_title = len(rest) == 1 and keys[-1] in LEADING_WORDS  # my dear Sir
    return " ".join(rest) if is_name and not is_title else text


def is_bare_name(words: list[str]) -> bool:
    """Whether these words are all a name: *Joan of Arc*, but not *poor Joan* or *Joan and Tom*."""
    return any(word[0].isupper() for word in words) and all(
        not word[0].islower() or word in _PARTICLES or word[1:2] == "'" for word in words
    )
