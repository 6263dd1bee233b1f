"""`entcoref convert`: one format to another."""

import argparse

from entcoref.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_document_options(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = options.open_inputs(arguments)
    options.write_output(inputs, arguments)
    return inputs.status()
