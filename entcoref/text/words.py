"""Splitting a run of non-space characters into words, as the training corpora do."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from entcoref.text.abbreviations import is_abbreviation
from entcoref.text.normal import outline

Piece = tuple[str, int, int]  # a word's text, and its start and end in the run
Part = tuple[str | None, int, int]  # the same in an outline; None is "spelt as in the text"

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W{_HAN}\u3040-\u30ff]"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)[^<>"\u2010-\u2027\u3000-\u9fff]*[\w/]
    | \w[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}})+
    | -[LR][RSC]B-
    | ^'(?i:s|re|ve|ll|d|m)(?![\w'])
    | (?P<word>
        (?:[#@](?=[A-Za-z]))? {_LETTER}+
        (?: (?: ['&·-] | (?<=\d)[.,:/](?=\d) | (?<=[A-Za-z])\.(?=[a-z])
              | (?<!\w\w)\.(?=\w(?!\w)) | (?<=Ph|EE)\. )
            {_LETTER}+ )* )
    | [\u3040-\u309f]+ | [\u30a0-\u30ff]+
    | [\U0001f1e6-\U0001f1ff]{{2}}
    | \.{{2,}} | [!?]+ | '' | (?P<rule>[-*=#~])(?P=rule)+ | .""",
    re.VERBOSE | re.DOTALL,
)

_ENGLISH_CLITIC = re.compile(r"(?:n't|'(?:s|re|ve|ll|d|m))(?=(?:'(?:ve|ll|d))?$)", re.IGNORECASE)
_ENGLISH_FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "outta": 3, "lemme": 3}
_ENGLISH_PREFIX = re.compile(
    "anti|co|counter|cross|de|e|ex|extra|inter|intra|macro|micro|mid|mini|multi|neo|non|pan|post"
    "|pre|pro|pseudo|re|semi|sub|super|trans|ultra|un",
    re.IGNORECASE,
)
_FRENCH_ELISION = re.compile(r"(?:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu)'", re.IGNORECASE)
_FRENCH_CLITIC = re.compile(
    r"-(?:t|je|tu|ils?|elles?|on|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en|ci|là|mêmes?)$",
    re.IGNORECASE,
)
_FRENCH_WHOLE = re.compile(r"(?:rendez-vous|c'est-à-dire|par-ci|par-là)$", re.IGNORECASE)
_SPANISH_CLITICS = re.compile(
    r"(?P<verb>(?:[a-zñáéíóúü]{2,}[aeiáéí]r|[dD][aá]r|[vVsS][eé]r|[iI]r|[a-zñ]+(?:á|ié|yé)ndo))"
    r"(?P<first>se|me|te|nos)?(?P<second>l[aeo]s?)?"
)
# Nouns, adjectives and finite verbs that only look like an infinitive with a pronoun.
_SPANISH_WHOLE = re.compile(
    r".*(?:[iu]er(?:te|nos|me)|[td]ernos|firme|parte)|charlas?|inerte|inerme|alarme|desarme"
    r"|descarte|estandarte|baluarte|gendarme|disperse|converse|madreperlas?"
)
_CONTRACTIONS = {
    "fr": {
        "du": ("de", "le"),
        "des": ("de", "les"),
        "au": ("à", "le"),
        "aux": ("à", "les"),
        "duquel": ("de", "lequel"),
        "desquels": ("de", "lesquels"),
        "desquelles": ("de", "lesquelles"),
        "auquel": ("à", "lequel"),
        "auxquels": ("à", "lesquels"),
        "auxquelles": ("à", "lesquelles"),
    },
    "es": {"del": ("de", "el"), "al": ("a", "el")},
}
_UNACCENTED = str.maketrans("áéí", "aei")
_LONGEST_WORD = 64  # anything longer is a code or an address, with no grammar inside


def split_run(run: str, language: str, opens_sentence: bool = False) -> tuple[Piece, ...]:
    """The words of a run. Together their spans cover it."""
    split = _split if len(run) > _LONGEST_WORD else _remembered_split
    return split(run, language, opens_sentence)


