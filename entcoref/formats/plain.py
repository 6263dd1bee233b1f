"""Plain text: a file is one document."""

from collections.abc import Iterable, Iterator

from entcoref.document import Document
from entcoref.formats import limits
from entcoref.formats.source import Origin, RawText


def read(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    text = "".join(lines)
    if (offset := limits.find_long_word(text)) is not None:
        line = text.count("\n", 0, offset) + 1
        raise limits.long_word(f"{origin.name}:{line}")
    yield Document(text, origin.stem, source=RawText())
