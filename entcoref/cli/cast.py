"""`entcoref cast`."""

import argparse
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from entcoref.cli import listing
from entcoref.cli.inputs import Inputs
from entcoref.cli.model_options import add_cast_option, add_model_options, load_cast
from entcoref.cli.overwriting import protect
from entcoref.errors import ConfigError, warn
from entcoref.linking.cast import rows
from entcoref.linking.cast.network import write_graphml
from entcoref.linking.cast.people import Person, people_of
from entcoref.linking.cast.work import Work
from entcoref.views import labels
from entcoref.views.chapters import chapters

_NAME, _CHAPTER = 30, 20  # characters that the table shows
_NUMBERED = re.compile(r"\w+ (?:\d+|[IVXLC]+)\b")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listing.add_list_options(parser, read_by="--cast")
    add = parser.add_argument
    add("--network", metavar="FILE", help="write who speaks to and appears with whom, as GraphML")
    add("--top", type=int, metavar="N", help="only the N who are mentioned most")
    add_model_options(parser)
    add_cast_option(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.top is not None and arguments.top < 1:
        raise ConfigError(f"--top is 1 or more, not {arguments.top}")
    format, output, network = listing.output_format(arguments), arguments.output, arguments.network
    inputs = Inputs(arguments.inputs, argparse.Namespace(**vars(arguments) | {"output": None}))
    for each in [output, *filter(None, [network])]:
        protect(each, arguments.cast, *(file.name for file in inputs.files))
    if network and _are_one(output, network):
        raise ConfigError(f"{network}: the people and the network need a file each")
    if network and network != "-" and not network.lower().endswith((".graphml", ".xml")):
        warn(f"{network}: this is GraphML, which Gephi knows by the extension .graphml")
    cast = load_cast(arguments)
    with listing.opened(
        output
    ) as stream:  # a file that cannot be written is found before the model runs
        with listing.opened(network) if network else nullcontext() as graph:
            work = Work()
            for document in listing.resolved(inputs, arguments, cast):
                work.add(document, ((each.start, each.title) for each in chapters(document.text)))
            people = people_of(work, cast)[: arguments.top]
            if graph:
                write_graphml(people, work, graph)
        if not people:
            warn("found no people; a .jsonl that entcoref wrote must come from entcoref resolve")
        elif not work.has_speech:
            warn("found no quotations or turns, so no words spoken are counted")
        if format == "text":
            stream.writelines(_table(people, work))
        elif format == "csv":
            rows.write_table(people, work, stream, listing.delimiter(output))
        else:
            rows.write_cast(people, stream)


def _are_one(output: str | None, network: str) -> bool:
    first, second = ("/dev/stdout" if each in (None, "-") else each for each in (output, network))
    return os.path.realpath(str(first)) == os.path.realpath(str(second))


def _table(people: Sequence[Person], work: Work) -> Iterator[str]:
    """The aliases come last, so that a long list pushes nothing aside."""
    table = [("Name", "Gender", "Mentions", "Named", "Words spoken", "First", "Aliases")]
    for each in people:
        first = [labels.shortened(each.first.document, _NAME)] * (work.documents > 1)
        chapter = (
            number[0] if (number := _NUMBERED.match(each.first.chapter)) else each.first.chapter
        )
        first += [labels.shortened(chapter, _CHAPTER), f"line {each.first.line}"]
        aliases = [name for name in each.names if name != each.name]
        aliases += [f"{name}?" for name in each.doubtful if name != each.name]
        table.append(
            (
                labels.shortened(each.name, _NAME),
                each.gender or "",
                f"{each.mentions:,}",
                f"{each.named:,}",
                f"{each.words:,}" if work.has_speech else "",
                ", ".join(filter(None, first)),
                " ".join(labels.visible(", ".join(aliases)).split()),
            )
        )
    return listing.aligned(table, numbers=(2, 3, 4))
