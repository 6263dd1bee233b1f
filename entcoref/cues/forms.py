"""The forms of people's names that a text has used, to find those that fit a new one."""

from collections import defaultdict
from collections.abc import Iterable

from entcoref.names.people import Fit, Name, fit, name_in, spelt, stands_for

MOST_FORMS = 2048


class Forms:
    """It forgets the form that has gone unused for longest."""

    def __init__(self, forms: Iterable[str] = ()) -> None:
        self._used: dict[str, int] = {}  # when each was used last; the latest last
        self._sharing: dict[str, set[str]] = defaultdict(set)
        self._clock = 0
        for form in forms:
            self.add(spelt(form))

    def __contains__(self, name: Name) -> bool:
        return str(name) in self._used

    def to_json(self) -> list[str]:
        return list(self._used)

    def add(self, name: Name) -> None:
        form = str(name)
        if self._used.pop(form, None) is None:
            for part in _parts(name):
                self._sharing[part].add(form)
        self._used[form] = self._clock = self._clock + 1
        if len(self._used) > MOST_FORMS:
            del self._used[oldest := next(iter(self._used))]
            for part in _parts(spelt(oldest)):
                self._sharing[part].remove(oldest)
                if not self._sharing[part]:
                    del self._sharing[part]

    def related(self, name: Name) -> list[tuple[str, Fit]]:
        """The same form first, and then the latest."""
        near = {form for part in _parts(name) for form in self._sharing.get(part, ())}
        found = [(form, each) for form in near if (each := fit(name, spelt(form)))]
        return sorted(found, key=lambda pair: (pair[1] != Fit.SAME, -self._used[pair[0]]))


def _parts(name: Name) -> set[str]:
    """Two names that have anything to do with each other share one of these."""
    return {*name.parts, *stands_for(name.parts[0])}


def name_of_label(label: str) -> Name | None:
    """A label as a person's name, in whatever case it is written. An address is none."""
    words = [word[0].upper() + word[1:] for word in label.replace("_", " ").split()]
    return name_in(words, 0) if words and "@" not in label else None
