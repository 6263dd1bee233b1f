"""Our own JSON as a corpus. Its extension, `.jsonl`, is also that of data of every other kind."""

from collections.abc import Iterable, Iterator

from entcoref.document import Document
from entcoref.errors import FormatError, warn
from entcoref.formats.jsonl.reader import document_of
from entcoref.formats.records import Record, read_records
from entcoref.formats.source import Origin


def may_be_annotated(lines: Iterable[str]) -> bool:
    """False if the first record is of another kind, such as raw text.

    A file that cannot be read may be a corpus with a slip in it, which loading it will name.
    """
    try:
        first = next(read_records(lines, Origin("")), None)
    except FormatError:
        return True
    return first is None or _has_chains(first)


def parse_annotated(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    """Raw text among the records is an error: it would teach that a text has no mentions."""
    for record in read_records(lines, origin):
        if not _has_chains(record):
            raise record.error('a document of a corpus needs "entities", each with its "mentions"')
        document = document_of(record)
        if document.words:
            yield document
        else:
            warn(f"{origin.name}:{record.line}: the document has no words; skipped")
    origin.finish()


def _has_chains(record: Record) -> bool:
    entities = record.values.get("entities")
    return isinstance(entities, list) and (
        not entities or any(isinstance(each, dict) and "mentions" in each for each in entities)
    )
