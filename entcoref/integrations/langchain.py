"""A LangChain text splitter whose pieces can each be read alone."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from typing import TYPE_CHECKING, Any

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import MarkdownHeaderTextSplitter, TextSplitter
except ModuleNotFoundError as error:
    error.add_note("Install the extra: pip install 'entcoref[langchain]'")
    raise

import entcoref
from entcoref.errors import ConfigError
from entcoref.integrations.splitting import given_or_default, heading_line, locate, passages_at
from entcoref.rewriting.chunks import Chunk

if TYPE_CHECKING:
    from entcoref.inference.resolver import Resolver

__all__ = ["CorefSplitter"]


class CorefSplitter(TextSplitter):
    """Cuts where `splitter` does, or else as `Document.chunks` does, and rewrites each piece.

    A piece's metadata has `start_index` and `end_index`, which are offsets in the original text,
    and `headings`. `resolver` defaults to `entcoref.load()`. An edit must score `threshold`.
    """

    def __init__(
        self,
        splitter: TextSplitter | MarkdownHeaderTextSplitter | None = None,
        resolver: Resolver | None = None,
        *,
        threshold: float = 0.8,
    ) -> None:
        super().__init__()
        if not (splitter is None or hasattr(splitter, "split_text")):
            raise ConfigError(f"splitter is a LangChain text splitter, not {splitter!r:.60}")
        self._splitter, self._threshold = splitter, threshold
        self._resolver = given_or_default(resolver)

    def split_text(self, text: str) -> list[str]:
        """The rewritten pieces of one text."""
        return [each.page_content for each in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """The pieces of all the texts, each with a copy of its text's metadata."""
        resolved = zip(self._resolver.pipe(texts), metadatas or [{}] * len(texts), strict=True)
        return [
            _rewritten(piece, chunk, deepcopy(metadata))
            for document, metadata in resolved
            for piece, chunk in self._pieces(document)
        ]

    def _pieces(self, document: entcoref.Document) -> Iterator[tuple[Document, Chunk | None]]:
        if self._splitter is None:
            chunks = document.chunks(threshold=self._threshold)
            return ((Document(chunk.text), chunk) for chunk in chunks)
        split = self._splitter.split_text(document.text)
        pieces = [Document(each) if isinstance(each, str) else each for each in split]
        spans = list(locate((each.page_content for each in pieces), document.text))
        return zip(pieces, passages_at(spans, document, self._threshold), strict=True)


def _rewritten(piece: Document, chunk: Chunk | None, metadata: dict[Any, Any]) -> Document:
    """-1 is LangChain's own `start_index` for a piece that it cannot find."""
    start, end = (chunk.start, chunk.end) if chunk else (-1, -1)
    metadata |= piece.metadata | {"start_index": start, "end_index": end}
    metadata.setdefault("headings", heading_line(chunk) if chunk else "")
    return Document(chunk.text if chunk else piece.page_content, metadata=metadata)
