"""Telling which language a text is in, from its script and its function words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from entcoref.text.languages import OTHER
from entcoref.text.lexicon import lexicons, listed
from entcoref.text.lexicon.normal import normal_form

PREFIX = 4_000  # the characters that are looked at

_FEWEST_LETTERS = 6  # of another script; fewer may be a name or a formula
_FEWEST_WORDS = 3  # different function words
_LEAST_SHARE = 0.12  # of all words; running text has about three times that
_LEAD = 4  # how many times more words must speak for English than against it, or the reverse

_SCRIPTS = {code: listed("scripts", language=code) for code in lexicons()}
_LATIN = [code for code, used in _SCRIPTS.items() if used == {"LATIN"}]
_KNOWN = {code: listed("commonest", "function_words", language=code) for code in lexicons()}
_PRONOUNS = "masculine", "feminine", "inanimate", "speaker", "addressee", "participants", "pronouns"
_HINTS = {code: _KNOWN[code] | listed("homographs", *_PRONOUNS, language=code) for code in _KNOWN}
_QUOTATION = re.compile(r'(?<!\S)"[^"]{1,200}"|(?<!\S)\'[^\s].{0,200}?\'(?!\w)')
_PARTICLES = re.compile(r"(?<!\S)([A-Z]\S*)(?: [a-z]{1,3}){1,2}(?= [A-Z])")  # Oscar de la Renta
_WORD = re.compile(r"[(¿¡«»\"—–]{0,2}([^\s.,;:!?)«»\"—]+)[.,;:!?)«»\"—]*")


def identify(text: str) -> str | None:
    """The code of the language that a text clearly begins in, or None.

    It is `und` for text in a script other than Latin whose language we cannot tell.
    """
    sample = normal_form(text[:PREFIX])
    narration = _QUOTATION.sub(" ", sample)  # which may quote any language
    scripts: Counter[str] = Counter()
    for character, count in Counter(narration).items():
        if character.isalpha():
            # Composed for compatibility, so that a wide or a mathematical A is a Latin one.
            plain = unicodedata.normalize("NFKC", character)[0]
            scripts[unicodedata.name(plain, "?").split()[0]] += count
    words = _words(_PARTICLES.sub(r"\1", narration))
    foreign = scripts.total() - scripts["LATIN"]
    if foreign <= scripts.pop("LATIN", 0):
        return _latin_language(words)
    if foreign < _FEWEST_LETTERS or _LEAD * _count(words, "en") > words.total():
        return None
    codes = _written_in(scripts)
    return (codes[0] if len(codes) == 1 else _commonest(words, codes)) or OTHER


def likeliest(text: str, expected: Collection[str] = ()) -> str | None:
    """A guess for a text that is too short for `identify`. Pronouns and letters count too.

    Only an `expected` language wins a tie.
    """
    sample = normal_form(text[:PREFIX])
    words, letters = _words(sample), set(sample.lower())
    votes = {
        code: sum(words[word] for word in _HINTS[code] & words.keys())
        + len(letters.intersection(lists.get("letters", "")))
        for code, lists in lexicons().items()
    }
    best = [code for code in votes if 0 < votes[code] == max(votes.values())]
    best = [code for code in best if code in expected] if best[1:] else best
    return best[0] if len(best) == 1 else None


def _words(text: str) -> Counter[str]:
    """Only a sentence's first word is lowered: elsewhere *Des* and *Los* are parts of names."""
    words: Counter[str] = Counter()
    opens = True
    for run in text.split():
        word = found[1] if (found := _WORD.fullmatch(run)) else run
        words[word.lower() if opens and not word[1:].isupper() else word] += 1
        opens = run.rstrip('"«»')[-1:] in ".!?" or (opens and not found)
    return words


def _written_in(scripts: Counter[str]) -> list[str]:
    """The languages that need the fewest scripts for nearly all of these letters."""
    most = 0.9 * scripts.total()
    sizes = {
        code: len(used)
        for code, used in _SCRIPTS.items()
        if sum(scripts[script] for script in used) >= most
    }
    return [code for code, size in sizes.items() if size == min(sizes.values())]


def _latin_language(words: Counter[str]) -> str | None:
    best = _commonest(words, _LATIN)
    if best is None:
        return None
    rivals = [code for code in _KNOWN if code != "en"] if best == "en" else ["en"]
    others = words.keys() - _KNOWN[best]
    against = max(sum(words[word] for word in others & _KNOWN[code]) for code in rivals)
    own = _KNOWN[best] if best == "en" else _KNOWN[best] - _KNOWN["en"]
    counts = [words[word] for word in own.intersection(words)]
    needed = max(_LEAD * against, _LEAST_SHARE * words.total())
    return best if len(counts) >= _FEWEST_WORDS and sum(counts) >= needed else None


def _commonest(words: Counter[str], codes: list[str]) -> str | None:
    """The language with the most function words here, unless two have as many."""
    ranked = sorted(((_count(words, code), code) for code in codes), reverse=True)
    return ranked[0][1] if ranked and ranked[0][0] > ranked[1][0] else None


def _count(words: Counter[str], code: str) -> int:
    return sum(words[word] for word in _KNOWN[code].intersection(words))
