"""The mentions that the text makes certain, whatever the detector says, and those it rules out."""

from collections.abc import Sequence
from itertools import pairwise

from entcoref.cues.tokens import Token
from entcoref.text.lexicon import listed


def opening_pronouns(tokens: Sequence[Token]) -> list[int]:
    """Where an English *I* opens a sentence and has its verb after it."""
    return [
        at
        for at, (token, after) in enumerate(pairwise(tokens))
        if token.text == "I" and after.text.islower() and not after.opens_sentence
        if token.opens_sentence or tokens[at - 1].text == ":"
    ]


def numerals(tokens: Sequence[Token]) -> list[int]:
    """Where an *I* is the number in an English heading."""
    divisions, found = listed("divisions", language="en"), []
    for at in (i for i, token in enumerate(tokens) if token.text in ("I", "I.")):
        numbers = at > 0 and tokens[at - 1].text.lower() in divisions
        after = at + 1 + (at + 1 < len(tokens) and tokens[at + 1].text == ".")
        alone = after == len(tokens) or tokens[after].opens_paragraph
        if tokens[at - numbers].opens_paragraph and (numbers or alone) and not tokens[at].speaker:
            found.append(at)
    return found
