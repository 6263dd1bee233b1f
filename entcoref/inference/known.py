"""The detector's mentions, set right by what the layout, a cast and capitals show."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from entcoref.cues.cast import Cast, begins_speech
from entcoref.cues.extents import with_whole_names
from entcoref.cues.mentions import numerals, opening_pronouns
from entcoref.cues.scene import Phrase
from entcoref.cues.tokens import Token, labels_among
from entcoref.inference.deciding import Found
from entcoref.representation.annotation import joined
from entcoref.representation.arrays import take
from entcoref.representation.mentions import (
    CERTAIN,
    KINDS,
    NAME,
    NOMINAL,
    NUMBERS,
    PRONOUN,
    TYPES,
    UNKNOWN,
    Spans,
)
from entcoref.text.lexicon import word_lists
from entcoref.text.lexicon.pronouns import PARTICIPANTS

NEARLY = 0.99
_ARTICLES = word_lists("en", "grammar")["articles"]


def pooled(scores: np.ndarray, tokens: Sequence[Token]) -> np.ndarray:
    """The detector's scores, with each name's chance of a head gathered on its likeliest word.

    Which word heads *Nora Holt* is a convention, and doubt about it must not lose the mention.
    """
    scores, capitals = scores.copy(), [token.capitalised for token in tokens]
    breaks = np.cumsum([t.opens_sentence or not c for t, c in zip(tokens, capitals, strict=True)])
    words = (at for at, capital in enumerate(capitals) if capital)
    for _, name in groupby(words, breaks.__getitem__):
        if len(run := list(name)) > 1:
            chances = 1 / (1 + np.exp(-scores[run, 0].clip(-CERTAIN, CERTAIN)))
            whole = max(min(chances.sum(), NEARLY), chances.max())
            if chances.max() < whole:
                scores[run[chances.argmax()], 0] = np.log(whole / (1 - whole))
    return scores


def with_known(spans: Spans, tokens: Sequence[Token], cast: Cast, language: str) -> Spans:
    """A cast's name is one mention, and with a `language` so is a label of the layout."""
    known = {(run[0], run[-1]): run[0] for run in (labels_among(tokens) if language else ())}
    # Whether *EGMONT.* has its stop is up to the style, and German's is that of plays.
    stops = {at for at, token in enumerate(tokens) if token.text == "."} if language == "de" else ()
    stopped = {(first, last) for first, last in known if last + 1 in stops}
    heads = np.maximum(spans.head, spans.first)
    dropped = np.isin(heads, [i for first, last in known for i in range(first, last + 1)])
    dropped |= np.isin(heads, numerals(tokens) if language == "en" else [])
    for first, last, _, pinned in cast.appearances(tokens):
        inside = (first <= heads) & (heads <= last) & (spans.rank == 0) & (spans.zero == 0)
        if not pinned:
            if first == last and begins_speech(tokens, first) and not inside.any():
                continue  # *Will you come?*
            dropped |= inside
            first -= first > 0 and inside.any() and tokens[first - 1].text.lower() in _ARTICLES
        known.setdefault((int(first), last), UNKNOWN)
    for at in opening_pronouns(tokens) if language == "en" else ():
        if not (heads[~dropped] == at).any():
            known.setdefault((at, at), at)
    if not known:
        return take(spans, ~dropped)
    (firsts, lasts), none = np.array(list(known)).T, np.zeros(len(known), np.int32)
    lasts[[span in stopped for span in known]] = UNKNOWN
    sure = Spans(np.array([*known.values()]), firsts, lasts, none, none, none + CERTAIN, none == 0)
    return joined([take(spans, ~dropped), sure])


def phrases_of(
    found: Found, tokens: Sequence[Token], first_word: int, language: str
) -> tuple[Found, Sequence[Phrase]]:
    """A window's mentions with whole names and the kinds that the text shows, and as phrases."""
    first, last, head = (column - first_word for column in (found.first, found.last, found.head))
    kinds = np.array(found.traits.kind)
    if language == "en":
        kinds[np.isin(first, opening_pronouns(tokens)) & (first == last) & (found.zero == 0)] = (
            PRONOUN
        )
    columns = first, np.maximum(first, last), head, kinds, *found.traits[1:]
    phrases: Sequence[Phrase] = [
        Phrase(i, a, b, at, KINDS[kind], NUMBERS[number] == "plural", TYPES[type] == "person")
        for i, (a, b, at, kind, number, type) in enumerate(
            zip(*map(np.ndarray.tolist, columns), strict=True)
        )
    ]
    if language == "en":
        assert found.mentions
        given = set(np.flatnonzero(found.mentions.logit == CERTAIN).tolist())
        whole = with_whole_names(tokens, phrases, given)
        more = [new.last - old.last for new, old in zip(whole, phrases, strict=True)]
        phrases, found = whole, found._replace(last=found.last + np.array(more, np.int32))
    labels = labels_among(tokens) if language else {}
    for each in phrases if labels else ():
        # A sender's name is a name, however it is spelt, and their address is none.
        label = labels.get(range(each.first, each.last + 1))
        if label and tokens[each.head].text.lower() not in PARTICIPANTS:
            kinds[each.number] = NAME if label.name else NOMINAL
    return found._replace(traits=found.traits._replace(kind=kinds)), phrases
