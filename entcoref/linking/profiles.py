"""What one document's chain says of who its entity is."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from entcoref.document import Entity
from entcoref.names import naming, spelling
from entcoref.names.gender import gender_of
from entcoref.names.matching import Match, match
from entcoref.names.parsing import MAX_NAME, ProperName, name_within, parse, untitled
from entcoref.text.lexicon import word_lists

_NAMES = 20  # of a chain, the commonest, that are compared
_DESCRIPTION = 4  # words at most
_ARTICLES = {"a", "an", "the", "this", "that"}
_NOT_DESCRIBING = spelling.FUNCTION_WORDS | word_lists("en", "grammar")["determiners"]


class Profile(NamedTuple):
    entity: int  # its id in the document
    name: ProperName  # the one that most of its names stand for
    names: list[ProperName]  # all of them, the commonest first
    type: str | None
    is_person: bool
    gender: str | None
    descriptions: list[str]
    mentions: int
    link: str | None
    is_annotated: bool  # its chain is not a model's


def profile_of(entity: Entity) -> Profile | None:
    """None for an entity without a name of its own, such as *the Company* or *Ann and Tom*."""
    bare = naming.bare_names(entity)
    written = Counter(
        text
        for mention in entity.mentions
        if 0 < len(text := bare.get(id(mention), "")) <= MAX_NAME
        and not (mention.number == "plural" and ", " in text)  # Spain, Portugal
    )
    if not written or entity.members:
        return None
    type, is_person = entity.type.lower() if entity.type else None, _is_person(entity, written)
    counts = Counter[ProperName]()
    for phrase, count in written.most_common(_NAMES):
        found = parse(name_within(phrase, is_person) or phrase, is_person)
        if found and not _is_list(found, is_person):
            counts[untitled(found)] += count
    if not counts:
        return None
    names = [name for name, _ in counts.most_common()]

    def rank(name: ProperName) -> tuple[bool, int]:
        """A person's own name goes before that of their office."""
        support = sum(count for other, count in counts.items() if _stands_for(other, name, type))
        return bool(name.person), support

    name = max(names, key=rank)
    own = (each.person for each in names if _stands_for(each, name, type))
    gender = gender_of(naming.pronoun_genders(entity.mentions), own)
    return Profile(
        entity.id,
        name,
        names,
        type,
        is_person,
        gender if is_person and gender != "neuter" else None,
        _descriptions(entity, name),
        len(entity.mentions),
        entity.link,
        all(mention.score is None for mention in entity.mentions),
    )


def is_person_type(type: str) -> bool:
    return type.lower() in ("person", "per")


def looks_personal(names: Iterable[str]) -> bool:
    """Whether one of these names has a title, or begins with a known given name."""
    found = (parse(name, is_person=True) for name in names)
    return any(n and n.person and (n.person.title or n.person.gender) for n in found)


def _is_list(name: ProperName, is_person: bool) -> bool:
    """*Ann and Tom*, or *France, Spain and Italy*. *Trinidad and Tobago* may well be one name."""
    return " and " in (name.key if is_person else name.text.partition(", ")[2])


def _stands_for(one: ProperName, other: ProperName, type: str | None) -> bool:
    """Within a chain, *Ada* is *Ada Holt*, and *Parliament* is *the Scottish Parliament*.

    A place is another matter: *Ireland* may have strayed into the chain of *Northern Ireland*.
    """
    found = match(one, other)
    if found != Match.PART:
        return found > Match.PART
    return bool(one.person) or (type != "place" and other.key.endswith(f" {one.key}"))


def _is_person(entity: Entity, names: Iterable[str]) -> bool:
    if entity.type:
        return is_person_type(entity.type)
    return entity.animacy == "animate" if entity.animacy else looks_personal(names)


def _descriptions(entity: Entity, name: ProperName) -> list[str]:
    """*Polish physicist*, of *a Polish physicist* or of *the Polish physicist Marie Curie*."""
    found = Counter[str]()
    for mention in entity.mentions:
        if mention.kind in ("pronoun", "zero") or len(mention.text) > MAX_NAME:
            continue
        before, named, _ = naming.wording(mention).partition(name.text)
        words = before.removesuffix("'s").removesuffix("’s").split()
        has_article = bool(words) and words[0].lower() in _ARTICLES
        words = words[has_article:]
        is_short = 0 < len(words) <= _DESCRIPTION and _NOT_DESCRIBING.isdisjoint(words)
        if is_short and (has_article or named) and words[-1].islower() and words[-1].isalpha():
            found[" ".join(words)] += 1
    return [description for description, _ in found.most_common()]
