"""Given names. Those that are also common words or places (Will, Florence) are not listed."""

from entcoref.text.lexicon import listed

_GENDERS = {name.lower(): g for g in ("masculine", "feminine") for name in listed(f"{g}_names")}


def usual_gender(given_name: str) -> str | None:
    """`masculine` or `feminine`, for a listed name in any letter case."""
    return _GENDERS.get(given_name.lower())
