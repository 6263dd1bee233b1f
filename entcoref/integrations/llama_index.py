"""A LlamaIndex node parser whose nodes can each be read alone."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from typing import TYPE_CHECKING, Any

try:
    from llama_index.core.bridge.pydantic import SerializeAsAny, field_serializer
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, ImageDocument, TextNode
    from llama_index.core.utils import get_tqdm_iterable
except ModuleNotFoundError as error:
    error.add_note("Install the extra: pip install 'entcoref[llama-index]'")
    raise

from entcoref.document import Document
from entcoref.errors import ConfigError
from entcoref.integrations.splitting import (
    Span,
    given_or_default,
    heading_line,
    locate,
    passages_at,
)
from entcoref.rewriting.chunks import Chunk

if TYPE_CHECKING:
    from entcoref.inference.resolver import Resolver

__all__ = ["CorefNodeParser"]


class CorefNodeParser(NodeParser):
    """Cuts where `splitter` does, or else as `Document.chunks` does, and rewrites each node.

    A node's `start_char_idx` and `end_char_idx` are offsets in the original text, and its metadata
    has any `headings`. `resolver` defaults to `entcoref.load()`. An edit must score `threshold`.
    Other keywords are those of any `NodeParser`.
    """

    splitter: SerializeAsAny[NodeParser] | None = None
    resolver: Any = None
    threshold: float = 0.8

    def __init__(
        self,
        splitter: NodeParser | None = None,
        resolver: Resolver | None = None,
        *,
        threshold: float = 0.8,
        **options: Any,
    ) -> None:
        if not isinstance(splitter, NodeParser | None):
            raise ConfigError(f"splitter is a LlamaIndex node parser, not {splitter!r:.60}")
        options.update(splitter=splitter, resolver=given_or_default(resolver), threshold=threshold)
        super().__init__(**options)

    @classmethod
    def class_name(cls) -> str:
        return "CorefNodeParser"

    @field_serializer("resolver")
    def _fingerprint(self, resolver: Any) -> str:
        """An ingestion pipeline caches nodes under `to_dict()`, so other weights must change it."""
        return sha256(pickle.dumps(resolver)).hexdigest()

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **options: Any
    ) -> list[BaseNode]:
        documents = self.resolver.pipe(source.get_content() for source in nodes)
        parsed: list[BaseNode] = []
        sources = get_tqdm_iterable(nodes, show_progress, "Resolving coreference")
        for source, document in zip(sources, documents, strict=True):
            pieces, chunks = self._pieces(source, document, options)
            # The source may be a node itself, and then its pieces point to its document.
            shift = getattr(source, "start_char_idx", None) or 0
            for node, chunk in zip(pieces, chunks, strict=False):
                self._rewrite(node, chunk, shift)
            parsed += pieces
        _refresh_relations(parsed)
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], sources: Any) -> list[BaseNode]:
        """It was done before rewriting. Now it would look for each node's new text in the old."""
        return nodes

    def _pieces(
        self, source: BaseNode, document: Document, options: dict[str, Any]
    ) -> tuple[list[BaseNode], Sequence[Chunk | None]]:
        """The source's nodes as they were written, and their passages."""
        if self.splitter is not None:
            nodes = self.splitter([source], **options)
            return nodes, passages_at(_spans(nodes, document.text), document, self.threshold)
        chunks = document.chunks(threshold=self.threshold)
        texts = [document.text[each.start : each.end] for each in chunks]
        if not texts and isinstance(source, ImageDocument):
            texts = [""]
        nodes = [*build_nodes_from_splits(texts, source, id_func=self.id_func)]
        sources: Any = {source.id_: source}
        return super()._postprocess_parsed_nodes(nodes, sources), chunks

    def _rewrite(self, node: BaseNode, chunk: Chunk | None, shift: int) -> None:
        if chunk and isinstance(node, TextNode):
            node.set_content(chunk.text)
            node.start_char_idx, node.end_char_idx = shift + chunk.start, shift + chunk.end
            if chunk.headings and self.include_metadata:
                node.metadata.setdefault("headings", heading_line(chunk))


def _spans(nodes: list[BaseNode], text: str) -> list[Span | None]:
    """LlamaIndex's own offsets are of the first match, and a child's count from its parent."""
    spans: dict[str, Span | None] = {}
    for parent, group in groupby(nodes, lambda node: node.parent_node and node.parent_node.node_id):
        siblings = list(group)
        found = locate((each.get_content() for each in siblings), text, spans.get(parent or ""))
        spans.update(zip((each.node_id for each in siblings), found, strict=True))
    return [spans[node.node_id] for node in nodes]


def _refresh_relations(nodes: list[BaseNode]) -> None:
    """A node holds the hash and the metadata of each neighbour, which rewriting has changed."""
    now = {node.node_id: node.as_related_node_info() for node in nodes}
    for node in nodes:
        for kind, related in node.relationships.items():
            if isinstance(related, list):
                node.relationships[kind] = [now.get(each.node_id, each) for each in related]
            else:
                node.relationships[kind] = now.get(related.node_id, related)
