"""The titles that stand before a person's name, in lower case and without a full stop."""

from typing import NamedTuple

from entcoref.text.lexicon import listed


class Title(NamedTuple):
    gender: str | None  # masculine or feminine
    group: str | None  # mr, mrs or miss: two different groups cannot be one person's


TITLES: dict[str, Title] = {
    **dict.fromkeys(listed("titles"), Title(None, None)),
    **dict.fromkeys(listed("masculine_titles"), Title("masculine", None)),
    **dict.fromkeys(listed("feminine_titles"), Title("feminine", None)),
    **dict.fromkeys(listed("mr"), Title("masculine", "mr")),
    **dict.fromkeys(listed("mrs"), Title("feminine", "mrs")),
    **dict.fromkeys(listed("miss"), Title("feminine", "miss")),
}
SURE_TITLES = TITLES.keys() - listed("doubtful_titles")  # not *Don* Smith or *M.* Smith
