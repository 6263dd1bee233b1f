"""What else a name or a noun can be called: *Ingrid Dahl* for *Dahl* or for *the chief*."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from entcoref.names import naming
from entcoref.rewriting import english
from entcoref.rewriting.chances import Features
from entcoref.rewriting.labels import Label
from entcoref.rewriting.wording import Reference, Wording
from entcoref.text.lexicon.titles import TITLES

_USUAL = 3  # how many times commoner a name must be, to replace an unlike one
_LONGEST_DESCRIPTION = 3  # words; more say something that a name would lose


class Antecedent(NamedTuple):
    label: Label
    score: float  # the chance that the label is right
    features: Features | None = None  # what that was worked out from, unless the text states it


class Alias(NamedTuple):
    label: Label
    link: float  # the lowest score of a noun on the way to it


def fuller_names(
    nouns: Mapping[Reference, Label], links: Mapping[Reference, float], given: Label | None
) -> dict[Reference, list[Alias]]:
    """For each noun of a chain its labels, down to its own, each with its weakest link."""
    names = [each for each in nouns if each.form == "name"]
    chosen = naming.representative([each.mention for each in names]) if names else None
    best = next((each for each in names if each.mention is chosen), None)
    uses = Counter(nouns[each].words for each in names)
    borne = sum(best is not None and _is_part(nouns[each], nouns[best]) for each in names)
    found: dict[Reference, list[Alias]] = {}
    last = [Alias(given, 1.0)] if given else []
    for noun, own in nouns.items():
        carried = [Alias(label, min(score, links[noun])) for label, score in last]
        fuller = [each for each in carried if each.label is given and not _is_part(given, own)]
        if not own.is_name:
            fuller += [each for each in carried if each.label.is_name][-2:]
            fuller += [each for each in carried if _specifies(each.label, own)][:1]
        elif best and _gives_way(own, nouns[best], is_rare=borne >= _USUAL * uses[own.words]):
            link = min(links[noun], links[best] if best.at > noun.at else 1.0)
            fuller.append(Alias(nouns[best], link))
        unique = {id(each.label): each for each in fuller if _agree(each.label, own)}
        found[noun] = [*unique.values(), Alias(own, 1.0)]
        # A later description may belong with the nouns before a name, and not with the name.
        last = [*unique.values(), Alias(own, links[noun] if noun in names[:1] else 1.0)]
    if names and not given:  # *A spokesman came. He was Tom Lee.*
        name, score = found[names[0]][0]
        score = min(score, links[names[0]])
        for noun in reversed([each for each in nouns if each.at < names[0].at]):
            if _agree(name, nouns[noun]):
                found[noun].insert(0, Alias(name, score))
            score = min(score, links[noun])
    return found


def can_expand(wording: Wording, noun: Reference, own: Label, label: Label) -> bool:
    """Whether this is a bare surname or a short description, and the label tells more."""
    words = [word for word in wording.spelt(noun.span) if word not in ("'s", "'")]
    words = list(own.words) if own.is_name else words  # *Dahl, who took over*
    if len(words) != len(own.words) or _is_part(label, own) or noun.at in wording.turn_labels:
        return False
    is_definite = words[0] in ("the", "this", "that", "these", "those")
    if not own.is_name:
        is_plain = all(wording.written(at).islower() for at in noun.span[1 : len(words)])
        is_short = is_definite and 1 < len(words) <= _LONGEST_DESCRIPTION and is_plain
        names = label.is_name or _specifies(label, own)
        return is_short and names and not is_modifier(wording, noun.span[: len(words)], is_definite)
    if len(words) != 1 + is_definite or not _is_part(own, label):
        return False
    full = [word for word in label.words if word.rstrip(".") not in TITLES and word != "the"]
    is_given = wording.is_animate(noun) is not False and words[-1:] != full[-1:]
    return (
        len(full) > 1
        and not is_given
        and not is_modifier(wording, noun.span[: len(words)], is_definite)
    )


def is_modifier(wording: Wording, span: range, is_definite: bool) -> bool:
    """Whether it is part of a longer phrase: *the Dahl Prize*, *Dahl-style*, *a Dahl*."""
    before, after = wording.before(span.start)[-1:], wording.after(span[-1])[:1]
    if "-" in (*before, *after) or (before and before[0] in english.DETERMINERS - {"that"}):
        return True
    follows_name = before and wording.written(span.start - 1).istitle()
    if follows_name and not is_definite and not wording.may_be_capitalised(span.start - 1):
        return True
    return bool(after) and after != ["i"] and wording.written(span.stop)[0].isupper()


def _gives_way(name: Label, best: Label, is_rare: bool) -> bool:
    """A chain with *Tom* and *Bob* is probably two men's, and *Texans* are not *rural Texans*."""
    if name.plural or _is_part(best, name):
        return False
    title = TITLES.get(best.words[0].rstrip("."))
    if title and title.group in ("mrs", "miss") and name.words == best.words[2:][-1:]:
        return False  # beside *Miss Ida Holt*, plain *Holt* is her father
    return is_rare or _is_part(name, best)


def _agree(one: Label, other: Label) -> bool:
    return {one.plural, other.plural} != {True, False}


def _specifies(label: Label, description: Label) -> bool:
    """Whether the label is the same noun with a name before it: *the Brill toaster*."""
    return label.words[-1] == description.head and not label.text.islower()


def _is_part(short: Label, long: Label) -> bool:
    return {*short.words} - {"the", "a", "an"} <= {*long.words}
