"""Where text is speech, found a sentence at a time from its marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from entcoref.document import Word
from entcoref.text.dashed import DASHES, OPENING, speech_after_dash
from entcoref.text.lexicon import listed, word_lists
from entcoref.text.lexicon.normal import normal_form

MAX_OPEN = 4  # marks inside one another; more are ignored
MAX_UNCLOSED = 500  # words of one quotation, in a text that has shown no paragraph break
MAX_DASHED = 60  # the same after a dash, whose speech has no mark to close it
_CLAUSE = 10  # words, from which a quotation inside a sentence is more than a borrowed phrase

_OPENS, _UNKNOWN, _CLOSES = 1, 0, -1
_MARKS = {  # each mark's kind, and the side that its shape shows
    **dict.fromkeys(["“", "``"], ('"', _OPENS)),
    "„": ("„", _OPENS),
    "‚": ("‚", _OPENS),
    **dict.fromkeys(["”", "''"], ('"', _CLOSES)),
    **dict.fromkeys(["‘", "`"], ("'", _OPENS)),
    "’": ("'", _CLOSES),
    '"': ('"', _UNKNOWN),
    "'": ("'", _UNKNOWN),
    "«": ("«", _OPENS),
    "»": ("«", _CLOSES),
    "‹": ("‹", _OPENS),
    "›": ("‹", _CLOSES),
}
# What closes a quotation that is set the German way.
_CLOSED_BY = {"„": '“”"', "‚": "‘’'", "»": "«", "›": "‹"}
_STOPS = tuple(".,;!?")
_DASHES = ("--", "—", "–", "―")
_PAUSES = (*_STOPS, *_DASHES, ":", "-")


class Stretch(NamedTuple):
    """The part of one quotation that lies in one sentence: words[first:stop], with its marks."""

    first: int
    stop: int
    depth: int  # 1, or 2 inside another quotation (whose stretch covers these words too)
    begins: bool  # its opening mark is here; false when it runs on from the sentence before
    ends: bool  # its closing mark is here
    resumes: bool  # it begins a paragraph and goes on with speech that the last one left open


class _Mark(NamedTuple):
    at: int
    kind: str
    side: int


@dataclass
class _Quoted:
    """What lies between two marks, speech or not."""

    kind: str
    first: int = 0
    stop: int = 0
    begins: bool = False
    ends: bool = False
    resumes: bool = False


@dataclass
class QuotationFinder:
    """Reads a text's sentences in order. Its fields are all of its state, in JSON's types."""

    open: str = ""  # the kinds of the marks that are open, the outermost first
    length: int = 0  # the words since the outermost opened, up to `MAX_UNCLOSED`
    started: bool = False
    has_paragraphs: bool = False
    dash: str = ""  # in a paragraph that opened with a dash, how its last sentence ended

    def read(
        self, words: Sequence[Word], new_paragraph: bool, dashes: bool = False
    ) -> list[Stretch]:
        """The speech in the next sentence, ordered by `first`, outer before inner.

        With `dashes`, a paragraph that opens with one is speech.
        """
        self.has_paragraphs |= new_paragraph and self.started
        self.started = True
        if new_paragraph:
            self.dash = OPENING if dashes and words[0].text in DASHES else ""
        elif self.dash and self.length >= MAX_DASHED and not self.has_paragraphs:
            self.dash = ""
        if self.dash:
            self.open = ""
            self.length = min(self.length * (not new_paragraph) + len(words), MAX_DASHED)
            spans, self.dash = speech_after_dash([normal_form(w.text) for w in words], self.dash)
            return [
                Stretch(first, stop, 1, begins, ends, False) for first, stop, begins, ends in spans
            ]
        if self.length >= MAX_UNCLOSED and not self.has_paragraphs:
            self.open = ""
        if not self.open and not any(word.text.strip("_") in _MARKS for word in words):
            return []
        texts = [normal_form(word.text) for word in words]
        quoted = _pair(
            _marks(words, texts, "" if new_paragraph else self.open),
            texts,
            self.open,
            new_paragraph,
        )
        unclosed = [each for each in quoted if each.stop == len(words) and not each.ends]
        self.open = "".join(each.kind for each in unclosed)
        earlier = self.length if unclosed and not unclosed[0].begins else 0
        self.length = min(earlier + len(words), MAX_UNCLOSED) if unclosed else 0
        found: list[Stretch] = []
        for each in quoted:
            depth = 1 + sum(each.first < outer.stop for outer in found)
            if depth <= 2 and each.first < each.stop and _is_speech(each, texts, bool(found)):
                found.append(
                    Stretch(each.first, each.stop, depth, each.begins, each.ends, each.resumes)
                )
        return found


def _marks(words: Sequence[Word], texts: list[str], left_open: str) -> list[_Mark]:
    """The quotation marks and apostrophes, each with the side that its shape or spacing shows."""
    german = [kind for kind in left_open if kind in _CLOSED_BY]
    touches = [False, *(one.end == other.start for one, other in pairwise(words)), False]
    padded = ["", *texts, ""]
    marks = []
    for at, word in enumerate(words):
        if (known := _MARKS.get(word.text.strip("_"))) is None:
            continue
        kind, side = known
        before, after = padded[at], padded[at + 2]
        left, right = touches[at : at + 2]
        mark = word.text.strip("_")
        starts_word = (
            right and (after[0].isalnum() or after.startswith(("‚", "›", ".."))) and not left
        )
        if german and mark in _CLOSED_BY[german[-1]] and not starts_word:
            kind, side = german.pop(), _CLOSES
        elif mark in "„‚" or (mark in "»›" and starts_word):
            kind, side = mark, _OPENS
            german = [*(each for each in german if each != mark), mark]
        elif side == _UNKNOWN or word.text == "''":
            if left != right:
                side = _CLOSES if left else _OPENS
            elif left and before[-1].isalnum() != after[0].isalnum():
                side = _OPENS if after[0].isalnum() else _CLOSES
            elif not after or (after in _STOPS and before):
                side = _CLOSES
            elif before == "(" or (before == ":" and after[0].isupper()):
                side = side or _OPENS
        if not (kind == "'" and side == _CLOSES and right and after[0].isalnum()):  # ’em
            marks.append(_Mark(at, kind, side))
    return marks


def _pair(marks: list[_Mark], texts: list[str], left: str, new_paragraph: bool) -> list[_Quoted]:
    """Match the marks of a sentence, before which the kinds in `left` were open."""
    stack = [] if new_paragraph else [_Quoted(kind, stop=len(texts)) for kind in left]
    quoted = list(stack)
    for number, mark in enumerate(marks):
        same = next((each for each in reversed(stack) if each.kind == mark.kind), None)
        later = [each for each in marks[number + 1 :] if each.kind == mark.kind]
        side = mark.side or _guess_side(mark, texts, same is not None)
        if side == _CLOSES:
            if same and not _belongs_to_word(mark, same, later, texts):
                _cut(stack, same, mark.at)
                same.stop, same.ends = mark.at + 1, True
        elif mark.kind != "'" or _single_opens(mark.at, bool(stack), later, texts):
            leads = mark.at == number
            if same and not _nests(mark.at, same is stack[-1], leads, later, texts):
                _cut(stack, same, 0 if leads and not same.begins else mark.at)
            if len(stack) < MAX_OPEN:
                resumes = leads and left[number : number + 1] == mark.kind
                stack.append(_Quoted(mark.kind, mark.at, len(texts), True, resumes=resumes))
                quoted.append(stack[-1])
    return quoted


def _cut(stack: list[_Quoted], last: _Quoted, stop: int) -> None:
    """End `last`, and whatever is still open inside it."""
    while stack:
        each = stack.pop()
        each.stop = stop
        if each is last:
            return


def _guess_side(mark: _Mark, texts: list[str], is_open: bool) -> int:
    """The side of a straight mark with a space on both sides. Plain turn-taking would invert."""
    at, verbs = mark.at, word_lists("en", "speech")["verbs"]
    before, after = texts[max(at - 2, 0) : at], texts[at + 1 : at + 4]
    if not before:
        return _CLOSES if is_open and (after[0].islower() or after[0] == texts[at]) else _OPENS
    if before[0] in verbs and before[-1] == "," and after[0][0].isupper() and after[0] != "I":
        return _CLOSES if is_open and not verbs.isdisjoint(after) else _OPENS
    if is_open or (before[-1][-1].isdigit() and not after[0][0].isupper()):
        return _CLOSES
    may_own = before[-1].endswith(("s", "in")) and before[-1] not in verbs
    if mark.kind == "'" and may_own and after[0].islower():
        return _CLOSES  # or an apostrophe, which opens nothing either
    is_tag = after[0] in verbs or (after[0] in ("he", "she") and not verbs.isdisjoint(after[:2]))
    return _CLOSES if is_tag and before[-1] in _STOPS else _OPENS


def _belongs_to_word(mark: _Mark, quoted: _Quoted, later: list[_Mark], texts: list[str]) -> bool:
    """Whether what could close `quoted` is an apostrophe, or stands for feet or inches."""
    word = texts[mark.at - 1].lower() if mark.at else ""
    if not word[-1:].isalnum() or not (mark.kind == "'" or word[-1].isdigit()):
        return False
    is_last = mark.at + 1 == len(texts)
    if word.endswith("s") and (is_last or (quoted.begins and texts[mark.at + 1] in _PAUSES)):
        return False  # a possessive would have its noun after it
    if later and (later[0].side == _CLOSES or texts[later[0].at - 1] in (".", "!", "?")):
        return True
    if mark.kind != "'" or is_last or (quoted.begins and _runs_in(quoted.first, texts)):
        return False
    return word.endswith(("s", "in")) or word in word_lists("en", "speech")["clipped_ends"]


def _single_opens(at: int, is_inside: bool, later: list[_Mark], texts: list[str]) -> bool:
    """Whether a single mark before a word opens a quotation, unlike that of *'tis* or *'90s*."""
    word = texts[at + 1] if at + 1 < len(texts) else ""
    is_closed = bool(later) and later[0].side != _OPENS
    if word.lower() in word_lists("en", "speech")["clipped_starts"] or word[:1].isdigit():
        if is_inside or _runs_in(at, texts):
            return False
        return is_closed and texts[later[0].at - 1].endswith(_PAUSES)
    if _runs_in(at, texts):
        return is_closed or (
            word.istitle() and texts[at - 1] in word_lists("en", "speech")["verbs"]
        )
    return is_closed or not (is_inside and word.islower())


def _nests(at: int, is_innermost: bool, leads: bool, later: list[_Mark], texts: list[str]) -> bool:
    """Whether a mark opens inside one of its own kind. If not, that one was never closed."""
    if leads:
        return False
    return not is_innermost or _runs_in(at, texts) or sum(mark.side for mark in later) < _CLOSES


def _runs_in(at: int, texts: list[str]) -> bool:
    """Whether a mark follows a word with no pause, as in: the so-called "experts"."""
    return at > 0 and texts[at - 1][-1].isalnum()


def _is_speech(quoted: _Quoted, texts: list[str], follows_speech: bool) -> bool:
    """Whether somebody says these words, which a title or a term in scare quotes is not."""
    if not (quoted.begins and quoted.ends):
        return True
    lists = word_lists("en", "speech")
    before, after = texts[: quoted.first], texts[quoted.stop :]
    inside = texts[quoted.first + 1 : quoted.stop - 1]
    spoken = [text for text in inside if text[0].isalnum()]
    if not spoken:
        return False
    if spoken[2:] and not listed("after_quotations").isdisjoint(after[:1]):  # Korean *라고*
        return True
    is_said = not lists["verbs"].isdisjoint(before[-1:])
    small = listed("commonest", "function_words", language="en") - lists["participants"]
    is_title = not any(text[0].islower() and text not in small for text in spoken)
    is_title &= not (spoken[0][0].islower() or spoken[-1][0].islower())
    is_personal = any(text.lower() in lists["participants"] and text != "US" for text in spoken)
    if _runs_in(quoted.first, texts):
        if is_said and spoken[0][0].isupper():
            return True
        is_sentence = spoken[0][0].isupper() and inside[-1][0] in "!?"
        return not is_title and (is_personal or is_sentence or len(spoken) >= _CLAUSE)
    is_tagged = not lists["verbs"].isdisjoint(before[-6:] + after[:4])
    has_pause = inside[-1].endswith(_PAUSES)
    if not any(text[0].isalnum() for text in before):
        is_subject = after and after[0].islower() and not is_tagged
        return has_pause or not is_subject or (is_personal and not is_title)
    if is_tagged or (is_personal and not is_title) or len(spoken) >= _CLAUSE:
        return True
    if follows_speech or before[-1] == ":" or before[-1] in (".", "!", "?"):
        return has_pause or not is_title
    return inside[-1][0] in "!?" or (has_pause and not is_title and spoken[0][0].isupper())
