"""Where a sentence ends, judged from the runs of non-space characters on each side of the gap."""

import re
from collections.abc import Callable
from enum import Enum, auto

from entcoref.text.abbreviations import is_abbreviation, never_ends_sentence
from entcoref.text.languages import is_function_word
from entcoref.text.lexicon import listed
from entcoref.text.lexicon.normal import normal_form


class Ending(Enum):
    """How a run ends, if that could also be the end of a sentence."""

    STOP = auto()  # . ! ? and their kin
    TRAILING = auto()  # an ellipsis, or a stop inside a quotation or a bracket
    ABBREVIATION = auto()
    NUMBER_SIGN = auto()  # "No." is a sentence, unless a number follows


_STOPS = ".!?。！？؟।۔։።"
_CLOSERS = "\"')]}»«›‹」』）》*_"
_OPENERS = "([{«‹¿¡「『（《-–—*#•>"
_REACH = 80  # the characters of a run that are looked at

# A quick test, which spares most runs the full one.
may_end_sentence = re.compile(f"[{_STOPS}…]").search

_CITATIONS = re.compile(r"(?:\[\d+\])+$")
_LAST_WORD = re.compile(r"[\w.]*$")
_FIRST_WORD = re.compile(r"([^\W_]+)(\.?)")
ORDINAL = re.compile(r"\d{1,3}\.")
_LIST_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4})\.")


def ending_of(run: str, opens_sentence: bool, language: Callable[[], str]) -> Ending | None:
    """How this run ends, or None if no sentence can end with it."""
    text = _CITATIONS.sub("", normal_form(run)[-_REACH:])
    bare = text.rstrip(_CLOSERS)
    if not bare or bare[-1] not in _STOPS or (opens_sentence and _LIST_NUMBER.fullmatch(text)):
        return None
    if bare != text or bare.endswith(".."):
        return Ending.TRAILING
    if bare[-1] == "." and (last := _LAST_WORD.search(bare[:-1])):
        word = last[0].strip("_")
        if is_abbreviation(word, language):
            return None if never_ends_sentence(word) else Ending.ABBREVIATION
        if word in ("No", "no", "Jan", "Mar", "art", "Art", "vol", "fig"):
            return Ending.NUMBER_SIGN
    return Ending.STOP


def may_be_ordinal(runs: list[str]) -> bool:
    """Whether these end as in *am 3.*, where some language writes an ordinal so."""
    before = runs[-2].lower() if runs[1:] else ""
    return before in listed("before_ordinals") and bool(ORDINAL.fullmatch(runs[-1]))


def is_punctuation(run: str) -> bool:
    """Whether a run says nothing about what comes next: a dash, a quotation mark, *[12]*."""
    return not run[0].isalpha() and not _FIRST_WORD.search(_CITATIONS.sub("", _head(run)))


def closes(run: str, sentence: list[str], in_quotation: bool) -> bool:
    """Whether punctuation that stands alone after a stop belongs with the sentence before it.

    `in_quotation` says whether the sentence began inside straight double marks.
    """
    text = _head(run)
    if run == '"':
        return leaves_open(sentence, in_quotation)
    if text[0] in "\"'":
        return sum(normal_form(each).count(text[0]) for each in sentence) % 2 == 1
    return text[0] not in _OPENERS or bool(_CITATIONS.fullmatch(text))


def leaves_open(runs: list[str], is_open: bool) -> bool:
    """Straight double marks take turns, but for those whose neighbours show their side.

    So one that is missing does not turn all the rest.
    """
    for at in (at for at, run in enumerate(runs) if '"' in run or "“" in run or "”" in run):
        run, before, after = normal_form(runs[at]), runs[at - 1 : at], runs[at + 1 : at + 2]
        if run != '"':
            is_open = run.count('"') % 2 == 1 and run.lstrip(_OPENERS).startswith('"')
        elif after in ([","], ["."], [";"]):
            is_open = False
        else:
            is_open = before == [":"] or not is_open
    return is_open


def starts_sentence(run: str, ending: Ending, first_run: str) -> bool:
    """Whether `run` starts a sentence, after one that began with `first_run` and has `ending`."""
    found = _FIRST_WORD.search(_head(run))
    if not found:
        return False
    word, full_stop = found.groups()
    if ending is Ending.ABBREVIATION:
        return word[0].isupper() and not full_stop and is_function_word(word)
    if ending is Ending.TRAILING and word in listed("after_quotations"):
        return False
    if word[0].islower():  # only from a writer who does not use capitals
        return ending is Ending.STOP and first_run[0].islower()
    return not (ending is Ending.NUMBER_SIGN and word[0].isdigit())


def is_clipped(run: str, language: str | None) -> bool:
    """Whether this is a word such as Dutch *'s*, which begins a sentence without a capital."""
    word = _head(run).lstrip('"«»(,').partition("-")[0]
    return word in listed("clipped_words", language=language or "")


def surely_starts_sentence(unfinished: str, ending: Ending | None) -> bool:
    """Whether `starts_sentence` will be true of a run, however it goes on."""
    letter = unfinished[:1]
    return ending in (Ending.STOP, Ending.TRAILING) and letter.isalpha() and letter.isupper()


def _head(run: str) -> str:
    return normal_form(run)[:_REACH]
