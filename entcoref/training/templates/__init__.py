"""Short everyday documents made from model-written templates, for what the corpora lack.

`frames/` has a file for each kind, a frame to a line; `words.txt` has the lists that fill them.
`filling` describes the slots of a frame, and `markup` its brackets.
"""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from random import Random

from entcoref.document import Document
from entcoref.training.templates.filling import Filler
from entcoref.training.templates.markup import annotated

KINDS = (
    "plain",
    "coordination",
    "split",
    "cataphora",
    "binding",
    "unanchored",
    "agreement",
    "descriptions",
    "names",
    "salience",
    "subjects",
)
WORDS = range(12, 36)
MAX_SENTENCES = 4
ASIDE_RATE = 0.25
_ATTEMPTS = 200


def templated(index: int) -> Document:
    """The document of this number. Numbers go round the kinds, and round each kind's frames."""
    turn, place = divmod(index, len(KINDS))
    kind = KINDS[place]
    frame = frames(kind)[turn % len(frames(kind))]
    random = Random(index)
    for _ in range(_ATTEMPTS):
        marked = Filler(random).fill(_with_aside(frame, random))
        document = annotated(marked, f"template-{kind}-{index}")
        if len(document.text.split()) in WORDS and len(document.sentences) <= MAX_SENTENCES:
            return document
    raise ValueError(f"this frame is too short or too long: {frame}")


@cache
def frames(kind: str) -> tuple[str, ...]:
    """The frames of one kind."""
    text = (files(__name__) / "frames" / f"{kind}.txt").read_text(encoding="utf-8")
    return tuple(line for line in text.splitlines() if line and not line.startswith("#"))


def _with_aside(frame: str, random: Random) -> str:
    """Sometimes add an unrelated sentence: before the frame, after it, or at its `~`."""
    if random.random() < ASIDE_RATE:
        choices = [f"$aside {frame}", f"{frame} $aside", f"{frame} $afterword"]
        if "~" in frame:
            choices += [frame.replace("~", "$aside")] * 2
        frame = random.choice(choices)
    return frame.replace("~", "")
