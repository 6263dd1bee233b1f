"""How every view orders and names entities, and shows characters that have no shape."""

import re
from collections.abc import Iterable

from entcoref.document import Entity
from entcoref.views.brackets import ZERO

WIDTH = 120  # characters, of a name or a quoted mention
OWN, SHARED = 4, 6  # colours: for the most mentioned entities alone, and for all others in turn

_LINE_END = re.compile(r"\r\n?")
_SHAPELESS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def by_frequency(entities: Iterable[Entity]) -> list[Entity]:
    """The most mentioned first, and equals in the order in which they came."""
    return sorted((each for each in entities if each.mentions), key=lambda e: -len(e.mentions))


def colour(rank: int) -> int:
    """Which colour the entity has that stands at `rank` by frequency."""
    return rank if rank < OWN else OWN + (rank - OWN) % SHARED


def name(entity: Entity, width: int = WIDTH) -> str:
    """An entity's name, on one line of at most `width` characters."""
    return shortened(entity.name, width) or ZERO


def shortened(text: str, width: int) -> str:
    """A text on one line of at most `width` characters."""
    text = " ".join(visible(text).split())
    return text if len(text) <= width else text[: width - 1] + "…"


def visible(text: str) -> str:
    """Spell out control characters, as in `\\x1b`, and make every line end a line feed."""
    return _SHAPELESS.sub(spelled, _LINE_END.sub("\n", text))


def spelled(character: re.Match[str]) -> str:
    """A matched character as Python would write it."""
    return ascii(character[0])[1:-1]


def counted(count: int, noun: str) -> str:
    """As in "1 chain" and "2,000 chains"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
