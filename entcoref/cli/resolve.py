"""`entcoref resolve`."""

import argparse
import sys
from contextlib import ExitStack
from itertools import chain, islice

from entcoref.cli import options
from entcoref.cli.model_options import add_cast_option, add_model_options, load_cast, load_resolver
from entcoref.cli.overwriting import protect
from entcoref.errors import ConfigError, FormatError
from entcoref.runtime.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_document_options(parser)
    add_model_options(parser)
    add = parser.add_argument
    add("--gold-mentions", action="store_true", help="link the input's own mentions, and find none")
    add("--add-zeros", action="store_true", help="add empty nodes for dropped subjects to CoNLL-U")
    add("--kb", metavar="FILE", help="link entities to this list: JSON Lines, in UTF-8")
    add_cast_option(parser)


def run(arguments: argparse.Namespace) -> int:
    # Mistakes in the arguments and the input are found before the model is loaded, or downloaded.
    if arguments.kb and arguments.cast:
        raise ConfigError("--kb and --cast both set the entities' links; choose one")
    protect(arguments.output, arguments.kb or arguments.cast)
    cast = load_cast(arguments)
    inputs = options.open_inputs(arguments)
    for each in inputs.preview():
        if arguments.gold_mentions and not each.words and each.text.strip():
            raise FormatError(f"{each.id}: raw text has no gold mentions; give annotated input")
    documents = iter(inputs)
    first = list(islice(documents, 1))  # of a pipe, only this can be checked
    knowledge = None
    if arguments.kb:
        from entcoref.linking import KnowledgeBase

        knowledge = KnowledgeBase.read(arguments.kb)
    resolver = load_resolver(arguments)
    with ExitStack() as stack:
        shares_terminal = not arguments.output and sys.stdout.isatty()
        bar = None if shares_terminal else stack.enter_context(progress_bar("Words", None))
        resolved = resolver.pipe(
            chain(first, documents),
            gold_mentions=arguments.gold_mentions,
            style=arguments.style,
            add_zeros=arguments.add_zeros,
            progress=bar,
            cast=cast,
        )
        options.write_output(map(knowledge.link, resolved) if knowledge else resolved, arguments)
    return inputs.status()
