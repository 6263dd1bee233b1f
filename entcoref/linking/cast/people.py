"""A work's chains, joined into people."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from entcoref.cues.cast import Cast, Role
from entcoref.linking.cast.aliases import Claims, by_spelling, coherent
from entcoref.linking.cast.work import Chain, Place, Work
from entcoref.names.gender import gender_of
from entcoref.names.ids import Ids
from entcoref.names.matching import likeness
from entcoref.names.parsing import person_in
from entcoref.names.people import Fit
from entcoref.names.spelling import plain

MAJORITY = 0.75  # of the pronouns, to tell a gender
KNOWN = 3  # times that someone must be *I* in narration, or *the Doctor*, to be known as that
OFTEN = 10  # uses of their names, after which the pronouns of a chain are believed
SWOLLEN = 4  # mentions for each name, above which they may be other people's


@dataclass(eq=False)
class Person:
    name: str
    names: list[str]  # surely theirs; `name` is the first, if it is among them
    doubtful: list[str]
    gender: str | None
    mentions: int
    named: int
    first: Place
    chains: list[Chain] = field(repr=False)
    is_known: bool  # by a name or as the narrator, and not only by a description
    id: str = ""
    speeches: int = 0
    words: int = 0


def people_of(work: Work, cast: Cast | None = None) -> list[Person]:
    """Those who have a name, by mentions, and then other speakers. A `cast` is not doubted."""
    groups = sorted(_joined(work.chains), key=lambda group: -sum(c.names.total() for c in group))
    names = [by_spelling(_sum(chain.names for chain in group)) for group in groups]
    own = [coherent(each, _gender(group)) for each, group in zip(names, groups, strict=True)]
    claims, cast = Claims(names, own, work.capitalised), cast or Cast()
    people = []
    for number, group in enumerate(groups):
        sure = [n for n in own[number] if claims.is_sure(number, n) and not cast.named(n)]
        role = cast.roles.get(group[0].link or "")
        people.append(_person(group, names[number], own[number], sure, role))
    of_chain = {chain: person for person in people for chain in person.chains}
    for speaker, _, words in work.speeches:
        of_chain[speaker].speeches += 1
        of_chain[speaker].words += words
    listed = [person for person in people if person.name and (person.is_known or person.speeches)]
    listed.sort(key=lambda person: (not person.is_known, -person.mentions, person.first))
    _give_ids(listed)
    return listed


def _joined(chains: Sequence[Chain]) -> list[list[Chain]]:
    """A chain joins the one with its link, or the one that has its commonest name more often."""
    groups: list[list[Chain]] = []
    linked: dict[str, list[Chain]] = {}
    bearers: dict[object, tuple[int, list[str], list[Chain]]] = {}
    for chain in sorted(chains, key=lambda each: (not each.link, -each.names.total())):
        names = by_spelling(chain.names)
        own = coherent(names, _gender([chain]))
        group = linked.get(chain.link or "", [])
        if own and not chain.link and _identity(own[0]) in bearers:
            uses, theirs, bearer = bearers[_identity(own[0])]
            agree = len({_gender([chain]), _gender(bearer[:1])} - {None}) < 2
            agree &= all(likeness(name, theirs) != Fit.CONFLICT for name in own)
            is_theirs = uses >= names[own[0]] or isinstance(_identity(own[0]), tuple)
            group = bearer if agree and is_theirs else []
        if not group:
            groups.append(group)
        group.append(chain)
        if chain.link:
            linked[chain.link] = group
        for name in own:
            if names[name] > bearers.get(_identity(name), (0,))[0]:
                bearers[_identity(name)] = names[name], own, group
    return groups


def _identity(name: str) -> object:
    """A given name with a surname is one person's, with or without a title."""
    found = person_in(name)
    return found.parts if found and found.parts[1:] else plain(name)


def _person(
    chains: list[Chain], names: Counter[str], own: list[str], sure: list[str], role: Role | None
) -> Person:
    narration, link = _narration(chains), chains[0].link
    name = _fullest(sure or own) or ("the narrator" if narration else chains[0].label) or ""
    gender = gender_of({}, map(person_in, sure or own)) or _checked_gender(chains, own)
    sure = sorted(sure, key=lambda each: each != name)
    if role:
        sure, gender = [*role.names, *sure], role.gender or gender
        name = next(iter(role.names), name)
    taken = {*map(plain, sure)}
    doubtful = [
        n for n, uses in names.most_common() if plain(n) not in taken and (uses > 1 or n in own)
    ]
    # A pronoun that was wrongly linked would put someone in the book too early.
    meant = {*map(plain, sure or own)}
    places = [at for chain in chains for n, at in chain.first_use.items() if plain(n) in meant]
    first = min([*places, *narration] or [chain.first for chain in chains])
    mentions = sum(chain.mentions for chain in chains)
    has_epithet = any(" " in each and uses >= KNOWN for each, uses in names.items())  # not *Sir*
    is_known = bool(own or link or narration or has_epithet)
    named = names.total()
    return Person(
        name, sure, doubtful, gender, mentions, named, first, chains, is_known, link or ""
    )


def _fullest(names: list[str]) -> str | None:
    """The commonest name; for a single word, a name that has it and another, or else a title."""
    if not names or " " in plain(names[0]):
        return next(iter(names), None)
    longer = [name for name in names if plain(names[0]) in plain(name).split()]
    full = [name for name in longer if isinstance(_identity(name), tuple)]
    titled = (
        n for n in longer if (found := person_in(n)) and found.title and not _is_given(names[0])
    )
    return min(full, key=lambda name: len(name.split()), default=None) or next(titled, names[0])


def _is_given(name: str) -> bool:
    found = person_in(name)
    return bool(found and found.has_given)


def _gender(chains: list[Chain]) -> str | None:
    gender = gender_of(_sum(chain.pronouns for chain in chains), share=MAJORITY)
    return None if gender == "neuter" else gender


def _checked_gender(chains: list[Chain], own: list[str]) -> str | None:
    """In a cast it overrules the text, so a few names among many pronouns do not settle it."""
    gender, named = _gender(chains), sum(chain.names.total() for chain in chains)
    if not own or named >= OFTEN:
        return gender
    if usual := next((each.gender for each in map(person_in, own) if each and each.gender), None):
        return gender if gender == usual else None
    return gender if sum(c.mentions for c in chains) <= max(OFTEN, SWOLLEN * named) else None


def _narration(chains: list[Chain]) -> list[Place]:
    places = [place for chain in chains for place in chain.narration]
    return places if len(places) >= KNOWN else []


def _sum(counters: Iterable[Counter[str]]) -> Counter[str]:
    total = Counter[str]()
    for each in counters:
        total.update(each)
    return total


def _give_ids(people: list[Person]) -> None:
    """A link stays the id. Those who get a row in a cast choose first."""
    ids = Ids(person.id for person in people)
    for person in sorted(people, key=lambda each: not each.names):
        person.id = person.id or ids.new(person.name, "person")
