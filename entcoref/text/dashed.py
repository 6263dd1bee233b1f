"""Speech that opens with a dash. No mark closes it, so it runs until its tag or its paragraph ends.

— I am cold, said Owen. Are you?          —I am cold —said Owen—. Are you?
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile, filterfalse
from typing import NamedTuple

from entcoref.text.lexicon import lexicons, listed, word_lists
from entcoref.text.lexicon.ordinary import is_ordinary
from entcoref.text.lexicon.pronouns import PARTICIPANTS, spelling

DASHES = ("—", "–", "―", "--", "-")
# How the last sentence ended: there was none; in speech; in a question or a cry; in a tag that a
# dash has closed; in narration.
OPENING, SPEECH, ASKED, ASIDE, NARRATION = "opening", "speech", "asked", "aside", "narration"
SUBJECT = 3  # words, the most between a pause and the verb of a tag
_SUBJECTS = ("I", "he", "she", "they", "the", "his", "her", "my")
_VERBS = word_lists("en", "speech")["verbs"] | word_lists("en", "cues")["verbs"]


class Speech(NamedTuple):
    first: int
    stop: int
    begins: bool
    ends: bool


def speech_after_dash(texts: list[str], before: str) -> tuple[list[Speech], str]:
    """The speech in the next sentence of such a paragraph, and how that sentence ends."""
    start = int(texts[0] in DASHES)
    if before == ASKED and not start and _is_tag(texts, 0):
        return [], NARRATION  # — Are you cold? Nora asked.
    if before == NARRATION and not start and not _sounds_spoken(texts):
        return [], NARRATION
    begins = before not in (SPEECH, ASKED)
    tag = next(_tags(texts, start), None)
    if tag is None:
        return [Speech(0, len(texts), begins, False)], ASKED if texts[-1][0] in "?!" else SPEECH
    found, closers = [Speech(0, tag, begins, True)], DASHES[:-1] if texts[tag] in DASHES else ()
    for at in range(tag + 2, len(texts)):
        rest = texts[at + 1 :]
        if texts[at] in closers or (texts[at] in (",", ":") and _sounds_spoken(rest)):
            if not any(text[0].isalnum() for text in rest):
                return found, ASIDE
            return [*found, Speech(at + 1, len(texts), True, False)], SPEECH
    return found, NARRATION


def _tags(texts: list[str], start: int) -> Iterator[int]:
    """Where a tag may begin: after a pause, or at a dash."""
    for at in range(start + 1, len(texts) - 1):
        ahead = texts[at : at + 2 * SUBJECT]
        if (
            (texts[at] in DASHES[:-1] and (_is_tag(texts, at + 1) or opens_tag(ahead[1:])))
            or (texts[at - 1][0] in "?!" and texts[at].islower() and not _goes_on(ahead))
            or (texts[at - 1][0] in ",?!." and _is_tag(texts, at))
            or (texts[at - 1] == "," and _ends_speech(texts[at], texts[at + 1]))
        ):
            yield at


def _is_tag(texts: list[str], at: int) -> bool:
    """*said Owen*, or *Owen said* with no clause after it, unlike *Owen said that he was*."""
    is_subject = texts[at] in _SUBJECTS or texts[at].istitle()
    for verb in range(at, min(at + 1 + SUBJECT * is_subject, len(texts))):
        after = texts[verb + 1] if verb + 1 < len(texts) else "."
        if texts[verb] in _VERBS and verb == at:
            return texts[verb].endswith(("d", "s")) and (after in _SUBJECTS or after.istitle())
        if texts[verb] in _VERBS:
            return not after.isalnum() or after.endswith("ly") or after in ("to", "with", "again")
        if not texts[verb][0].isalpha():
            break
    return False


def opens_tag(words: Sequence[str], with_subject: bool = False) -> bool:
    """Whether these words begin as a tag does in a language that puts its verb first: *le dijo*.

    A verb that is a small word elsewhere, as French *dit* is in Dutch, needs its subject.
    """
    verb, after, *_ = *dropwhile(_foreign("clitics").__contains__, words), "", ""
    has_subject = after.istitle() or spelling(after) in _foreign("inverted")
    is_doubtful = with_subject or verb in _homographs()
    return verb in _foreign("verbs") and (has_subject or not is_doubtful)


def _ends_speech(verb: str, after: str) -> bool:
    """After a comma, *zei Jan* ends the speech. French *dit-il* stays inside it."""
    ending = (each["verbs"] for each in _inverting() if DASHES[0] not in each.get("asides", ()))
    is_foreign = after.isalpha() and after not in listed("stop_words", language="en")
    return is_foreign and any(verb in each for each in ending) and opens_tag([verb, after])


def _goes_on(words: Sequence[str]) -> bool:
    """French and Spanish go on in lower case after a cry: *Ah ! madame*."""
    small = _foreign("calls") | _foreign("addresses") | _foreign("joins") | _foreign("subjects")
    small |= listed("commonest", "function_words") | PARTICIPANTS
    english = listed("commonest", "function_words", "stop_words", language="en")
    is_tag = opens_tag(words) or not _VERBS.isdisjoint(words[: SUBJECT + 1])  # *papa asked*
    return words[0] in small - english and not is_tag


@cache
def _foreign(key: str) -> frozenset[str]:
    """A list of the other languages' cues, all in one, since the language is not known yet."""
    words = frozenset(word for table in _inverting() for word in table.get(key, ()))
    return frozenset(filterfalse(is_ordinary, words)) if key == "verbs" else words


@cache
def _homographs() -> frozenset[str]:
    """The small words of each language that are not its own verbs of saying."""
    return frozenset(
        word
        for code, lists in lexicons().items()
        for word in listed("commonest", "function_words", language=code)
        if word not in lists.get("cues", {}).get("verbs", "").split()
    )


@cache
def _inverting() -> list[dict[str, frozenset[str]]]:
    tables = (word_lists(code, "cues") for code, lists in lexicons().items() if "cues" in lists)
    return [each for each in tables if "inverted" in each]


def _sounds_spoken(texts: list[str]) -> bool:
    """After a tag, what has *I* or *you* or asks something is speech again."""
    participants = word_lists("en", "speech")["participants"] | PARTICIPANTS
    return any(text.lower() in participants or text[0] in "?!" for text in texts)
