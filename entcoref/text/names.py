"""What an entity's mentions say about it."""

from collections.abc import Sequence

from entcoref.document import Mention


def representative(mentions: Sequence[Mention]) -> Mention:
    """The first name, or failing that the first noun phrase, or the first mention."""
    order = {"name": 0, "nominal": 1, None: 1, "pronoun": 2, "zero": 3}
    return min(mentions, key=lambda mention: order[mention.kind])
