"""Writing texts with names in place of their pronouns: whole, or as passages in JSON Lines."""

from collections.abc import Iterable
from typing import Any, TextIO

from entcoref.document import Document
from entcoref.formats.jsonl.writer import record_id
from entcoref.formats.losses import Losses
from entcoref.formats.records import beside, write_record


def write_texts(documents: Iterable[Document], stream: TextIO, **options: Any) -> None:
    """With a blank line between two documents."""
    gap = ""
    for document in documents:
        text = document.resolved_text(**options)
        stream.write(gap + text)
        gap = "\n" if text.endswith("\n") else "\n\n"


def write_chunks(documents: Iterable[Document], stream: TextIO, **options: Any) -> None:
    losses = Losses("chunks")
    for document in documents:
        chunks = document.chunks(**options)
        entities = {id(entity): entity for chunk in chunks for entity in chunk.entities}
        names = {key: entity.name for key, entity in entities.items()}
        for chunk in chunks:
            line = {
                "id": record_id(document),
                "start": chunk.start,
                "end": chunk.end,
                "text": chunk.text,
                "headings": list(chunk.headings),
                "entities": list(dict.fromkeys(names[id(each)] for each in chunk.entities)),
            }
            write_record(line | beside(line, document.meta), stream)
        losses.add("document(s) without text", not chunks)
    losses.report()
