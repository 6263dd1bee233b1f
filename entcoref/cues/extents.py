"""Names that the detector has cut short."""

from collections.abc import Container, Sequence
from itertools import accumulate

from entcoref.cues.scene import Phrase
from entcoref.cues.tokens import Token

SMALL = 4  # letters. Even a headline leaves words up to this long in lower case


def with_whole_names(
    tokens: Sequence[Token], phrases: Sequence[Phrase], given: Container[int]
) -> Sequence[Phrase]:
    """A name takes in the capitalised words after it that no mention has, unless it is `given`."""
    cut = {
        each.last
        for each in phrases
        if each.kind == "name" and _goes_on(tokens, each.last) and tokens[each.last].text.istitle()
    } - {each.last for each in phrases if each.number in given}
    if not cut:
        return phrases
    taken = {at for each in phrases for at in range(each.first, each.last + 1)}
    sentences = list(accumulate(int(token.opens_sentence) for token in tokens))
    prose = {
        sentence
        for sentence, token in zip(sentences, tokens, strict=True)
        if token.text.islower() and len(token.text) > SMALL
    }
    ends = {last: last for last in cut if sentences[last] in prose}
    for last in ends:
        while _goes_on(tokens, ends[last]) and ends[last] + 1 not in taken:
            ends[last] += 1
    return [each._replace(last=ends.get(each.last, each.last)) for each in phrases]


def _goes_on(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 < len(tokens) and tokens[at + 1].capitalised and not tokens[at + 1].opens_sentence
