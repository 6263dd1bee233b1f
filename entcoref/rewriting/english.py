"""The English grammar that rewriting needs, judged from neighbouring words with no parser.

Words are given as `pronouns.spelling` spells them.
"""

from collections.abc import Sequence
from itertools import dropwhile

from entcoref.lexicon import word_set
from entcoref.lexicon.pronouns import ADDRESSEE, HE, IT, SHE, SPEAKER, THEY, WE

DETERMINERS = word_set(
    """a an the this that these those my your his her its our their some any no another each
    every all both such"""
)
PREPOSITIONS = word_set(
    """about above across after against along among around as at before behind below beneath
    beside between beyond by despite down during except for from in inside into like near of off
    on onto out outside over since than through throughout till to toward towards under until up
    upon with within without"""
)
SUBORDINATORS = word_set(
    "who whom whose which that what when where whether while why how if because although though"
)
MODALS = word_set("can ca could may might must shall should will wo would did had 'd 'll")
AUXILIARIES = MODALS | word_set("am is are was were be been has have do does")
_INDEFINITES = word_set("something anything nothing everything someone anyone everyone")
_PRONOUNS = {*HE, *SHE, *IT, *THEY, *SPEAKER, *ADDRESSEE, *WE, *_INDEFINITES} - {"mine"}  # a pit
_SUBJECTS = word_set("i you he she it we they there")
_FINITE_VERBS = word_set("am is are was were has have had does did would could should")
_ADVERBS = word_set(
    """not n't never ever always already just also still even only often once now then really
    actually probably certainly almost all both long since so soon"""
)
NEVER_POSSESSED = (
    (DETERMINERS - {"every"})
    | PREPOSITIONS
    | SUBORDINATORS
    | (AUXILIARIES - {"will", "might"})
    | _PRONOUNS
    | word_set(
        """and or but nor so yet not again away here there too now then today tomorrow yesterday
        tonight ever never always also either enough alone anyway aside forward instead together
        once twice soon often much well go come know see think feel believe understand take"""
    )
) - {"inside"}
_TAKE_TWO_OBJECTS = word_set(
    """give gives gave given giving tell tells told telling ask asks asked asking let lets letting
    make makes making call calls called wish wished teach taught hand handed owe owed"""
)
_COMPLEMENTS = word_set(
    """happy sad angry sick ill proud glad nervous uncomfortable unhappy afraid laugh cry smile
    look seem want wait stay leave say sing speak sit stand run walk get do asleep"""
)
_GIFTS = word_set(
    "flowers money time advice strength permission credit stories questions lessons luck"
)
_CAUSE_OR_SEE = word_set("made keep kept leave left see saw seen hear heard help helped watched")
_LY_NOUNS = word_set(
    """family belly ally reply supply assembly folly lily jelly only early lovely daily weekly
    monthly elderly friendly lively lonely ugly silly curly holy melancholy"""
)
_MEASURES = word_set("very more most last next")
_AFTER_MEASURES = word_set("much well than of night week year month time morning")

_HONOURS = word_set("majesty highness excellency ladyship lordship holiness")

_PARTICIPLES = word_set(
    """been got gotten had gone done seen taken given known made said told thought found left lost
    heard kept met paid sent spent brought bought caught taught felt held built sold won written
    spoken broken chosen driven eaten fallen forgotten grown hidden risen shown stolen thrown worn
    begun drawn flown meant slept stood sat understood led sung swum drunk woken born beaten"""
)
_ALSO_INFINITIVES = word_set("come become run put set cut let read hit hurt shut")
_NOT_PARTICIPLES = word_set(
    "need feed succeed proceed exceed bleed speed breed red bed shed indeed"
)
_ALWAYS_PERFECT = word_set(
    """been got gotten had come become arrived happened died lived worked tried decided said fallen
    grown risen begun slept stayed wanted learned learnt managed agreed left won"""
)
_PASSIVE_WITH_OBJECT = word_set("called named considered deemed born")


def her_is_possessive(before: str, after: Sequence[str]) -> bool:
    """Whether *her* is the one of *her shop*, and not the one of *they like her*."""
    first, second, *_ = *after, "", ""
    if second == "-":  # her well-known book
        return first.isalnum()
    if first in ('"', "'", "$", "£", "€"):
        return second.isalnum() and second not in NEVER_POSSESSED and before in PREPOSITIONS
    if not first[:1].isalnum() or first in NEVER_POSSESSED:
        return False
    ends_phrase = not second[:1].isalnum() or second in NEVER_POSSESSED
    if first.endswith("ly") and first not in _LY_NOUNS:
        return not ends_phrase
    if first in _MEASURES and (second in _AFTER_MEASURES or ends_phrase):
        return False
    if first in ("back", "home"):
        return before in PREPOSITIONS or before in ("turned", "left", "was", "is", "and")
    if before in _CAUSE_OR_SEE and (first in _COMPLEMENTS or first.endswith("ing")):
        return False
    return not (before in _TAKE_TWO_OBJECTS and first in _COMPLEMENTS | _GIFTS)


def her_may_be_object(before: str, after: Sequence[str]) -> bool:
    """Whether a noun phrase after *her* could be a second object, as in *gave her flowers*."""
    return before in _TAKE_TWO_OBJECTS and list(after[:1]) != ["own"]


def full_verb(clitic: str, after: Sequence[str]) -> str | None:
    """The verb that a clitic stands for: *'s* is *is* or *has*, and *'d* is *would* or *had*."""
    verb, following, *_ = *dropwhile(_is_adverb, after), "", ""
    if clitic == "'d":
        return "had" if _is_participle(verb) or verb in ("better", "best") else "would"
    if clitic == "'s":
        has_object = following in DETERMINERS or following in _PRONOUNS
        transitive = (_is_participle(verb) or verb in _ALSO_INFINITIVES) and has_object
        perfect = verb in _ALWAYS_PERFECT or (transitive and verb not in _PASSIVE_WITH_OBJECT)
        return "has" if perfect or (verb == "gone" and following == "to") else "is"
    return {"'ll": "will", "'re": "are", "'ve": "have"}.get(clitic)


def shows_no_number(after: Sequence[str]) -> bool:
    """Whether the verb after a subject would be the same for one and for many."""
    verb = next(dropwhile(_is_adverb, after), "")
    return verb in MODALS or (_is_participle(verb) and verb != "been")


def is_noun_phrase(words: Sequence[str]) -> bool:
    """Whether a mention could be a subject: not a clause, *to go*, *there* or *most*."""
    first, second, *_ = *words, ""
    if not second:
        return first not in NEVER_POSSESSED and first not in _MEASURES
    if first in PREPOSITIONS or first in SUBORDINATORS or first in _SUBJECTS:
        return False
    has_object = first not in DETERMINERS and first.endswith("ing") and second in DETERMINERS
    return not has_object and _FINITE_VERBS.isdisjoint(words)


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
    if first in _HONOURS or (first == "who" and word in _SUBJECTS):
        return True
    *_, comma, auxiliary = "", "", *(each for each in before if each != "n't")
    asks = first == "?" or (first, second) == ("not", "?")
    return asks and comma == "," and auxiliary in AUXILIARIES


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in ("apply", "reply", "fly"))


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (word.endswith("ed") and word not in _NOT_PARTICIPLES)
