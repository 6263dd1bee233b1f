"""`entcoref entities`."""

import argparse
import os
from collections.abc import Iterator
from contextlib import closing

from entcoref.cli import listing
from entcoref.cli.inputs import Inputs
from entcoref.cli.model_options import add_model_options
from entcoref.cli.overwriting import protect
from entcoref.errors import warn
from entcoref.linking.collection import Collection, Record
from entcoref.views import labels

_NAME, _TYPE = 40, 20  # characters that the table shows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listing.add_list_options(parser, read_by="--kb")
    add = parser.add_argument
    add("--id-field", metavar="NAME", help="the key or column with the id (default: id)")
    add("--skip-bad", action="store_true", help="report and skip what cannot be read; exit with 3")
    add("--type", nargs="+", action="extend", help="only these, such as person organization place")
    add("--kb", metavar="FILE", help="add to this list, whose rows keep their ids; -o may be it")
    add_model_options(parser)


def run(arguments: argparse.Namespace) -> int:
    format, output, kb = listing.output_format(arguments), arguments.output, arguments.kb
    # The list may lie in a folder of documents, and is not one of them.
    inputs = Inputs(arguments.inputs, argparse.Namespace(**vars(arguments) | {"output": kb}))
    inputs.files = [file for file in inputs.files if not (file.place and _are_one(file.name, kb))]
    in_place = format == "json" and _are_one(output, kb)
    protect(output, None if in_place else kb, *(file.name for file in inputs.files))
    with closing(Collection()) as collection:
        if kb:
            collection.read(kb)
        with listing.opened(output) as stream:
            for document in listing.resolved(inputs, arguments):
                collection.add(document)
            records = _chosen(collection.records(), arguments.type, keep_listed=in_place)
            if format == "text":
                stream.writelines(_table(collection, records))
            elif format == "csv":
                collection.write_table(records, stream, listing.delimiter(output))
            else:
                collection.write_json(records, stream)
    return inputs.status()


def _are_one(path: str | None, other: str | None) -> bool:
    if not (path and other and os.path.exists(path) and os.path.exists(other)):
        return False
    return os.path.samefile(path, other)


def _chosen(records: list[Record], types: list[str] | None, keep_listed: bool) -> list[Record]:
    """Those of these types. A list that is written over itself loses no row."""
    if not records:
        warn("found no names; a .jsonl that entcoref wrote must come from entcoref resolve")
    if not (records and types):
        return records
    found = [str(record.values["type"] or "").strip().lower() for record in records]
    wanted = {type.lower() for type in types}
    if missing := sorted(wanted - {*found}):
        known = ", ".join(sorted({*found} - {""})[:20]) or "none"
        warn(f"no entity has the type {', '.join(missing)}; the types here are: {known}")
    pairs = zip(records, found, strict=True)
    return [each for each, type in pairs if type in wanted or (keep_listed and each.is_listed)]


def _table(collection: Collection, records: list[Record]) -> Iterator[str]:
    """The other names come last, so that a long list pushes nothing aside."""
    table = [("Name", "Type", "Mentions", "Documents", "Other names")]
    for record, cells in zip(records, collection.cells(records), strict=True):
        others = record.values["names"][1:]
        others += [f"{name}?" for name in record.values.get("doubtful") or ()]
        table.append(
            (
                labels.shortened(cells["name"], _NAME),
                labels.shortened(str(cells["type"] or ""), _TYPE),
                f"{cells['mentions_count']:,}",
                f"{cells['documents_count']:,}",
                " ".join(labels.visible("; ".join(others)).split()),
            )
        )
    return listing.aligned(table, numbers=(2, 3))
