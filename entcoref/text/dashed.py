"""Speech that opens with a dash. No mark closes it, so it runs until its tag or its paragraph ends.

— I am cold, said Owen. Are you?          —I am cold —said Owen—. Are you?
"""

from collections.abc import Iterator
from typing import NamedTuple

from entcoref.text.lexicon import word_lists

DASHES = ("—", "–", "―", "--", "-")
# How the last sentence ended: there was none; in speech; in a question or a cry; in a tag that a
# dash has closed; in narration.
OPENING, SPEECH, ASKED, ASIDE, NARRATION = "opening", "speech", "asked", "aside", "narration"
SUBJECT = 3  # words, the most between a pause and the verb of a tag
_SUBJECTS = ("I", "he", "she", "they", "the", "his", "her", "my")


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
        if (texts[at] in DASHES[:-1] and _is_tag(texts, at + 1)) or (
            (texts[at - 1][0] in "?!" and texts[at].islower())
            or (texts[at - 1][0] in ",?!." and _is_tag(texts, at))
        ):
            yield at


def _is_tag(texts: list[str], at: int) -> bool:
    """*said Owen*, or *Owen said* with no clause after it, unlike *Owen said that he was*."""
    verbs = word_lists("en", "speech")["verbs"] | word_lists("en", "cues")["verbs"]
    is_subject = texts[at] in _SUBJECTS or texts[at].istitle()
    for verb in range(at, min(at + 1 + SUBJECT * is_subject, len(texts))):
        after = texts[verb + 1] if verb + 1 < len(texts) else "."
        if texts[verb] in verbs and verb == at:
            return texts[verb].endswith(("d", "s")) and (after in _SUBJECTS or after.istitle())
        if texts[verb] in verbs:
            return not after.isalnum() or after.endswith("ly") or after in ("to", "with", "again")
        if not texts[verb][0].isalpha():
            break
    return False


def _sounds_spoken(texts: list[str]) -> bool:
    """After a tag, what has *I* or *you* or asks something is speech again."""
    participants = word_lists("en", "speech")["participants"]
    return any(text.lower() in participants or text[0] in "?!" for text in texts)
