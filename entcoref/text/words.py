"""Splitting runs of non-space characters into words, as the training corpora do."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import pairwise

from entcoref.document import Word
from entcoref.text.abbreviations import is_abbreviation
from entcoref.text.languages import OTHER, is_function_word
from entcoref.text.lexicon import lexicons, listed
from entcoref.text.lexicon.normal import normal_form, outline
from entcoref.text.sentences import ORDINAL

Piece = tuple[str, int, int]  # a word's text, and its start and end in the run
Part = tuple[str | None, int, int]  # the same in an outline; None is "spelt as in the text"

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = rf"[^\W{_HAN}\u3040-\u30ff]"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)[^<>"\u2010-\u2027\u3000-\u9fff]*[\w/]
    | \w[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}})+
    | -[LR][RSC]B- | ^,,(?=\w|'\w)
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
# Korean writes a word in Chinese characters; Chinese and Japanese get a word for each of them.
_KOREAN_TOKEN = re.compile(_TOKEN.pattern.replace(_LETTER, r"\w"), _TOKEN.flags)
_SIMPLE = re.compile("([A-Za-z]+)([,;:]?)")
_CLIPPED = re.compile(r"(?<!\w)('[a-z])(?:-\w+|(?!\w))")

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
_BEFORE_FRENCH_ARTICLE = re.compile(
    r"(?:\W|ait|aient|[^i]er|ir|\b(?:comme|vers|chez|sous|entre|aussi|faire|vu|eu|être|ai))$"
)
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


def split_sentence(runs: list[str], starts: list[int], language: str) -> list[Word]:
    """The words of a sentence whose runs begin at `starts`. Together they cover every run."""
    language = language if language in lexicons() else OTHER
    is_short = max(map(len, runs)) <= _LONGEST_WORD
    pieces = list(map(_remembering(language) if is_short else partial(_split, language), runs))
    if language in _CONTRACTIONS:
        pieces[0] = _split(language, runs[0], opens_sentence=True)
    if language == "fr":
        for at, run in enumerate(runs):
            if run.lower() == "des" and (at == 0 or _precedes_article(runs[at - 1])):
                pieces[at] = ((run, 0, 3),)
    if listed("before_ordinals", language=language):  # a stop inside the sentence is the number's
        for at, (run, following) in enumerate(pairwise(runs)):
            if ORDINAL.fullmatch(run) and following[0].isalpha():
                pieces[at] = ((run, 0, len(run)),)
    new = tuple.__new__  # twice as fast as calling Word, and most of the time goes here
    return [
        new(Word, (text, start + first, start + stop, False, None, None))
        for start, run_pieces in zip(starts, pieces, strict=True)
        for text, first, stop in run_pieces
    ]


@cache
def _remembering(language: str) -> Callable[[str], tuple[Piece, ...]]:
    return lru_cache(maxsize=1 << 15)(partial(_split, language))


def _split(language: str, run: str, opens_sentence: bool = False) -> tuple[Piece, ...]:
    if language == "en" and (simple := _SIMPLE.fullmatch(run)):
        word, mark = simple.groups()
        if word.lower() not in _ENGLISH_FUSED:
            return ((word, 0, len(word)), (mark, len(word), len(run)))[: 1 + len(mark)]
    plain, bounds = outline(run)
    pieces = []
    for text, first, stop in _parts(plain, language, opens_sentence):
        start, end = bounds[first], bounds[stop]
        pieces.append((text or "".join(run[start:end].split()), start, end))
    return tuple(pieces)


def _parts(plain: str, language: str, opens_sentence: bool) -> Iterator[Part]:
    pattern = _KOREAN_TOKEN if language == "ko" else _TOKEN
    at, clipped = 0, listed("clipped_words", language=language)
    while token := pattern.match(plain, at):
        start, at = token.span()
        word = token["word"]
        if clipped and (found := _CLIPPED.match(plain, start)) and found[1] in clipped:
            yield None, start, (at := found.end())
        elif not word or len(word) > _LONGEST_WORD:
            yield None, start, at
        elif _owns(word, plain[at : at + 3], language):
            at += 1
            yield None, start, at
        elif pair := _contraction(word, language, opens_sentence):
            yield from ((text, start, at) for text in pair)
        else:
            for text, first, stop in _RULES.get(language, _whole)(word):
                yield text, start + first, start + stop


def _owns(word: str, following: str, language: str) -> bool:
    """Whether the next character is part of the word: *Mr.*, and *4%* in two of the corpora."""
    if following.startswith("%"):
        return language in ("es", "ko") and word[-1].isdigit()
    return (
        following.startswith(".") and following != "..." and is_abbreviation(word, lambda: language)
    )


def _precedes_article(run: str) -> bool:
    """Whether *des* after this run is the article, as in *avec des amis*, and not *de les*."""
    word = normal_form(run).lower().rpartition("'")[2]
    return is_function_word(word) or bool(_BEFORE_FRENCH_ARTICLE.search(word[-_LONGEST_WORD:]))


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
    parts = _cut(word, [end, max(found.end("first"), end)])
    bare = verb if verb.endswith("ír") and not found["second"] else verb.translate(_UNACCENTED)
    if bare == verb:
        return parts
    return [(text, 0, len(word)) for text in (bare, found["first"], found["second"]) if text]


_RULES: dict[str, Callable[[str], list[Part]]] = {"en": _english, "fr": _french, "es": _spanish}
