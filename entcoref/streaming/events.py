"""What a stream says as it reads."""

from dataclasses import dataclass, field
from typing import ClassVar

from entcoref.document import Kind


@dataclass(frozen=True, slots=True)
class MentionEvent:
    """A mention belongs to `entity`. Offsets count from the start of the whole stream.

    `name`, `type` and `link` are the entity's, as far as they are known by now.
    """

    event: ClassVar[str] = "mention"
    entity: int
    start: int
    end: int
    text: str
    score: float
    name: str | None = field(default=None, compare=False)
    type: str | None = field(default=None, compare=False)
    kind: Kind | None = field(default=None, compare=False)
    link: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class MergeEvent:
    """All mentions of `entity` so far belong to `into`, and its id is not used again."""

    event: ClassVar[str] = "merge"
    entity: int
    into: int


@dataclass(frozen=True, slots=True)
class QuotationEvent:
    """A quotation has ended. Its span includes its marks."""

    event: ClassVar[str] = "quotation"
    start: int
    end: int
    speaker: int | None
    addressee: int | None
    score: float


Event = MentionEvent | MergeEvent | QuotationEvent
