"""From the first or second person to the third: *I think* gives *Ada thinks*.

With no parser, whatever the neighbouring words leave in doubt is refused.
"""

from entcoref.rewriting import english
from entcoref.rewriting.wording import FORMS, Form, Wording
from entcoref.text.lexicon import word_lists, word_set

_WORDS = word_lists("en", "grammar")
_SINGULAR = {
    **dict.fromkeys(("am", "'m", "are", "'re"), "is"),
    **dict.fromkeys(("have", "'ve"), "has"),
    **{"were": "was", "was": "was", "do": "does", "'ll": "will"},
}
_JOINS = word_set("and or but then")
_CLAUSE_STARTS = english.SUBORDINATORS | _JOINS | word_set("so as once unless now maybe")
_CASES = {
    "subject": {"he": "he", "she": "she", "it": "it"},
    "object": {"he": "him", "she": "her", "it": "it"},
    **{word: {"he": "his", "she": "her", "it": "its"} for word in ("my", "your", "our")},
    **{word: {"he": "his", "she": "hers"} for word in ("mine", "yours", "ours")},
    **{
        word: {"he": "himself", "she": "herself", "it": "itself"}
        for word in ("myself", "yourself", "ourselves")
    },
}


class Doubt(Exception):
    """The words cannot safely be put in the third person."""


def third_person(wording: Wording, index: int, usual: Form | None) -> str | None:
    """The pronoun for this *I*, *you* or *we*, if its entity is usually *he*, *she* or *it*."""
    return _CASES[_case(wording, index)].get(usual or "")


def singular_auxiliary(wording: Wording, index: int) -> dict[int, str] | None:
    """The change that *do they* needs for one thing's name. None if the verb does not precede."""
    if (auxiliary := _asks(wording, index)) is None:
        return None
    verb = wording.spellings[auxiliary]
    return {auxiliary: _SINGULAR[verb]} if verb in _SINGULAR else {}


def agreement(wording: Wording, index: int) -> dict[int, str]:
    """The verbs that must change with this *I*, *you* or *we*, by their index."""
    word, before = wording.spellings[index], wording.before(index)
    previous, following = "".join(before[-1:]), "".join(wording.after(index)[:1])
    is_formula = not _WORDS["formulas"].isdisjoint([f"{previous}/{word}", f"{word}/{following}"])
    # Not in *do you know Ida?* or *I see you*.
    if is_formula and following in ("know", "see", "mean", "guess"):
        is_formula = not "".join(wording.after(index)[1:2]).isalpha() and not _asks(wording, index)
    if is_formula or (word == "yours" and not before):
        raise Doubt
    if _case(wording, index) != "subject" or _is_joined(wording, index):
        return {}
    if (verbs := singular_auxiliary(wording, index)) is not None:
        return verbs
    rest = range(index + 1, wording.sentence(index).stop)
    at = next((at for at in rest if not english.is_adverb(wording.spellings[at])), None)
    if at is None:
        raise Doubt
    verb = wording.spellings[at]
    if verb == "'d":
        return {at: english.full_verb(verb, wording.after(at)) or verb}
    if verb == "'ll":
        return {at: _SINGULAR[verb]}
    if verb in english.MODALS or (english.is_past(verb) and verb not in ("been", "got")):
        if _has_second_verb(wording, at, only_auxiliaries=True):
            raise Doubt
        return {}
    if _has_second_verb(wording, at, only_auxiliaries=verb in _SINGULAR):
        raise Doubt
    return {} if verb == "got" else {at: _SINGULAR.get(verb) or _with_s(verb)}


def _case(wording: Wording, index: int) -> str:
    word = wording.spellings[index]
    if word != "you":
        case = {"i": "subject", "we": "subject", "me": "object", "us": "object"}.get(word, word)
        if case not in _CASES:
            raise Doubt  # thou
        return case
    previous, following = "".join(wording.before(index)[-1:]), "".join(wording.after(index)[:1])
    starts_clause = not previous.isalpha() or previous in _CLAUSE_STARTS
    if _asks(wording, index) is not None or starts_clause:
        return "subject"
    if following in _SINGULAR or following in english.MODALS:
        return "subject"
    ends = not following.isalpha() or following in english.DETERMINERS | english.SUBORDINATORS
    follows_preposition = previous in english.PREPOSITIONS - _WORDS["also_conjunctions"]
    if ends or follows_preposition or (following in english.PREPOSITIONS - {"like"}):
        return "object"
    raise Doubt  # *I think you need it* and *I let you go* look alike


def _asks(wording: Wording, index: int) -> int | None:
    """The index of an auxiliary that stands before its subject."""
    before = wording.before(index)
    steps = 2 if before[-1:] == ["n't"] else 1
    *_, earlier, verb = "", "", *before[: len(before) - steps + 1]
    has_subject = earlier in _WORDS["subjects"] or earlier in ("to", "n't", "not")
    is_question = "?" in wording.spelt(wording.sentence(index)) or not earlier.isalpha()
    return (
        index - steps if verb in english.AUXILIARIES and is_question and not has_subject else None
    )


def _is_joined(wording: Wording, index: int) -> bool:
    """Whether this is the *I* of *Tom and I*, whose verb is plural already."""
    if wording.after(index)[:1] == ["and"]:
        return True
    if wording.before(index)[-1:] != ["and"]:
        return False
    earlier = range(wording.sentence(index).start, index)
    return any(index in each.span for each in wording.references_in(earlier))


def _has_second_verb(wording: Wording, verb: int, only_auxiliaries: bool) -> bool:
    """Whether a later verb may share the subject, as *hope* does in *I work hard and hope*."""
    for index in range(verb + 1, wording.sentence(verb).stop):
        if wording.spellings[index] in _JOINS:
            word = next((w for w in wording.after(index) if not english.is_adverb(w)), "")
            if word in _SINGULAR and word != "was":
                return True
            is_other = word in FORMS or word in english.DETERMINERS or english.is_past(word)
            is_other |= word in english.MODALS or bool(wording.references_at(index + 1))
            if not (only_auxiliaries or is_other):
                return True
    return False


def _with_s(verb: str) -> str:
    is_other = verb in english.NEVER_POSSESSED - _WORDS["plain_verbs"]
    is_inflected = verb.endswith("ing") and len(verb) > len("bring")
    is_inflected |= verb.endswith("s") and not verb.endswith("ss")
    if not verb.isalpha() or is_other or is_inflected or verb in _WORDS["no_plain_verbs"]:
        raise Doubt
    if verb.endswith(("ss", "sh", "ch", "x", "z", "o")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if verb.endswith("y") and verb[-2:-1] not in "aeou" else f"{verb}s"
