"""Which of the names in a person's chains are surely theirs.

A cast gives a name to its row throughout the book, so one wrong link must not become a rule.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from entcoref.names.gender import stated_gender
from entcoref.names.matching import likeness
from entcoref.names.parsing import person_in
from entcoref.names.people import Fit
from entcoref.names.spelling import plain

SHARE = 0.8  # of a name's uses, that must be one person's
RIVAL = 3  # times that a relative must be named, to put a shared name in doubt
_COMPARED = 20  # the commonest names of a person, and bearers of a name


def by_spelling(names: Counter[str]) -> Counter[str]:
    """Counted under the commonest spelling of each."""
    usual: dict[str, str] = {}
    merged = Counter[str]()
    for name, count in names.most_common():
        merged[usual.setdefault(plain(name), name)] += count
    return merged


def coherent(names: Counter[str], gender: str | None) -> list[str]:
    """The commonest name, and those that it leads to: *Nora*, *Nora Holt*, and so *Mrs. Holt*."""
    waiting = [name for name, _ in names.most_common() if person_in(name)][:_COMPARED]
    kept, waiting = waiting[:1], waiting[1:]

    def belongs(name: str) -> bool:
        fit = likeness(name, kept)
        if fit == Fit.CONFLICT or len({gender, stated_gender(person_in(name))} - {None}) > 1:
            return False
        # A relative's name that strayed in comes once, and without their given name.
        is_borne_out = names[name] > 1 or any(_words(e) == _words(name)[:-1] for e in waiting)
        return fit > Fit.SURNAME or (fit == Fit.SURNAME and is_borne_out)

    while found := next(filter(belongs, waiting), None):
        kept.append(found)
        waiting.remove(found)
    return sorted(kept, key=lambda name: -names[name])


class Claims:
    """Everyone's names. People are numbered, the most named first."""

    def __init__(
        self, names: Sequence[Counter[str]], own: Sequence[list[str]], capitalised: Counter[str]
    ) -> None:
        self._names, self._own, self._capitalised = names, own, capitalised
        self._uses, self._in_names = Counter[str](), Counter[str]()
        self._bearers: dict[str, dict[int, None]] = defaultdict(dict)
        for person, counts in enumerate(names):
            for name, count in counts.items():
                self._uses[plain(name)] += count
                self._in_names.update(dict.fromkeys(plain(name).split(), count))
            for word in (word for name in own[person] for word in _words(name)):
                if len(self._bearers[word]) < _COMPARED:
                    self._bearers[word][person] = None

    def is_sure(self, person: int, name: str) -> bool:
        if self._names[person][name] < SHARE * self._uses[plain(name)]:
            return False
        # *Will* also opens questions, and *Florence* is also a town.
        if 2 * self._in_names[plain(name)] < self._capitalised[plain(name)]:
            return False
        others = {other for word in _words(name) for other in self._bearers[word]} - {person}
        return not any(self._is_rival(other, person, name) for other in others)

    def _is_rival(self, other: int, person: int, name: str) -> bool:
        theirs, found = likeness(name, self._own[other]), person_in(name)
        if theirs == Fit.CONFLICT or self._names[other].total() < RIVAL:
            return False
        if name == self._own[person][0]:  # the whole row may be a piece of a better known person
            least = Fit.SURNAME if found and found.is_shared else Fit.GIVEN
            return other < person and theirs >= least
        ours = likeness(name, (each for each in self._own[person] if each != name))
        return ours <= theirs < Fit.SAME


def _words(name: str) -> tuple[str, ...]:
    found = person_in(name)
    return found.parts if found else ()
