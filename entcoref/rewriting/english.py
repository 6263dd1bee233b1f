"""The English grammar that rewriting needs, judged from neighbouring words with no parser.

Words are given as `pronouns.spelling` spells them.
"""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from entcoref.text.lexicon import word_lists, word_set
from entcoref.text.lexicon.pronouns import ADDRESSEE, HE, IT, SHE, SPEAKER, THEY, WE

_WORDS = word_lists("en", "grammar")
DETERMINERS = _WORDS["determiners"]
PREPOSITIONS = _WORDS["prepositions"]
SUBORDINATORS = _WORDS["subordinators"]
MODALS = _WORDS["modals"]
COPULAS = _WORDS["copulas"]
AUXILIARIES = MODALS | word_set("am is are was were be been has have do does")
_PRONOUNS = {*HE, *SHE, *IT, *THEY, *SPEAKER, *ADDRESSEE, *WE, *_WORDS["indefinites"]} - {
    "mine"
}  # a pit
NEVER_POSSESSED = (
    (DETERMINERS - {"every"})
    | PREPOSITIONS
    | SUBORDINATORS
    | (AUXILIARIES - {"will", "might"})
    | _PRONOUNS
    | _WORDS["never_possessed"]
) - {"inside"}


def her_is_possessive(before: str, after: Sequence[str]) -> bool:
    """Whether *her* is the one of *her shop*, and not the one of *they like her*."""
    first, second, *_ = *after, "", ""
    if second == "-":  # her well-known book
        return first.isalnum()
    if first in ('"', "'", "$", "£", "€"):
        return second.isalnum() and second not in NEVER_POSSESSED and before in PREPOSITIONS
    if not first[:1].isalnum() or first in NEVER_POSSESSED:
        return False
    if is_adverbial(before, after):
        return False
    ends_phrase = _ends_phrase(second)
    if first.endswith("ly") and first not in _WORDS["ly_nouns"]:
        return not ends_phrase
    if first in _WORDS["measures"] and (second in _WORDS["after_measures"] or ends_phrase):
        return False
    if first in ("back", "home"):
        return before in PREPOSITIONS or before in ("turned", "left", "was", "is", "and")
    if before in _WORDS["cause_or_see"] and (
        first in _WORDS["complements"] or first.endswith("ing")
    ):
        return False
    return not (
        before in _WORDS["take_two_objects"] and first in _WORDS["complements"] | _WORDS["gifts"]
    )


def is_adverbial(before: str, after: Sequence[str]) -> bool:
    """Whether the word after *her* is an adverb: *pays her weekly*, but not *her weekly pay*."""
    first, second, *_ = *after, "", ""
    is_listed = first in _WORDS["also_adverbs"] and before not in COPULAS
    return is_listed and second != "-" and _ends_phrase(second)


def _ends_phrase(word: str) -> bool:
    return not word[:1].isalnum() or word in NEVER_POSSESSED


def her_may_be_object(before: str, after: Sequence[str]) -> bool:
    """Whether a noun phrase after *her* could be a second object, as in *gave her flowers*."""
    return before in _WORDS["take_two_objects"] and list(after[:1]) != ["own"]


def full_verb(clitic: str, after: Sequence[str]) -> str | None:
    """The verb that a clitic stands for: *'s* is *is* or *has*, and *'d* is *would* or *had*."""
    verb, following, *_ = *dropwhile(is_adverb, after), "", ""
    if clitic == "'d":
        return "had" if _is_participle(verb) or verb in ("better", "best") else "would"
    if clitic == "'s":
        has_object = following in DETERMINERS or following in _PRONOUNS
        transitive = (_is_participle(verb) or verb in _WORDS["also_infinitives"]) and has_object
        perfect = verb in _WORDS["always_perfect"] or (
            transitive and verb not in _WORDS["passive_with_object"]
        )
        return "has" if perfect or (verb == "gone" and following == "to") else "is"
    return {"'ll": "will", "'re": "are", "'ve": "have"}.get(clitic)


def shows_no_number(after: Sequence[str]) -> bool:
    """Whether the verb after a subject would be the same for one and for many."""
    verb = next(dropwhile(is_adverb, after), "")
    return verb in MODALS or (is_past(verb) and verb != "been")


def is_noun_phrase(words: Sequence[str]) -> bool:
    """Whether a mention could be a subject: not a clause, *to go*, *there* or *most*."""
    first, second, *_ = *words, ""
    if not second:
        return first not in NEVER_POSSESSED and first not in _WORDS["measures"]
    if first in PREPOSITIONS or first in SUBORDINATORS or first in _WORDS["subjects"]:
        return False
    has_object = first not in DETERMINERS and first.endswith("ing") and second in DETERMINERS
    return not has_object and _WORDS["finite_verbs"].isdisjoint(words)


def is_fixed_phrase(before: Sequence[str], word: str, after: Sequence[str]) -> bool:
    """Whether no name fits here: a tag question, *he or she*, *he who*, *Her Majesty*."""
    first, second, *_ = *after, "", ""
    *_, earlier, previous = "", "", *before
    either = ("or", "/")
    others = (*HE, *SHE, "s")
    if word in others and (
        (first in either and second in others) or (previous in either and earlier in others)
    ):
        return True
    if first in _WORDS["honours"] or (first == "who" and word in _WORDS["subjects"]):
        return True
    *_, comma, auxiliary = "", "", *(each for each in before if each != "n't")
    asks = first == "?" or (first, second) == ("not", "?")
    return asks and comma == "," and auxiliary in AUXILIARIES


def is_impersonal(after: Sequence[str]) -> bool:
    """Whether *it* only holds the place of a clause: *it is clear that*, *does it mean to*."""
    rest = dropwhile(lambda word: word in AUXILIARIES | COPULAS or is_adverb(word), after)
    word, *later = *dropwhile(("very", "more", "quite").__contains__, rest), "", ""
    following = later[0]
    if word in _WORDS["weather"]:
        return True
    if word in _WORDS["extraposing"]:  # but not *what does it mean to you*
        pairs = pairwise(takewhile(lambda each: each not in (",", "and", "but"), later))
        has_infinitive = any(a == "to" and b not in DETERMINERS | _PRONOUNS for a, b in pairs)
        return has_infinitive or following in ("if", "when", "whether")
    if word in _WORDS["judgements"]:
        return following in ("to", "that", "whether")
    return word in _WORDS["reports"] and following in ("that", "whether", "out")


def is_plural(words: Sequence[str]) -> bool:
    """Whether a noun phrase looks plural, where nothing says so."""
    last = [*takewhile(lambda word: word not in PREPOSITIONS, words)][-1:] or [""]
    ends_in_s = last[0].endswith("s") and not last[0].endswith(("ss", "us", "is"))
    return "and" in words or ends_in_s or last[0] in _WORDS["irregular_plurals"]


def is_past(word: str) -> bool:
    return word in _WORDS["past_tenses"] or _is_participle(word)


def is_adverb(word: str) -> bool:
    return word in _WORDS["adverbs"] or (
        word.endswith("ly") and word not in ("apply", "reply", "fly")
    )


def _is_participle(word: str) -> bool:
    return word in _WORDS["participles"] or (
        word.endswith("ed") and word not in _WORDS["not_participles"]
    )
