"""Defined terms, as in a contract: *Kerr Mills (the "Supplier")*, then *the Supplier*."""

from collections.abc import Iterator
from random import Random

from entcoref.document import Document, Entity, Mention
from entcoref.text.lexicon.pronouns import ADDRESSEE, SPEAKER, WE
from entcoref.training.gender import DETERMINERS, POSSESSIVE_MARKS, Clues
from entcoref.training.gendered_words import NEVER_POSSESSED
from entcoref.training.variations.editing import Edit, edited
from entcoref.training.variations.people import people_of
from entcoref.training.variations.quoting import quoted_words
from entcoref.training.variations.wordlists import BODIES, QUOTED, TERMS

MOST_TERMS = 3
KEPT_NAMES = 0.15  # the share of later names that stay
_JOINTS = ("of", "for", "the", "&", "-")  # within a name


def with_terms(document: Document, rng: Random) -> Document:
    """Define a term for some people, organisations or places where each is first named.

    It then stands for their later names, outside quotations. The term in the definition is a
    mention too. Whoever speaks or is spoken to keeps their name.
    """
    clues = Clues(document)
    people = {person.entity.id for person in people_of(clues)}
    taken, used, quoted = set(clues.lower), set[int](), quoted_words(document)
    edits: list[Edit] = []
    left = rng.randint(1, MOST_TERMS)
    for entity in rng.sample(document.chains, len(document.chains)):
        names = list(_names(entity, clues))
        kind = "person" if entity.id in people else entity.type
        if kind is None and any(clues.lower[i].rstrip(".") in BODIES for n in names for i in n):
            kind = "organization"
        if (kind == "person") != (entity.id in people) or _takes_part(entity, clues):
            continue
        terms = [term for term in TERMS.get(kind or "", ()) if term.lower() not in taken]
        free = [name for name in names if quoted.isdisjoint(name) and _stands_free(name, clues)]
        while free and clues.lower[free[0].stop] in (*POSSESSIVE_MARKS, "("):
            del free[0]
        words = {index for name in free for index in name}
        if left and terms and len(free) > 1 and used.isdisjoint(words):
            term = rng.choice(terms)
            edits += _edits(entity, free, term, clues, rng)
            taken.add(term.lower())
            used |= words
            left -= 1
    return edited(document, edits)


def _edits(
    entity: Entity, names: list[range], term: str, clues: Clues, rng: Random
) -> Iterator[Edit]:
    first, second, *later = names
    article, quoted = rng.choice(("", "the ")), rng.choice(QUOTED).strip().format
    defined = f"[the {quoted(term)}]" if article and rng.random() < 0.7 else quoted(f"[{term}]")
    opening = rng.choice(("", "", "", "hereinafter "))
    yield Edit(first.stop, first.stop, f" ({opening}{defined})", entity.id)
    for name in second, *(each for each in later if rng.random() >= KEPT_NAMES):
        opens = name[0] == 0 or name[0] - 1 in clues.last_words
        text = (article.capitalize() if opens else article) + term
        yield Edit(name.start, name.stop, text, traits=(None, "singular"))


def _names(entity: Entity, clues: Clues) -> Iterator[range]:
    """The mentions that are a name and no more, with any article and without any *'s*."""
    stop = 0
    for mention in entity.mentions:
        name = range(mention.words[0], mention.words[-1] + 1)
        name = name[:-1] if clues.lower[name[-1]] in POSSESSIVE_MARKS else name
        if name and name.start >= stop and _is_name(mention, name, clues):
            stop = name.stop
            yield name


def _is_name(mention: Mention, name: range, clues: Clues) -> bool:
    words = [clues.words[index].text for index in name if clues.lower[index] not in _JOINTS]
    is_named = mention.kind == "name" if mention.kind else any(map(clues.is_name, name))
    return is_named and mention.number != "plural" and all(word[0].isupper() for word in words)


def _stands_free(name: range, clues: Clues) -> bool:
    """Whether it is a noun phrase of its own, and so not as in *a Kerr Mills van* or *aunt Jo*."""
    before, after = clues.lower[name.start - 1], clues.lower[name.stop]
    opens = name.start - 1 in clues.last_words or not before[:1].isalnum()
    follows = opens or before in NEVER_POSSESSED or before.endswith("ed")
    goes_on = after[:1].isalnum() and (clues.is_name(name.stop) or not opens)
    ends = not goes_on or after in NEVER_POSSESSED or after.endswith("ed") or after == "said"
    is_joined = {before, after} & {"-", "/"} or after in ("'", "’")
    return follows and ends and before not in DETERMINERS and not is_joined


def _takes_part(entity: Entity, clues: Clues) -> bool:
    heads = {clues.lower[clues.head(mention)] for mention in entity.mentions}
    return not heads.isdisjoint((*SPEAKER, *ADDRESSEE, *WE))