def _split(run: str, language: str, opens_sentence: bool) -> tuple[Piece, ...]:
    plain, bounds = outline(run)
    pieces = []
    for text, first, stop in _parts(plain, language, opens_sentence):
        start, end = bounds[first], bounds[stop]
        pieces.append((text or "".join(run[start:end].split()), start, end))
    return tuple(pieces)


_remembered_split = lru_cache(maxsize=1 << 14)(_split)


def _parts(plain: str, language: str, opens_sentence: bool) -> Iterator[Part]:
    at = 0
    while token := _TOKEN.match(plain, at):
        start, at = token.span()
        word = token["word"]
        if not word or len(word) > _LONGEST_WORD:
            yield None, start, at
        elif plain[at : at + 1] == "." and plain[at : at + 3] != "..." and is_abbreviation(word):
            at += 1
            yield None, start, at
        elif pair := _contraction(word, language, opens_sentence):
            yield from ((text, start, at) for text in pair)
        else:
            for text, first, stop in _RULES.get(language, _whole)(word):
                yield text, start + first, start + stop


def _contraction(word: str, language: str, opens_sentence: bool) -> tuple[str, str] | None:
    pair = _CONTRACTIONS.get(language, {}).get(word.lower())
    if not pair or word.islower():
        return pair
    if word.isupper():
        return pair[0].upper(), pair[1].upper()
    return (pair[0].capitalize(), pair[1]) if opens_sentence else None  # not in *Del Bosque*


def _cut(word: str, cuts: list[int]) -> list[Part]:
    return [(None, start, end) for start, end in pairwise(sorted({0, *cuts, len(word)}))]


def _whole(word: str) -> list[Part]:
    return [(None, 0, len(word))]


def _english(word: str) -> list[Part]:
    """As in GUM: do|n't, Ada|'s, can|not, well|-|known, but non-avian."""
    if word.isalpha():
        return _cut(word, [_ENGLISH_FUSED.get(word.lower(), 0)])
    cuts = [clitic.start() for clitic in _ENGLISH_CLITIC.finditer(word)]
    if max(word) < "\u0250":  # hyphens in other scripts are not English
        start = 0
        for part in word.split("-")[:-1]:
            hyphen = start + len(part)
            start = hyphen + 1
            if not _ENGLISH_PREFIX.fullmatch(part):
                cuts += hyphen, start
    return _cut(word, cuts)


def _french(word: str) -> list[Part]:
    """As in Democrat: l'|eau, a|-t|-il, but aujourd'hui and peut-être."""
    cuts = []
    start, end = 0, len(word)
    while not _FRENCH_WHOLE.match(word, start) and (found := _FRENCH_ELISION.match(word, start)):
        cuts.append(start := found.end())
    while not _FRENCH_WHOLE.match(word, start) and (found := _FRENCH_CLITIC.search(word, 1, end)):
        cuts.append(end := found.start())
    if start and (pair := _contraction(word[start:], "fr", opens_sentence=False)):  # jusqu'au
        return _cut(word[:start], cuts) + [(text, start, end) for text in pair]
    return _cut(word, cuts)


def _spanish(word: str) -> list[Part]:
    """As in AnCora: dar|le, jugar|se|lo, haciendo|lo."""
    found = _SPANISH_CLITICS.fullmatch(word)
    if not found or found["verb"] == word or _SPANISH_WHOLE.fullmatch(word):
        return _whole(word)
    verb, end = found["verb"], found.end("verb")
    _, *clitics = _cut(word, [end, max(found.end("first"), end)])
    bare = verb if verb.endswith("ír") and not found["second"] else verb.translate(_UNACCENTED)
    return [(None if bare == verb else bare, 0, end), *clitics]


_RULES: dict[str, Callable[[str], list[Part]]] = {"en": _english, "fr": _french, "es": _spanish}
