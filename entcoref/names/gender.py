"""The rule for an entity's gender."""

from collections import Counter
from collections.abc import Iterable, Mapping

from entcoref.names.people import Name
from entcoref.text.lexicon.titles import TITLES


def gender_of(
    pronouns: Mapping[str, int], names: Iterable[Name | None] = (), share: float = 0.0
) -> str | None:
    """What the first title among the names states, or else what most of the pronouns show.

    `pronouns` are counted by gender, and the commonest must be at least `share` of them.
    A given name never decides: *Charles* may be a woman's surname.
    """
    if stated := next(filter(None, map(stated_gender, names)), None):
        return stated
    (best, most), (_, second), *_ = [*Counter(pronouns).most_common(2), (None, 0), (None, 0)]
    return best if most > second and most >= share * sum(pronouns.values()) else None


def stated_gender(name: Name | None) -> str | None:
    """That of a name's title."""
    return TITLES[name.title].gender if name and name.title else None
